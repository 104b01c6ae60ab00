"""Running trials on the course's own code, in this process."""

import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..errors import CourseError
from ..execution.protocol import Call, Outcome
from ..execution.runtime.arguments import Arguments, Packer, pack, unpack
from ..execution.runtime.executor import Executor
from ..execution.runtime.live import describe, live_executor
from ..execution.runtime.messages import room_for
from ..values.codec import Codec
from ..values.encoding import TooLarge
from .exercise import Exercise, Part
from .reference import MODULE_PREFIX, guarded


class _InputPacker(Packer):
    def reducer_override(self, value: Any) -> Any:
        # It would pickle by name, and then fail in the student's process as if by their fault.
        if str(getattr(value, "__module__", "")).startswith(MODULE_PREFIX):
            raise pickle.PicklingError
        return super().reducer_override(value)


def make_call(part: Part, inputs: Mapping[str, Any], seed: int, group: str) -> Call:
    try:
        arguments = pack(*part.spec.signature.bind(inputs), _InputPacker)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise CourseError(
            f"{part.origin('cases')}: expected each input to be plain data, or an object or "
            "function of a library. What the course itself defines cannot reach student code."
        ) from None
    return Call(part.trial, arguments, seed, group)


class Solver:
    """Runs trials on the reference, with the names in `instead` replaced. Use it in `guarded`."""

    def __init__(
        self, exercise: Exercise, executor: Executor, instead: Mapping[str, Any] = {}
    ) -> None:
        self._exercise, self._executor = exercise, executor
        self._names = {**exercise.reference.solutions, **instead}

    def outcome(self, call: Call, arguments: Arguments | None = None) -> Outcome:
        """What the call gives, as plain data, on its own arguments or on others."""
        exercise = self._exercise
        codec = Codec(room_for(exercise.spec.limits.memory_mb, [call]))
        try:
            return self._executor.perform(
                call.trial,
                self._names,
                arguments or unpack(call.arguments),
                call.seed,
                codec.passed_through,
            )
        except (MemoryError, SystemExit) as error:
            return Outcome(raised=describe(error))
        except TooLarge:
            raise CourseError(
                f"reference/{exercise.id}.py: its result is endless, or larger than `memory_mb` "
                "allows. Take the first items of an endless generator in `run`."
            ) from None


@contextmanager
def solving(exercise: Exercise, instead: Mapping[str, Any] = {}) -> Iterator[Solver]:
    """A solver with the exercise's data and time limit. Running out of time is a CourseError."""
    with (
        exercise.beside_data(),
        guarded(exercise.id, exercise.spec.limits.seconds),
        live_executor() as executor,
    ):
        yield Solver(exercise, executor, instead)
