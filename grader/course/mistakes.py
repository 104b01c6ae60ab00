"""Known wrong solutions, run on a case only once a student's failure asks for it."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from ..author import Function
from ..errors import CourseError
from ..execution.protocol import Outcome, Raised
from .cases import make_call
from .exercise import Exercise, Part
from .reference import guarded, invoke
from .suite import Case, Rival

_COUNTS_STEPS = re.compile(r"iter|step|epoch|round|sweep", re.IGNORECASE)
# Counts that students write in place of the parameter.
_FIXED_COUNTS = (1, 2, 3, 5, 10, 20, 50, 100)
_CHECK_THE_RANGE = "Check where your loop starts and stops, and whether a step stands outside it."


class _LazyOutcomes(Mapping[int, Outcome]):
    def __init__(
        self, exercise: Exercise, cases: Mapping[int, Case], run: Callable[[Case], Outcome]
    ) -> None:
        self._exercise, self._cases, self._run = exercise, cases, run
        self._known: dict[int, Outcome] = {}

    def __getitem__(self, index: int) -> Outcome:
        if index not in self._known:
            try:
                self._known[index] = self._outcome(index)
            except CourseError as error:
                # A mistake may well loop for ever. It then matches nobody.
                endless = Outcome(raised=Raised(("TimeoutError",), str(error)))
                self._known = {**dict.fromkeys(self._cases, endless), **self._known}
        return self._known[index]

    def _outcome(self, index: int) -> Outcome:
        exercise = self._exercise
        with exercise.beside_data(), guarded(exercise.id, exercise.spec.limits.seconds):
            return self._run(self._cases[index])

    def __iter__(self) -> Iterator[int]:
        return iter(self._cases)

    def __len__(self) -> int:
        return len(self._cases)


def rivals_of(exercise: Exercise, part: Part, cases: Sequence[Case]) -> Iterator[Rival]:
    own = {index: case for index, case in enumerate(cases) if case.contract is part.contract}
    outcomes = partial(_LazyOutcomes, exercise, own)
    for mistake in exercise.reference.mistakes:
        if mistake.of == part.name:
            run = partial(_as_given, mistake.function)
            yield Rival("mistake", mistake.name, part.name, mistake.hint, outcomes(run))
    counters = [
        name
        for name in part.spec.signature.parameters
        if _COUNTS_STEPS.search(name)
        and all(type(case.inputs.get(name)) is int for case in own.values())
    ]
    if len(counters) == 1:
        solution = exercise.reference.solutions[part.name]
        for name, hint, count in _miscounts(counters[0]):
            run = partial(_miscounted, solution, part, counters[0], count)
            yield Rival("relation", name, part.name, hint, outcomes(run))


def _miscounts(counter: str) -> Iterator[tuple[str, str, Callable[[int], int]]]:
    """Each with its name, its hint, and the steps that it takes when asked for so many."""
    for word, shift in (("more", 1), ("fewer", -1)):
        hint = f"Your results are those of one iteration {word} than `{counter}` asks for."
        yield f"one_iteration_{word}", f"{hint} {_CHECK_THE_RANGE}", partial(operator.add, shift)
    for count in _FIXED_COUNTS:
        # Once an iteration has converged, its results no longer tell the count.
        steps = (
            "a single iteration" if count == 1 else f"{count if count < 20 else 'many'} iterations"
        )
        hint = f"Your results are those of {steps}, whatever `{counter}` is."
        advice = "The caller decides how many there are, and each must build on the one before."
        yield "fixed_iterations", f"{hint} {advice}", partial(_always, count)


def _always(count: int, _asked: int) -> int:
    return count


def _as_given(function: Function, case: Case) -> Outcome:
    return invoke(function, case.call)


def _miscounted(
    solution: Function, part: Part, counter: str, count: Callable[[int], int], case: Case
) -> Outcome:
    inputs = {**case.inputs, counter: max(0, count(case.inputs[counter]))}
    return invoke(solution, make_call(part, inputs, case.call.seed))
