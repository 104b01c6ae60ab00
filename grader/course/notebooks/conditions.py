"""Splitting one condition into the student's values, and a check on them that stays outside.

`abs(f(2) - 0.5) < tol` becomes the value `f(2)` and the check `c0(seen(0) - c1) < c2`.
"""

import ast
import copy
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType
from typing import Any, NamedTuple

from ...execution.loading.names import last_name, read_names, root_name
from . import syntax
from .scopes import Scope
from .syntax import Unsealed

_COMPARING_METHODS = syntax.COMPARING_FUNCTIONS | {
    "endswith",
    "issubset",
    "issuperset",
    "startswith",
}
_REDUCING_METHODS = frozenset(
    "abs all any digest hexdigest item max mean min round sum to_numpy tolist".split()  # noqa: SIM905
)
_HASHES = frozenset({"blake2b", "md5", "sha1", "sha224", "sha256", "sha512"})


class WantedValue(NamedTuple):
    """A value for the student's process to send. One that `may_fail` follows `and` or `or`."""

    number: int
    method: str
    node: ast.expr
    may_fail: bool


@dataclass(frozen=True, eq=False)
class Check:
    """One comparison. `source` is an expression over `constants` and `seen(number)`.

    `text` is the author's own wording, and `values` that of each value seen. `sides` are the
    expressions for the student's value and the expected one, where two should be alike.
    `subject` is the former's wording, and `called` the function whose result it is, if any.
    """

    source: str
    constants: Mapping[str, Any]
    text: str
    values: Mapping[int, str]
    is_hidden: bool
    hint: str = ""
    sides: tuple[str, str] | None = None
    subject: str = ""
    called: str = ""
    is_approximate: bool = False
    inputs: Mapping[str, Any] = field(default_factory=dict)
    raises: tuple[str, ...] = ()

    @cached_property
    def _code(self) -> CodeType:
        return compile(self.source, "<check>", "eval")

    def evaluate(self, seen: Callable[[int], Any], source: str | None = None) -> Any:
        """Only the author's code runs here, on plain data."""
        return eval(source or self._code, {**self.constants, "seen": seen})


