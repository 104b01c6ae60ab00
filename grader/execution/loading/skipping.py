"""Which statements of a slow file can be left out, or stopped halfway, with the same answer."""

import ast
import builtins
import re
from collections.abc import Collection
from functools import cached_property

from .dependencies import FILE_ACCESS, Dependencies
from .effects import Effect, LibraryUse
from .names import IMPORTS, read_names
from .statements import Statement

_SETTER = re.compile(r"set\w*|use\w*|filterwarnings|simplefilter|rc")
# An answer can draw through its arguments, without importing matplotlib.
_DRAWING = re.compile(
    r"\w*plot\w*|hist|scatter|barh?|imshow|figure|set_\w*(label|title)|\w+Display|dendrogram"
)


class Skipping:
    """A statement is skipped only if it reaches neither the answer's names nor a library's state.

    As a `last_resort`, when a plain run has ended the process, only the names count.
    """

    def __init__(
        self, dependencies: Dependencies, names: Collection[str], last_resort: bool
    ) -> None:
        self._dependencies, self._usage = dependencies, dependencies.usage
        self._names, self._last_resort = names, last_resort
        self._libraries = LibraryUse(dependencies)

    @cached_property
    def skippable(self) -> set[Statement]:
        main = self._dependencies.main.statements
        helpers = self._dependencies.statements[len(main) :]
        importing = self._dependencies.importing
        # A call may read what any earlier code left in a file or a random generator.
        end = max((at for at, s in enumerate(main) if self._is_needed_call(s)), default=0)
        if any(map(self._is_needed_call, helpers)) or self._last_obstacle(helpers):
            end = max([end, *(at + 1 for at, s in enumerate(main) if s in importing)])
        end = max(end, self._last_obstacle(main))
        if not importing.isdisjoint(main[:end]):
            helpers = []
        return {*main[end:], *helpers} - self._needed

    @cached_property
    def _needed(self) -> set[Statement]:
        dependencies = self._dependencies
        if self._last_resort:
            return dependencies.needed_for(self._names, {*filter(self._is_setting, self._changes)})
        answer = dependencies.binders_of(dependencies.read_by(self._names))
        if any(map(self._may_read_any_state, answer)):
            return set(dependencies.statements)
        return dependencies.needed_for(self._names, self._changes)

    def _may_read_any_state(self, statement: Statement) -> bool:
        """A function runs last of all. Other code has run, but may have left an object."""
        holds_function = bool(statement.names.later_reads)
        least = Effect.OWN_LIBRARY if holds_function else Effect.ANYTHING
        used = self._libraries.names[statement]
        return any(each.effect >= least or each.is_yet_to_be_found for each in used)

    @cached_property
    def _changes(self) -> set[Statement]:
        """The statements whose code may change a library in a way that the answer could notice."""
        answer, names = self._dependencies.needed_for(self._names), self._libraries.names
        used = [each for s in answer for each in names[s] if each.is_self_contained]
        draws = any(_DRAWING.fullmatch(word) for s in answer for word in self._usage[s].attributes)
        only_computes = all(each.is_numerical and not each.effect for each in used)
        least = Effect.ANYTHING if only_computes and not draws else Effect.OWN_LIBRARY
        return {
            statement
            for statement in self._dependencies.statements
            if self._libraries.effect(statement) >= least
            or (used and any(each.is_numerical and each.effect for each in names[statement]))
        }

    def _is_setting(self, statement: Statement) -> bool:
        """A lone call such as `np.seterr(all="raise")`, which takes nothing from the code above."""
        use = self._usage[statement]
        words = use.reads | use.attributes
        return (
            use.is_library_call
            and any(map(_SETTER.fullmatch, words))
            and not any(map(FILE_ACCESS.fullmatch, words))
        )

    def _is_needed_call(self, statement: Statement) -> bool:
        """Using an object that a call has made, such as a generator, may make calls too."""
        if statement not in self._needed or self._is_setting(statement):
            return False
        makers = self._dependencies.binders_of(statement.names.reads)
        return any(self._usage[s].makes_calls for s in (statement, *makers))

    def _last_obstacle(self, statements: list[Statement]) -> int:
        """How many statements must run to learn whether a needed change is reached at all.

        An obstacle is a statement that could be skipped, but might fail and so end its cell. That
        is harmless where it would only leave names undefined, since a repair would define them.
        """
        end = obstacle = 0
        # For each name that is bound so far, the obstacle that stands before its first binding.
        bound: dict[str, int] = {}
        for at, statement in enumerate(statements):
            if at and statement.cell != statements[at - 1].cell:
                obstacle = 0
            if statement not in self._needed:
                obstacle = at + 1 if self._may_fail(statement) else obstacle
                continue
            obstacle = max([obstacle, *(bound.get(name, 0) for name in statement.names.reads)])
            touched = self._touched_by(statement)
            is_change = any(bound.get(name, obstacle) < obstacle for name in touched)
            if is_change or self._is_missed_silently(statement):
                end = max(end, obstacle)
            bound.update(dict.fromkeys(statement.names.binds - bound.keys(), obstacle))
        return end

    def _may_fail(self, statement: Statement) -> bool:
        """Whether skipping it could hide an error. A plain definition or a literal has none."""
        is_literal = isinstance(getattr(statement.node, "value", None), ast.Constant)
        use = self._usage[statement]
        is_plain = use.only_defines or (is_literal and use.binds_constants)
        return not is_plain and not isinstance(statement.node, IMPORTS)

    def _touched_by(self, statement: Statement) -> set[str]:
        """The names that it may bind to something new, or whose objects it may change."""
        use, binds = self._usage[statement], statement.names.binds
        if isinstance(statement.node, IMPORTS):
            rivals = self._dependencies.binders_of(binds)
            is_repeat = all(ast.dump(s.node) == ast.dump(statement.node) for s in rivals)
            return set() if is_repeat and statement not in self._dependencies.importing else binds
        if statement.is_stub:
            return set()
        return binds if use.binds_constants else binds | use.reads

    def _is_missed_silently(self, statement: Statement) -> bool:
        """Whether the answer could go on without it, and raise no NameError to be repaired."""
        is_setting = statement in self._changes and not self._usage[statement].only_defines
        return (
            is_setting
            or statement.is_star_import
            or (bool(statement.names.binds) and self._has_star_import)
            or not statement.names.binds.isdisjoint(self._names_with_a_fallback)
        )

    @cached_property
    def _has_star_import(self) -> bool:
        return any(statement.is_star_import for statement in self._needed)

    @cached_property
    def _names_with_a_fallback(self) -> set[str]:
        """Those of built-in functions, and those that are read under a `try`."""
        tries = (node for statement in self._needed for node in self._usage[statement].all(ast.Try))
        return set(vars(builtins)).union(*map(read_names, tries)) - {"_"}
