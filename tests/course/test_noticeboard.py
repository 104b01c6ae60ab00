import os
from tempfile import TemporaryFile

import pytest

from grader.course.noticeboard import Noticeboard
from grader.course.suites import draw_cases, suite_of
from tests.courses import DOUBLE, DOUBLE_REFERENCE, write_course

pytestmark = pytest.mark.skipif(not hasattr(os, "pread"), reason="only forks share a board")

COUNTED_MISTAKES = """
from grader import mistake
calls = []

@mistake
def triples(x):
    "Too much."
    calls.append(x)
    return 3 * x

@mistake
def halves(x):
    "Too little."
    return x / 2
"""


@pytest.fixture
def file():
    with TemporaryFile() as file:
        yield file


def test_each_key_is_worked_out_once(file):
    one, other = Noticeboard(file), Noticeboard(file)
    assert (one.recall("a", lambda: 1), other.recall("b", lambda: 2)) == (1, 2)
    assert (other.recall("a", lambda: 0), one.recall("b", lambda: 0)) == (1, 2)


@pytest.mark.parametrize("value", [lambda: 0, bytes(2 << 20)], ids=["unpicklable", "too large"])
def test_what_cannot_be_posted_is_worked_out_again(file, value):
    assert Noticeboard(file).recall("a", lambda: value) is value
    assert Noticeboard(file).recall("a", lambda: 2) == 2


@pytest.mark.parametrize("kept", [3, 12, -1])
def test_a_torn_notice_is_never_believed(file, kept):
    Noticeboard(file).recall("a", lambda: "old")
    file.truncate(kept % os.fstat(file.fileno()).st_size)
    os.lseek(file.fileno(), 0, os.SEEK_END)
    Noticeboard(file).recall("b", lambda: "written after it")
    assert Noticeboard(file).recall("a", lambda: "new") == "new"


def test_workers_share_each_mistakes_own_outcomes(file, tmp_path):
    course = write_course(tmp_path, double=(DOUBLE, DOUBLE_REFERENCE + COUNTED_MISTAKES))
    exercise = course.exercises["double"]
    cases = draw_cases(exercise, course.seeds)
    for _ in range(2):
        rivals = suite_of(exercise, cases, Noticeboard(file)).rivals
        for index, case in enumerate(cases):
            outcomes = [rival.outcomes[index].value.tolist() for rival in rivals]
            assert outcomes == [(3 * case.inputs["x"]).tolist(), (case.inputs["x"] / 2).tolist()]
    assert len(exercise.reference.module.calls) == len(cases)
