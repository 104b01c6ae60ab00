from textwrap import dedent

import pytest

from grader.handout.build import Handouts
from tests.authoring.importing.notebooks import Imported

MODULE = '''
    import math

    def _total(xs):
        return math.fsum(xs)

    def mean(xs):
        """The average."""
        if not xs:
            raise ValueError("no numbers")
        return _total(xs) / len(xs)

    class Tally:
        def __init__(self): self.count = 0
        def add(self):
            self.count += 1
            print("added")
'''
PYTEST = """
    import pytest
    from stats import Tally, mean

    CASES = [([1, 2], 1.5), pytest.param([4], 4, id="one")]

    @pytest.fixture
    def tally():
        yield Tally()

    @pytest.mark.parametrize("xs, wanted", CASES)
    def test_mean(xs, wanted):
        assert mean(xs) == pytest.approx(wanted)

    @pytest.mark.parametrize("n", range(1, 3))
    def test_same(n):
        assert mean([7] * n) == 7

    def test_empty():
        with pytest.raises(ValueError, match="no num") as caught:
            mean([])
        assert "numbers" in str(caught.value)

    def test_prints(tally, capsys):
        tally.add()
        assert capsys.readouterr().out == "added\\n"

    @pytest.mark.skip
    def test_later():
        pass
"""
UNITTEST = """
    import unittest
    from gradescope_utils.autograder_utils.decorators import visibility, weight
    import stats

    class TallyTests(unittest.TestCase):
        def setUp(self):
            self.tally = stats.Tally()

        def has(self, count):
            self.assertEqual(self.tally.count, count)

        @weight(2.5)
        def test_counts(self):
            self.tally.add()
            self.has(1)

        @weight(3)
        @visibility("after_published")
        def test_thirds(self):
            self.assertAlmostEqual(stats.mean([0, 0, 8191]), 2730.333, places=2)
            with self.assertRaises(ValueError):
                stats.mean([])
"""
FULL = {
    "test_mean": 2,
    "test_same": 2,
    "test_empty": 1,
    "test_prints": 1,
    "test_counts": 2.5,
    "test_thirds": 3,
}


@pytest.fixture(scope="module")
def course(tmp_path_factory, runner):
    files = {"stats.py": MODULE, "test_stats.py": PYTEST, "tests/test_tally.py": UNITTEST}
    return Imported(tmp_path_factory.mktemp("stats"), runner, files=files)


def upload(old="", new="", name="stats.py"):
    return {name: dedent(MODULE).replace(old, new).encode()}


@pytest.mark.parametrize("name", ["stats.py", "work/Stats (2).py", "homework.py"])
def test_the_solution_earns_each_weight_under_any_file_name(course, name):
    assert course.scores(upload(name=name)) == FULL


def test_every_test_is_sealed_and_a_skipped_one_is_listed(course):
    assert not course.unsealed
    assert course.notes.endswith("`test_later` is not carried over, as it is marked `skip`.")


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (" / len", " // len", {"test_mean": 1, "test_thirds": 0}),
        ("no numbers", "empty", {"test_empty": 0}),
        ("+= 1", "+= 2", {"test_counts": 0}),
        ('"added"', '"Added"', {"test_prints": 0}),
    ],
)
def test_a_fault_costs_the_tests_that_see_it(course, old, new, lost):
    assert course.scores(upload(old, new)) == FULL | lost


def test_students_get_the_module_without_its_bodies_or_hidden_tests(course):
    handout = Handouts(course.assignment).files()
    assert b'def mean(xs):\n    """The average."""\n    # YOUR CODE HERE' in handout["stats.py"]
    everything = b"".join(content for name, content in handout.items() if "code.zip" not in name)
    assert not any(word in everything for word in (b"fsum", b"8191", b"self.count"))
    assert set(course.scores(handout).values()) == {0}
