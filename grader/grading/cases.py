"""Grading a submission on its exercises' cases: draw them, run the student's code, assess it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial

from ..course.course import Assignment
from ..course.exercise import Exercise
from ..course.seeds import Seeds
from ..course.suite import Suite
from ..course.suites import practice_cases
from ..errors import ConfinementUnavailable, CourseError, GraderError, cause_for_staff
from ..execution.protocol import Run, Runner, Task
from ..execution.submission import Submission
from .assess import assess
from .pools import Given
from .results import ExerciseResult, Headline
from .second_file import for_second_file, has_second_file, second_file_is_better

Draw = Callable[[Exercise, Seeds], Suite]

_NOT_YOUR_FAULT = Headline(
    "run",
    "This exercise could not be graded, through no fault of yours.",
    "The course staff can see the cause, and will grade it again.",
)


class CaseGrader:
    """Keeps the cases that a whole class shares, which are those of `class_seed`."""

    def __init__(self, assignment: Assignment, class_seed: int, draw: Draw) -> None:
        self._assignment, self._class_seed, self._draw = assignment, class_seed, draw
        self._shared: dict[str, Suite | CourseError] = {}
        self._practice = cache(partial(practice_cases, assignment))

    def prepare(self) -> Mapping[str, Suite | CourseError]:
        if self._assignment.spec.cases == "shared":
            for exercise in self._assignment.exercises.candidates.values():
                self._suite(exercise, "", self._class_seed)
        return self._shared

    def grade(
        self,
        runner: Runner,
        submission: Submission,
        student: str,
        given: Given,
        seeds: Mapping[str, int],
    ) -> dict[str, ExerciseResult]:
        """A fault of ours or of the course leaves only its own exercise without a score."""
        run = partial(self._run, runner, submission)
        suites = {each.id: self._suite(each, student, seeds[each.id]) for each, _ in given}
        tasks = {id: suite.task for id, suite in suites.items() if isinstance(suite, Suite)}
        runs = _run_together(tasks, run)
        results = {}
        for exercise, points in given:
            id, suite = exercise.id, suites[exercise.id]
            if isinstance(suite, CourseError):
                results[id] = grader_error(exercise, points, suite)
                continue
            try:
                results[id] = self._result(exercise, points, suite, runs.get(id), run)
            except ConfinementUnavailable:
                raise
            except Exception as fault:
                results[id] = grader_error(exercise, points, fault)
        return results

    def _result(
        self,
        exercise: Exercise,
        points: float,
        suite: Suite,
        first: Run | None,
        run: Callable[[Sequence[Task]], list[Run]],
    ) -> ExerciseResult:
        """From the first run, unless a second file or right versions of earlier answers count."""

        def run_alone(task: Task) -> Run:
            return run([task])[0]

        first = first or run_alone(suite.task)
        # Even if the first file passes: keeping it only then would be a second try at hidden cases.
        if has_second_file(first) and second_file_is_better(self._practice(exercise), run_alone):
            suite = for_second_file(suite)
            first = run_alone(suite.task)
        result = assess(suite, first, points)
        if suite.assisted and result.status not in ("passed", "not_attempted"):
            result = _better(exercise, result, assess(suite, run_alone(suite.assisted), points))
        return result

    def _run(self, runner: Runner, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        if data := self._data:
            tasks = [replace(task, data={**data, **task.data}) for task in tasks]
        return runner.run(submission, tasks)

    @cached_property
    def _data(self) -> dict[str, bytes]:
        """One file holds all the answers, so it may open any exercise's data when it is run."""
        data: dict[str, bytes] = {}
        for outline in (source.outline for source in self._assignment.sources):
            data.update({name: outline.files[name] for name in outline.public_part().files})
        for exercise in self._assignment.exercises.candidates.values():
            with suppress(CourseError):
                data.update(exercise.data)
        return data

    def _suite(self, exercise: Exercise, student: str, seed: int) -> Suite | CourseError:
        is_shared = self._assignment.spec.cases == "shared" and seed == self._class_seed
        if is_shared and exercise.id in self._shared:
            return self._shared[exercise.id]
        suite: Suite | CourseError
        try:
            suite = self._draw(exercise, self._assignment.case_seeds(student, seed))
        except CourseError as fault:
            suite = fault
        if is_shared:
            self._shared[exercise.id] = suite
        return suite


def grader_error(exercise: Exercise, points: float, fault: Exception) -> ExerciseResult:
    """The result without a score, for a fault that is not the student's."""
    return ExerciseResult(
        exercise.id,
        exercise.spec.title,
        None,
        points,
        "grader_error",
        headline=_NOT_YOUR_FAULT,
        staff_message=cause_for_staff(fault),
    )


def _run_together(
    tasks: Mapping[str, Task], run: Callable[[Sequence[Task]], list[Run]]
) -> dict[str, Run]:
    """Nothing after a fault that is not the student's: each task must then be run alone."""
    try:
        return dict(zip(tasks, run(list(tasks.values())), strict=True)) if tasks else {}
    except ConfinementUnavailable:
        raise
    except GraderError:
        return {}


def _better(exercise: Exercise, own: ExerciseResult, assisted: ExerciseResult) -> ExerciseResult:
    """Of the results with the student's own earlier functions, and with right ones."""
    if own.score is not None and assisted.score is not None and own.score > assisted.score:
        return own
    if (own.score, own.headline) == (assisted.score, assisted.headline):
        return own
    names = ", ".join(f"`{name}`" for each in exercise.earlier for name in each.functions)
    note = f"This was graded with right versions of {names}, so that a fault there counts once."
    return replace(assisted, notes=(note, *assisted.notes))
