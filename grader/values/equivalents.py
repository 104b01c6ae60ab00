"""Of all the right answers, the one nearest to the student's.

Each equivalence then reduces to closeness, and a difference points into the student's own array.
"""

import numpy as np

from .numbers import Array, is_finite, tolerance_for
from .rule import Rule


def nearest_equivalent(
    rule: Rule, actual: Array, expected: Array, ties: Array | None = None
) -> Array:
    """The right answer nearest to `actual`. Both are floating-point arrays of one shape."""
    if rule.compare not in _NEAREST or not actual.size or not is_finite(actual):
        return expected
    mine, right = _as_rows(rule, actual), _as_rows(rule, expected)
    if ties is not None:
        nearest = _rotated_within_ties(mine, right, ties.ravel(), tolerance_for(rule, ties))
    elif rule.orthonormal:
        nearest = _rotated(mine, right)
    else:
        nearest = _NEAREST[rule.compare](mine, right)
    return (nearest.T if _by_column(rule) else nearest).reshape(expected.shape)


def spans_too_little(rule: Rule, actual: Array, expected: Array) -> bool:
    """Whether one of the vectors is zero or repeats others, where the expected one does not."""
    mine, right = _unit_rows(_as_rows(rule, actual)), _unit_rows(_as_rows(rule, expected))
    if rule.compare == "up_to_scale":
        return bool((right.any(axis=1) & ~mine.any(axis=1)).any())
    floor = 10 * rule.rtol + 1e-12
    return bool(np.linalg.matrix_rank(mine, floor) < np.linalg.matrix_rank(right, floor))


def entry_tolerance(rule: Rule, actual: Array | None, expected: Array) -> float | Array:
    """How far an entry may be from that of the nearest right answer.

    Where length is free it scales with each vector, so that no tiny wrong one passes for zero.
    """
    if actual is None or not (rule.any_length and actual.size and is_finite(actual)):
        return tolerance_for(rule, expected)
    rows = abs(_as_rows(rule, actual))
    lengths = np.broadcast_to(np.hypot.reduce(rows, axis=1, keepdims=True), rows.shape)
    tolerance: Array = tolerance_for(rule, _unit_rows(_as_rows(rule, expected))) * lengths
    return (tolerance.T if _by_column(rule) else tolerance).reshape(actual.shape)


def _by_column(rule: Rule) -> bool:
    return rule.each == "column" or (rule.each is None and rule.compare == "subspace")


def _as_rows(rule: Rule, array: Array) -> Array:
    if array.ndim > 1 and _by_column(rule):
        return array.reshape(-1, array.shape[-1]).T
    if array.ndim and (rule.compare.endswith("permutation") or (rule.each and array.ndim > 1)):
        return array.reshape(len(array), -1)
    return array.reshape(1, -1)


def _unit_rows(rows: Array) -> Array:
    peaks = abs(rows).max(axis=1, keepdims=True)
    rows = rows / np.where(peaks == 0, 1, peaks)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1))


def _flipped(mine: Array, right: Array) -> Array:
    return np.where((mine * right.conj()).sum(axis=1, keepdims=True).real < 0, -right, right)


def _scaled(mine: Array, right: Array) -> Array:
    units = _unit_rows(right)
    return np.asarray((mine * units.conj()).sum(axis=1, keepdims=True) * units)


def _projected(mine: Array, right: Array) -> Array:
    units = _unit_rows(right)
    return np.asarray(mine @ np.linalg.pinv(units, 1e-10) @ units)


def _rotated(mine: Array, right: Array) -> Array:
    """The orthogonal Procrustes solution."""
    left, _, turned = np.linalg.svd(_unit_rows(mine) @ right.conj().T)
    return np.asarray(left @ turned @ right)


def _rotated_within_ties(mine: Array, right: Array, values: Array, tolerance: float) -> Array:
    nearest = _flipped(mine, right)
    order = np.argsort(values)
    for tied in np.split(order, np.flatnonzero(np.diff(values[order]) > tolerance) + 1):
        if len(tied) > 1:
            nearest[tied] = _rotated(mine[tied], right[tied])
    return nearest


def _permuted(mine: Array, right: Array) -> Array:
    return right.take(_matching(mine, right, signed=False), 0)


def _permuted_and_flipped(mine: Array, right: Array) -> Array:
    return _flipped(mine, right.take(_matching(mine, right, signed=True), 0))


def _matching(mine: Array, right: Array, signed: bool) -> Array:
    """For each row of `mine`, a different row of `right`, the surest matches taken first."""
    if right.shape[1] == 1:
        key = np.abs if signed else np.asarray
        return np.argsort(key(right[:, 0]))[np.argsort(np.argsort(key(mine[:, 0])))]
    if not signed:
        # The distances below lose their digits far from the origin.
        centre = right.sum(axis=0) / len(right)
        mine, right = mine - centre, right - centre
    overlaps = (mine @ right.conj().T).real
    costs = (abs(right) ** 2).sum(axis=1) - 2 * (abs(overlaps) if signed else overlaps)
    chosen: Array = costs.argmin(axis=1)
    if len(set(chosen.tolist())) == len(chosen):
        return chosen
    for row in np.argsort(costs.min(axis=1) + (abs(mine) ** 2).sum(axis=1)):
        chosen[row] = costs[row].argmin()
        costs[:, chosen[row]] = np.inf
    return chosen


_NEAREST = {
    "up_to_sign": _flipped,
    "up_to_scale": _scaled,
    "permutation": _permuted,
    "signed_permutation": _permuted_and_flipped,
    "subspace": _projected,
}
