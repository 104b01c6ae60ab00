"""One confined run of a notebook's cells and probes, and what each probe sent back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from ...course.notebooks.outline import Outline
from ...course.notebooks.plan import TestKey
from ...course.notebooks.probes import SplitTest
from ...execution.protocol import NO_SEED, Call, Loading, Outcome, Raised, Runner, Stop, Task
from ...execution.runtime import stops
from ...execution.runtime.arguments import pack
from ...execution.runtime.messages import read_raised
from ...execution.runtime.notebook_steps import CELL, TEST
from ...execution.sandbox.preloading import imports_in
from ...execution.submission.records import Cell, Source, Submission
from ...values.decoding import Decoder, Malformed
from ...values.encoding import TooLarge
from ...values.snapshots import restored
from .matching import Step
from .uploads import laid_out

# A whole run may take this many times what one step may.
_STEPS_OF_TIME = 6
_MOST_RUNS = 5


@dataclass
class Reply:
    """What came of a probe. `earlier` is the first error in the cells since the last test."""

    snapshots: Mapping[int, bytes] = field(default_factory=dict)
    raised: Raised | None = None
    line: int = 0
    printed: str = ""
    stop: Stop | None = None
    earlier: Raised | None = None
    room: int = 0

    def __post_init__(self) -> None:
        self._decoder = Decoder(self.room)
        self._values: dict[int, Any] = {}

    def seen(self, number: int) -> Any:
        """Raises an Exception if the probe sent no such value."""
        if number not in self._values:
            try:
                self._values[number] = restored(self.snapshots[number], self._decoder)
            except TooLarge:
                raise Malformed from None
        return self._values[number]


def run_steps(
    runner: Runner,
    outline: Outline,
    upload: Submission,
    work: Source,
    steps: Sequence[Step],
    splits: Mapping[TestKey, SplitTest],
    files: Mapping[str, bytes],
) -> dict[TestKey, Reply]:
    """A step that ends the process costs only itself: the run is repeated without it."""
    submission = laid_out(outline, upload, work, [s for s in steps if isinstance(s, Cell)])
    calls = dict(_calls(outline, steps, splits))
    limits = _STEPS_OF_TIME * outline.seconds, outline.memory_mb
    task = Task((), (), *limits, data=files, loading=Loading("never"), step_seconds=outline.seconds)
    task = replace(task, imports=_authors_imports(outline))
    replies: dict[TestKey | int, Reply] = {}
    waiting = list(calls)
    for _ in range(_MOST_RUNS):
        (run,) = runner.run(submission, [replace(task, calls=tuple(calls[k] for k in waiting))])
        done = {k: read_reply(o, outline) for k, o in zip(waiting, run.outcomes, strict=False)}
        replies |= done
        if run.stop is None:
            break
        replies |= dict.fromkeys(waiting[len(done) :], Reply(stop=run.stop))
        slow = (
            {key for key, reply in done.items() if reply.stop} if run.stop.reason == "cpu" else ()
        )
        dropped = slow or {waiting[len(done)]}
        if not (waiting := [key for key in waiting if key not in dropped]):
            break
    return _with_earlier_errors({key: replies[key] for key in calls})


def read_reply(outcome: Outcome | None, outline: Outline) -> Reply:
    """Student code may have written any of it."""
    try:
        match outcome:
            case Outcome((dict(snapshots), fields, int(line)), None, printed):
                raised = None if fields is None else read_raised(fields)
                stop = _out_of_time(outline) if raised and "TookTooLong" in raised.types else None
                return Reply(snapshots, raised, line, printed, stop, room=outline.memory_mb << 19)
    except Malformed:
        pass
    return Reply(stop=stops.GARBLED)


def probe_call(split: SplitTest, seed: int = NO_SEED) -> Call:
    return Call(TEST, pack((split.probe,), {}), seed)


@lru_cache(maxsize=16)
def _authors_imports(outline: Outline) -> frozenset[str]:
    """Those of the tests and of the course's modules, and the assertions that tests load late."""
    code = "\n".join([*(test.code for test in outline.tests), *outline.modules.values()])
    return frozenset({"numpy.testing", "unittest", *imports_in(code)})


def _calls(
    outline: Outline, steps: Sequence[Step], splits: Mapping[TestKey, SplitTest]
) -> Iterator[tuple[TestKey | int, Call]]:
    """Each with its test's key, or its cell's index. Cells below the last test are left out."""
    is_seeded = outline.seed is not None and not outline.seed_variable
    seed = outline.seed or 0 if is_seeded else NO_SEED
    preset = {outline.seed_variable: outline.seed} if outline.seed_variable else {}
    end = max((at for at, step in enumerate(steps) if isinstance(step, str)), default=-1)
    cells = 0
    for step in steps[: end + 1]:
        if isinstance(step, str):
            for index in range(len(outline.exercises[step].tests)):
                yield (step, index), probe_call(splits[step, index], NO_SEED if index else seed)
        elif not outline.is_module:
            yield cells, Call(CELL, pack((cells, preset), {}), seed)
            cells += 1


def _with_earlier_errors(replies: Mapping[TestKey | int, Reply]) -> dict[TestKey, Reply]:
    found, earlier, is_spent = {}, None, False
    for key, reply in replies.items():
        if isinstance(key, tuple):
            found[key], is_spent = replace(reply, earlier=earlier), True
            continue
        stopped = reply.stop and Raised(("Stopped",), reply.stop.message)
        if stopped and reply.raised:
            stopped = replace(stopped, frames=reply.raised.frames)
        earlier, is_spent = (None if is_spent else earlier) or stopped or reply.raised, False
    return found


def _out_of_time(outline: Outline) -> Stop:
    return stops.out_of_cpu(Task((), (), outline.seconds), working=True)
