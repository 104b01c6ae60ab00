"""The seeded points at which a question's formulas are compared."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from ....values.numbers import Array
from ...domains import Domain
from ..spelling import Unclear
from .equality import Values, is_sure
from .evaluation import Meanings, evaluate
from .parsing import parse
from .trees import Tree, nodes
from .vocabulary import DEFINITIONS, MESSAGES, vocabulary_for

POINTS = 96
POINTS_FOR_SETS = 24
POINTS_FOR_EACH_SIZE = 8
MOST_ROUNDS = 30
NEAR = 3
# What a student's `+ C` stands for.
ANY_CONSTANT = Domain("any_constant", ())

Variables = tuple[tuple[str, Domain], ...]
Points = Mapping[str, Array]


class PointGroup(NamedTuple):
    """Points at which every vector and matrix has the same size."""

    points: Points
    size: int


@dataclass(frozen=True, eq=False)
class SamplePoints:
    """A question's points. With `varying`, they come in pairs that differ only in those."""

    groups: tuple[PointGroup, ...]
    meanings: Meanings
    has_arrays: bool

    def values(self, tree: Tree) -> Values:
        """The formula's value at each point. Raises Unclear if shapes within it do not fit."""
        found = [evaluate(tree, group.points, self.meanings) for group in self.groups]
        widest = max(each[0, 0].size for each in found)
        runs = np.zeros((2, sum(group.size for group in self.groups), widest), found[0].dtype)
        start = 0
        for group, each in zip(self.groups, found, strict=True):
            entries = each.reshape(*each.shape[:2], -1)
            runs[:, start : start + group.size, : entries.shape[-1]] = entries
            start += group.size
        shapes = (each.shape[2:] for each in found)
        # Among numbers alone, nothing tells `(a, b)` from its transpose.
        upright = (s[::-1] if s[0] == 1 and not self.has_arrays else s for s in shapes)
        return Values(runs[0], abs(runs[1] - runs[0]).max(axis=1), tuple(upright))


@lru_cache(maxsize=512)
def samples_for(answer: Tree, variables: Variables, varying: tuple[str, ...] = ()) -> SamplePoints:
    """Points in the variables' domains at which `answer` is defined. Raises Unclear if too few."""
    has_arrays = any(domain.shape for _, domain in variables)
    is_set = isinstance(answer, tuple) and answer[0] == "∪"
    size = POINTS_FOR_EACH_SIZE if has_arrays else POINTS_FOR_SETS if is_set else POINTS
    if all(domain.kind == "function" for _, domain in variables):
        size = 4
    # A formula may change its behaviour near any number that it holds, as |x - 50| does.
    largest = max((node for node in nodes(answer) if isinstance(node, float)), default=0)
    reach = 2 ** int(np.log2(np.clip(6 * largest, 32, 1e9)))
    meanings = _meanings(variables)
    groups = (
        _defined(answer, meanings, variables, varying, size, reach, turn)
        for turn in range(1 + has_arrays)
    )
    return SamplePoints(tuple(groups), meanings, has_arrays)


