"""Cluster labels, which are the same answer however the clusters are numbered."""

from collections import Counter
from itertools import count
from typing import Any

import numpy as np

from .description import write_number
from .difference import Difference
from .equivalents import nearest_equivalent
from .kind import Siblings, bare
from .numbers import (
    Array,
    as_inexact,
    as_numbers,
    first_far_entry,
    fit_shape,
    index_at,
    largest,
    tolerance_for,
)
from .rule import Rule

_ANY_ORDER = Rule("permutation")


def compare_clusterings(actual: Array, expected: Array) -> Difference | None:
    labels, right = actual.ravel(), expected.ravel()
    if not np.count_nonzero(labels != right):
        return None
    broken = ~np.isfinite(labels) | (labels != labels.real.round())
    if broken.any():
        return _label_is(actual, int(broken.argmax()), "but a label should be a whole number")
    mine, theirs = first_with_same_label(labels), first_with_same_label(right)
    if (mine == theirs).all():
        return None
    item = int((mine != theirs).argmax())
    if theirs[item] != item:
        return _label_is(actual, item, f"but item {item} belongs with item {theirs[item]}")
    return _label_is(actual, item, f"but item {item} does not belong with item {mine[item]}")


def compare_centres(
    rule: Rule, actual: Array, expected: Array, siblings: Siblings
) -> Difference | None:
    """With `centres`, labels must index the student's own centres, renumbered the same way."""
    if rule.centres is None:
        return None
    centres, right_centres = _centres(*siblings[rule.centres])
    labels = actual.real.ravel()
    outside = (labels < 0) | (labels >= len(right_centres))
    if np.count_nonzero(outside):
        valid = f"but should be an index from 0 to {len(right_centres) - 1}"
        return _label_is(actual, int(outside.argmax()), valid)
    if centres is None:
        return None
    chosen, right = labels.astype(int), right_centres.take(expected.ravel().astype(int), 0)
    tolerance = tolerance_for(rule, right_centres)
    if largest(centres.take(chosen, 0) - right) <= tolerance:
        return None
    # Wrong centres are another result's fault: only their numbering is judged here.
    mine = nearest_equivalent(_ANY_ORDER, centres, right_centres).take(chosen, 0)
    if first_far_entry(mine, right, tolerance) is None:
        return None
    item = int((abs(mine - right) > tolerance).reshape(len(labels), -1).any(axis=1).argmax())
    return _label_is(actual, item, f"but that row of `{rule.centres}` is another cluster's")


def renumbered(rule: Rule, actual: Array, expected: Array, siblings: Siblings) -> Array:
    """The expected labels in the student's numbering, as far as that can be told."""
    if compare_clusterings(actual, expected) is None and not compare_centres(
        rule, actual, expected, siblings
    ):
        return actual
    if rule.centres:
        centres, right = _centres(*siblings[rule.centres])
        moved = right if centres is None else nearest_equivalent(_ANY_ORDER, centres, right)
        old, new = (np.lexsort(rows.reshape(len(rows), -1).T) for rows in (right, moved))
        return np.asarray(new[old.argsort()][expected.astype(int)])
    wanted, given = expected.ravel().tolist(), actual.real.ravel().tolist()
    numbering: dict[float, int] = {}
    for (label, mine), _ in Counter(zip(wanted, given, strict=True)).most_common():
        if abs(mine) < 2**31 and mine % 1 == 0 and mine not in numbering.values():
            numbering.setdefault(label, int(mine))
    unused = (number for number in count() if number not in numbering.values())
    numbering.update({label: next(unused) for label in sorted(set(wanted) - numbering.keys())})
    return np.array([numbering[label] for label in wanted]).reshape(expected.shape)


def _centres(actual: Any, expected: Any) -> tuple[Array | None, Array]:
    """The student's centres, if they have the right shape, and the right ones."""
    right, mine = np.asarray(bare(expected), dtype=float), as_numbers(actual)
    return None if mine is None else fit_shape(as_inexact(mine), right.shape), right


def first_with_same_label(labels: Array) -> Array:
    """For each item, the place of the first item that has its label."""
    # `np.unique` would do, but its first use imports masked arrays, which takes 10 ms.
    order = labels.argsort(kind="stable")
    return np.asarray(order[labels[order].searchsorted(labels)])


def _label_is(labels: Array, item: int, but: str) -> Difference:
    index = index_at(item, labels.shape)
    label = write_number(labels.flat[item].item())
    return Difference("value", f"is {label}, {but}", str(list(index)), (label,), index=index)
