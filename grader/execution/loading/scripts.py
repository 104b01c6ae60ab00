"""A parsed script or notebook."""

import ast
import copy
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ..submission.records import Source
from . import magics
from .parsing import PARSE_ERRORS, Place, Unparsed, parse
from .steps import FUNCTIONS, Step, make_step

_MAIN_TESTS = ("__name__ == '__main__'", "'__main__' == __name__")


class Script:
    """`statements` are at the top level. `steps` also has those in their blocks, in order."""

    def __init__(self, source: Source, places: Iterable[Place], as_main: bool) -> None:
        self.source = source
        self.statements: list[Step] = []
        self.unparsed: list[Unparsed] = []
        self._as_main = as_main
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for place in places:
                self._add_all(parse(place), place)
        self.steps = [step for statement in self.statements for step in statement.walk()]
        binders = defaultdict(list)
        for step in self.steps:
            for name in step.names.binds:
                binders[name].append(step)
        self.binders: dict[str, list[Step]] = dict(binders)

    @cached_property
    def star_imports(self) -> dict[Step, str]:
        return {
            step: step.node.module or ""
            for step in self.steps
            if isinstance(step.node, ast.ImportFrom) and step.node.names[0].name == "*"
        }

    @cached_property
    def bound_by_functions(self) -> set[str]:
        return {name for step in self.steps for name in step.names.later_binds}

    @cached_property
    def names(self) -> set[str]:
        return self.binders.keys() | self.bound_by_functions

    def _add_all(self, items: Iterable[ast.stmt | Unparsed], place: Place) -> None:
        for item in items:
            if isinstance(item, Unparsed):
                self._add_unparsed(item)
            elif (inner := self._unwrapped(item, place)) is not None:
                self._add_all(inner, place)
            else:
                self._add(item, place)

    def _add(self, node: ast.stmt, place: Place) -> None:
        try:
            self.statements.append(make_step(node, place))
        except PARSE_ERRORS as error:
            line = getattr(error, "lineno", None) or node.lineno
            first_line = place.frame(node.lineno).text
            self._add_unparsed(Unparsed(place, line, error, first_line))

    def _add_unparsed(self, unparsed: Unparsed) -> None:
        """A `return` that has lost its indent belongs to the function above it."""
        above = self.statements[-1] if self.statements else None
        if (
            above
            and above.place is unparsed.place
            and unparsed.text.startswith("return")
            and isinstance(above.node, FUNCTIONS)
            and not any(isinstance(node, ast.Return) for node in ast.walk(above.node))
        ):
            self.statements.pop()
            unparsed = Unparsed(
                above.place, unparsed.line, unparsed.error, f"def {above.node.name}"
            )
        self.unparsed.append(unparsed)

    def _unwrapped(self, node: ast.stmt, place: Place) -> Iterable[ast.stmt | Unparsed] | None:
        """The statements that stand in for `node`, or None if it stands for itself."""
        match node:
            case ast.ImportFrom(module="__future__") | ast.Expr(ast.Constant()):
                return []
            case ast.Import([_, _, *_]) | ast.ImportFrom(_, [_, _, *_]):
                return [_importing_only(alias, node) for alias in node.names]
            case ast.If(ast.Compare() as test) if _is_main_test(test):
                return node.body if self._as_main else node.orelse
            case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), arguments)):
                return _exported_magic(arguments, place, node.lineno)
        return None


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


def is_stub(step: Step) -> bool:
    """Whether it is a function that holds nothing but a docstring and a placeholder."""
    node = step.node
    return isinstance(node, FUNCTIONS) and all(map(_is_placeholder, node.body))


def is_handout_stub(step: Step) -> bool:
    """Unlike an empty function, one that only refuses to run is never meant to be used."""
    return "NotImplementedError" in step.names.later_reads and is_stub(step)


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Return(value):
            return value is None or _is_blank(value)
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name in ("NotImplementedError", "NotImplemented")
    return False


def _is_blank(value: ast.expr) -> bool:
    match value:
        case ast.Constant(constant):
            return constant is None or constant is ...
        case ast.Tuple(items):
            return all(map(_is_blank, items))
    return isinstance(value, ast.Name) and value.id == "NotImplemented"
