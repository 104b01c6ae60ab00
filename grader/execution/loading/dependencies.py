"""Which statements an answer depends on, through the names and objects of the upload.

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
from .usage import Usage, assigned_value, is_flat_literal, is_numeric, sets_constant

# Code that uses one of these can reach a name without spelling it out.
REFLECTIVE_NAMES = frozenset(
    "__builtins__ __import__ delattr eval exec getattr globals locals setattr vars".split()  # noqa: SIM905
)
REFLECTIVE_ATTRIBUTES = re.compile(
    r"__(?!(init|name|version|doc|len|call|class)__)\w+__|builtins|importlib|inspect|runpy|mock"
    r"|_getframe"
)
FILE_ACCESS = re.compile(
    r"open|(load|save|read|fetch_)\w*|genfromtxt|from_?file|fromregex|memmap|imread|os|Path|pathlib"
    r"|glob|connect|Excel\w+|HDFStore|tofile|dump|to_(csv|excel|json|parquet|pickle)"
)
_MAX_ROUNDS = 30


class Dependencies:
    """What `names` depend on, when `main` is run."""

    def __init__(self, upload: UploadFolder, main: Script, names: Iterable[str]) -> None:
        self._upload, self.main, self._names = upload, main, set(names)
        scripts = upload.with_helpers(main)
        self.statements = [statement for script in scripts for statement in script.statements]
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        own_names = set()
        for statement in self.statements:
            for name in statement.names.binds | statement.names.later_binds:
                self.binders[name].append(statement)
                if not isinstance(statement.node, IMPORTS) or self.imports_helper(statement.node):
                    own_names.add(name)
        self.binders = dict(self.binders)
        in_helpers = own_names & {name for script in scripts[1:] for name in script.names}
        self.usage = {s: Usage(s, own_names, in_helpers) for s in self.statements}
        self.importing = {
            s for s, use in self.usage.items() if any(map(self.imports_helper, use.nodes))
        }

    def of(self, names: Iterable[str]) -> "Dependencies":
        """What other names depend on, without reading the statements again."""
        other = copy.copy(self)
        other._names = set(names)
        for cached in ("read_by_answer", "needed"):
            vars(other).pop(cached, None)
        return other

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

    @cached_property
    def read_by_answer(self) -> set[str]:
        """The wanted names, and all that their definitions read."""
        return self._with_all_they_read(self._names)

    @cached_property
    def needed(self) -> set[Statement]:
        """The statements that bind a name which the answer reads, or may change its object."""
        return self.needed_with(set())

    def needed_with(self, changes: set[Statement]) -> set[Statement]:
        """`needed`, where the code in `changes` may affect the answer too, whenever it is run."""
        # The effects of these do not go through a name that they spell out.
        changes = changes | {
            s
            for s in self.statements
            if self._is_reflective(s) or (s in self.importing and not isinstance(s.node, IMPORTS))
        }
        used, needed = self.read_by_answer, {s for s in self.statements if s.is_star_import}
        for _ in range(_MAX_ROUNDS):
            found = {s for name in used for s in self.binders.get(name, ())} | needed
            found |= self._changing(used, found, changes)
            if any(map(self._may_read_anything, found)):
                break
            if found == needed:
                return needed
            needed = found
            # The names that one statement binds may share an object, as in `a = b = []`.
            shared = (s.names.binds for s in found if s.names.binds & used & self.mutable)
            reads = (self.usage[s].reads for s in found)
            used = self._with_all_they_read(used.union(*shared, *reads))
        return set(self.statements)

    def imports_helper(self, node: ast.AST) -> bool:
        return isinstance(node, IMPORTS) and bool(self._upload.sources_named_by(node))

    def _with_all_they_read(self, names: set[str]) -> set[str]:
        found, pending = set(names), [*names]
        seen = set()
        while pending:
            for statement in self.binders.get(pending.pop(), ()):
                if statement not in seen:
                    seen.add(statement)
                    pending += self.usage[statement].reads - found
                    found |= self.usage[statement].reads
        return found

    def _changing(
        self, used: set[str], needed: set[Statement], changes: set[Statement]
    ) -> set[Statement]:
        """The statements that hold code which changes something used, or may lead to such code."""
        attributes = used.union(*(self.usage[s].attributes for s in needed))
        attributes &= {name for use in self.usage.values() for name in use.assigned_attributes}
        state = used & self.mutable
        nested = state - self._flat
        pending = [
            statement
            for statement, use in self.usage.items()
            if use.exposed & state
            or use.reads & nested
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
        is_subclass = any(
            "__init_subclass__" in base.place.text
            for name in statement.names.reads
            for base in self.binders.get(name, ())
        )
        return self.usage[statement].only_defines and not is_subclass

    @cached_property
    def _readers(self) -> dict[str, set[Statement]]:
        readers = defaultdict(set)
        for statement, use in self.usage.items():
            for name in use.reads:
                readers[name].add(statement)
        return readers

    def _is_reflective(self, statement: Statement) -> bool:
        use = self.usage[statement]
        return (
            not REFLECTIVE_NAMES.isdisjoint(use.reads)
            or any(map(REFLECTIVE_ATTRIBUTES.fullmatch, use.attributes))
            or ("modules" in use.attributes and "sys" in use.reads)
        )

    def _may_read_anything(self, statement: Statement) -> bool:
        """A function that opens files could open one that any statement wrote."""
        use = self.usage[statement]
        words = use.attributes | use.reads if statement.names.later_reads else ()
        return self._is_reflective(statement) or any(map(FILE_ACCESS.fullmatch, words))
