"""Which statements an answer depends on, through the names and objects of the upload.

Names alone are followed, across all the files, with no regard to order or to which branch is
taken. A statement is kept unless it is plainly unrelated, so a doubt costs only time.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from functools import cached_property

from .names import IMPORTS
from .scripts import Script
from .statements import Statement, sets_constant
from .usage import Usage, assigned_value, is_flat_literal, is_numeric

FILE_ACCESS = re.compile(
    r"open|(load|save|read|fetch_)\w*|genfromtxt|from_?file|fromregex|memmap|imread|os|Path|pathlib"
    r"|glob|connect|Excel\w+|HDFStore|tofile|dump|to_(csv|excel|json|parquet|pickle)"
)
_MAX_ROUNDS = 30


class Dependencies:
    """The statements of a main script and of its helpers, which follow it in `scripts`.

    `imports_helper` says whether a node imports one of the upload's files. `importing` holds the
    statements that have such a node.
    """

    def __init__(
        self, scripts: Sequence[Script], imports_helper: Callable[[ast.AST], bool]
    ) -> None:
        self.main, self.imports_helper = scripts[0], imports_helper
        self.statements = [statement for script in scripts for statement in script.statements]
        self.binders: dict[str, list[Statement]] = {}
        own_names = set()
        for statement in self.statements:
            for name in statement.names.binds | statement.names.later_binds:
                self.binders.setdefault(name, []).append(statement)
                if not isinstance(statement.node, IMPORTS) or imports_helper(statement.node):
                    own_names.add(name)
        in_helpers = own_names & {name for script in scripts[1:] for name in script.names}
        self.usage = {s: Usage(s, own_names, in_helpers) for s in self.statements}
        self.importing = {
            s for s, use in self.usage.items() if any(map(imports_helper, use.imports))
        }

    @cached_property
    def mutable(self) -> set[str]:
        """The names of objects that could be changed in place."""
        return {
            name
            for name, binders in self.binders.items()
            if any(
                not self.usage[s].binds_constants or name in s.names.later_binds for s in binders
            )
        }

    def binders_of(self, names: Iterable[str]) -> set[Statement]:
        return {statement for name in names for statement in self.binders.get(name, ())}

    def read_by(self, names: Iterable[str]) -> set[str]:
        """These names, and all that their definitions read."""
        found = set(names)
        new, seen = set(found), set[Statement]()
        while binders := self.binders_of(new) - seen:
            seen |= binders
            new = set[str]().union(*(self.usage[s].reads for s in binders)) - found
            found |= new
        return found

    def needed_for(
        self, names: Iterable[str], changes: Set[Statement] = frozenset()
    ) -> set[Statement]:
        """The statements that bind a name which `names` read, or may change its object.

        The code in `changes` is taken to affect them too, wherever it is run from.
        """
        changes = changes | self._far_reaching
        used, needed = self.read_by(names), {s for s in self.statements if s.is_star_import}
        for _ in range(_MAX_ROUNDS):
            found = self.binders_of(used) | needed
            found |= self._changing(used, found, changes)
            if any(map(self._may_read_anything, found)):
                break
            if found == needed:
                return needed
            needed = found
            # The names that one statement binds may share an object, as in `a = b = []`.
            shared = (s.names.binds for s in found if s.names.binds & used & self.mutable)
            used = self.read_by(used.union(*shared, *(self.usage[s].reads for s in found)))
        return set(self.statements)

    def _changing(
        self, used: set[str], needed: set[Statement], changes: Set[Statement]
    ) -> set[Statement]:
        """The statements that hold code which changes something used, or may lead to such code."""
        attributes = used.union(*(self.usage[s].attributes for s in needed))
        attributes &= self._assigned_attributes
        state = used & self.mutable
        nested = state and state - self._flat
        pending = [
            statement
            for statement, use in self.usage.items()
            if (state and (use.exposed & state or use.reads & nested))
            or (use.assigned_into | statement.names.later_binds) & used
            or use.attributes & attributes
            or statement in changes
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
        bases = self.binders_of(statement.names.reads)
        is_subclass = any("__init_subclass__" in base.place.text for base in bases)
        return self.usage[statement].only_defines and not is_subclass

    def _may_read_anything(self, statement: Statement) -> bool:
        """A function that opens files could open one that any statement wrote."""
        use = self.usage[statement]
        words = use.attributes | use.reads if statement.names.later_reads else set()
        # Functions that set seeds often set a variable too, which takes `os` but no file.
        owners = {node.value for node in use.all(ast.Attribute) if node.attr == "environ"}
        if owners and all(node in owners for node in use.all(ast.Name) if node.id == "os"):
            words.discard("os")
        return use.is_reflective or any(map(FILE_ACCESS.fullmatch, words))

    @cached_property
    def _readers(self) -> dict[str, set[Statement]]:
        readers = defaultdict(set)
        for statement, use in self.usage.items():
            for name in use.reads:
                readers[name].add(statement)
        return readers

    @cached_property
    def _assigned_attributes(self) -> set[str]:
        return {name for use in self.usage.values() for name in use.assigned_attributes}

    @cached_property
    def _far_reaching(self) -> set[Statement]:
        """Code whose effects do not go through a name that it spells out."""
        reflective = {statement for statement, use in self.usage.items() if use.is_reflective}
        return reflective | {s for s in self.importing if not isinstance(s.node, IMPORTS)}

    @cached_property
    def _flat(self) -> set[str]:
        """The names that hold only numbers, so that `a + b` shares nothing with them."""
        flat = set[str]()
        for name, binders in self.binders.items():
            values = [assigned_value(statement.node) for statement in binders]
            changers = (s for s in self._readers[name] if name in self.usage[s].exposed)
            if all(is_numeric(value, flat) for value in values) or (
                all(map(is_flat_literal, values)) and all(sets_constant(s.node) for s in changers)
            ):
                flat.add(name)
        return flat
