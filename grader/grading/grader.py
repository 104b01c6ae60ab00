"""Grading one submission to one assignment."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from .. import __version__
from ..course.course import Assignment
from ..course.exercise import Exercise
from ..course.suite import Suite
from ..course.suites import prepare
from ..errors import (
    CourseError,
    UnreadableUpload,
)
from ..execution.protocol import Runner
from ..execution.sandbox import open_runner
from ..execution.submission import Submission, read_submission
from .cases import CaseGrader, Draw, grader_error
from .notebooks.assignments import OwnNotebooks, points_for_tests, with_cases
from .pools import Given, grade_handed
from .results import ExerciseResult, QuestionResult, Result
from .reviews import review_items, with_cell_outputs

_NO_FILES = Submission(())


class Grader:
    """Grades one student at a time. Use it in a `with` block, or `close` it.

    Student code never reads the course, nor the `hidden` paths. A `runner` that is passed in
    is used instead of a new one, and stays the caller's to close. `draw` makes an exercise's
    cases, for a caller that caches them.
    """

    def __init__(
        self,
        assignment: Assignment,
        *,
        seed: int = 0,
        confined: bool = True,
        hidden: Sequence[Path] = (),
        runner: Runner | None = None,
        draw: Draw = prepare,
    ) -> None:
        self.assignment = assignment
        self.seed = seed
        self._confined, self._hidden = confined, hidden
        self._runner, self._owns_runner = runner, runner is None
        self._cases = CaseGrader(assignment, seed, draw)

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._runner and self._owns_runner:
            self._runner.close()
            self._runner = None

    def start(self) -> Runner:
        """Start the sandbox now rather than at the first student. No fork may then use it."""
        if self._runner is None:
            course, exercises = self.assignment.course, self.assignment.exercises.candidates
            self._runner = open_runner(
                confined=self._confined,
                packages=[name for each in exercises.values() for name in each.spec.packages],
                hidden=[course.root, course.private_folder, *self._hidden],
            )
        return self._runner

    def prepare(self) -> Mapping[str, Suite | CourseError]:
        """Draw the class's shared cases now, so that forked workers inherit them."""
        self._notebooks.prepare()
        return self._cases.prepare()

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything, other than the upload, that could change a raw result."""
        assignment = self.assignment
        parts = (
            __version__,
            assignment.course.seeds.branch("fingerprint", assignment.id, self.seed).key,
            assignment.spec.model_dump_json(include={"exercises", "questions", "cases"}),
            {id: each.fingerprint for id, each in assignment.exercises.candidates.items()},
            {id: each.fingerprint for id, each in assignment.questions.candidates.items()},
            *assignment.rubrics.items(),
            *(source.fingerprint for source in assignment.sources),
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def grade(
        self,
        files: Mapping[str, bytes],
        student: str,
        *,
        seed: int | None = None,
        answers: Mapping[str, str] | None = None,
        other_ids: Sequence[str] = (),
    ) -> Result:
        """Grade an upload, given as `files` by name. Another `seed` draws other cases.

        `answers` holds a form's answers to questions, by field. With it, `files` may be empty.
        `other_ids` are the student's too, and a handout may have been drawn for any of them.
        """
        seed = self.seed if seed is None else seed
        try:
            submission = read_submission(files) if files or answers is None else _NO_FILES
        except UnreadableUpload as error:
            return self.ungraded(student, error, seed=seed, answers=answers)
        return self.grade_submission(submission, student, seed, answers, other_ids=other_ids)

    def grade_submission(
        self,
        submission: Submission,
        student: str,
        seed: int,
        answers: Mapping[str, str] | None = None,
        *,
        seeds: Mapping[str, int] = {},
        known: Mapping[str, ExerciseResult] = {},
        other_ids: Sequence[str] = (),
    ) -> Result:
        """Grade an upload that has been read.

        An exercise in `seeds` draws its cases from that seed, and one in `known` is not run.
        """

        def grade(given: Given) -> tuple[ExerciseResult, ...]:
            to_run = [(each, points) for each, points in given if each.id not in known]
            seed_of = {each.id: seeds.get(each.id, seed) for each, _ in to_run}
            ran = self._grade_exercises(submission, student, to_run, seed_of)
            by_id = {**known, **{each.id: each for each in ran}}
            return tuple(by_id[each.id] for each, _ in given)

        ids = [student, *other_ids]
        exercises = grade_handed(self.assignment, ids, submission, grade)
        asked = self._grade_questions(submission, ids, answers)
        questions = (
            *review_items(self.assignment, submission, exercises),
            *(with_cell_outputs(each, submission) for each in asked),
        )
        notes = submission.notes
        return Result(student, self.assignment.id, seed, exercises, questions, notes=notes)

    def ungraded(
        self,
        student: str,
        error: Exception,
        *,
        seed: int | None = None,
        answers: Mapping[str, str] | None = None,
    ) -> Result:
        """The result where nothing could run. Only an UnreadableUpload scores zero."""
        unreadable = str(error) if isinstance(error, UnreadableUpload) else None
        exercises = tuple(
            ExerciseResult(exercise.id, exercise.spec.title, 0.0, points, "error")
            if unreadable
            else grader_error(exercise, points, error)
            for exercise, points in self.assignment.exercises_for(student)
        )
        questions = self._grade_questions(
            _NO_FILES, [student], answers, None if unreadable else error
        )
        questions = (*review_items(self.assignment, _NO_FILES, exercises), *questions)
        seed = self.seed if seed is None else seed
        return Result(student, self.assignment.id, seed, exercises, questions, unreadable)

    def _grade_questions(
        self,
        submission: Submission,
        ids: Sequence[str],
        answers: Mapping[str, str] | None,
        fault: Exception | None = None,
    ) -> tuple[QuestionResult, ...]:
        if not self.assignment.spec.questions:
            return ()
        # Imported here, so that an assignment without questions does not pay for them.
        from ..course.questions.paper import slot
        from .questions import mark_questions, unmarked_questions

        if fault:
            return unmarked_questions(self.assignment, ids[0], fault)
        questions = self.assignment.questions.candidates
        written = self._notebooks.written_answers(submission).items()
        cells = {slot(questions[id], ""): text for id, text in written if id in questions}
        return mark_questions(self.assignment, ids, submission, {**cells, **(answers or {})})

    def _grade_exercises(
        self,
        submission: Submission,
        student: str,
        given: Given,
        seeds: Mapping[str, int],
    ) -> tuple[ExerciseResult, ...]:
        if not given or not submission.sources:
            return tuple(
                ExerciseResult(exercise.id, exercise.spec.title, 0.0, points, "not_attempted")
                for exercise, points in given
            )
        runner = self.start()
        submission = replace(submission, notebooks={})
        for_tests = {
            each.id: points_for_tests(each, points) for each, points in given if each.tested
        }
        tested = self._notebooks.grade(runner, submission, for_tests)
        for_cases = [
            (each, points - for_tests.get(each.id, 0)) for each, points in given if each.parts
        ]
        cases = self._cases.grade(runner, submission, student, for_cases, seeds)
        return tuple(
            _joined(each, points, tested.get(each.id), cases.get(each.id)) for each, points in given
        )

    @cached_property
    def _notebooks(self) -> OwnNotebooks:
        return OwnNotebooks(self.assignment)


def _joined(
    exercise: Exercise,
    points: float,
    tests: ExerciseResult | Exception | None,
    cases: ExerciseResult | None,
) -> ExerciseResult:
    """An exercise has tests, or cases, or both."""
    if isinstance(tests, Exception):
        return grader_error(exercise, points, tests)
    result = with_cases(tests, cases) if tests and cases else tests or cases
    assert result
    return result
