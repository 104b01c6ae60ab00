"""Cases that a report has shown never grade a later upload."""

import pytest

from grader import grade_class
from tests.batch.harness import PARTLY, contents
from tests.courses import DOUBLE, DOUBLE_REFERENCE

SPEC = """\
title: Double
function: double(n)
statement: Return $2n$.
examples:
  - {n: 1, returns: 2}
cases:
  small: {count: 3, inputs: {n: "rng.integers(2, 90)"}}
  large: {count: 1, inputs: {n: "%s"}}
"""
SMALL_ONLY = "def double(n): return 2 * n if n < 100 or n == %s else 0\n"


def grade(room, out=None):
    return grade_class("hw", room.uploads, out or room.out, course=room.course)


@pytest.mark.parametrize("route", ["again", "friend", "forget", "second folder"])
def test_hard_coding_the_shown_case_gains_nothing(room, tmp_path, route):
    room.set_course(double=(SPEC % "rng.integers(10**5, 10**6)", "def double(n): return 2 * n"))
    room.hand_in({"s1.py": SMALL_ONLY % 0})
    first = grade(room).grade("s1")
    student = "s2" if route == "friend" else "s1"
    room.hand_in({f"{student}.py": SMALL_ONLY % first.result.exercises[0].case.inputs["n"]})
    if route == "forget":
        room.adjust("s1", "--forget")
    second = grade(room, tmp_path / "second" if route == "second folder" else None)
    assert second.scores[student] == first.score == 5


def test_a_hidden_case_that_recurs_in_every_draw_is_not_shown(room):
    room.set_course(double=(SPEC % 7321, "def double(n): return 2 * n"))
    room.hand_in({"s1.py": SMALL_ONLY % 0})
    grade(room)
    report = room.report("s1")
    assert "large" in report
    assert not any(number in report for number in ("7321", "7,321", "14642", "14,642"))


def test_a_run_shares_its_cases_and_a_regrade_repeats_them(room):
    room.hand_in({"s1.py": PARTLY, "s2.py": PARTLY + "#"})
    grade(room)
    room.hand_in({"s3.py": PARTLY + "##"})
    grade(room)
    one, two, three = (entry["seed"] for entry in room.entries.values())
    assert one == two != three
    reports = contents(room.out / "reports")
    room.set_course(double=(DOUBLE, DOUBLE_REFERENCE + "# edited\n"))
    assert len(grade(room).graded) == 3
    for name, report in contents(room.out / "reports").items():
        assert report.rpartition(b"<!--")[0] == reports[name].rpartition(b"<!--")[0]
