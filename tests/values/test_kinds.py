import subprocess
import sys
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np
import pytest

from grader.values import Rule, as_shown, compare, kind
from grader.values.codec import plain
from grader.values.description import write_value
from grader.values.difference import wrong_kind


def test_no_library_is_imported_for_values_that_did_not_come_from_it():
    code = (
        "import sys; from grader.values.codec import plain; plain([object(), range(2)]);"
        "assert not {'pandas', 'scipy', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.fixture
def restored_kinds():
    tables = [(table, dict(table)) for table in (kind.RECORDS, kind._BY_TYPE, kind._BY_LIBRARY)]
    yield
    for table, before in tables:
        table.clear()
        table.update(before)


def test_a_new_kind_needs_only_its_two_classes(restored_kinds):
    @dataclass(frozen=True)
    class Route(kind.Record):
        steps: tuple

    class Routes(kind.Kind):
        types, library = (Route,), ("pathlib.PurePath",)

        def to_plain(self, value):
            return Route(value.parts)

        def compare(self, rule, actual, expected, siblings):
            return None if actual == expected else wrong_kind(actual, "another route")

        def describe(self, value):
            return "a route"

        def show(self, value, digits, depth):
            return " > ".join(value.steps)

    mine, right = (plain({"to": PurePosixPath(path)}) for path in ("a/b", "a/c"))
    assert compare(Rule(), right, right) is None
    assert compare(Rule(), mine, right).sentence("x").startswith("`x['to']` is a route")
    assert write_value(mine) == "{'to': a > b}"


@pytest.mark.parametrize(
    ("rule", "actual", "expected", "shown"),
    [
        (Rule(), [1, -8.88e-16], [2, 1e-17], ["[1, 0]", "[2, 0]"]),
        (Rule(), 3.0, -8.88e-16, ["3", "0"]),
        (Rule(atol=0), 2e-16, 1e-16, ["2e-16", "1e-16"]),
        (
            Rule(),
            {"a": 1e-17, "b": "x"},
            {"a": 1, "b": "x"},
            ["{'a': 0, 'b': 'x'}", "{'a': 1, 'b': 'x'}"],
        ),
        (Rule("up_to_sign"), [-0.7, -0.8], [0.6, 0.8], ["[-0.7, -0.8]", "[-0.6, -0.8]"]),
        (Rule("permutation"), [3, 1, 2.5], [1, 2, 3], ["[3, 1, 2.5]", "[3, 1, 2]"]),
        (Rule("up_to_scale"), [5, 1], [1, 0], ["[5, 1]", "[5, 0]"]),
        (Rule("up_to_scale"), [0, 1], [1, 0], ["[0, 1]", "[1, 0]"]),
        (
            Rule("clustering"),
            [1, 1, 0, 0, 0],
            [0, 0, 0, 1, 1],
            ["[1, 1, 0, 0, 0]", "[1, 1, 1, 0, 0]"],
        ),
    ],
)
def test_values_are_shown_aligned_and_without_noise(rule, actual, expected, shown):
    assert list(map(write_value, as_shown(rule, actual, expected))) == shown


def test_a_number_on_a_rounding_tie_is_written_one_way():
    assert write_value(np.nextafter(1.425, [0, 9]), 3) in ("[1.42, 1.42]", "[1.43, 1.43]")
