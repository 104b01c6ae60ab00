"""The items that markers score: an exercise's code or figure, where it has a rubric."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..course.course import Assignment, review_id
from ..course.exercise import Exercise
from ..course.suites import wanted_by
from ..execution.loading.excerpts import excerpt
from ..execution.submission import Submission
from ..execution.submission.outputs import Output, saved_outputs
from .results import Criterion, ExerciseResult, QuestionResult

LONGEST_CODE = 50_000
FENCED_CODE = re.compile(r"^`{3,}\w*\n(.*?)^`{3,}$", re.MULTILINE | re.DOTALL)


def review_items(
    assignment: Assignment, submission: Submission, exercises: Sequence[ExerciseResult]
) -> Iterator[QuestionResult]:
    """One for each exercise with a rubric. It scores zero unmarked only if there is no work."""
    for result in exercises:
        if not (rubric := assignment.rubrics.get(result.id)):
            continue
        item = QuestionResult(
            review_id(result.id),
            f"{result.title}: review",
            0.0,
            round(sum(rubric.values()), 2),
            "not_attempted",
            rubric=tuple(Criterion(*each) for each in rubric.items()),
            exercise=result.id,
        )
        exercise = assignment.exercises.candidates[result.id]
        if code := code_of(exercise, result, submission):
            item = replace(item, status="needs_marking", answer=code)
            item = _with_outputs(item, _outputs_of(exercise, submission))
        elif result.score is None:
            item = replace(item, score=None, status="grader_error")
            item = replace(item, staff_message=result.staff_message)
        yield item


def code_of(exercise: Exercise, result: ExerciseResult, submission: Submission) -> str:
    """The student's code for an exercise, or all of their code if it cannot be told apart."""
    if result.status == "not_attempted":
        return ""
    code = excerpt(submission, wanted_by(exercise), result.file)
    if not code and result.score is not None:
        code = "\n\n".join(cell.text for source in submission.sources for cell in source.code)
    return code[:LONGEST_CODE] + "\n# (The rest is in the upload.)" * (len(code) > LONGEST_CODE)


def with_cell_outputs(question: QuestionResult, submission: Submission) -> QuestionResult:
    """An answer that is a notebook's code cell gets the outputs that were saved with it."""
    if question.status != "needs_marking" or "```" not in question.answer:
        return question
    cells = {code.strip() for code in FENCED_CODE.findall(question.answer)}
    outputs = saved_outputs(submission, lambda code: code.strip() in cells)
    return _with_outputs(question, outputs)


def _outputs_of(exercise: Exercise, submission: Submission) -> tuple[Output, ...]:
    names = {each.name for each in wanted_by(exercise)}
    return saved_outputs(submission, lambda code: not names.isdisjoint(re.findall(r"\w+", code)))


def _with_outputs(item: QuestionResult, outputs: tuple[Output, ...]) -> QuestionResult:
    images = " ".join(each.content for each in outputs if each.kind == "image")
    digest = images and hashlib.sha256(images.encode()).hexdigest()[:16]
    return replace(item, outputs=outputs, images_digest=digest)
