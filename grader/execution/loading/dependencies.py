"""Which statements of a slow file are sure to make no difference to an answer.

Names alone are followed, across all the files, with no regard to order or to which branch is
taken. A statement is kept unless it is plainly unrelated, so a doubt costs only time.
"""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from .scripts import Script
from .statements import IMPORTS, Statement
from .uploads import UploadFolder
from .usage import Usage

# Code that uses one of these can reach a name without spelling it out.
REFLECTIVE_NAMES = frozenset(
    "__builtins__ __import__ delattr eval exec getattr globals locals setattr vars".split()  # noqa: SIM905
)
REFLECTIVE_ATTRIBUTES = re.compile(
    r"__(?!(init|name|version|doc|len|call|class)__)\w+__|builtins|importlib|inspect|runpy|mock"
    r"|_getframe"
)
# Calls that change how a library behaves for everybody.
_SETTINGS = re.compile(
    r"set_?(err\w*|printoptions|default_\w+|recursionlimit|option|config|context"
    r"|locale)|\w*filter(warnings)?(?<!^filter)|resetwarnings|getcontext|chdir|environ|putenv"
)
_FILE_ACCESS = re.compile(
    r"open|(load|save|read)\w*|genfromtxt|fromfile|memmap|imread|os|Path|pathlib|glob|connect"
)
_MAX_ROUNDS = 30


