"""Copies of a reference solution, each with one slip in it."""

import ast
import difflib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from ..execution.loading.names import bound_names, read_names
from .changes import IsMatrix, changes, number_in

_NOT_BEHAVIOUR = ("annotation", "returns", "decorator_list")
_DEFINING = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign
_NOT_JUDGED = ast.Raise | ast.Assert | ast.JoinedStr


@dataclass(frozen=True)
class Mutant:
    """The reference with one slip. `id` is the function and the changed statement."""

    id: str
    line: int
    source: str

    def diff(self, original: str) -> str:
        lines = difflib.unified_diff(original.splitlines(), self.source.splitlines(), n=0)
        return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))


def mutants_of(source: str, names: Sequence[str], is_matrix: IsMatrix) -> list[Mutant]:
    """Mutates the functions in `names`, and the helpers and constants that they use."""
    tree = ast.parse(source)
    seen, repeats, mutants = {ast.dump(tree)}, Counter[str](), []
    for owner, definition in _definitions_behind(tree, names):
        for node, parent, statement in _places(definition, tree, definition):
            for change in changes(node, parent, is_matrix):
                text, mutated = _spliced(source, node, change)
                if (shape := ast.dump(mutated)) in seen:
                    continue
                seen.add(shape)
                id = f"{owner}: {_first_line(mutated, statement)}"
                repeats[id] += 1
                suffix = f" ({repeats[id]})" if repeats[id] > 1 else ""
                mutants.append(Mutant(id + suffix, node.lineno, text))
    return mutants


def _definitions_behind(tree: ast.Module, names: Sequence[str]) -> list[tuple[str, ast.stmt]]:
    """The top-level statements that `names` reach, in order, each with the name it defines."""
    defined = {n: s for s in tree.body if isinstance(s, _DEFINING) for n in bound_names(s)}
    reached: dict[ast.stmt, str] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name in defined and defined[name] not in reached:
            reached[defined[name]] = name
            waiting += sorted(read_names(defined[name]))
    return [(reached[statement], statement) for statement in tree.body if statement in reached]


def _places(
    node: ast.AST, parent: ast.AST, statement: ast.stmt
) -> Iterator[tuple[ast.expr | ast.stmt, ast.AST, ast.stmt]]:
    if isinstance(node, _NOT_JUDGED | ast.pattern):
        return
    statement = node if isinstance(node, ast.stmt) else statement
    if isinstance(node, ast.expr | ast.stmt):
        yield node, parent, statement
    if number_in(node) is None:
        skipped: list[Any] = [getattr(node, field, None) for field in _NOT_BEHAVIOUR]
        for child in ast.iter_child_nodes(node):
            if child not in skipped:
                yield from _places(child, node, statement)


def _spliced(source: str, node: ast.expr | ast.stmt, change: ast.AST) -> tuple[str, ast.Module]:
    """The source with `change` for `node`, in brackets only where its meaning needs them."""
    # Columns count bytes.
    data = source.encode()
    starts = [0, *accumulate(map(len, data.splitlines(keepends=True)))]
    assert node.end_lineno and node.end_col_offset is not None
    before = data[: starts[node.lineno - 1] + node.col_offset].decode()
    after = data[starts[node.end_lineno - 1] + node.end_col_offset :].decode()
    bare, bracketed = (before + form.format(ast.unparse(change)) + after for form in ("{}", "({})"))
    if isinstance(node, ast.stmt | ast.Slice):
        return bare, ast.parse(bare)
    tree = ast.parse(bracketed)
    try:
        return (bare if ast.dump(ast.parse(bare)) == ast.dump(tree) else bracketed), tree
    except SyntaxError:
        return bracketed, tree


def _first_line(tree: ast.Module, original: ast.stmt) -> str:
    place = original.lineno, original.col_offset
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    statement = next(s for s in statements if (s.lineno, s.col_offset) == place)
    lines = ast.unparse(statement).splitlines()
    return next(line for line in lines if not line.startswith("@")).removesuffix(":")
