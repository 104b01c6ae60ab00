"""A top-level statement of a student's file, compiled so that it can run by itself."""

import __future__

import ast
import copy
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from .names import DEFINITIONS, FUNCTIONS, Names, names_in
from .parsing import Place

BLOCKS = (ast.For, ast.If, ast.While, ast.With)
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


@dataclass(eq=False)
class Statement:
    """`cell` counts the script's cells from 0. A notebook shows the value if `is_shown`."""

    place: Place
    node: ast.stmt
    cell: int
    is_shown: bool
    code: CodeType
    names: Names

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Those that have fields, which leaves out operators. It is quicker than `ast.walk`."""
        nodes: list[ast.AST] = [self.node]
        for node in nodes:
            for field in node._fields:
                value = getattr(node, field, None)
                if isinstance(value, list):
                    nodes += [item for item in value if isinstance(item, ast.AST) and item._fields]
                elif isinstance(value, ast.AST) and value._fields:
                    nodes.append(value)
        return nodes

    @property
    def where(self) -> str:
        return self.place.where(self.node.lineno)

    @property
    def is_stub(self) -> bool:
        return is_stub(self.node)

    @property
    def is_star_import(self) -> bool:
        return isinstance(self.node, ast.ImportFrom) and self.node.names[0].name == "*"

    def lenient_code(self) -> CodeType:
        """Code that leaves annotations alone, and goes on past a failing line in a block."""
        # Student code has run by now, and may have turned warnings into errors.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _compile(_going_on(self.node), self.place, LAZY_ANNOTATIONS, self.is_shown)


def make_statement(
    node: ast.stmt, place: Place, cell: int, flags: int, is_shown: bool
) -> Statement:
    """Raises what the compiler raises."""
    code = _compile(node, place, flags, is_shown)
    names = names_in(code)
    if is_shown:
        names.binds.update(("_", "__", "___"))
    return Statement(place, node, cell, is_shown, code, names)


def _compile(node: ast.stmt, place: Place, flags: int, is_shown: bool) -> CodeType:
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    tree = ast.Expression(vars(node)["value"]) if is_shown else ast.Module([node], [])
    code: CodeType = compile(tree, place.filename, "eval" if is_shown else "exec", flags, True, 0)
    return code


def _going_on(node: ast.stmt) -> ast.stmt:
    if not isinstance(node, BLOCKS):
        return node
    # A `while` loop might never end without one of its assignments.
    kinds = (ast.Expr, ast.Assert) if isinstance(node, ast.While) else ast.stmt
    lenient = copy.copy(node)
    for name in {"body", "orelse"} & {*node._fields}:
        block = getattr(node, name)
        setattr(lenient, name, [_tried(s) if isinstance(s, kinds) else s for s in block])
    return lenient


def _tried(node: ast.stmt) -> ast.stmt:
    tried = ast.parse("try: pass\nexcept Exception: pass").body[0]
    for part in ast.walk(tried):
        ast.copy_location(part, node)
    vars(tried)["body"] = [_going_on(node)]
    return tried


def outside_definitions(node: ast.AST) -> Iterator[ast.stmt]:
    """The statement and those in its blocks, without entering a function or a class."""
    if isinstance(node, ast.stmt):
        yield node
    if not isinstance(node, DEFINITIONS):
        for field in ("body", "handlers", "cases", "orelse", "finalbody"):
            for inner in getattr(node, field, ()):
                yield from outside_definitions(inner)


def is_stub(node: ast.stmt) -> bool:
    """Whether it is a function with only a docstring and a placeholder, or a class of those."""
    if isinstance(node, ast.ClassDef):
        methods = [inner for inner in node.body if not _is_placeholder(inner)]
        return bool(methods) and all(map(is_stub, methods))
    return isinstance(node, FUNCTIONS) and all(map(_is_placeholder, node.body))


def sets_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)


def leaves_blank(node: ast.stmt) -> bool:
    """Whether it sets a variable to None or `...`, as a handout does."""
    return isinstance(node, ast.Assign | ast.AnnAssign) and (
        not node.value or _is_blank(node.value)
    )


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
