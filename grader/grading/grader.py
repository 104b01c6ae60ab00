"""Grading one submission to one assignment."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from .. import __version__
from ..course.course import Assignment
from ..course.exercise import Exercise
from ..course.seeds import Seeds
from ..course.suite import Suite
from ..course.suites import practice_cases, prepare
from ..errors import (
    ConfinementUnavailable,
    CourseError,
    GraderError,
    UnreadableUpload,
    cause_for_staff,
)
from ..execution.protocol import Run, Runner, Task
from ..execution.sandbox import open_runner
from ..execution.submission import Submission, read_submission
from .assess import assess
from .notebooks.assignments import OwnNotebooks, points_for_tests, with_cases
from .pools import Given, grade_handed
from .results import ExerciseResult, Headline, QuestionResult, Result
from .reviews import review_items, with_cell_outputs
from .second_file import for_second_file, has_second_file, second_file_is_better

NOT_YOUR_FAULT = Headline(
    "run",
    "This exercise could not be graded, through no fault of yours.",
    "The course staff can see the cause, and will grade it again.",
)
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
        draw: Callable[[Exercise, Seeds], Suite] = prepare,
    ) -> None:
        self.assignment = assignment
        self.seed = seed
        self._confined, self._hidden = confined, hidden
        self._runner, self._owns_runner = runner, runner is None
        self._draw = draw
        self._shared: dict[str, Suite | CourseError] = {}
        self._practice = cache(partial(practice_cases, assignment))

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
        if self.assignment.spec.cases == "shared":
            for exercise in self.assignment.exercises.candidates.values():
                self._suite(exercise, "", self.seed)
        return self._shared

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
            else _grader_error(exercise, points, error)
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
        cases = {
            each.id: each
            for each in self._grade_cases(runner, submission, student, for_cases, seeds)
        }
        return tuple(
            _joined(each, points, tested.get(each.id), cases.get(each.id)) for each, points in given
        )

    @cached_property
    def _notebooks(self) -> OwnNotebooks:
        return OwnNotebooks(self.assignment)

    def _grade_cases(
        self,
        runner: Runner,
        submission: Submission,
        student: str,
        given: Given,
        seeds: Mapping[str, int],
    ) -> tuple[ExerciseResult, ...]:
        suites = [self._suite(exercise, student, seeds[exercise.id]) for exercise, _ in given]
        tasks = {suite.id: suite.task for suite in suites if isinstance(suite, Suite)}
        runs = self._run(runner, submission, tasks)
        return tuple(
            self._result(runner, submission, exercise, points, suite, runs[suite.id])
            if isinstance(suite, Suite)
            else _grader_error(exercise, points, suite)
            for (exercise, points), suite in zip(given, suites, strict=True)
        )

    def _result(
        self,
        runner: Runner,
        submission: Submission,
        exercise: Exercise,
        points: float,
        suite: Suite,
        run: Run | GraderError,
    ) -> ExerciseResult:
        """From the first run, unless a second file or right versions of earlier answers count."""

        def run_again(task: Task) -> Run:
            again = self._run(runner, submission, {suite.id: task})[suite.id]
            if isinstance(again, GraderError):
                raise again
            return again

        result = _assessed(exercise, points, suite, run)
        try:
            has_choice = result.status != "passed" and isinstance(run, Run) and has_second_file(run)
            if has_choice and second_file_is_better(self._practice(exercise), run_again):
                suite = for_second_file(suite)
                result = _assessed(exercise, points, suite, run_again(suite.task))
            if suite.assisted and result.status not in ("passed", "not_attempted"):
                assisted = _assessed(exercise, points, suite, run_again(suite.assisted))
                result = _better(exercise, result, assisted)
        except ConfinementUnavailable:
            raise
        except GraderError as fault:
            return _grader_error(exercise, points, fault)
        return result

    def _run(
        self, runner: Runner, submission: Submission, tasks: Mapping[str, Task]
    ) -> dict[str, Run | GraderError]:
        """Run the tasks. After a fault that is not the student's, run each alone, to isolate it."""
        if not tasks:
            return {}
        try:
            data = self._data
            whole = [replace(t, data={**data, **t.data}) if data else t for t in tasks.values()]
            return dict(zip(tasks, runner.run(submission, whole), strict=True))
        except ConfinementUnavailable:
            raise
        except GraderError as fault:
            if len(tasks) == 1:
                return dict.fromkeys(tasks, fault)
            return {id: self._run(runner, submission, {id: t})[id] for id, t in tasks.items()}

    @cached_property
    def _data(self) -> dict[str, bytes]:
        """One file holds all the answers, so it may open any exercise's data when it is run."""
        data: dict[str, bytes] = {}
        for outline in (source.outline for source in self.assignment.sources):
            data.update({name: outline.files[name] for name in outline.public_part().files})
        for exercise in self.assignment.exercises.candidates.values():
            with suppress(CourseError):
                data.update(exercise.data)
        return data

    def _suite(self, exercise: Exercise, student: str, seed: int) -> Suite | CourseError:
        shared = self.assignment.spec.cases == "shared" and seed == self.seed
        if shared and exercise.id in self._shared:
            return self._shared[exercise.id]
        suite: Suite | CourseError
        try:
            suite = self._draw(exercise, self.assignment.case_seeds(student, seed))
        except CourseError as fault:
            suite = fault
        if shared:
            self._shared[exercise.id] = suite
        return suite


def _joined(
    exercise: Exercise,
    points: float,
    tests: ExerciseResult | Exception | None,
    cases: ExerciseResult | None,
) -> ExerciseResult:
    """An exercise has tests, or cases, or both."""
    if isinstance(tests, Exception):
        return _grader_error(exercise, points, tests)
    result = with_cases(tests, cases) if tests and cases else tests or cases
    assert result
    return result


def _better(exercise: Exercise, own: ExerciseResult, assisted: ExerciseResult) -> ExerciseResult:
    """Of the results with the student's own earlier functions, and with right ones."""
    if own.score is not None and assisted.score is not None and own.score > assisted.score:
        return own
    if (own.score, own.headline) == (assisted.score, assisted.headline):
        return own
    names = ", ".join(f"`{name}`" for each in exercise.earlier for name in each.functions)
    note = f"This was graded with right versions of {names}, so that a fault there counts once."
    return replace(assisted, notes=(note, *assisted.notes))


def _assessed(
    exercise: Exercise, points: float, suite: Suite, run: Run | GraderError
) -> ExerciseResult:
    if isinstance(run, GraderError):
        return _grader_error(exercise, points, run)
    try:
        return assess(suite, run, points)
    except Exception as fault:
        # Whatever went wrong here is ours or the course's, and must not end the class's run.
        return _grader_error(exercise, points, fault)


def _grader_error(exercise: Exercise, points: float, fault: Exception) -> ExerciseResult:
    return ExerciseResult(
        exercise.id,
        exercise.spec.title,
        None,
        points,
        "grader_error",
        headline=NOT_YOUR_FAULT,
        staff_message=cause_for_staff(fault),
    )