class Condition:
    """Rewrites expressions, and gathers the `constants` and the `wanted` values that they need."""

    def __init__(self, scope: Scope, numbers: Iterator[int], strictly: bool = False) -> None:
        self.constants: dict[str, Any] = {}
        self.wanted: list[WantedValue] = []
        self.rewritten: dict[ast.expr, ast.expr] = {}
        self._scope, self._numbers, self._strictly = scope, numbers, strictly
        self._may_fail = False

    def truth(self, node: ast.expr) -> ast.expr:
        """For an expression of which only the truth counts."""
        match node:
            case ast.BoolOp(operator, [first, *rest]):
                parts = [self.truth(first)]
                self._may_fail = True
                return ast.BoolOp(operator, [*parts, *map(self.truth, rest)])
            case ast.UnaryOp(ast.Not(), operand):
                return ast.UnaryOp(ast.Not(), self.truth(operand))
        if self._knows(node) or self._holds_expected(node):
            return self.value(node)
        if syntax.compares(node):
            raise Unsealed("a comparison is inside an expression that needs the student's objects")
        return self._want(node, "see_truth")

    def value(self, node: ast.expr) -> ast.expr:
        self.rewritten[node] = rewritten = self._value(node)
        return rewritten

    def constant(self, value: object) -> ast.expr:
        name = f"c{len(self.constants)}"
        self.constants[name] = value
        return ast.Name(name, ast.Load())

    def call(self, node: ast.Call) -> ast.expr:
        match node.func:
            case ast.Attribute(receiver, method) if not self._scope.knows(node.func):
                function: ast.expr = ast.Attribute(self.value(receiver), method, ast.Load())
            case _:
                function = self.constant(self._scope.evaluate(node.func))
        arguments = [self.value(argument) for argument in node.args]
        keywords = [ast.keyword(each.arg, self.value(each.value)) for each in node.keywords]
        return ast.Call(function, arguments, keywords)

    def _value(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Starred):
            return ast.Starred(self.value(node.value), ast.Load())
        if self._knows(node) and not isinstance(node, ast.GeneratorExp):
            return self.constant(self._expected(node))
        if isinstance(node, ast.Tuple | ast.List):
            return type(node)([self.value(item) for item in node.elts], ast.Load())
        if not self._holds_expected(node):
            return self._want(node, "see")
        match node:
            case ast.Compare():
                return self._comparison(node)
            case ast.Call():
                return self.call(node)
            case ast.GeneratorExp() | ast.ListComp():
                return self._comprehension(node)
        rebuilt = copy.copy(node)
        for name, child in ast.iter_fields(node):
            if isinstance(child, ast.expr):
                setattr(rebuilt, name, self.value(child))
        return rebuilt

    def _comparison(self, node: ast.Compare) -> ast.expr:
        operands, operators = [node.left, *node.comparators], list(node.ops)
        if isinstance(operators[0], ast.Is | ast.IsNot):
            called = [last_name(each.func) for each in operands if isinstance(each, ast.Call)]
            if "type" in called:
                operators[0] = ast.Eq() if isinstance(operators[0], ast.Is) else ast.NotEq()
            elif not any(isinstance(each, ast.Constant) for each in operands):
                # Identity means nothing outside the process, and hides no expected value.
                return self._want(node, "see_truth")
        left, rest = self.value(node.left), []
        for operator, operand in zip(operators, node.comparators, strict=True):
            is_container = isinstance(operator, ast.In | ast.NotIn) and self._is_opaque(operand)
            rest.append(self._want(operand, "see_members") if is_container else self.value(operand))
        return ast.Compare(left, operators, rest)

    def _comprehension(self, node: ast.GeneratorExp | ast.ListComp) -> ast.expr:
        rebuilt = copy.deepcopy(node)
        rebuilt.generators[0].iter = ast.Tuple([], ast.Load())
        self.constants.update(self._scope.values_for(rebuilt))
        items = syntax.expression("[*items]", items=node.generators[0].iter)
        rebuilt.generators[0].iter = (
            self.value(items) if self._knows(items) else self._want(items, "see")
        )
        return rebuilt

    def _expected(self, node: ast.expr) -> Any:
        for name in read_names(node):
            self._scope.change(name, is_expected=True)
        value = self._scope.evaluate(node)
        # A later line of the test may change it.
        is_data = isinstance(value, list | dict | set) or hasattr(type(value), "shape")
        return copy.deepcopy(value) if is_data else value

    def _want(self, node: ast.expr, method: str) -> ast.expr:
        used = node.func if isinstance(node, ast.Call) else node
        if isinstance(used, ast.Name) and self._scope[used.id].is_verdict:
            raise Unsealed(f"`{used.id}` compares values before the assertion does")
        self.wanted.append(WantedValue(next(self._numbers), method, node, self._may_fail))
        return syntax.expression(f"seen({self.wanted[-1].number})")

    def _knows(self, node: ast.expr) -> bool:
        """An input that is looked at again may be there to show what the code did to it."""
        is_looked_at = root_name(node) is not None
        return self._scope.knows(node, strictly=self._strictly or is_looked_at)

    def _is_opaque(self, node: ast.expr) -> bool:
        is_display = isinstance(node, ast.Tuple | ast.List)
        return not (is_display or self._knows(node) or self._holds_expected(node))

    def _holds_expected(self, node: ast.expr) -> bool:
        """Whether the student's process would see a verdict or an expected value in it."""
        match node:
            case ast.Compare():
                return True
            case ast.BinOp(left, ast.Sub(), right) if self._knows(left) != self._knows(right):
                return True
            case ast.BinOp(left, _, right):
                return self._holds_expected(left) or self._holds_expected(right)
            case ast.UnaryOp(_, inner) | ast.Attribute(inner):
                return self._holds_expected(inner)
            case ast.Tuple(items) | ast.List(items):
                return any(map(self._holds_expected, items))
            case ast.Call():
                return self._call_holds_expected(node)
            case ast.GeneratorExp() | ast.ListComp():
                without_items = copy.deepcopy(node)
                without_items.generators[0].iter = ast.Tuple([], ast.Load())
                return syntax.compares(node.elt) and self._scope.knows(without_items)
        return False

    def _call_holds_expected(self, node: ast.Call) -> bool:
        name = last_name(node.func)
        if self._scope.knows(node.func):
            is_own = isinstance(node.func, ast.Name) and self._scope[name].is_verdict
            compares = is_own or name in _COMPARING_METHODS or name in _HASHES
            return compares or any(map(self._holds_expected, node.args))
        if not isinstance(node.func, ast.Attribute):
            return False
        if name in _COMPARING_METHODS:
            return len(node.args) == 1
        return name in _REDUCING_METHODS and self._holds_expected(node.func.value)


def measures_error(node: ast.AST, scope: Scope) -> bool:
    """Whether it takes the size of a difference from a known value, as `abs(x - 3)` does."""
    for part in ast.walk(node):
        match part:
            case ast.Call(size, [ast.BinOp(left, ast.Sub(), right), *_]):
                is_size = last_name(size) in ("abs", "absolute", "fabs", "norm")
                if is_size and scope.knows(left) != scope.knows(right):
                    return True
    return False


def alike(node: ast.expr, wanted: bool = True) -> tuple[ast.expr, ast.expr, bool] | None:
    """The two values that a condition wants alike, and whether being close is enough."""
    match node:
        case ast.UnaryOp(ast.Not(), inner):
            return alike(inner, not wanted)
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [right]):
            return (left, right, False) if isinstance(operator, ast.Eq) == wanted else None
        case ast.Compare(left, [ast.Lt() | ast.LtE()]) if wanted:
            for part in ast.walk(left):
                match part:
                    case ast.Call(size, [ast.BinOp(one, ast.Sub(), other)]):
                        return (one, other, True) if last_name(size) == "abs" else None
        case ast.Call(function, arguments) if wanted:
            name = last_name(function).lower()
            operands = arguments if arguments else [getattr(function, "value", function)]
            if name == "all":
                return alike(operands[0])
            if len(operands) > 1 and ("equal" in name or "close" in name) and "not" not in name:
                return operands[0], operands[1], "close" in name or "almost" in name
    return None
