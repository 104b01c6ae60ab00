"""A parsed formula.

A tree is a number, a name, or a tuple of a function's name or an operator, and its arguments:

    + - * / ^    arithmetic; `-` with one argument negates
    · ⊙ ./ .^    the dot product, and arithmetic entry by entry
    ' !          the transpose and the factorial
    | ‖          single bars, and the norm with its order
    ,            a vector of entries, or a matrix of rows
    ∪            a set, whose pieces are elements `{}` and intervals `()`, `(]`, `[)` or `[]`
"""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..notation import LARGEST_DENOMINATOR

Tree = float | str | tuple[Any, ...]


def nodes(tree: Tree) -> Iterator[Tree]:
    waiting = [tree]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, tuple):
            waiting += node[1:]


def substituted(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    if isinstance(tree, tuple):
        return (tree[0], *(substituted(each, values) for each in tree[1:]))
    return values.get(tree, tree) if isinstance(tree, str) else tree


def constant(value: ArrayLike) -> Tree:
    """The tree of a number, a vector or a matrix."""
    array = np.asarray(value, dtype=float)
    if array.ndim:
        return (",", *map(constant, array))
    number = float(array) + 0.0
    if number < 0:
        return ("-", constant(-number))
    fraction = Fraction(number).limit_denominator(LARGEST_DENOMINATOR)
    if number != round(number, 4) and math.isclose(number, fraction, rel_tol=1e-14):
        return ("/", float(fraction.numerator), float(fraction.denominator))
    return number


def tidied(tree: Tree) -> Tree:
    """The tree simplified after drawn numbers are filled in: `1 x^(2 - 1) + -3` is `x - 3`."""
    if not isinstance(tree, tuple):
        return tree
    match tree := (tree[0], *map(tidied, tree[1:])):
        case ("+" | "-" | "*" as sign, float(a), float(b)) if a.is_integer() and b.is_integer():
            return constant({"+": a + b, "-": a - b, "*": a * b}[sign])
        case ("+" | "-" as sign, a, ("-", b)):
            return tidied(("-" if sign == "+" else "+", a, b))
        case ("*" | "/" as sign, ("-", a), b) | ("*" | "/" as sign, a, ("-", b)):
            return tidied(("-", (sign, a, b)))
        case ("*", 1.0, a) | ("*" | "/" | "^", a, 1.0) | ("+" | "-", a, 0.0) | ("-", ("-", a)):
            return tidied(a)
    return tree
