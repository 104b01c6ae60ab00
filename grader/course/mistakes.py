"""Known wrong solutions, run on a case only once a student's failure asks for it."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from ..errors import CourseError
from ..execution.protocol import Call, Outcome, Raised
from .exercise import Exercise, Part
from .reference import quietly
from .solver import Solver, make_call, open_solver
from .suite import Case, KnownMistake
from .time_limit import time_limit

_COUNTS_STEPS = re.compile(r"iter|step|epoch|round|sweep", re.IGNORECASE)
# Counts that students write in place of the parameter.
_FIXED_COUNTS = (1, 2, 3, 5, 10, 20, 50, 100)
_CHECK_THE_RANGE = "Check where your loop starts and stops, and whether a step stands outside it."


class MistakeRunner:
    """Runs the reference with some of its names replaced."""

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self._shared: ExitStack | None = None
        self._solver: Solver | None = None

    @contextmanager
    def together(self) -> Iterator[None]:
        """The calls inside share a solver, since opening one costs more than most calls."""
        try:
            with ExitStack() as self._shared:
                yield
        finally:
            self._shared = self._solver = None

    def outcome(self, name: str, call: Call, instead: Mapping[str, object]) -> Outcome:
        """Raises CourseError if it takes more time or memory than a student may."""
        exercise = self._exercise
        if self._shared is None:
            with self.together():
                return self.outcome(name, call, instead)
        if self._solver is None:
            self._shared.enter_context(exercise.beside_data())
            self._shared.enter_context(quietly())
            self._solver = self._shared.enter_context(open_solver(exercise))
        label = f"reference/{exercise.id}.py, mistake `{name}`"
        with time_limit(label, exercise.spec.limits.seconds):
            return self._solver.replacing(instead).outcome(call)


class _LazyOutcomes(Mapping[int, Outcome]):
    """What the reference gives on each case's `call`, with the names in `instead` replaced."""

    def __init__(
        self,
        runner: MistakeRunner,
        cases: Mapping[int, Case],
        name: str,
        instead: Mapping[str, object],
        call: Callable[[Case], Call],
    ) -> None:
        self._runner, self._cases, self._instead, self._call = runner, cases, instead, call
        self._name = name
        self._known: dict[int, Outcome] = {}

    def __getitem__(self, index: int) -> Outcome:
        if index not in self._known:
            try:
                call = self._call(self._cases[index])
                self._known[index] = self._runner.outcome(self._name, call, self._instead)
            except CourseError as error:
                # A mistake may well loop for ever. It then matches nobody.
                endless = Outcome(raised=Raised(("TimeoutError",), str(error)))
                self._known = {**dict.fromkeys(self._cases, endless), **self._known}
        return self._known[index]

    def __iter__(self) -> Iterator[int]:
        return iter(self._cases)

    def __len__(self) -> int:
        return len(self._cases)


def known_mistakes(
    exercise: Exercise, part: Part, cases: Sequence[Case], runner: MistakeRunner
) -> Iterator[KnownMistake]:
    own = {index: case for index, case in enumerate(cases) if case.contract is part.contract}
    outcomes = partial(_LazyOutcomes, runner, own)
    for mistake in exercise.reference.mistakes:
        if mistake.instead.keys() & part.trial.uses:
            given = outcomes(mistake.name, mistake.instead, operator.attrgetter("call"))
            yield KnownMistake("mistake", mistake.name, part.name, mistake.hint, given)
    counters = [
        name
        for name in part.spec.signature.parameters
        if _COUNTS_STEPS.search(name)
        and all(type(case.inputs.get(name)) is int for case in own.values())
    ]
    if len(counters) == 1:
        for name, hint, count in _miscounts(counters[0]):
            call = partial(_miscounted, part, counters[0], count)
            yield KnownMistake("relation", name, part.name, hint, outcomes(name, {}, call))


def _miscounts(counter: str) -> Iterator[tuple[str, str, Callable[[int], int]]]:
    """The usual ways to get a step count wrong: a name, a hint, and the count that is used."""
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


def _miscounted(part: Part, counter: str, count: Callable[[int], int], case: Case) -> Call:
    inputs = {**case.inputs, counter: max(0, count(case.inputs[counter]))}
    return make_call(part, inputs, case.call.seed, case.group, case.call.files)
