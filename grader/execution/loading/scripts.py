"""A parsed script or notebook."""

import ast
import copy
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ..submission.records import Source
from . import magics, marimo
from .names import FUNCTIONS, IMPORTS
from .parsing import PARSE_ERRORS, Place, Unparsed, parse
from .statements import LAZY_ANNOTATIONS, Statement, make_statement, outside_definitions

_MAIN_TESTS = ("__name__ == '__main__'", "'__main__' == __name__")


class Script:
    """A file's top-level statements. A plain script counts as one cell.

    `unparsed_cells` holds the cells that Python would refuse to run, each with its first error.
    `binders` lists, for each global name, the statements that assign, define or delete it.
    """

    def __init__(self, source: Source, as_main: bool) -> None:
        self.source = source
        self.places = [Place(source.path, cell.number, cell.text) for cell in source.code]
        self.is_notebook = source.is_notebook
        self.docstring: str | None = None
        self.statements: list[Statement] = []
        self.unparsed: list[Unparsed] = []
        self.unparsed_cells: dict[int, Unparsed] = {}
        self._as_main, self._flags = as_main, 0
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for cell, (place, items) in enumerate(self._cells()):
                for item in self._unwrapped(items, place):
                    self._add(item, place, cell, is_last=item is items[-1])
        binders = defaultdict(list)
        for statement in self.statements:
            for name in statement.names.binds:
                binders[name].append(statement)
        self.binders: dict[str, list[Statement]] = dict(binders)

    @cached_property
    def bound_by_functions(self) -> set[str]:
        return {name for statement in self.statements for name in statement.names.later_binds}

    @cached_property
    def names(self) -> set[str]:
        return self.binders.keys() | self.bound_by_functions

    @cached_property
    def functions(self) -> list[tuple[Place, ast.FunctionDef | ast.AsyncFunctionDef]]:
        """The definitions of global functions, including those under an `if` or a `try`."""
        return [
            (statement.place, node)
            for statement in self.statements
            for node in outside_definitions(statement.node)
            if isinstance(node, FUNCTIONS)
        ]

    @cached_property
    def leftover_stubs(self) -> set[Statement]:
        """Stubs that only refuse to run, below a real definition that they would replace."""
        return {
            statement
            for binders in self.binders.values()
            for statement in binders[1:]
            if "NotImplementedError" in statement.names.later_reads
            and statement.is_stub
            and not all(binder.is_stub for binder in binders)
        }

    @cached_property
    def required_imports(self) -> set[tuple[str, int]]:
        """The file name and line of each import that is not inside a `try`."""
        found = set()
        for statement in self.statements:
            nodes = statement.nodes
            tries = [node for node in nodes if isinstance(node, ast.Try) and node.handlers]
            tried = {inner for node in tries for line in node.body for inner in ast.walk(line)}
            imports = (node for node in nodes if isinstance(node, IMPORTS) and node not in tried)
            found |= {(statement.place.filename, node.lineno) for node in imports}
        return found

    def _cells(self) -> Iterator[tuple[Place, list[ast.stmt | Unparsed]]]:
        for place in self.places:
            items = list(parse(place))
            match items:
                case [ast.Expr(ast.Constant(str(text))), *_]:
                    self.docstring = text
            for cell in marimo.cells(items, place) or [items]:
                yield place, cell

    def _add(self, item: ast.stmt | Unparsed, place: Place, cell: int, is_last: bool) -> None:
        if isinstance(item, Unparsed):
            self._add_unparsed(item, cell)
            return
        is_shown = is_last and self.is_notebook and isinstance(item, ast.Expr)
        if isinstance(item, ast.Expr) and isinstance(item.value, ast.Constant) and not is_shown:
            return
        try:
            self.statements.append(make_statement(item, place, cell, self._flags, is_shown))
        except PARSE_ERRORS as error:
            line = getattr(error, "lineno", None) or item.lineno
            self._add_unparsed(Unparsed(place, line, error, place.frame(item.lineno).text), cell)

    def _add_unparsed(self, unparsed: Unparsed, cell: int) -> None:
        """A `return` that has lost its indent belongs to the function above it."""
        above = self.statements[-1] if self.statements else None
        if (
            above
            and above.cell == cell
            and unparsed.text.startswith("return")
            and isinstance(above.node, FUNCTIONS)
            and not any(isinstance(node, ast.Return) for node in ast.walk(above.node))
        ):
            self.statements.pop()
            unparsed = Unparsed(
                above.place, unparsed.line, unparsed.error, f"def {above.node.name}"
            )
        self.unparsed.append(unparsed)
        self.unparsed_cells.setdefault(cell, unparsed)

    def _unwrapped(
        self, items: Iterable[ast.stmt | Unparsed], place: Place
    ) -> Iterator[ast.stmt | Unparsed]:
        """The same program in smaller statements, so that a repair can save more of it."""
        for item in items:
            match item:
                case ast.ImportFrom("__future__", features):
                    if any(feature.name == "annotations" for feature in features):
                        self._flags = LAZY_ANNOTATIONS
                case ast.Import([_, _, *_]) | ast.ImportFrom(_, [_, _, *_]):
                    yield from (_importing_only(alias, item) for alias in item.names)
                case ast.If(ast.Compare() as test) if _is_main_test(test):
                    yield from self._unwrapped(item.body if self._as_main else item.orelse, place)
                case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), given)):
                    yield from self._unwrapped(_exported_magic(given, place, item.lineno), place)
                case _:
                    yield item


def _importing_only(alias: ast.alias, node: ast.Import | ast.ImportFrom) -> ast.stmt:
    single = copy.copy(node)
    single.names = [alias]
    return single


def _is_main_test(test: ast.Compare) -> bool:
    simple = all(
        isinstance(side, (ast.Name, ast.Constant)) for side in (test.left, *test.comparators)
    )
    return simple and ast.unparse(test) in _MAIN_TESTS


def _exported_magic(
    arguments: list[ast.expr], place: Place, line: int
) -> Iterator[ast.stmt | Unparsed]:
    """Exporting a notebook leaves a timed cell's code inside a string, all on one line."""
    match arguments:
        case [ast.Constant(str(name)), _, ast.Constant(str(text))] if magics.runs_its_cell(name):
            pass
        case [ast.Constant(str(name)), ast.Constant(str(argument))]:
            text = magics.line_magic(name, argument)
        case _:
            return
    for item in parse(Place(place.path, place.cell, text)):
        if isinstance(item, Unparsed):
            yield Unparsed(place, line, item.error, item.text)
            continue
        for node in ast.walk(item):
            if hasattr(node, "lineno"):
                vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
        yield item
