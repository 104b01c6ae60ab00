"""Running the instructor's own expressions and checks. Nothing a student typed comes here."""

import ast
import math
import symtable
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from types import CodeType, SimpleNamespace
from typing import Any

import numpy as np

from ..errors import CourseError
from ..execution.runtime.trials import compile_body
from ..values import conform
from ..values.kind import Record
from .suite import Case, Snippet


@cache
def compile_expression(source: str) -> CodeType:
    # The brackets let an expression run over several lines.
    return compile(f"({source.strip()}\n)", "<course>", "eval")


@cache
def compile_statements(source: str) -> CodeType:
    return compile(source, "<course>", "exec")


@cache
def names_read(body: str) -> frozenset[str]:
    """The variables that statements read."""
    nodes = list(ast.walk(ast.parse(body)))
    updated = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    return frozenset(
        node.id
        for node in nodes
        if isinstance(node, ast.Name) and (isinstance(node.ctx, ast.Load) or node in updated)
    )


@cache
def free_names(source: str) -> frozenset[str]:
    """The variables that an expression takes from outside, so not a lambda's parameters."""
    tables, names = [symtable.symtable(f"({source.strip()}\n)", "<course>", "eval")], set[str]()
    for table in tables:
        names.update(each.get_name() for each in table.get_symbols() if each.is_global())
        tables += table.get_children()
    return frozenset(names)


def evaluate(snippet: Snippet, names: Mapping[str, Any], *, body: bool = False) -> Any:
    scope: dict[str, Any] = {"np": np, "math": math}
    try:
        with np.errstate(all="ignore"):
            if snippet.prelude:
                exec(compile_statements(snippet.prelude), scope)
            scope.update(names)
            if not body:
                return eval(compile_expression(snippet.source), scope)
            exec(compile_body(snippet.source), scope)
            return scope["body"]()
    except Exception as error:
        raise CourseError(f"{snippet.origin}: {type(error).__name__}: {error}") from error


def holds(condition: Snippet, names: Mapping[str, Any]) -> bool:
    return bool(evaluate(replace(condition, source=f"bool({condition.source}\n)"), names))


def scope_of(
    case: Case, results: Mapping[str, Any], right: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The names that a check, property or picture sees. Arrays are shared, so read-only."""
    answers = {
        name: conform(value, value) if isinstance(value, Record) else value
        for name, value in (right or case.expected).items()
    }
    expected = SimpleNamespace(**_read_only(answers))
    return {**_read_only({**case.drawn, **case.inputs, **results}), "expected": expected}


def _read_only(values: Mapping[str, Any]) -> dict[str, Any]:
    guarded = dict(values)
    for name, value in values.items():
        if isinstance(value, np.ndarray):
            guarded[name] = view = value.view()
            view.setflags(write=False)
    return guarded
