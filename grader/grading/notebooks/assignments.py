"""The part of an assignment that is graded from its own notebooks and modules."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from ...course.course import Assignment
from ...course.exercise import Exercise
from ...course.reference import guarded
from ...errors import ConfinementUnavailable, GraderError
from ...execution.protocol import Runner
from ...execution.submission.records import Submission
from ..results import ExerciseResult

if TYPE_CHECKING:
    from .grading import NotebookGrader

_SPLITTING_SECONDS = 60


class OwnNotebooks:
    def __init__(self, assignment: Assignment) -> None:
        self._graders: list[NotebookGrader] = []
        for source in assignment.sources:
            # Imported here, so that an assignment without notebooks does not pay for them.
            from . import grading

            self._graders.append(grading.NotebookGrader(source.outline))

    def prepare(self) -> None:
        """Split the tests and work out their expected sides. A fault comes up again in `grade`."""
        for grader in self._graders:
            with suppress(GraderError):
                _split(grader)

    def grade(
        self, runner: Runner, upload: Submission, points: Mapping[str, float]
    ) -> dict[str, ExerciseResult | Exception]:
        """Each exercise's result, or the fault of ours or of the course that prevented one."""
        results: dict[str, ExerciseResult | Exception] = {}
        for grader in self._graders:
            try:
                _split(grader)
                results |= grader.grade(runner, upload, points)
            except ConfinementUnavailable:
                raise
            except Exception as fault:
                results |= dict.fromkeys(grader.outline.exercises, fault)
        return results

    def written_answers(self, upload: Submission) -> dict[str, str]:
        """The cells that are marked by hand, by the id of their question."""
        answers: dict[str, str] = {}
        for grader in self._graders:
            if (ids := grader.outline.questions) and (match := grader.find(upload)):
                answers |= {id: match.answer_to(id) for id in ids}
        return answers


def points_for_tests(exercise: Exercise, points: float) -> float:
    """Tests and groups of random cases share an exercise's points by their weights."""
    tests = sum(test.weight for test in exercise.tested.tests) if exercise.tested else 0
    cases = sum(group.weight for part in exercise.parts for group in part.spec.cases.values())
    return round(points * tests / (tests + cases), 2) if cases else points * bool(exercise.tested)


def with_cases(tests: ExerciseResult, cases: ExerciseResult) -> ExerciseResult:
    """One result for an exercise that has both tests and random cases, each with its own points."""
    if tests.score is None or cases.score is None:
        shown, score = tests if tests.score is None else cases, None
    else:
        shown = tests if cases.status == "passed" else cases
        score = round(tests.score + cases.score, 2)
    most = round(tests.max_score + cases.max_score, 2)
    return replace(shown, score=score, max_score=most, groups=(*tests.groups, *cases.groups))


def _split(grader: "NotebookGrader") -> None:
    if "first" not in vars(grader.plan):
        with guarded(grader.outline.name, _SPLITTING_SECONDS):
            _ = grader.plan.first
