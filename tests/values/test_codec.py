import collections
import enum
import itertools
import struct
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.values import Opaque
from grader.values.codec import plain
from grader.values.decoding import Decoder, Malformed
from grader.values.encoding import Encoder, TooLarge
from grader.values.kinds.arrays import DTYPES
from tests.values.fuzz_decoder import SEEDS, read

ROOM = 1 << 20
QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)
ATOMS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.complex_numbers(),
    st.text(),
    st.binary(),
)
KEYS = st.integers() | st.text() | st.tuples(st.integers(), st.text())
VALUES = st.recursive(
    ATOMS | st.lists(st.floats(), min_size=8) | st.lists(st.integers(), min_size=8),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(KEYS, inner),
    max_leaves=10,
)


def encoded(value, room=ROOM):
    return b"".join(Encoder(room).encode(value))


@QUICK
@given(VALUES)
def test_plain_data_arrives_unchanged(value):
    assert repr(plain(value)) == repr(value)


@QUICK
@given(arrays.arrays(st.sampled_from(DTYPES), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_arrive_unchanged_and_writable(array):
    arrived = plain(array.T)
    np.testing.assert_array_equal(arrived, array.T, strict=True)
    assert isinstance(arrived, np.ndarray) and arrived.flags.writeable


@settings(QUICK, max_examples=400)
@given(st.sampled_from(SEEDS), st.data())
def test_damaged_bytes_are_read_or_refused(seed, data):
    body = bytearray(seed)
    for _ in range(data.draw(st.integers(0, 3))):
        at = data.draw(st.integers(0, len(body)))
        body[at : at + data.draw(st.integers(0, 1))] = data.draw(st.binary(max_size=1))
    read(body)


@QUICK
@given(st.sampled_from(["Table", "Sparse", "Opaque"]), st.lists(VALUES, max_size=4))
def test_forged_records_are_read_or_refused(name, fields):
    read(b"R" + encoded((name, *fields))[1:])


class Agreeable(float):
    def __eq__(self, other):
        return True

    def __float__(self):
        return 99.0


class Table:
    def __array__(self, dtype=None, copy=None):
        return np.array([1, 2])


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ([Agreeable(2)], [2.0]),
        (enum.IntEnum("Level", "low").low, 1),
        ((np.float32(0.5), np.int8(3), np.bool_(True), np.str_("a")), (0.5, 3, True, "a")),
        (np.longdouble(2), 2.0),
        ([Fraction(1, 2), Decimal("0.25")], [0.5, 0.25]),
        (collections.namedtuple("Pair", "a b")(1, 2), (1, 2)),
        (collections.Counter("aa"), {"a": 2}),
        (
            [range(2), (n for n in [1]), {1: 2}.values(), collections.deque([3])],
            [[0, 1], [1], [2], [3]],
        ),
        ({frozenset([1])}, {frozenset([1])}),
        (np.eye(1).view(np.matrix), np.eye(1)),
        (np.ma.array([1.0, 2.0], mask=[False, True]), np.array([1.0, np.nan])),
        (np.ma.array([1, 2]), np.array([1, 2])),
        (np.array([[1], "a"], dtype=object), [[1], "a"]),
        (np.array(["a", "b"]), ["a", "b"]),
        (np.array([1], dtype=">i4"), np.array([1], dtype="i4")),
        (np.array([1], dtype=np.longdouble), np.array([1.0])),
        (Fraction(10**400), Opaque("Fraction that no float can hold")),
        (Table(), np.array([1, 2])),
        ("a\ud800", "a?"),
        ([len, list], [Opaque("builtin_function_or_method"), Opaque("type")]),
    ],
)
def test_what_is_nearly_plain_becomes_plain(value, expected):
    assert repr(plain(value)) == repr(expected)


def test_a_huge_integer_arrives():
    assert plain(-(10**10_000)) == -(10**10_000)


def test_a_list_that_holds_itself_is_opaque():
    loop = []
    loop += [loop, loop]
    assert plain(loop) == Opaque("list nested more than 100 deep")


@pytest.mark.parametrize(
    "value",
    [itertools.repeat(0, ROOM), "x" * ROOM, [0.0] * ROOM, np.broadcast_to(0.0, (ROOM,))],
    ids=["iterator", "text", "list", "array"],
)
def test_both_ends_refuse_what_is_too_large(value):
    with pytest.raises(TooLarge):
        encoded(value)
    with pytest.raises(TooLarge):
        Decoder(1000).decode(encoded(list(itertools.islice(value, 2000))))


@pytest.mark.parametrize(
    "forgery",
    [
        b"[" * 5000 + b"]" * 5000,
        b"NN",
        b"{[]]",
        b":N]",
        b"s" + struct.pack("<Q", 2**63),
        encoded(np.empty((10**9, 0))),
        b"{" + encoded(tuple(n * (2**61 - 1) for n in range(300)))[1:],
    ],
    ids=["deep", "trailing", "unhashable", "odd dict", "long", "empty rows", "collisions"],
)
def test_forgeries_are_refused(forgery):
    with pytest.raises((Malformed, TooLarge)):
        Decoder(ROOM).decode(forgery)
