import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.generators import orthogonal
from grader.values import Rule, compare

rngs = st.integers(0, 2**32).map(np.random.default_rng)
sizes = st.integers(2, 7)


def oriented(array, each):
    return array if each == "row" else array.T


@given(rng=rngs, n=sizes, each=st.sampled_from(["row", "column"]))
def test_signed_permutations_match_and_nothing_else_does(rng, n, each):
    right = rng.normal(size=(n, n + 1))
    moved = rng.permutation(right) * rng.choice([-1, 1], (n, 1))
    rule = Rule("signed_permutation", each=each)
    assert compare(rule, oriented(moved, each), oriented(right, each)) is None
    repeated, bent = moved.copy(), moved.copy()
    repeated[0] = -repeated[1]
    bent[1, 0] += 0.01
    assert compare(rule, oriented(repeated, each), oriented(right, each))
    where = compare(rule, oriented(bent, each), oriented(right, each)).where
    assert where == ("[1, 0]" if each == "row" else "[0, 1]")


@given(rng=rngs, n=sizes)
def test_permutation_keeps_signs_and_repeats(rng, n):
    right = rng.normal(size=(n, 3))[[0, *range(n)]] + 1e3
    rule = Rule("permutation", rtol=1e-9)
    assert compare(rule, rng.permutation(right), right) is None
    assert compare(rule, -right, right)
    assert compare(rule, right[[2, *range(1, n + 1)]], right)


def test_sign_is_whole_unless_each_is_given():
    right = np.array([[1.0, 2.0], [3.0, 4.0]])
    assert compare(Rule("up_to_sign"), -right, right) is None
    assert compare(Rule("up_to_sign"), right * [1, -1], right)
    assert compare(Rule("up_to_sign", each="column"), right * [1, -1], right) is None
    assert compare(Rule("up_to_sign", each="row"), right * [1, -1], right)
    assert compare(Rule("up_to_sign", each="column"), right[:, ::-1], right)


@pytest.mark.parametrize(
    ("actual", "right"),
    [([-3, -6], True), ([1e-12, 2e-12], True), ([0, 0], False), ([2e-12, 1e-12], False)],
)
def test_up_to_scale(actual, right):
    assert (compare(Rule("up_to_scale"), actual, [1.0, 2.0]) is None) == right


@given(rng=rngs, d=sizes)
def test_subspace(rng, d):
    axes = orthogonal(rng, d + 1)
    basis, turn = axes[:, :d], orthogonal(rng, d)
    any_basis, orthonormal = Rule("subspace"), Rule("subspace", orthonormal=True)
    assert compare(orthonormal, basis @ turn, basis) is None
    stretched = basis @ (np.arange(1, d + 1)[:, None] * turn)
    assert compare(any_basis, stretched, basis) is None
    assert compare(orthonormal, stretched, basis)
    for rule in (any_basis, orthonormal):
        assert compare(rule, axes[:, 1:], basis)
        assert compare(rule, basis[:, [0] * d], basis)
        assert compare(rule, 0 * basis, basis)


@given(rng=rngs)
def test_eigenvectors_rotate_only_where_eigenvalues_tie(rng):
    U, values = orthogonal(rng, 3), np.array([5.0, 2.0, 2.0])
    rule, siblings = Rule("up_to_sign", each="column", ties="S"), {"S": (None, values)}
    turn = [[0.6, -0.8], [0.8, 0.6]]
    within, across = np.c_[-U[:, 0], U[:, 1:] @ turn], np.c_[U[:, :2] @ turn, U[:, 2]]
    assert compare(rule, within, U, siblings) is None
    assert compare(rule, across, U, siblings)
    assert compare(rule, U[:, [0, 1, 1]], U, siblings)


@given(rng=rngs, k=sizes)
def test_clusterings_may_be_renumbered_but_not_merged_or_split(rng, k):
    labels, rule = rng.permutation(np.arange(3 * k) % k), Rule("clustering")
    assert compare(rule, (rng.permutation(k) + 10.0)[labels], labels) is None
    assert "does not belong" in compare(rule, np.maximum(labels, 1), labels).text
    assert "belongs with" in compare(rule, [*labels[:-1], k], labels).text
    assert "whole number" in compare(rule, labels + 0.5, labels).text


def test_labels_must_index_the_students_own_centres():
    centres, labels = np.array([[0.0, 0.0], [5.0, 5.0], [9.0, 0.0]]), np.array([0, 1, 1, 0])
    rule = Rule("clustering", centres="C")
    renumbered = {"C": (centres[::-1], centres)}
    assert compare(rule, 2 - labels, labels, renumbered) is None
    assert "another cluster's" in compare(rule, labels, labels, renumbered).text
    assert "from 0 to 2" in compare(rule, labels - 1, labels, renumbered).text
    assert compare(rule, labels, labels, {"C": (None, centres)}) is None
