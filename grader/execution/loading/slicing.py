"""Finding the steps of a file that some names depend on, in one backward sweep or a few."""

import ast
import builtins
import itertools
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from ..submission.records import Cell, Source
from . import calls
from .effects import Effects
from .flows import EVERYTHING, FILES
from .kinds import HelperState, Kinds
from .parsing import Place
from .scripts import Script
from .standins import is_for_display
from .steps import IMPORTS, Step, pruned

# After this many looks at one statement, all of it is kept.
_MAX_TURNS = 20
_REFLECTION = frozenset({"eval", "exec", "globals"})
_STRING = re.compile(r"""'{3}[^']*'{3}|"{3}[^"]*"{3}|'[^'\n]*'|"[^"\n]*\"""")


def needed_source(text: str, names: Iterable[str]) -> str:
    """The code of a script that `names` depend on, without its comments."""
    script = Script(Source("", (Cell(text),)), [Place("", None, text)], as_main=True)
    kept = Slicer(script).needed(names)
    return "".join(f"{ast.unparse(pruned(s, kept))}\n" for s in script.statements if s in kept)


class Slicer:
    def __init__(self, script: Script, helper_state: HelperState = lambda _: None) -> None:
        self.script = script
        self.kinds = Kinds(script, helper_state)
        self.effects = Effects(script, self.kinds)
        self._helper_state = helper_state

    def needed(
        self, names: Iterable[str], without: Collection[Step] = (), before: Step | None = None
    ) -> set[Step]:
        """The steps to run so that `names` are as after the whole file, or just `before` a step."""
        statements = self.script.statements
        statements = statements[: statements.index(before)] if before else statements
        lasting: set[str] = set()
        found = set(names)
        while True:
            self._close(found, lasting, without)
            sweep = _Sweep(self, lasting, without)
            for statement in reversed(statements):
                sweep.consider(statement)
            found = {name for step in sweep.kept for name in self._later_reads(step)} - lasting
            if not found:
                return sweep.kept

    def is_light(self, module: str) -> bool:
        """Whether importing it costs next to nothing."""
        package = module.partition(".")[0]
        is_known = package == "numpy" or package in sys.stdlib_module_names
        return is_known or is_for_display(module) or self._helper_state(module) is not None

    def _close(self, found: set[str], lasting: set[str], without: Collection[Step]) -> None:
        """Add `found` to `lasting`, with what their functions read. This saves sweeps."""
        while found:
            name = found.pop()
            lasting.add(name)
            binders = reversed(self.script.binders.get(name, ()))
            if last := next((step for step in binders if step not in without), None):
                found |= self._later_reads(last) - lasting

    def _later_reads(self, step: Step) -> set[str]:
        names = step.names
        reads = names.later_reads
        if not _REFLECTION.isdisjoint(names.mentions) or {"sys", "modules"} <= names.mentions:
            reads = reads | self._named_in_strings
        if self.effects.activity and any(map(calls.READS_FILES.fullmatch, names.mentions)):
            reads = reads | {FILES}
        return reads

    @cached_property
    def _named_in_strings(self) -> set[str]:
        """The names that code could look up by a string, or by one that it completes."""
        strings = [s for cell in self.script.source.code for s in _STRING.findall(cell.text)]
        words = set(re.findall(r"\w+", " ".join(strings)))
        return {
            name
            for name in self.kinds.bound
            if name in words or any(name[:end] in words for end in range(2, len(name[:50])))
        }


class _Sweep:
    """A name is live where its value still matters further down.

    `lasting` names matter at the end, and wherever a function may be called.
    """

    def __init__(self, slicer: Slicer, lasting: set[str], without: Collection[Step]) -> None:
        self.kept: set[Step] = set()
        self._slicer, self._effects = slicer, slicer.effects
        self._lasting, self._without = lasting, without
        self._live: set[str] = set()
        self._live_groups: Counter[str] = Counter()
        self._overwritten: set[str] = set()
        self._seen_groups: set[str] = set()
        self._changers: set[str] = set()
        self._has_unexplained_name = False
        self._make_live([EVERYTHING, *lasting])

    def consider(self, statement: Step) -> None:
        steps = [step for step in statement.walk() if step not in self._without][::-1]
        # In a loop, a step may also matter to those below it, so look again until none is added.
        for turn in itertools.count():
            count = len(self.kept)
            for step in steps:
                if step not in self.kept and (turn == _MAX_TURNS or self._matters(step)):
                    self._keep(step)
            if count == len(self.kept):
                return

    def _matters(self, step: Step) -> bool:
        if not self._live.isdisjoint(step.names.binds):
            return True
        if (module := self._slicer.script.star_imports.get(step)) is not None:
            return self._has_unexplained_name or self._slicer.is_light(module)
        activity = self._effects.activity.get(step)
        return activity is not None and (
            any(self._live_groups[group] for group in activity.changes)
            or not self._changers.isdisjoint(activity.calls)
        )

    def _keep(self, first: Step) -> None:
        pending = [first]
        while pending:
            step = pending.pop()
            if step in self.kept:
                continue
            self.kept.add(step)
            if step.overwrites:
                self._overwrite(step.names.binds & self._live)
            if step.names.reads and not isinstance(step.node, IMPORTS):
                self._make_live(step.names.reads)
                if self._may_call_functions(step):
                    self._make_live(self._overwritten)
                    self._overwritten.clear()
            pending += step.requires

    def _may_call_functions(self, step: Step) -> bool:
        kinds = self._slicer.kinds
        own = (step.names.reads & kinds.bound) - kinds.libraries - kinds.constants
        return bool(own or step.names.later_reads or _REFLECTION & step.names.reads)

    def _overwrite(self, names: set[str]) -> None:
        self._live -= names
        self._live_groups.subtract(map(self._effects.group, names))
        self._overwritten |= names & self._lasting

    def _make_live(self, names: Iterable[str]) -> None:
        for name in names:
            if name in self._live:
                continue
            self._live.add(name)
            group = self._effects.group(name)
            self._live_groups[group] += 1
            if group not in self._seen_groups:
                self._seen_groups.add(group)
                self._add_changers(self._effects.changers.get(group, ()))
            if name.isidentifier() and name not in self._slicer.kinds.bound:
                self._has_unexplained_name |= name != "np" and not hasattr(builtins, name)

    def _add_changers(self, names: Iterable[str]) -> None:
        pending = [*names]
        while pending:
            name = pending.pop()
            if name not in self._changers:
                self._changers.add(name)
                pending += self._effects.users.get(name, ())
