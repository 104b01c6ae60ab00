import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.values.decoding import Decoder
from grader.values.encoding import Encoder
from grader.values.snapshots import restored, snapshot

KEYS = st.none() | st.booleans() | st.integers() | st.text("abc") | st.floats(allow_nan=False)
VALUES = st.recursive(
    KEYS | st.sets(KEYS),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(KEYS, inner),
    max_leaves=10,
)


def sent(value):
    return restored(snapshot(value, Encoder(1 << 24)), Decoder(1 << 24))


@given(VALUES)
def test_plain_values_arrive_equal_and_of_their_type(value):
    assert sent(value) == value
    assert type(sent(value)) is type(value)


@pytest.mark.parametrize(
    "value",
    [np.float32(0.1), np.array([["a", "bc"]]), range(3), np.dtype("f4"), {1: 2}.keys(), ...],
)
def test_what_plain_data_forgets_is_kept(value):
    assert repr(sent(value)) == repr(value)


def test_a_table_keeps_its_types_and_the_name_of_its_index():
    frame = pd.DataFrame({"a": [1, 2], "b": pd.Categorical(["x", "y"])}).rename_axis("row")
    pd.testing.assert_frame_equal(sent(frame), frame)


def test_an_object_that_equals_everything_equals_nothing():
    assert sent(type("Any", (), {"__eq__": lambda *_: True})()) != 3
    assert sent(type("Any", (int,), {"__eq__": lambda *_: True})(2)) != 3
