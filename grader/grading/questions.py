"""Marking a student's answers to an assignment's questions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..course.course import Assignment
from ..course.question import Question
from ..course.questions.carrying import mark_part, may_be_right
from ..course.questions.kinds import Formula, Judgement, Written
from ..course.questions.paper import Paper, paper_for
from ..course.questions.slots import answers_in_files, answers_in_form, handout_names
from ..course.questions.spelling import Unclear
from ..course.questions.variant_html import asking_html, prompt_html, solution_html
from ..course.questions.variants import DRAW_SECONDS, QuestionPart, Variant, draw, find
from ..course.reference import guarded
from ..errors import CourseError, cause_for_staff
from ..execution.submission import Submission
from .answers import HandedInAnswers, QuestionAnswers
from .results import Criterion, QuestionResult, QuestionStatus
from .scores import award

_OTHER_HANDOUT = (
    "This answer does not come from the handout that was drawn for you, so the course staff "
    "will look at it."
)
_CONFLICT = "Your files give different answers here. Hand in one copy."
_AMBIGUOUS = "This answer can be read in more than one way, so the course staff will mark it."
_NOT_YOUR_FAULT = "This question could not be graded, through no fault of yours."
# The first that any part has is the question's.
_PRECEDENCE: tuple[QuestionStatus, ...] = ("needs_marking", "unclear", "failed")


def mark_questions(
    assignment: Assignment, ids: Sequence[str], submission: Submission, fields: Mapping[str, str]
) -> tuple[QuestionResult, ...]:
    answers = [*answers_in_files(submission), *answers_in_form(fields)]
    handed_in = HandedInAnswers(assignment, ids, answers, handout_names(submission))
    results = []
    for question, points in handed_in.paper.given:
        try:
            with guarded(question.document.name, DRAW_SECONDS):
                given = handed_in.to(question)
                variant = _variant(handed_in.paper, question, given)
                result = _result(variant, points, given)
                if question.id in assignment.cell_questions:
                    # The notebook says how to answer, which may be in code.
                    result = replace(result, prompt_html=prompt_html(variant, lambda _: ""))
                results.append(result)
        except Exception as fault:
            # Whatever went wrong here is ours or the course's, and must not end the class's run.
            results.append(_grader_error(question, points, fault))
    return tuple(results)


def unmarked_questions(
    assignment: Assignment, student: str, fault: Exception
) -> tuple[QuestionResult, ...]:
    given = paper_for(assignment, student).given
    return tuple(_grader_error(question, points, fault) for question, points in given)


def _variant(paper: Paper, question: Question, given: QuestionAnswers) -> Variant:
    seeds = paper.seeds_of(question)
    if given.code is None:
        return draw(question, seeds)
    if variant := find(question, seeds, given.code):
        return variant
    raise CourseError(
        f"{question.document.name}: the student saw other numbers or choices than it gives now, "
        "or edited the answer's name. Restore the file as it was, or enter a mark by hand."
    )


def _result(variant: Variant, points: float, given: QuestionAnswers) -> QuestionResult:
    parts = variant.parts
    marked = [_marked(part, parts, given) for part in parts]
    statuses, marks = [status for status, _ in marked], [mark for _, mark in marked]
    status = _overall(statuses)
    ambiguous = [
        part for part, mark in zip(parts, marks, strict=True) if mark.feedback == _AMBIGUOUS
    ]
    notes = [given.doubt, *map(_note_on_ambiguity, ambiguous)]
    share = sum(part.share * mark.credit for part, mark in zip(parts, marks, strict=True))
    result = QuestionResult(
        variant.question.id,
        variant.question.spec.title,
        award(points, 1 if status == "passed" else share),
        points,
        status,
        mistake=next((mark.mistake for mark in marks if mark.mistake), None),
        prompt_html=prompt_html(variant, partial(_with_reading, given)),
        answer=_by_part(parts, [" | ".join(given.by_label[part.label]) for part in parts], "\n"),
        feedback=_by_part(parts, _feedback(marked), "\n\n"),
        # An answer that is to be asked for again must not come with its solution.
        solution_html="" if ambiguous or "unclear" in statuses else solution_html(variant),
        rubric=tuple(
            Criterion(text.markdown, round(points * part.share * weight, 2))
            for part, status in zip(parts, statuses, strict=True)
            if isinstance(part.scheme, Written) and status == "needs_marking"
            for text, weight in part.scheme.rubric
        ),
        staff_message=" ".join(filter(None, notes)) or None,
    )
    if given.doubt is None or status == "passed":
        return result
    return replace(
        result, status="needs_marking", mistake=None, feedback=_OTHER_HANDOUT, solution_html=""
    )


def _note_on_ambiguity(part: QuestionPart) -> str:
    which = f"Part ({part.label})" if part.label else "The answer"
    return f"{which} is ambiguous, and right under one reading. The key is {part.scheme.key}."


def _with_reading(given: QuestionAnswers, part: QuestionPart) -> str:
    """The part as it was asked, and how a formula in answer to it was read."""
    html, scheme, texts = asking_html(part), part.scheme, given.by_label[part.label]
    if isinstance(scheme, Formula) and len(texts) == 1:
        with suppress(Unclear):
            html += (
                f"<p>Your formula was read as {scheme.written(scheme.read(texts[0])).inline()}</p>"
            )
    return html


def _marked(
    part: QuestionPart, parts: Sequence[QuestionPart], given: QuestionAnswers
) -> tuple[QuestionStatus, Judgement]:
    texts = given.by_label[part.label]
    if not texts:
        return "not_attempted", Judgement(0)
    if isinstance(part.scheme, Written):
        return "needs_marking", Judgement(0)
    # Where files disagree about an earlier part, none of its answers is carried forward.
    earlier = {label: each[0] for label, each in given.by_label.items() if len(each) == 1}
    try:
        first, *others = (mark_part(part, text, parts, earlier) for text in texts)
    except Unclear as reason:
        if any(may_be_right(part, text, parts, earlier) for text in texts):
            return "needs_marking", Judgement(0, _AMBIGUOUS)
        return "unclear", Judgement(0, str(reason))
    if any(other.credit != first.credit for other in others):
        return "unclear", Judgement(0, _CONFLICT)
    return "passed" if first.credit == 1 else "failed", first


def _overall(statuses: Sequence[QuestionStatus]) -> QuestionStatus:
    if len({*statuses}) == 1:
        return statuses[0]
    return next((status for status in _PRECEDENCE if status in statuses), "failed")


def _feedback(marked: Sequence[tuple[QuestionStatus, Judgement]]) -> list[str]:
    """Each part's feedback. With an unclear part it shows under any `reveal`, so has no hints."""
    if any(status == "unclear" for status, _ in marked):
        return [mark.feedback * (status == "unclear") for status, mark in marked]
    return [_words(status, mark, len(marked) > 1) for status, mark in marked]


def _words(status: QuestionStatus, mark: Judgement, among_others: bool) -> str:
    verdicts = {
        "passed": "Right.",
        "failed": "Partly right." if mark.credit else "Not right.",
        "not_attempted": "Not answered.",
        "needs_marking": "To be marked by hand.",
    }
    verdict = verdicts.get(status, "") if among_others or 0 < mark.credit < 1 else ""
    return f"{verdict} {mark.feedback}".strip()


def _by_part(parts: Sequence[QuestionPart], texts: Sequence[str], separator: str) -> str:
    pairs = zip(parts, texts, strict=True)
    return separator.join(f"({p.label}) {text}" if p.label else text for p, text in pairs if text)


def _grader_error(question: Question, points: float, fault: Exception) -> QuestionResult:
    return QuestionResult(
        question.id,
        question.spec.title,
        None,
        points,
        "grader_error",
        feedback=_NOT_YOUR_FAULT,
        staff_message=cause_for_staff(fault),
    )
