"""The reference solutions of several exercises, made to share one file."""

import ast
from collections import Counter
from collections.abc import Sequence

from ..course.exercise import Exercise
from ..execution.loading import needed_source
from ..execution.loading.names import bound_names
from .workbook import IMPORTS


def solutions_of(exercises: Sequence[Exercise]) -> dict[str, str]:
    """By exercise. A helper whose name another exercise also uses is renamed."""
    trees = {
        exercise: ast.parse(needed_source(_without_substitutes(exercise), _wanted(exercise)))
        for exercise in exercises
    }
    uses = Counter(name for tree in trees.values() for name in _defined(tree))
    written = {}
    for number, (exercise, tree) in enumerate(trees.items(), 1):
        helpers = _defined(tree) - _wanted(exercise)
        _rename(tree, {name: f"{name}_{number}" for name in helpers if uses[name] > 1})
        statements = (ast.unparse(statement) for statement in tree.body)
        written[exercise.id] = "\n\n\n".join(code for code in statements if code != IMPORTS)
    return written


def _without_substitutes(exercise: Exercise) -> str:
    """Code that opens files counts as needing the whole script, so these are taken out first."""
    reference, tree = exercise.reference, ast.parse(exercise.reference.source)
    marked = {each.name for each in (*reference.alternatives, *reference.mistakes)}
    tree.body = [
        statement
        for statement in tree.body
        if getattr(statement, "name", None) not in marked
        and getattr(statement, "module", None) != "grader"
    ]
    return ast.unparse(tree)


def _wanted(exercise: Exercise) -> set[str]:
    return set(exercise.definitions)


def _defined(tree: ast.Module) -> set[str]:
    return bound_names(*(s for s in tree.body if not isinstance(s, ast.Import | ast.ImportFrom)))


def _rename(tree: ast.Module, names: dict[str, str]) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = names.get(node.arg, node.arg)
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            statement.name = names.get(statement.name, statement.name)
