"""Hashes of small pieces of code, which do not depend on names or on the order of statements.

There are two sorts. One follows the data: a variable stands for the expression that was assigned
to it, and each operation is hashed with its operands to a depth of one, two and three. The other
is the shape of a whole statement as it was written, which keeps the author's habits.
"""

import ast
import builtins
import zlib
from collections import ChainMap
from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...execution.loading.names import FUNCTIONS, parameters
from .live_code import Clause, header

_SYNONYMS = {
    **dict.fromkeys(("dot", "matmul"), "MatMult"),
    "transpose": "T",
    "multiply": "Mult",
    "power": "Pow",
    "absolute": "abs",
    "Gt": "Lt",
    "GtE": "LtE",
}
_COMMUTATIVE = {"Add", "Mult", "Eq", "NotEq", "BitAnd", "BitOr", "And", "Or"}
_NOT_OPERANDS = (ast.expr_context, ast.operator, ast.unaryop, ast.boolop, ast.cmpop)


class Value(NamedTuple):
    """An expression's hash at each depth, and that of its shape."""

    label: int
    depth_1: int
    depth_2: int
    depth_3: int
    shape: int


Variables = MutableMapping[str, Value]


@lru_cache(4096)
def text_hash(text: str) -> int:
    """Unlike `hash`, it is the same in every process. So is the `hash` of a tuple of numbers."""
    data = text.encode(errors="replace")
    return hash((zlib.crc32(data), zlib.adler32(data)))


def _leaf(label: str, shape: str = "") -> Value:
    own = text_hash(label)
    return Value(own, own, own, own, text_hash(shape or label))


_VARIABLE = _leaf("a variable")


