"""The small slips that mutation makes in one piece of syntax."""

import ast
import copy
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

NodeT = TypeVar("NodeT", bound=ast.AST)
IsMatrix = Callable[[ast.expr], bool]

_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div, ast.Mult),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
_PAIRS = (
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("sum", "mean"),
    ("any", "all"),
    ("floor", "ceil"),
    ("sin", "cos"),
    ("std", "var"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("triu", "tril"),
    ("lower", "upper"),
)
_OPPOSITES = {**dict(_PAIRS), **{second: first for first, second in _PAIRS}}
_OFTEN_LEFT_OUT = ("abs", "sqrt", "exp", "log", "sign", "sorted", "reversed", "transpose")
# Doubling a constant this small would only loosen a tolerance.
_TOLERANCE = 1e-6


def changes(node: ast.AST, parent: ast.AST, is_matrix: IsMatrix) -> Iterator[ast.AST]:
    """What could stand in the place of `node`."""
    if (number := number_in(node)) is not None:
        yield from map(ast.Constant, _other_numbers(number, parent))
        return
    if isinstance(node, ast.Name | ast.Call) and node is getattr(parent, "test", None):
        yield ast.UnaryOp(ast.Not(), node)
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), ()))
            if isinstance(node, ast.BinOp) and isinstance(op, ast.MatMult):
                yield from _transposed(node, is_matrix)
        case ast.Compare(ops=ops):
            for index, comparison in enumerate(ops):
                for other in _OPERATORS[type(comparison)]:
                    yield _with(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.UnaryOp(operand=inner) | ast.Attribute(attr="T", value=inner):
            yield inner
        case ast.Call():
            yield from _other_calls(node)
        case ast.Name() if isinstance(parent, ast.Subscript) and node is parent.slice:
            yield ast.BinOp(node, ast.Add(), ast.Constant(1))
        case ast.Slice():
            for end in ("lower", "upper"):
                yield from (_with(node, **{end: by}) for by in _off_by_one(getattr(node, end)))


def number_in(node: ast.AST) -> float | None:
    """The value of a literal, taking `-1` as one."""
    match node:
        case ast.Constant(value=int() | float() as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return -value
    return None


def _other_numbers(number: float, parent: ast.AST) -> tuple[float, ...]:
    if isinstance(number, bool):
        return (not number,)
    if isinstance(parent, ast.keyword) and parent.arg == "axis":
        return (0 if number else 1,)
    if isinstance(number, float):
        return (1.0,) if abs(number) < _TOLERANCE else (2 * number,)
    # NumPy takes every negative size to mean -1.
    if number == -1 and isinstance(parent, ast.Call | ast.Tuple):
        return (1,)
    return number + 1, number - 1


def _transposed(product: ast.BinOp, is_matrix: IsMatrix) -> Iterator[ast.AST]:
    for side in ("left", "right"):
        operand = getattr(product, side)
        if is_matrix(operand) and getattr(operand, "attr", None) != "T":
            yield _with(product, **{side: ast.Attribute(operand, "T")})
    if is_matrix(product.left) and is_matrix(product.right):
        yield _with(product, left=product.right, right=product.left)


def _other_calls(call: ast.Call) -> Iterator[ast.AST]:
    field = "attr" if isinstance(call.func, ast.Attribute) else "id"
    name = getattr(call.func, field, "")
    if name in _OPPOSITES and (field, name) != ("id", "sum"):
        yield _with(call, func=_with(call.func, **{field: _OPPOSITES[name]}))
    if (
        name in _OFTEN_LEFT_OUT
        and len(call.args) == 1
        and not isinstance(call.args[0], ast.Starred)
    ):
        yield call.args[0]
    if any(keyword.arg == "axis" for keyword in call.keywords):
        yield _with(call, keywords=[k for k in call.keywords if k.arg != "axis"])
    if name in ("range", "arange"):
        if len(call.args) == 1:
            yield _with(call, args=[ast.Constant(1), *call.args])
        for index, bound in enumerate(call.args[:2]):
            for moved in _off_by_one(bound):
                yield _with(call, args=[*call.args[:index], moved, *call.args[index + 1 :]])


def _off_by_one(bound: ast.expr | None) -> list[ast.expr]:
    """The bound plus and minus one. A literal bound is left to the rule for numbers."""
    if bound is None or isinstance(bound, ast.Starred) or number_in(bound) is not None:
        return []
    return [ast.BinOp(bound, op, ast.Constant(1)) for op in (ast.Add(), ast.Sub())]


def _with(node: NodeT, **fields: Any) -> NodeT:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
