"""What one statement may do, as far as reading it can tell. In doubt it may do more."""

import ast
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from typing import Any

from .names import DEFINITIONS, FUNCTIONS, IMPORTS, last_name, root_name
from .statements import Statement

# Code that uses one of these can reach a name without spelling it out.
REFLECTIVE_NAMES = frozenset(
    "__builtins__ __import__ delattr eval exec getattr globals locals setattr vars".split()  # noqa: SIM905
)
REFLECTIVE_ATTRIBUTES = re.compile(
    r"__(?!(init|name|version|doc|len|call|class)__)\w+__|builtins|importlib|inspect|runpy|mock"
    r"|_getframe"
)
# Library calls and decorators whose result depends on their arguments alone.
_PLAIN_CALLS = frozenset(
    """
    abs arange array asarray default_rng dict exp eye finfo float frozenset full int len linspace
    list log max min ones range set sqrt str tensor tuple zeros
    classmethod dataclass jit njit no_grad property staticmethod
    """.split()  # noqa: SIM905
)
_CONSTANT_PARTS = (
    ast.Constant,
    ast.Tuple,
    ast.UnaryOp,
    ast.BinOp,
    ast.unaryop,
    ast.operator,
    ast.Load,
)
_NOT_NUMBERS = frozenset({"load", "nditer", "flat", "object", "object_", "tolist"})


class Usage:
    """The names and attributes in a statement, including those in the functions that it defines.

    `reads` holds global names. `assigned_into` holds the `a` of `a.b[0] = ...`, and
    `assigned_attributes` the `b`, unless it belongs to `self`. `own_names` are all those that the
    upload binds to anything but a library, and `in_helpers` those of its helper modules.
    """

    def __init__(
        self, statement: Statement, own_names: Container[str], in_helpers: set[str]
    ) -> None:
        self._nodes: dict[type, list[Any]] = defaultdict(list)
        for node in statement.nodes:
            self._nodes[type(node)].append(node)
        self.imports = self.all(*IMPORTS)
        self.attributes = {node.attr for node in self.all(ast.Attribute)}
        self.attributes |= {node.name for node in self.all(ast.alias)}
        self._from_helpers = self.attributes & in_helpers
        self.reads = statement.names.reads | statement.names.later_reads | self._from_helpers
        if self.attributes & {"query", "eval"}:
            # pandas reads the variable `limit` for `table.query("size < @limit")`.
            texts = (node.value for node in self.all(ast.Constant) if isinstance(node.value, str))
            self.reads.update(re.findall(r"@(\w+)", " ".join(texts)))
        targets = [n for n in self.all(ast.Attribute, ast.Subscript) if type(n.ctx) is not ast.Load]
        self.assigned_into = self.reads & set(map(root_name, targets))
        self.assigned_attributes = {
            target.attr
            for target in targets
            if isinstance(target, ast.Attribute) and getattr(target.value, "id", None) != "self"
        }
        top = statement.node
        self.makes_calls = not all(_is_plain(call, own_names) for call in _callees(top))
        self.binds_constants = not self.makes_calls and _binds_constants(top)
        self.only_defines = self.binds_constants and isinstance(top, DEFINITIONS)
        # A lone call of fixed arguments, such as `np.seterr(all="raise")` or `sys.exit()`.
        self.is_library_call = (
            isinstance(top, ast.Expr)
            and self.all(ast.Call) == [top.value]
            and not any(name in own_names for name in self.reads)
        )

    def all(self, *kinds: type) -> list[Any]:
        """The statement's nodes of these kinds."""
        return [node for kind in kinds for node in self._nodes[kind]]

    @cached_property
    def exposed(self) -> set[str]:
        """The names whose object could be changed or passed on, which excludes mere operands."""
        operands = set()
        for operation in self.all(ast.BinOp, ast.UnaryOp, ast.Compare):
            for operand in ast.iter_child_nodes(operation):
                while isinstance(operand, ast.Subscript):
                    operand = operand.value
                operands.add(operand)
        names = {node.id for node in self.all(ast.Name) if node not in operands}
        return self.reads & names | self._from_helpers

    @cached_property
    def is_reflective(self) -> bool:
        return (
            not REFLECTIVE_NAMES.isdisjoint(self.reads)
            or any(map(REFLECTIVE_ATTRIBUTES.fullmatch, self.attributes))
            or ("modules" in self.attributes and "sys" in self.reads)
        )


def assigned_value(node: ast.stmt) -> ast.expr | None:
    """The value of `name = value`, and None for any other statement."""
    match node:
        case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, value):
            return value
    return None


def is_flat_literal(value: ast.expr | None) -> bool:
    """Whether it spells out a list, a set or a dictionary of constants."""
    if isinstance(value, ast.Dict):
        return all(map(_is_constant, value.values))
    return isinstance(value, ast.List | ast.Set) and all(map(_is_constant, value.elts))


def is_numeric(value: ast.expr | None, numeric_names: Container[str]) -> bool:
    """Whether it gives a constant, a number or an array. A tensor's sums keep hold of it."""
    # A long sum is nested too deeply for recursion.
    pending = [value]
    while pending:
        match part := pending.pop():
            case ast.BinOp(left, _, right):
                pending += [left, right]
            case ast.UnaryOp(_, operand):
                pending.append(operand)
            case ast.Call(ast.Name("float" | "int" | "len")):
                pass
            case ast.Call(made) | ast.Attribute(ast.Call(made)) | (ast.Attribute() as made):
                words = set(map(last_name, ast.walk(part)))
                if root_name(made) not in ("math", "np", "numpy") or words & _NOT_NUMBERS:
                    return False
            case ast.Name(name):
                if name not in numeric_names:
                    return False
            case _:
                if part is None or not _is_constant(part):
                    return False
    return True


def _callees(statement: ast.stmt) -> Iterator[ast.expr]:
    """What a statement calls as it runs, which leaves out the bodies of its functions."""
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Call):
            yield node.func
        yield from (d for d in getattr(node, "decorator_list", ()) if not isinstance(d, ast.Call))
        if isinstance(node, ast.ClassDef):
            yield from (option.value for option in node.keywords)
        if isinstance(node, FUNCTIONS):
            pending += [node.args, *node.decorator_list]
        else:
            pending += [node.args] if isinstance(node, ast.Lambda) else ast.iter_child_nodes(node)


def _is_plain(callee: ast.expr, own_names: Container[str]) -> bool:
    root = root_name(callee)
    return last_name(callee) in _PLAIN_CALLS and bool(root) and root not in own_names


def _binds_constants(node: ast.stmt) -> bool:
    """Whether what it binds holds no state: modules, numbers, and plain functions and classes."""
    match node:
        case ast.FunctionDef(args=given) | ast.AsyncFunctionDef(args=given):
            return all(map(_is_constant, [*given.defaults, *given.kw_defaults]))
        case ast.ClassDef():
            return all(map(_binds_constants, node.body))
        case (
            ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, value) | ast.Expr(value)
        ):
            return _is_constant(value)
        case ast.Assign([ast.Tuple(targets)], value):
            return all(isinstance(target, ast.Name) for target in targets) and _is_constant(value)
    return isinstance(node, (*IMPORTS, ast.Pass))


def _is_constant(value: ast.expr | None) -> bool:
    if isinstance(value, ast.Lambda):
        return all(map(_is_constant, [*value.args.defaults, *value.args.kw_defaults]))
    return value is None or all(isinstance(node, _CONSTANT_PARTS) for node in ast.walk(value))
