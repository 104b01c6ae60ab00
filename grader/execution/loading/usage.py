"""What one statement may do, as far as reading it can tell. In doubt it may do more."""

import ast
import re
from collections.abc import Container, Iterator

from .statements import DEFINITIONS, FUNCTIONS, IMPORTS, Statement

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
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Compare)
_NOT_NUMBERS = frozenset({"load", "nditer", "flat", "object", "object_", "tolist"})


class Usage:
    """The names and attributes in a statement, including those in the functions that it defines.

    `reads` holds global names. `exposed` holds those whose object could be changed or passed on,
    which excludes mere operands. `assigned_into` holds the `a` of `a.b[0] = ...`, and
    `assigned_attributes` the `b`, unless it belongs to `self`.
    """

    def __init__(
        self, statement: Statement, own_names: Container[str], in_helpers: set[str]
    ) -> None:
        node, names = statement.node, statement.names
        self.nodes = list(ast.walk(node))
        self.attributes = {n.attr for n in self.nodes if isinstance(n, ast.Attribute)}
        self.attributes |= {n.name for n in self.nodes if isinstance(n, ast.alias)}
        from_helpers = self.attributes & in_helpers
        self.reads = names.reads | names.later_reads | from_helpers | _named_in_queries(self.nodes)
        self.exposed = self.reads & _exposed_names(self.nodes) | from_helpers
        targets = [
            target
            for target in self.nodes
            if isinstance(target, (ast.Attribute, ast.Subscript))
            and not isinstance(target.ctx, ast.Load)
        ]
        self.assigned_into = self.reads & set(map(root_name, targets))
        self.assigned_attributes = {
            target.attr
            for target in targets
            if isinstance(target, ast.Attribute) and getattr(target.value, "id", None) != "self"
        }
        self.makes_calls = not all(_is_plain(call, own_names) for call in _callees(node))
        self.binds_constants = not self.makes_calls and _binds_constants(node)
        self.only_defines = self.binds_constants and isinstance(node, DEFINITIONS)
        self.is_library_call = _is_simple_call(node) and not any(
            name in own_names for name in self.reads
        )


def root_name(node: ast.expr) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def assigned_value(node: ast.stmt) -> ast.expr | None:
    """The value of `name = value`, and None for any other statement."""
    match node:
        case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, value):
            return value
    return None


def sets_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)


def is_flat_literal(value: ast.expr | None) -> bool:
    """Whether it spells out a list, a set or a dictionary of constants."""
    if isinstance(value, ast.Dict):
        return all(map(_is_constant, value.values))
    return isinstance(value, ast.List | ast.Set) and all(map(_is_constant, value.elts))


def is_numeric(value: ast.expr | None, numeric_names: Container[str]) -> bool:
    """Whether it gives a constant, a number or an array of numbers."""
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
                words = {getattr(n, "id", None) or getattr(n, "attr", None) for n in ast.walk(part)}
                if root_name(made) not in ("math", "np", "numpy", "torch") or words & _NOT_NUMBERS:
                    return False
            case ast.Name(name):
                if name not in numeric_names:
                    return False
            case _:
                if part is None or not _is_constant(part):
                    return False
    return True


def _named_in_queries(nodes: list[ast.AST]) -> set[str]:
    """pandas reads the variable `limit` for `table.query("size < @limit")`."""
    texts = (n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str))
    return {name for text in texts for name in re.findall(r"@(\w+)", text)}


def _exposed_names(nodes: list[ast.AST]) -> set[str]:
    operands = set()
    for operation in (node for node in nodes if isinstance(node, _OPERATIONS)):
        for operand in ast.iter_child_nodes(operation):
            while isinstance(operand, ast.Subscript):
                operand = operand.value
            operands.add(operand)
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in operands}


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
    return getattr(callee, "attr", root) in _PLAIN_CALLS and bool(root) and root not in own_names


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


def _is_simple_call(node: ast.stmt) -> bool:
    """A lone call of fixed arguments, such as `np.seterr(all="raise")` or `sys.exit()`."""
    if not isinstance(node, ast.Expr) or not isinstance(node.value, ast.Call):
        return False
    return sum(isinstance(inner, ast.Call) for inner in ast.walk(node)) == 1