class Features:
    """Collects `(feature, line)` for one upload's clauses. `imported` maps aliases to names."""

    def __init__(self, imported: Mapping[str, str]) -> None:
        self._imported = imported
        self._globals: Variables = {}
        self._found: set[tuple[int, int]] = set()
        self._line = 0

    def of(self, clause: Clause) -> set[tuple[int, int]]:
        self._found = set()
        self._clauses([clause], self._globals)
        return self._found

    def _clauses(self, clauses: Iterable[Clause], names: Variables) -> None:
        headers: dict[Clause | None, Value] = {}
        for clause in clauses:
            node = clause.node
            self._line = getattr(node, "lineno", self._line)
            if isinstance(node, FUNCTIONS):
                self._clauses(clause.inner, _with_parameters(names, node.args))
            elif isinstance(node, ast.ClassDef):
                self._clauses(clause.inner, ChainMap({}, names))
            elif not isinstance(node, ast.Import | ast.ImportFrom):
                value = headers[clause] = self._statement(node, names)
                self._found.add((value.shape, self._line))
                if outer := headers.get(clause.parent):
                    self._found.add((hash((outer.depth_1, value.depth_2)), self._line))

    def _statement(self, node: ast.AST, names: Variables) -> Value:
        kind = type(node).__name__
        if isinstance(node, ast.Assign):
            targets, value = node.targets, self._value(node.value, names)
        elif isinstance(node, ast.AnnAssign) and node.value:
            targets, value = [node.target], self._value(node.value, names)
        elif isinstance(node, ast.AugAssign):
            targets = [node.target]
            value = self._value(ast.BinOp(node.target, node.op, node.value), names)
        elif isinstance(node, ast.For):
            targets, value = [node.target], self._apply("each", [self._value(node.iter, names)])
        else:
            return self._apply(kind, [self._value(part, names) for part in header(node)])
        shapes = [self._assign(target, value, names) for target in targets]
        return value._replace(shape=hash((value.shape, *shapes)))

    def _assign(self, target: ast.expr, value: Value, names: Variables) -> int:
        """Returns the target's shape."""
        if isinstance(target, ast.Name):
            names[target.id] = value._replace(shape=_VARIABLE.shape)
            return _VARIABLE.shape
        if isinstance(target, ast.Tuple | ast.List):
            items = (self._apply(f"item {n}", [value]) for n in range(len(target.elts)))
            pairs = zip(target.elts, items, strict=True)
            return hash(tuple(self._assign(each, item, names) for each, item in pairs))
        place = self._value(target, names)
        self._apply("store", [place, value])
        return place.shape

    def _value(self, node: ast.AST, names: Variables) -> Value:
        if isinstance(node, ast.Name):
            return names.get(node.id) or self._global(node.id)
        if isinstance(node, ast.Constant):
            return _constant(node.value)
        if isinstance(node, ast.Call):
            return self._call(node, names)
        if isinstance(node, ast.Attribute):
            if self._is_library(node.value, names):
                return _leaf(node.attr)
            return self._apply(node.attr, [self._value(node.value, names)])
        if isinstance(node, ast.Lambda):
            return self._apply(
                "lambda", [self._value(node.body, _with_parameters(names, node.args))]
            )
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            names = ChainMap({}, names)
            for loop in node.generators:
                self._assign(
                    loop.target, self._apply("each", [self._value(loop.iter, names)]), names
                )
        parts = (each for each in ast.iter_child_nodes(node) if not isinstance(each, _NOT_OPERANDS))
        return self._apply(_label(node), [self._value(part, names) for part in parts])

    def _call(self, node: ast.Call, names: Variables) -> Value:
        """`np.sum(x)` and `x.sum()` differ only in shape."""
        function, operands = node.func, [self._value(each, names) for each in node.args]
        for keyword in sorted(node.keywords, key=lambda each: each.arg or ""):
            value = self._value(keyword.value, names)
            operands.append(value._replace(shape=hash((text_hash(keyword.arg or ""), value.shape))))
        if isinstance(function, ast.Attribute):
            if self._is_library(function.value, names):
                return self._apply(function.attr, operands)
            return self._apply(function.attr, [self._value(function.value, names), *operands], ".")
        if isinstance(function, ast.Name) and (name := self._known_as(function.id, names)):
            return self._apply(name, operands)
        return self._apply("call", operands)

    def _apply(self, label: str, operands: Sequence[Value], written: str = "") -> Value:
        if label in ("Gt", "GtE"):
            operands = operands[::-1]
        meaning = _SYNONYMS.get(label, label)
        own = text_hash(meaning)
        columns = list(zip(*operands, strict=True)) or [()] * len(Value._fields)
        if meaning in _COMMUTATIVE:
            columns = [tuple(sorted(column)) for column in columns]
        one, two, three = hash((own, columns[0])), hash((own, columns[1])), hash((own, columns[2]))
        line = self._line
        self._found.update(((one, line), (two, line), (three, line)))
        return Value(own, one, two, three, hash((text_hash(written + label), columns[4])))

    def _global(self, name: str) -> Value:
        known = self._known_as(name, {})
        return _leaf(known) if known else _VARIABLE

    def _known_as(self, name: str, names: Variables) -> str:
        """The real name of something imported or built in, which no student chose."""
        if name in names:
            return ""
        return self._imported.get(name) or (name if hasattr(builtins, name) else "")

    def _is_library(self, node: ast.expr, names: Variables) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in self._imported and node.id not in names


def _with_parameters(names: Variables, arguments: ast.arguments) -> Variables:
    given = enumerate(parameters(arguments))
    return ChainMap({name: _leaf(f"parameter {n}", "a variable") for n, name in given}, names)


def _constant(value: object) -> Value:
    if isinstance(value, int) and not isinstance(value, bool):
        # `repr` refuses very long numbers.
        return _leaf(f"number {value % 2**64}")
    is_whole = isinstance(value, float) and value.is_integer()
    return _leaf(f"number {value:.0f}" if is_whole else repr(value)[:100])


def _label(node: ast.AST) -> str:
    if isinstance(node, ast.Compare):
        return " ".join(type(op).__name__ for op in node.ops)
    if isinstance(node, ast.Slice):
        return f"slice {bool(node.lower)} {bool(node.upper)}"
    return type(getattr(node, "op", node)).__name__
