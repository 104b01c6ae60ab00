"""Running trials on the course's own code, in this process."""

import io
import os
import pickle
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ..errors import CourseError
from ..execution.protocol import Call, Outcome
from ..execution.runtime.arguments import Arguments, Packer, pack, unpack
from ..execution.runtime.data_files import in_folder_with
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


def pickled(value: object) -> bytes | None:
    """None if it cannot be sent to student code, as what the course itself defines cannot."""
    file = io.BytesIO()
    try:
        _InputPacker(file, protocol=5).dump(value)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    return file.getvalue()


def make_call(
    part: Part, inputs: Mapping[str, Any], seed: int, group: str, files: Mapping[str, bytes] = {}
) -> Call:
    try:
        arguments = pack(*part.spec.signature.bind(inputs), _InputPacker)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise CourseError(
            f"{part.origin('cases')}: expected each input to be plain data, a function, or an "
            "object of a library. What the reference defines cannot reach student code. "
            "Where a function needs a random value, draw it as an input of its own."
        ) from None
    return Call(part.trial, arguments, seed, group, files)


class Solver:
    """Runs trials on the reference, with the names in `instead` replaced."""

    def __init__(self, exercise: Exercise, executor: Executor, instead: Mapping[str, Any]) -> None:
        self._exercise, self._executor = exercise, executor
        self._names = {**exercise.reference.solutions, **instead}

    def replacing(self, instead: Mapping[str, Any]) -> "Solver":
        return Solver(self._exercise, self._executor, instead)

    def outcome(self, call: Call, arguments: Arguments | None = None) -> Outcome:
        """What the call gives, as plain data, on its own arguments or on others."""
        exercise = self._exercise
        codec = Codec(room_for(exercise.spec.limits.memory_mb, [call]))
        try:
            with in_folder_with(call.files, exercise.data):
                return self._executor.perform(
                    call.trial,
                    self._names,
                    arguments or unpack(call.arguments),
                    call.seed,
                    codec.passed_through,
                )
        except SystemExit as error:
            return Outcome(raised=describe(error))
        except (MemoryError, TooLarge):
            raise CourseError(
                f"reference/{exercise.id}.py: its result is endless, or needs more than "
                "`memory_mb` allows. Take the first items of an endless generator in `run`."
            ) from None


class MemoryLimit:
    """Inside `with`, the course's code gets a MemoryError before it can exhaust the machine.

    It holds on Linux, in a process whose libraries keep to one thread, as the commands' do. With a
    thread for each core, a library's own buffers could pass any limit.
    """

    def __init__(self, exercise: Exercise) -> None:
        # More than a student gets, for the copies of inputs and results that only we make.
        self._room = (2 * exercise.spec.limits.memory_mb + 256) << 20
        self._restore = ExitStack()

    def __enter__(self) -> "MemoryLimit":
        is_main = threading.current_thread() is threading.main_thread()
        if sys.platform == "linux" and is_main and os.environ.get("OPENBLAS_NUM_THREADS") == "1":
            import resource

            soft, hard = before = resource.getrlimit(resource.RLIMIT_DATA)
            pages = int(Path("/proc/self/statm").read_bytes().split()[5])
            limit = pages * resource.getpagesize() + self._room
            if soft == resource.RLIM_INFINITY or limit < soft:
                resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))
                self._restore.callback(resource.setrlimit, resource.RLIMIT_DATA, before)
        return self

    def __exit__(self, *_: object) -> None:
        self._restore.close()

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """For an import, whose memory does not count."""
        self._restore.close()
        try:
            yield
        finally:
            self.__enter__()


@contextmanager
def open_solver(exercise: Exercise, instead: Mapping[str, Any] = {}) -> Iterator[Solver]:
    """A solver under the exercise's memory limit. Use it inside `guarded`."""
    with MemoryLimit(exercise) as limit, live_executor(importing=limit.lifted) as executor:
        yield Solver(exercise, executor, instead)


@contextmanager
def solving(
    exercise: Exercise, instead: Mapping[str, Any] = {}, what: str = "the reference"
) -> Iterator[Solver]:
    """A solver with the exercise's data and time limit. Passing that is a CourseError on `what`."""
    with (
        exercise.beside_data(),
        guarded(f"reference/{exercise.id}.py, {what}", exercise.spec.limits.seconds),
        open_solver(exercise, instead) as solver,
    ):
        yield solver
