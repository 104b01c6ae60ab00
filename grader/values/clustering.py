"""Cluster labels, which are the same answer however the clusters are numbered."""

import numpy as np

from .difference import Difference, write_number
from .equivalents import nearest_equivalent
from .numbers import Array, first_far_entry, largest, tolerance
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


def compare_indexed_centres(
    rule: Rule, actual: Array, expected: Array, centres: Array | None, right_centres: Array
) -> Difference | None:
    """Labels must index the student's own centres, renumbered the same way."""
    labels = actual.real.ravel()
    outside = (labels < 0) | (labels >= len(right_centres))
    if np.count_nonzero(outside):
        valid = f"but should be an index from 0 to {len(right_centres) - 1}"
        return _label_is(actual, int(outside.argmax()), valid)
    if centres is None:
        return None
    chosen, right = labels.astype(int), right_centres.take(expected.ravel().astype(int), 0)
    room = tolerance(rule, right_centres)
    if largest(centres.take(chosen, 0) - right) <= room:
        return None
    # Wrong centres are another result's fault: only their numbering is judged here.
    mine = nearest_equivalent(_ANY_ORDER, centres, right_centres).take(chosen, 0)
    if first_far_entry(mine, right, room) is None:
        return None
    item = int((abs(mine - right) > room).reshape(len(labels), -1).any(axis=1).argmax())
    return _label_is(actual, item, f"but that row of `{rule.centres}` is another cluster's")


def first_with_same_label(labels: Array) -> Array:
    # `np.unique` would do, but its first use imports masked arrays, which takes 10 ms.
    order = labels.argsort(kind="stable")
    return np.asarray(order[labels[order].searchsorted(labels)])


def _label_is(labels: Array, item: int, but: str) -> Difference:
    where = [int(i) for i in np.unravel_index(item, labels.shape)]
    return Difference("value", f"is {write_number(labels.flat[item].item())}, {but}", str(where))
