"""Which names a piece of code reads and binds.

`names_in` takes them from a compiled statement, whose scopes the compiler has worked out. The
functions on syntax trees are for what cannot be compiled alone, such as one expression of a test.
"""

import ast
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from opcode import EXTENDED_ARG, opmap
from types import CodeType

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)

_CO_OPTIMIZED = 1
_LOAD_GLOBAL = opmap["LOAD_GLOBAL"]
_LOAD_GLOBAL_SHIFT = int(sys.version_info >= (3, 11))
_READS = {_LOAD_GLOBAL, opmap["LOAD_NAME"], opmap.get("LOAD_FROM_DICT_OR_GLOBALS")}
_GLOBAL_WRITES = {opmap["STORE_GLOBAL"], opmap["DELETE_GLOBAL"]}
_OWN_WRITES = {opmap["STORE_NAME"], opmap["DELETE_NAME"]}
_DELETES = {opmap["DELETE_NAME"], opmap["DELETE_GLOBAL"]}
_WATCHED = _READS | _GLOBAL_WRITES | _OWN_WRITES
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>")


@dataclass
class Names:
    """What a statement reads and binds as it runs, and what its functions do when called."""

    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    later_reads: set[str] = field(default_factory=set)
    later_binds: set[str] = field(default_factory=set)


def names_in(statement: CodeType) -> Names:
    names = Names()
    pending = [(statement, False)]
    while pending:
        code, later = pending.pop()
        reads = names.later_reads if later else names.reads
        binds = names.later_binds if later else names.binds
        for operation, name in _name_operations(code):
            if operation in _READS or operation in _DELETES:
                reads.add(name)
            if operation in _GLOBAL_WRITES or (operation in _OWN_WRITES and code is statement):
                binds.add(name)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                pending.append((constant, later or _is_function(constant)))
    return names


def read_names(node: ast.AST) -> set[str]:
    """The names that it needs from the scope in which it stands."""
    names, pending = set(), [node]
    while pending:
        part = pending.pop()
        if isinstance(part, ast.Name):
            if not isinstance(part.ctx, ast.Store):
                names.add(part.id)
        elif isinstance(part, (*FUNCTIONS, ast.Lambda)):
            body = [part.body] if isinstance(part, ast.Lambda) else part.body
            own = {*parameters(part.args), *bound_names(*body)} - _declared_global(body)
            names |= {name for line in body for name in read_names(line)} - own
            pending += set(ast.iter_child_nodes(part)).difference(body)
        elif generators := getattr(part, "generators", None):
            own = bound_names(*(each.target for each in generators))
            first = generators[0]
            inner = {*ast.iter_child_nodes(part), *ast.iter_child_nodes(first)} - {
                first,
                first.iter,
            }
            names |= {name for child in inner for name in read_names(child)} - own
            pending.append(first.iter)
        else:
            if isinstance(part, ast.AugAssign) and isinstance(part.target, ast.Name):
                names.add(part.target.id)
            pending += ast.iter_child_nodes(part)
    return names


def bound_names(*nodes: ast.AST) -> set[str]:
    """The names that these bind or delete in the scope in which they stand."""
    names = set()
    for node in in_same_scope(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, (*DEFINITIONS, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)):
            names.update(filter(None, [node.name]))
        names.update(name for name, _ in imported_modules(node))
    return names


def in_same_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all below them, without entering a definition or a comprehension."""
    pending = list(nodes)
    for node in pending:
        yield node
        if not isinstance(node, (*DEFINITIONS, ast.Lambda)) and not hasattr(node, "generators"):
            pending += ast.iter_child_nodes(node)


def imported_modules(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, with the module that it comes from."""
    if isinstance(node, ast.Import):
        yield from ((a.asname or a.name.partition(".")[0], a.name) for a in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from ((a.asname or a.name, node.module or a.name) for a in node.names)


def parameters(arguments: ast.arguments) -> list[str]:
    extra = [arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]
    return [each.arg for each in (*arguments.posonlyargs, *arguments.args, *extra) if each]


def root_name(node: ast.AST) -> str:
    """`a` for `a.b[0].c`. It is empty if the expression does not start with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST) -> str:
    """`c` for `a.b.c`. It is empty if the expression does not end in a name."""
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _declared_global(body: Iterable[ast.AST]) -> set[str]:
    declarations = (n for n in in_same_scope(body) if isinstance(n, ast.Global | ast.Nonlocal))
    return {name for node in declarations for name in node.names}


def _is_function(code: CodeType) -> bool:
    return bool(code.co_flags & _CO_OPTIMIZED) and code.co_name not in _COMPREHENSIONS


def _name_operations(code: CodeType) -> Iterator[tuple[int, str]]:
    """Reads the bytes directly, which is twenty times faster than `dis`."""
    raw = code.co_code
    for at in [at for at, operation in enumerate(raw[::2]) if operation in _WATCHED]:
        operation, argument, shift = raw[2 * at], raw[2 * at + 1], 8
        while at and raw[2 * at - 2] == EXTENDED_ARG:
            argument |= raw[2 * at - 1] << shift
            at, shift = at - 1, shift + 8
        if operation == _LOAD_GLOBAL:
            argument >>= _LOAD_GLOBAL_SHIFT
        yield operation, code.co_names[argument]
