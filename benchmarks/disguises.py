"""Disguising a copy by program, as a student would by hand. The code does what it did."""

import ast
import json
import random

_WORDS = [
    "tmp",
    "val",
    "res",
    "cur",
    "acc",
    "buf",
    "arr",
    "mat",
    "vec",
    "out",
    "num",
    "aux",
    "item",
    "data",
    "part",
]
_COMMENTS = ("next step", "compute the result", "see the lecture notes", "update", "checked this")
_DEAD = (
    "{0} = 0",
    "{0} = [i * i for i in range({1})]",
    "if False:\n    print('debug', {1})",
    "{0} = np.zeros({1})\n{0} += 1",
    "for {0} in range({1}):\n    pass",
)
_UNUSED = "def {0}(a, b):\n    total = 0\n    for x in a:\n        total += x * b\n    return total"


def disguised(code: str, kept: set[str], rng: random.Random, level: int) -> str:
    """Level 1 renames all but the `kept` functions, reorders them, and changes the comments.

    Level 2 also adds dead code and swaps statements. Level 3 also rewrites expressions.
    """
    tree = ast.parse(code)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    for function in functions:
        if level >= 3:
            _Rewriter(rng).generic_visit(function)
        if level >= 2:
            _swap_statements(function.body, rng)
            for _ in range(2):
                dead = rng.choice(_DEAD).format(_name(rng), rng.randrange(2, 9))
                place = rng.randrange(len(function.body))
                function.body[place:place] = ast.parse(dead).body
    rest = [node for node in tree.body if node not in functions]
    functions += ast.parse(_UNUSED.format(_name(rng))).body * (level >= 2)
    rng.shuffle(functions)
    tree.body = [*rest, *functions]
    _rename(tree, kept, rng)
    lines = ast.unparse(ast.fix_missing_locations(tree)).splitlines()
    ends = (f"  # {rng.choice(_COMMENTS)}" * (rng.random() < 0.2) for _ in lines)
    return "".join(f"{line}{end}\n" for line, end in zip(lines, ends, strict=True))


def as_notebook(code: str) -> str:
    first, *others = code.split("\ndef ")
    cells = [
        {"cell_type": "code", "source": text, "metadata": {}, "outputs": []}
        for text in (first, *(f"def {each}" for each in others))
    ]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def _name(rng: random.Random) -> str:
    return f"{rng.choice(_WORDS)}_{rng.randrange(10_000)}"


def _rename(tree: ast.Module, kept: set[str], rng: random.Random) -> None:
    nodes = list(ast.walk(tree))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    own -= kept | {node.arg for node in nodes if isinstance(node, ast.arg)}
    names = {old: f"{_name(rng)}{number}" for number, old in enumerate(sorted(own))}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.FunctionDef):
            node.name = names.get(node.name, node.name)


def _swap_statements(body: list[ast.stmt], rng: random.Random) -> None:
    def names(node: ast.AST) -> set[str]:
        return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}

    for index in range(len(body) - 1):
        a, b = body[index : index + 2]
        if isinstance(a, ast.Assign) and isinstance(b, ast.Assign) and rng.random() < 0.7:
            is_free = not (names(a.targets[0]) & names(b) or names(b.targets[0]) & names(a))
            body[index : index + 2] = (b, a) if is_free else (a, b)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if self._rng.random() < 0.5:
            return node
        if isinstance(node.op, ast.MatMult):
            return ast.Call(ast.parse("np.dot", mode="eval").body, [node.left, node.right], [])
        is_free = isinstance(node.op, ast.Add | ast.Mult)
        return ast.BinOp(node.right, node.op, node.left) if is_free else node

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        self.generic_visit(node)
        if not isinstance(node.value, ast.BinOp) or self._rng.random() < 0.5:
            return [node]
        first, node.value.left = self._temporary(node.value.left)
        return [first, node]

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        self.generic_visit(node)
        if node.value is None or self._rng.random() < 0.5:
            return [node]
        first, node.value = self._temporary(node.value)
        return [first, node]

    def _temporary(self, value: ast.expr) -> tuple[ast.stmt, ast.expr]:
        name = _name(self._rng)
        return ast.Assign([ast.Name(name, ast.Store())], value), ast.Name(name, ast.Load())
