"""Which exercises of an assignment's pools a student was handed, and so is graded on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..course.course import Assignment
from ..course.exercise import Exercise
from ..execution.submission import Submission
from .results import ExerciseResult, Headline

Given = Sequence[tuple[Exercise, float]]
ExerciseResults = tuple[ExerciseResult, ...]

_OWNER = re.compile(r"These exercises were drawn for `([^\n]{1,200})` \(code ([0-9a-f]{8})\)")
_OTHER_HANDOUT = Headline(
    "run",
    "Your work answers other exercises than those that are drawn for you now.",
    "The course staff will look at it. If you worked in someone else's handout, use your own.",
)


def owner_line(assignment: Assignment, student: str) -> str:
    """The line that names a handout's student. Only the course's secret can make its code."""
    return f"These exercises were drawn for `{student}` (code {_code(assignment, student)})."


def grade_handed(
    assignment: Assignment,
    ids: Sequence[str],
    submission: Submission,
    grade: Callable[[Given], ExerciseResults],
) -> ExerciseResults:
    """Grade the exercises that were drawn for one of a student's `ids`, by default the first.

    Work that answers another draw gets no score for the exercises that it lacks.
    """
    if not assignment.exercises.varies:
        return grade(assignment.exercises_for(ids[0]))
    owners = {id: code == _code(assignment, id) for id, code in handout_owners(submission).items()}
    own = {id.casefold() for id in ids}
    student = next((id for id, valid in owners.items() if valid and id.casefold() in own), ids[0])
    results = grade(assignment.exercises_for(student))
    pooled = {
        id for pool in assignment.exercises.pools if len(pool.ids) > pool.pick for id in pool.ids
    }
    lacking = {each.id for each in results if each.status == "not_attempted"} & pooled
    if not lacking:
        return results
    undrawn = sorted(pooled - {each.id for each in results})
    extra = _attempted(grade([(assignment.exercises.candidates[id], 1.0) for id in undrawn]))
    if not extra:
        return results
    # Copied into a new file, or from an earlier version's handout, work does not name its owner.
    for other in () if owners else ids[1:]:
        given = assignment.exercises_for(other)
        if extra | _attempted(results) <= {exercise.id for exercise, _ in given}:
            return grade(given)
    cause = _cause(student, owners, sorted(extra))
    return tuple(
        replace(
            each, score=None, status="grader_error", headline=_OTHER_HANDOUT, staff_message=cause
        )
        if each.id in lacking
        else each
        for each in results
    )


def _code(assignment: Assignment, student: str) -> str:
    return assignment.student_seeds(student).branch("handout").key.hex()[:8]


def handout_owners(submission: Submission) -> dict[str, str]:
    """The ids that the files say they were drawn for, each with its code."""
    cells = (cell for source in submission.sources for cell in (*source.prose, *source.code))
    lines = filter(None, (_OWNER.search(cell.text) for cell in cells))
    return {line[1]: line[2] for line in lines}


def _attempted(results: ExerciseResults) -> set[str]:
    return {each.id for each in results if each.status not in ("not_attempted", "grader_error")}


def _cause(student: str, owners: dict[str, bool], extra: Sequence[str]) -> str:
    work = f"The work answers {', '.join(extra)}, which the pools do not give the id `{student}`."
    other_id = "grade with a --roster that has both ids"
    other_secret = "copy .grader/secret, or GRADER_SECRET, from the machine that wrote them"
    if owners.get(student):
        return f"{work} The pools have changed since the handout was written: restore them."
    if named := next((id for id, valid in owners.items() if valid), None):
        return f"{work} Its handout was drawn for `{named}`. If that is this student, {other_id}."
    if owners:
        return f"{work} The handouts were drawn with another course secret: {other_secret}."
    return (
        f"{work} If the handouts were drawn for other ids, {other_id}. "
        f"If with another course secret, {other_secret}."
    )
