"""Reading a marimo notebook: a script in which each cell is a function under `@app.cell`."""

import ast
from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from textwrap import dedent

from .names import FUNCTIONS, bound_names
from .parsing import Place, Unparsed, parse
from .statements import outside_definitions

Items = list[ast.stmt | Unparsed]


def cells(items: Sequence[ast.stmt | Unparsed], place: Place) -> list[Items]:
    """The cells in the order that marimo runs them, or none if this is another kind of file."""
    app = next(filter(None, map(_app_name, items)), None)
    if app is None:
        return []
    found = [_cell(item, app, place) for item in items]
    defining = defaultdict(list)
    for number, cell in enumerate(found):
        for name in _shared_names(cell, number):
            defining[name].append(number)
    # A cell's parameters name what it takes from other cells. What is not a cell runs first.
    is_cell = [
        cell != [item] and not isinstance(item, ast.With)
        for item, cell in zip(items, found, strict=True)
    ]
    graph = {
        number: {other for name in _parameters(item) for other in defining[name]}
        for number, item in enumerate(items)
        if is_cell[number]
    }
    try:
        order = [number for number in TopologicalSorter(graph).static_order() if is_cell[number]]
    except CycleError:
        order = [*graph]
    first = [number for number in range(len(items)) if not is_cell[number]]
    return [found[number] for number in first + order]


def _parameters(item: ast.stmt | Unparsed) -> list[str]:
    return [one.arg for one in item.args.args] if isinstance(item, FUNCTIONS) else []


def _app_name(item: ast.stmt | Unparsed) -> str | None:
    match item:
        case ast.Assign(
            [ast.Name(name)], ast.Call(ast.Attribute(ast.Name("marimo" | "mo"), "App"))
        ):
            return name
    return None


def _member(node: ast.expr, app: str) -> str | None:
    """The `cell` of `app.cell` or `app.cell(...)`."""
    match node:
        case ast.Attribute(ast.Name(name), member) | ast.Call(
            ast.Attribute(ast.Name(name), member)
        ):
            return member if name == app else None
    return None


def _is_disabled(decorator: ast.expr) -> bool:
    options = getattr(decorator, "keywords", ())
    return any(one.arg == "disabled" and getattr(one.value, "value", False) for one in options)


def _cell(item: ast.stmt | Unparsed, app: str, place: Place) -> Items:
    match item:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() if item.decorator_list:
            kind = _member(item.decorator_list[0], app)
            if kind and _is_disabled(item.decorator_list.pop(0)):
                return []
            if kind == "cell":
                return [node for node in item.body if not isinstance(node, ast.Return)]
        case ast.With([ast.withitem(context)], body) if _member(context, app) == "setup":
            return [*body]
        case ast.Expr(ast.Call(_, [ast.Constant(str(text)) as string, *_]) as call):
            if _member(call, app) == "_unparsable_cell":
                text = "\n" * (string.lineno - 1) + dedent(text)
                return [*parse(Place(place.path, place.cell, text))]
        case ast.If(_, [ast.Expr(call)]) if _member(call, app) == "run":
            return []
    return [item]


def _shared_names(cell: Items, number: int) -> set[str]:
    """The names that a cell gives to others. Its private ones, such as `_x`, are renamed."""
    statements = {
        node for item in cell if isinstance(item, ast.stmt) for node in outside_definitions(item)
    }
    defined = bound_names(*statements)
    private = {name for name in defined if name.startswith("_") and not name.startswith("__")}
    for top in (item for item in cell if isinstance(item, ast.stmt)):
        for node in ast.walk(top):
            fields = ("name",) if node in statements else ("id", "arg", "asname")
            for field in fields:
                if getattr(node, field, None) in private:
                    setattr(node, field, f"{getattr(node, field)}_{number}")
    return defined - private
