import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

from grader.values.source import write_source


def rebuilt(value):
    imports, names = set(), {"np": np}
    source = write_source(value, imports)
    exec("\n".join(imports), names)
    return eval(source, names), source


@given(
    arrays.arrays(
        st.sampled_from([bool, np.uint8, int, np.float32, float, complex]),
        arrays.array_shapes(min_dims=0, min_side=0, max_side=9),
    )
)
def test_an_array_is_rebuilt_exactly(array):
    again, _ = rebuilt(array)
    np.testing.assert_array_equal(again, array, strict=True)
    assert again.flags.writeable


def test_nested_values_are_rebuilt():
    value = {"it's": [(1,), set(), {2}, None, -float("inf"), b"\0", "nan"], (1, 2): np.sin}
    assert rebuilt(value)[0] == value


@pytest.mark.parametrize(
    ("table", "is_readable"),
    [
        (pd.DataFrame({"a": [1.5, np.nan], "b": ["x", "y"]}, index=["p", "q"]), True),
        (pd.Series([1, 2], name="n"), True),
        (pd.DataFrame({"day": pd.to_datetime(["2020-01-01"])}), False),
        (pd.Series(["a"], dtype="category"), False),
    ],
)
def test_a_table_keeps_its_labels_and_types(table, is_readable):
    again, source = rebuilt(table)
    assert again.equals(table) and source.startswith("pd.") == is_readable


def test_tensors_and_sparse_matrices_keep_their_form():
    tensor, _ = rebuilt(torch.tensor([[0.1, 2]], requires_grad=True))
    assert tensor.requires_grad and torch.equal(tensor, torch.tensor([[0.1, 2]]))
    matrix, _ = rebuilt(sparse.csc_matrix([[0, 1.5], [0, 0]]))
    assert type(matrix) is sparse.csc_matrix and matrix.toarray().tolist() == [[0, 1.5], [0, 0]]
