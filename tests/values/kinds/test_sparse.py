import numpy as np
import pytest
from scipy import sparse

from grader.values import Rule, as_stated, compare, conform, nudged_inputs
from grader.values.codec import plain
from grader.values.description import write_value

DENSE = np.array([[0, 2.0, 0], [1, 0, 0]])
RIGHT = plain(sparse.csr_array(DENSE))


@pytest.mark.parametrize("kind", [sparse.coo_matrix, sparse.coo_array])
@pytest.mark.parametrize("form", ["coo", "csr", "csc", "lil", "dok", "dia", "bsr"])
def test_the_format_stored_zeros_and_repeated_entries_are_free(kind, form):
    mine = kind(([1, 1, 1, 0], ([0, 1, 0, 1], [1, 0, 1, 2])), (2, 3)).asformat(form)
    assert compare(Rule("exact"), plain(mine), RIGHT) is None


def test_a_dense_array_is_not_a_sparse_matrix_nor_the_other_way_round():
    assert "but should be a sparse matrix" in compare(Rule(), DENSE, RIGHT).text
    assert compare(Rule(), RIGHT, DENSE).text.startswith("is a sparse matrix")


def test_a_huge_matrix_is_compared_and_shown_by_its_entries():
    mine, right = (
        plain(sparse.coo_array(([3.0], ([10**8], [column])), (10**9, 10**9))) for column in (7, 8)
    )
    assert compare(Rule(), mine, right).sentence("m") == "`m[100000000, 7]` is 3, but should be 0."
    assert write_value(mine).startswith("[100000000, 7] = 3\n")


def test_rules_about_vectors_apply():
    assert compare(Rule("up_to_sign"), plain(sparse.csr_array(-DENSE)), RIGHT) is None


def test_checks_see_scipy_and_examples_state_lists():
    assert np.array_equal(conform(RIGHT, RIGHT).toarray(), DENSE)
    assert compare(Rule(), as_stated(DENSE.tolist(), RIGHT), RIGHT) is None


def test_a_nudge_moves_only_stored_entries():
    moved = next(
        nudged_inputs({"m": sparse.csc_array(DENSE)}, 1e-6, None, np.random.default_rng(0))
    )
    assert moved["m"].format == "csc"
    assert np.array_equal(moved["m"].toarray() != DENSE, DENSE != 0)
