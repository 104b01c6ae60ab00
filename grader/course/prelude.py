"""What all of an exercise's Python may use: its declared packages, and its `helpers`."""

import ast
from collections.abc import Iterable, Sequence
from functools import cache

from ..execution.loading import needed_source

_USUAL_NAMES = {
    "pandas": "import pandas as pd",
    "matplotlib": "import matplotlib.pyplot as plt",
    "torch": "from torch import nn",
}


def prelude_of(packages: Sequence[str], helpers: str | None) -> str:
    tops = dict.fromkeys(name.partition(".")[0] for name in packages)
    imports = [f"import {name}" for name in packages]
    imports += [_USUAL_NAMES[top] for top in tops if top in _USUAL_NAMES]
    return "\n".join([*imports, helpers or ""]).strip()


def needed_for(prelude: str, code: str, given: Iterable[str] = ()) -> str:
    """The statements of the prelude that `code` needs, where the names in `given` are taken."""
    return _needed(prelude, code, frozenset(given)) if prelude else ""


@cache
def _needed(prelude: str, code: str, given: frozenset[str]) -> str:
    try:
        tree = ast.parse(code)
    except SyntaxError:
        # An expression may run over several lines.
        tree = ast.parse(f"({code.strip()}\n)")
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - given
    return needed_source(prelude, sorted(names)) if names else ""
