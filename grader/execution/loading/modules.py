"""Running the needed steps of one file, and going on past those that fail."""

import inspect
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from .interrupts import TookTooLong, cpu_limit
from .scripts import is_handout_stub
from .slicing import Slicer
from .steps import IMPORTS, Step, inspects_annotations, pruned, recompile

STATEMENT_SECONDS = 3.0
LOAD_SECONDS = 6.0
# What a statement gets once the time is used up, or when it has been stopped before.
_GRACE_SECONDS = 0.05
_MAX_RECOVERIES = 30


@dataclass
class Session:
    """What the modules of one load have in common. `endless` outlasts the load."""

    owns: Callable[[CodeType], bool]
    endless: set[Step]
    deadline: float = field(default_factory=lambda: time.process_time() + LOAD_SECONDS)
    mentions: set[str] = field(default_factory=set)
    recoveries: int = 0

    def seconds_for(self, step: Step) -> float:
        left = 0 if step in self.endless else self.deadline - time.process_time()
        return max(min(left, STATEMENT_SECONDS), _GRACE_SECONDS)


class Module:
    """A namespace that is filled on demand. `kept` holds the steps that have been tried."""

    def __init__(
        self,
        slicer: Slicer,
        namespace: dict[str, Any],
        session: Session,
        without: Collection[Step] = (),
    ) -> None:
        self.script, self.kinds, self.namespace = slicer.script, slicer.kinds, namespace
        self.kept: set[Step] = set()
        self.failures: dict[Step, BaseException] = {}
        self._slicer, self._session = slicer, session
        self._without = {*without, *self._overruled_stubs()}
        self._provided: set[str] = set()
        self._ran: set[Step] = set()

    def provide(self, names: Iterable[str]) -> None:
        """Give `names` the values that they have after the whole file."""
        if new := set(names) - self._provided:
            settled = self._read_so_far()
            self._provided |= new
            self._run_slice(self._slicer.needed(new, self._without), settled)

    def _overruled_stubs(self) -> Iterable[Step]:
        for name, steps in self.script.binders.items():
            stubs = [step for step in steps if is_handout_stub(step)] if steps[1:] else []
            if stubs and any(name not in step.names.reads for step in {*steps} - {*stubs}):
                yield from stubs

    def _read_so_far(self) -> set[str]:
        return self._provided.union(*(step.names.later_reads for step in self.kept))

    def _run_slice(self, kept: set[Step], settled: Iterable[str] = ()) -> None:
        """Steps that run out of turn must leave the `settled` names as they were."""
        values = {name: self.namespace[name] for name in settled if name in self.namespace}
        self.kept |= kept
        self._session.mentions.update(*(step.names.mentions for step in kept))
        for statement in self.script.statements:
            if statement in kept and not self._ran.issuperset(kept.intersection(statement.walk())):
                self._ran.update(kept.intersection(statement.walk()))
                self._run(statement, kept)
        self.namespace.update(values)

    def _run(self, statement: Step, kept: set[Step]) -> None:
        error = self._attempt(statement, kept)
        while isinstance(error, NameError) and self._run_early(error.name):
            error = self._attempt(statement, kept)
        if error is None:
            return
        self.failures[statement] = error
        self._without.add(statement)
        # The values that it would have replaced are still wanted.
        names = [name for name in statement.names.binds if len(self.script.binders[name]) > 1]
        if statement.overwrites and names and self._may_recover():
            earlier = self._slicer.needed(names, self._without, before=statement)
            self._run_slice(earlier, settled=self.namespace.keys() - names)

    def _run_early(self, name: str | None) -> bool:
        """Cells are often run in another order than they stand in, so look further down."""
        binders = self.script.binders.get(name or "", [])
        if not name or name in self.namespace or self._ran.issuperset(binders):
            return False
        if self._may_recover():
            self._run_slice(self._slicer.needed([name], self._without))
        return name in self.namespace

    def _may_recover(self) -> bool:
        self._session.recoveries += 1
        return self._session.recoveries <= _MAX_RECOVERIES

    def _attempt(self, statement: Step, kept: set[Step]) -> BaseException | None:
        node = pruned(statement, kept)
        annotated = any(inspects_annotations(s.node) for s in statement.walk() if s in kept)
        place = statement.place
        code = recompile(node, place, annotated) if statement.inner else statement.code
        error = self._execute(statement, code)
        if annotated and isinstance(error, (NameError, AttributeError, TypeError)):
            error = self._execute(statement, recompile(node, place, annotations=False))
        return error

    def _execute(self, statement: Step, code: CodeType) -> BaseException | None:
        is_quick = statement.is_plain_function and not statement.names.reads
        try:
            if is_quick or isinstance(statement.node, IMPORTS):
                exec(code, self.namespace)
            else:
                with cpu_limit(self._session.seconds_for(statement), self._session.owns):
                    _evaluate(code, self.namespace)
        except BaseException as error:
            if isinstance(error, TookTooLong):
                self._session.endless.add(statement)
            return error
        return None


def _evaluate(code: CodeType, namespace: dict[str, Any]) -> None:
    result = eval(code, namespace)
    if code.co_flags & inspect.CO_COROUTINE:
        # A top-level `await` works as long as it does not need an event loop.
        while True:
            try:
                result.send(None)
            except StopIteration:
                return
