"""Grading an attempt in the light of the student's earlier ones. This runs in a worker.

Changed code gets new cases, since a report may have shown the old ones. Unchanged code keeps its
cases and so its result, or handing in again would be another throw of the dice.

Each exercise has three digests. `inputs` covers the assignment and the whole upload, and
`reachable` leaves out only functions that cannot be called, so if one is the same the result is
copied. `code` comes from an analysis that may have gaps, so if only that is the same the exercise
is run on the earlier cases, and gets new ones unless its verdict is as it was.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from typing_extensions import NotRequired, TypedDict

from ..course.exercise import Exercise
from ..course.questions.paper import slot
from ..course.questions.slots import answers_in_files
from ..course.questions.variants import labels
from ..course.suites import wanted_by
from ..errors import UnreadableUpload
from ..execution.loading import CodeDigests
from ..execution.submission import Submission, read_submission
from ..grading.grader import Grader
from ..grading.results import ExerciseResult, Result
from ..grading.results_json import result_from_json


class Draw(TypedDict):
    """The seed of one exercise's cases in one attempt, and digests of the code that met them."""

    seed: int
    code: str
    inputs: str
    reachable: NotRequired[str]


Draws = dict[str, Draw]


@dataclass(frozen=True)
class Earlier:
    """A graded attempt. `result` is JSON, and has its feedback only if it `is_whole`."""

    draws: Draws
    result: dict[str, Any]
    is_whole: bool = False

    @cached_property
    def exercises(self) -> tuple[ExerciseResult, ...]:
        return result_from_json(self.result).exercises


@dataclass(frozen=True)
class GradingJob:
    """`earlier` is newest first. A regrade has the stored `draws` instead, and repeats them."""

    student: str
    files: Mapping[str, bytes]
    answers: Mapping[str, str]
    seed: int
    earlier: Sequence[Earlier] = ()
    draws: Draws = field(default_factory=dict)
    has_grade: bool = False


@dataclass(frozen=True)
class DrawnResult:
    result: Result
    draws: Draws = field(default_factory=dict)


def grade(grader: Grader, job: GradingJob) -> DrawnResult:
    try:
        upload = read_submission(job.files) if job.files else Submission(())
        outcome = _grade(grader, job, upload)
        if not job.has_grade:
            _require_work(grader, upload, outcome.result)
    except UnreadableUpload as error:
        return DrawnResult(grader.ungraded(job.student, error, seed=job.seed, answers=job.answers))
    return outcome


def _grade(grader: Grader, job: GradingJob, upload: Submission) -> DrawnResult:
    draws: Draws = {}
    before: dict[str, ExerciseResult] = {}
    known: dict[str, ExerciseResult] = {}
    digests = CodeDigests(upload)
    for exercise, _ in grader.assignment.exercises_for(job.student):
        id = exercise.id
        draws[id] = job.draws.get(id) or _new_draw(grader, exercise, digests, job.seed)
        if match := _matching(job.earlier, id, draws[id]):
            earlier, before[id] = match
            draws[id]["seed"] = earlier.draws[id]["seed"]
            if earlier.is_whole and _still_holds(before[id], earlier.draws[id], draws[id]):
                known[id] = before[id]

    def run(known: Mapping[str, ExerciseResult]) -> Result:
        seeds = {id: draw["seed"] for id, draw in draws.items()}
        return grader.grade_submission(
            upload, job.student, job.seed, job.answers, seeds=seeds, known=known
        )

    result = run(known)
    changed = [e.id for e in result.exercises if e.id in before and _differs(e, before[e.id])]
    if changed:
        for id in changed:
            draws[id]["seed"] = job.seed
        result = run({each.id: each for each in result.exercises if each.id not in changed})
    return DrawnResult(result, draws)


def file_digests(files: Mapping[str, bytes]) -> list[tuple[str, str]]:
    return [(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(files)]


def _new_draw(grader: Grader, exercise: Exercise, digests: CodeDigests, seed: int) -> Draw:
    wanted, assignment = wanted_by(exercise), grader.fingerprint[:16]
    # A notebook's own tests may call anything.
    reachable = digests.whole if exercise.tested else digests.reachable(wanted)
    return Draw(
        seed=seed,
        code=digests.needed(wanted),
        inputs=f"{assignment} {digests.whole}",
        reachable=f"{assignment} {reachable}",
    )


def _still_holds(result: ExerciseResult, then: Draw, now: Draw) -> bool:
    """Whether a run would give this again. Notes and errors cite lines, which may have moved."""
    cites_lines = result.notes or result.load_error or (result.case and result.case.raised)
    is_unaffected = then.get("reachable") == now["reachable"] and not cites_lines
    return is_unaffected or then["inputs"] == now["inputs"]


def _matching(
    attempts: Sequence[Earlier], id: str, draw: Draw
) -> tuple[Earlier, ExerciseResult] | None:
    """The newest attempt with the same inputs, or else with the same code."""
    drawn = [each for each in attempts if id in each.draws]
    same = [each for each in drawn if each.draws[id]["inputs"] == draw["inputs"]]
    same += [each for each in drawn if each.draws[id]["code"] == draw["code"]]
    for earlier in same:
        for exercise in earlier.exercises:
            # An exercise that was not attempted met no cases, and is quick to look for again.
            if exercise.id == id and exercise.status != "not_attempted":
                return earlier, exercise
    return None


def _differs(now: ExerciseResult, before: ExerciseResult) -> bool:
    is_fault = now.score is None
    verdicts = [(each.status, each.score, each.groups) for each in (now, before)]
    return not is_fault and verdicts[0] != verdicts[1]


def _require_work(grader: Grader, upload: Submission, result: Result) -> None:
    """Raise UnreadableUpload for an upload that holds nothing for this assignment.

    Typed answers do not make up for it: the student meant to hand in some other file.
    """
    if not upload.sources or result.score is None:
        return
    own_cells = grader.assignment.cell_questions
    work = (each for each in result.items if each.id in own_cells or each in result.exercises)
    if any(each.status != "not_attempted" for each in work):
        return
    questions = grader.assignment.questions.candidates.values()
    slots = {slot(question, label) for question in questions for label in labels(question)}
    if any(answer.text and answer.slot in slots for answer in answers_in_files(upload)):
        return
    causes = [each.headline.text for each in result.exercises if each.headline]
    causes += ["It answers none of the questions."] if slots else []
    advice = "Check that this is the right file, and that you saved it."
    title = grader.assignment.spec.title
    raise UnreadableUpload(" ".join([f"It holds no work for {title}.", *causes, advice]))