def _defined(
    answer: Tree,
    meanings: Meanings,
    variables: Variables,
    varying: tuple[str, ...],
    size: int,
    reach: int,
    turn: int,
) -> PointGroup:
    kept: list[Points] = []
    found = 0
    for seed in range(MOST_ROUNDS):
        points = _points(variables, varying, size, reach, turn, seed)
        values = SamplePoints((PointGroup(points, size),), meanings, True).values(answer)
        good = is_sure(values).reshape(-1, 2).all(axis=1).repeat(2)
        kept.append({name: value[good] for name, value in points.items()})
        if (found := found + int(good.sum())) >= size:
            break
    size = min(size, found // 4 * 4)
    if not size:
        raise Unclear(MESSAGES["undefined"])
    return PointGroup(
        {name: np.concatenate([each[name] for each in kept])[:size] for name in kept[0]}, size
    )


@lru_cache(maxsize=512)
def _points(
    variables: Variables, varying: tuple[str, ...], size: int, reach: int, turn: int, seed: int
) -> Points:
    sizes, points = _sizes(variables, turn), {}
    for index, (name, domain) in enumerate(variables):
        rng = np.random.default_rng([seed, turn, index])
        if domain.shape:
            value = _arrays(domain.kind, (size, *(sizes[each] for each in domain.shape)), rng)
        elif name in sizes:
            value = np.full((size, 1, 1), float(sizes[name]))
        elif domain.kind != "function":
            value = _numbers(domain, size, reach, rng).reshape(size, 1, 1)
        else:
            continue
        points[name] = value[::2].repeat(2, axis=0) if varying and name not in varying else value
    return points


def _sizes(variables: Variables, turn: int) -> dict[str, int]:
    """A different size for each name. By custom `n` counts points, and `k` is the smallest."""
    written = dict.fromkeys(size for _, domain in variables for size in domain.shape)
    fixed = {size: int(size) for size in written if size.isdecimal()}
    names = sorted(
        (size for size in written if size not in fixed),
        key=lambda name: (name in ("n", "N", "m")) - (name in ("k", "K", "r")),
    )
    free = (size for size in count(3 + turn, 2 + turn) if size not in fixed.values())
    return fixed | dict(zip(names, islice(free, len(names)), strict=True))


def _numbers(domain: Domain, size: int, reach: int, rng: np.random.Generator) -> Array:
    """Numbers spread over the domain. Most are small, and the last sixth go out to `reach`."""

    def spread(number: int) -> Array:
        return np.asarray(
            2 * (rng.permutation(number) + rng.uniform(0.1, 0.9, number)) / number - 1
        )

    kind = domain.kind
    if kind in ("imaginary_unit", ANY_CONSTANT.kind):
        return np.full(size, 1j if kind == "imaginary_unit" else 0.7390851)
    if kind == "complex":
        return np.round(NEAR * (spread(size) + 1j * spread(size)), 4)
    if kind == "between":
        low, high = map(float, domain.arguments)
        return np.asarray(low + (high - low) * (spread(size) + 1) / 2)
    near, far = spread(size - size // 6), spread(size // 6)
    small = 12 if kind.endswith("integer") else NEAR
    values: Array = np.r_[small * near, np.sign(far) * small * (reach / small) ** abs(far)].round(4)
    if kind.endswith("integer"):
        values = np.round(values) if kind == "integer" else np.floor(abs(values)) + 1
    elif kind != "real":
        values = abs(values) * (-1 if kind in ("negative", "nonpositive") else 1)
    return values


def _arrays(kind: str, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    drawn = rng.normal(size=shape).round(3)
    if kind == "identity":
        return np.zeros(shape) + np.eye(shape[-1])
    if kind == "symmetric":
        return np.round(drawn + drawn.swapaxes(1, 2), 3)
    if kind == "positive_definite":
        return np.round(drawn @ drawn.swapaxes(1, 2) / shape[-1] + np.eye(shape[-1]) / 2, 3)
    if kind in ("unit_vector", "orthogonal", "orthonormal"):
        left, _, right = np.linalg.svd(drawn, full_matrices=False)
        return np.asarray(left @ right)
    return drawn


def _meanings(variables: Variables) -> Meanings:
    functions = [(name, domain) for name, domain in variables if domain.kind == "function"]
    own = {name: _any_function(at, int(of.arguments[0])) for at, (name, of) in enumerate(functions)}
    return Meanings(
        {**{name: _definition(text) for name, text in DEFINITIONS.items()}, **own},
        any(domain.kind in ("complex", "imaginary_unit") for _, domain in variables),
        {size: name for name, size in _sizes(variables, 0).items()},
    )


def _any_function(index: int, arguments: int) -> Tree:
    """A function that obeys no identity, to stand for one that the question leaves open."""
    numbers = np.random.default_rng(index).uniform(0.3, 1.3, (arguments, 4)).round(4)
    terms = (
        f"{a} {x} + {b} sin({c} {x} + {d} + cos({' + '.join('xyz'[:arguments])}))"
        for x, (a, b, c, d) in zip("xyz", numbers, strict=False)
    )
    return _definition(" + ".join(terms))


@cache
def _definition(text: str) -> Tree:
    return parse(text, _PARAMETERS)


_PARAMETERS = vocabulary_for(("x", "y", "z"))
