"""The steps of a notebook's task: its cells, and the part of each test that runs beside them.

Each step is an ordinary call for the executor. `CELL` takes a cell's index, and `TEST` a `Probe`.
"""

import marshal
import pickle
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from functools import partial
from io import StringIO
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ...values.encoding import Encoder
from ...values.snapshots import snapshot
from ..loading import standins
from ..loading.stepping import SteppedLoad
from ..loading.tracebacks import frames_of
from ..protocol import Raised, Trial
from ..submission.records import Submission
from .messages import raised_fields

CELL, TEST = Trial(("cell",)), Trial(("test",))
PROBE_FILE = "<probe "
# The name under which a probe's code finds its `Recorder`.
RECORDER = "__test__"


class Probe(NamedTuple):
    """What the student's process gets of a test: marshalled code, and the pickles that it loads.

    An `isolated` probe works on a copy of the notebook's names.
    """

    code: bytes
    inputs: tuple[bytes, ...]
    isolated: bool


class Recorder:
    """Keeps a snapshot of each value that the test's comparisons need, by its number."""

    def __init__(self, inputs: Sequence[bytes], encoder: Encoder) -> None:
        self.seen: dict[int, bytes] = {}
        self._inputs, self._encoder = inputs, encoder

    def input(self, index: int) -> Any:
        return pickle.loads(self._inputs[index])

    def see(self, number: int, value: object) -> None:
        self.seen[number] = snapshot(value, self._encoder)

    def see_truth(self, number: int, value: object) -> None:
        self.see(number, bool(value))

    def see_members(self, number: int, value: Any) -> None:
        """For the right side of `in`, where only a mapping's keys or a table's labels count."""
        is_plain = isinstance(value, str | bytes | list | tuple | range | np.ndarray)
        self.see(number, value if is_plain else list(getattr(value, "keys", lambda: value)()))

    def see_shown(self, number: int, value: object) -> None:
        self.see(number, "" if value is None else repr(value))

    def see_error(self, number: int, error: BaseException | None) -> None:
        names = [kind.__name__ for kind in type(error).__mro__] if error is not None else []
        self.see(number, (names, str(error)))

    def caught(self, error: BaseException) -> object:
        """What `with pytest.raises(...) as` and `with self.assertRaises(...) as` give."""
        return SimpleNamespace(value=error, exception=error, type=type(error))

    @contextmanager
    def see_printed(self, number: int) -> Iterator[None]:
        with redirect_stdout(StringIO()) as printed:
            yield
        self.see(number, printed.getvalue())


def run_probe(
    names: dict[str, Any],
    describe: Callable[[BaseException], Raised],
    encoder: Encoder,
    probe: Probe,
) -> tuple[dict[int, bytes], object, int]:
    """Run a probe. Returns its snapshots, any error that ended it, and the line of that error."""
    code, recorder = marshal.loads(probe.code), Recorder(probe.inputs, encoder)
    names = dict(names) if probe.isolated else names
    names[RECORDER] = recorder
    try:
        exec(code, names)
    except BaseException as error:
        lines = [n for frame, n in frames_of(error) if frame.f_code.co_filename == code.co_filename]
        return recorder.seen, raised_fields(describe(error)), lines[-1] if lines else 0
    finally:
        names.pop(RECORDER, None)
    return recorder.seen, None, 0


class NotebookSteps:
    """One run of an uploaded notebook. Each step may take `seconds` of CPU time."""

    def __init__(self, submission: Submission, seconds: float, room: int) -> None:
        self.load = SteppedLoad(submission, PROBE_FILE)
        self._step: Callable[[], AbstractContextManager[None]] = partial(self.load.step, seconds)
        self._encoder = Encoder(room)
        sys.modules.update(_handout_modules())

    @property
    def names(self) -> dict[str, Any]:
        return {"cell": self._cell, "test": self._test}

    def _cell(self, index: int, preset: dict[str, int]) -> object:
        """Run one cell. The result has the form of `run_probe`'s, with no snapshots."""
        vars(self.load.main).update(preset)
        with self._step():
            raised = self.load.run_cell(index)
        return {}, raised and raised_fields(raised), 0

    def _test(self, probe: Probe) -> object:
        with self._step():
            return run_probe(vars(self.load.main), self.load.describe, self._encoder, probe)


def live_steps(
    names: dict[str, Any], describe: Callable[[BaseException], Raised], room: int
) -> dict[str, Any]:
    """The test step alone, for a notebook that is open and has run its cells."""
    for name, module in _handout_modules().items():
        if name.startswith("nose"):
            sys.modules.setdefault(name, module)
    return {"test": partial(run_probe, names, describe, Encoder(room))}


def nose_tools() -> ModuleType:
    """`nose.tools`, which no longer installs: unittest's assertions under other spellings."""

    def find(name: str) -> Any:
        import unittest

        case = unittest.TestCase()
        words = {_snake_case(each): each for each in dir(case) if each.startswith("assert")}
        words |= {f"{word}s": words[word] for word in words if word.endswith("equal")}
        words |= {"ok_": "assertTrue", "eq_": "assertEqual"}
        if name != "__all__" and name not in words:
            raise AttributeError(name)
        return list(words) if name == "__all__" else getattr(case, words[name])

    module = ModuleType("nose.tools")
    vars(module)["__getattr__"] = find
    return module


def _snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def _handout_modules() -> dict[str, ModuleType]:
    """Stand-ins for the modules that nbgrader's, otter's and our own handouts import.

    Only the assertions of `nose` do anything.
    """
    nose, otter, check = ModuleType("nose"), ModuleType("otter"), ModuleType("check")
    vars(nose).update(tools=nose_tools(), __path__=[])
    standins.fill(otter)
    standins.fill(check)
    return {"nose": nose, "nose.tools": nose.tools, "otter": otter, "check": check}