class Dependencies:
    """What `names` depend on, when `main` is run."""

    def __init__(self, upload: UploadFolder, main: Script, names: Iterable[str]) -> None:
        self._upload, self._main, self._names = upload, main, set(names)
        scripts = upload.with_helpers(main)
        self.statements = [statement for script in scripts for statement in script.statements]
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        own_names = set()
        for statement in self.statements:
            for name in statement.names.binds | statement.names.later_binds:
                self.binders[name].append(statement)
                if not isinstance(statement.node, IMPORTS) or self._is_own(statement.node):
                    own_names.add(name)
        self.binders = dict(self.binders)
        in_helpers = own_names & {name for script in scripts[1:] for name in script.names}
        self._usage = {s: Usage(s, own_names, in_helpers) for s in self.statements}
        self._importing = {s for s, use in self._usage.items() if any(map(self._is_own, use.nodes))}

    def of(self, names: Iterable[str]) -> "Dependencies":
        """What other names depend on, without reading the statements again."""
        other = copy.copy(self)
        other._names = set(names)
        for cached in ("read_by_answer", "needed", "_unrelated"):
            vars(other).pop(cached, None)
        return other

    @cached_property
    def mutable(self) -> set[str]:
        """The names of objects that could be changed in place."""
        return {
            name
            for name, binders in self.binders.items()
            if any(
                not self._usage[s].binds_constants or name in s.names.later_binds for s in binders
            )
        }

    @cached_property
    def read_by_answer(self) -> set[str]:
        """The wanted names, and all that their definitions read."""
        return self._with_all_they_read(self._names)

    @cached_property
    def needed(self) -> set[Statement]:
        """The statements that bind a name which the answer reads, or may change its object."""
        used, needed = self.read_by_answer, set[Statement]()
        for _ in range(_MAX_ROUNDS):
            found = {s for name in used for s in self.binders.get(name, ())} | needed
            found |= self._changing(used, found)
            if any(map(self._may_read_anything, found)):
                break
            if found == needed:
                return needed
            needed = found
            used = self._with_all_they_read(used.union(*(self._usage[s].reads for s in found)))
        return set(self.statements)

    def can_skip(self, statement: Statement, is_last_resort: bool) -> bool:
        """Whether the answer is the same if `statement` is left out, or stopped halfway.

        A lone library call is cheap and may be a setting, so it goes only as a last resort.
        """
        return statement in self._unrelated and (
            is_last_resort or not self._usage[statement].is_library_call
        )

    @cached_property
    def _unrelated(self) -> set[Statement]:
        main = self._main.statements
        helpers = self.statements[len(main) :]
        # A call may read what any earlier code left in a library or a file: a random state, say.
        end = max((at for at, s in enumerate(main) if self._is_needed_call(s)), default=0)
        if any(map(self._is_needed_call, helpers)) or self._last_obstacle(helpers):
            end = max([end, *(at + 1 for at, s in enumerate(main) if s in self._importing)])
        end = max(end, self._last_obstacle(main))
        if not self._importing.isdisjoint(main[:end]):
            helpers = []
        rest = {*main[end:], *helpers} - self.needed
        return {statement for statement in rest if not self._is_setup(statement)}

    def _is_own(self, node: ast.AST) -> bool:
        return isinstance(node, IMPORTS) and bool(self._upload.sources_named_by(node))

    def _is_needed_call(self, statement: Statement) -> bool:
        return statement in self.needed and self._usage[statement].makes_calls

    def _is_setup(self, statement: Statement) -> bool:
        """An import or a plain change of a library's settings, which is always run."""
        is_setting = self._usage[statement].is_library_call and self._has_setting(statement)
        return is_setting or isinstance(statement.node, IMPORTS)

    def _has_setting(self, statement: Statement) -> bool:
        use = self._usage[statement]
        return any(map(_SETTINGS.fullmatch, use.reads | use.attributes))

    def _may_fail(self, statement: Statement) -> bool:
        """Whether skipping it could hide an error. A plain definition or a literal has none."""
        is_literal = isinstance(getattr(statement.node, "value", None), ast.Constant)
        use = self._usage[statement]
        is_plain = use.only_defines or (is_literal and use.binds_constants)
        return not is_plain and not self._is_setup(statement)

    def _last_obstacle(self, statements: list[Statement]) -> int:
        """How many statements must run to learn whether a needed change is reached at all.

        If an unrelated statement fails, the rest of its cell replaces and changes nothing.
        """
        end = obstacle = 0
        first_bound: dict[str, int] = {}
        for at, statement in enumerate(statements):
            is_library = self._is_setup(statement) and statement not in self._importing
            if statement not in self.needed:
                obstacle = at + 1 if self._may_fail(statement) else obstacle
            elif not statement.is_stub and not is_library:
                use, binds = self._usage[statement], statement.names.binds
                changed = binds if use.binds_constants else binds | use.reads
                is_change = any(first_bound.get(name, at) < obstacle for name in changed)
                if is_change and statements[obstacle - 1].cell == statement.cell:
                    end = obstacle
                first_bound.update(dict.fromkeys(binds - first_bound.keys(), at))
        return end

    def _with_all_they_read(self, names: set[str]) -> set[str]:
        found, pending = set(names), [*names]
        seen = set()
        while pending:
            for statement in self.binders.get(pending.pop(), ()):
                if statement not in seen:
                    seen.add(statement)
                    pending += self._usage[statement].reads - found
                    found |= self._usage[statement].reads
        return found

    def _changing(self, used: set[str], needed: set[Statement]) -> set[Statement]:
        """The statements that hold code which changes something used, or may lead to such code."""
        attributes = used.union(*(self._usage[s].attributes for s in needed))
        state = used & self.mutable
        pending = [
            statement
            for statement, use in self._usage.items()
            if use.exposed & state
            or (use.assigned_into | statement.names.later_binds) & used
            or use.assigned_attributes & attributes
            or statement in self._far_reaching
        ]
        found, followed = set(pending), set[str]()
        while pending:
            statement = pending.pop()
            for name in (statement.names.binds | statement.names.later_binds) - followed:
                followed.add(name)
                pending += self._readers[name] - found
                found |= self._readers[name]
        return {s for s in found if not self._only_defines(s)}

    def _only_defines(self, statement: Statement) -> bool:
        """A class's own base may run code when it is subclassed."""
        is_subclass = any(
            "__init_subclass__" in base.place.text
            for name in statement.names.reads
            for base in self.binders.get(name, ())
        )
        return self._usage[statement].only_defines and not is_subclass

    @cached_property
    def _readers(self) -> dict[str, set[Statement]]:
        readers = defaultdict(set)
        for statement, use in self._usage.items():
            for name in use.reads:
                readers[name].add(statement)
        return readers

    @cached_property
    def _far_reaching(self) -> set[Statement]:
        """Code whose effects do not go through a name that it spells out."""
        return {
            statement
            for statement in self.statements
            if self._is_reflective(statement)
            or (
                not self._is_setup(statement)
                and (statement in self._importing or self._has_setting(statement))
            )
        }

    def _is_reflective(self, statement: Statement) -> bool:
        use = self._usage[statement]
        return (
            not REFLECTIVE_NAMES.isdisjoint(use.reads)
            or any(map(REFLECTIVE_ATTRIBUTES.fullmatch, use.attributes))
            or ("modules" in use.attributes and "sys" in use.reads)
        )

    def _may_read_anything(self, statement: Statement) -> bool:
        """A function that opens files could open one that any statement wrote."""
        use = self._usage[statement]
        words = use.attributes | use.reads if statement.names.later_reads else ()
        return self._is_reflective(statement) or any(map(_FILE_ACCESS.fullmatch, words))
