import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader import Grader
from grader.execution.sandbox import open_runner
from grader.grading.results_json import result_from_json, result_to_json
from grader.grading.scores import award
from tests.courses import DOUBLE, DOUBLE_REFERENCE, upload, write_course

TRIPLE = (DOUBLE.replace("double", "triple").replace("2, 4", "3, 6"), "def triple(x): return 3 * x")
WRONG_WHEN_LONG = "def double(x): return 2 * x + (len(x) > 2)"


@pytest.fixture(scope="module")
def runner():
    with open_runner() as shared:
        yield shared


@pytest.fixture
def grade(tmp_path, runner):
    def grade(code, assignment="", student="s", seed=None, **exercises):
        hw = write_course(tmp_path, assignment, **exercises).assignments["hw"]
        return Grader(hw, runner=runner).grade(upload(code), student, seed=seed)

    return grade


@pytest.mark.parametrize(
    ("code", "score", "status"),
    [
        ("def double(x): return [2 * a for a in x]", 10, "passed"),
        ("def double(x):\n    x *= 2\n    return x", 10, "passed"),
        (WRONG_WHEN_LONG, 2.5, "failed"),
        ("def double(x): return [2, 4]", 0, "failed"),
        ("def double(x): return 2 * x + (x[0] == 1)", 9, "failed"),
        ("def double(x): return x[100]", 0, "error"),
        ("def double(x): raise NotImplementedError", 0, "not_attempted"),
        ("x = 1", 0, "not_attempted"),
        ("def double(x): return (", 0, "error"),
    ],
)
def test_scores_and_statuses(grade, code, score, status):
    (exercise,) = grade(code).exercises
    assert (exercise.score, exercise.status) == (score, status)


def test_a_timeout_keeps_finished_groups_and_other_exercises(grade):
    result = grade(
        """
        def double(x):
            for _ in range(10**9 * (len(x) > 2)): pass
            return 2 * x
        def triple(x): return 3 * x
        """,
        double=(DOUBLE + "limits: {seconds: 0.2}", DOUBLE_REFERENCE),
        triple=TRIPLE,
    )
    assert [(e.status, e.score) for e in result.exercises] == [("timeout", 2.5), ("passed", 10)]
    assert result.exercises[0].case.group == "long"


@pytest.mark.parametrize(
    ("spec", "reference", "cause"),
    [
        (DOUBLE, "def double(x): return 1 / 0", "reference/double.py:1: ZeroDivisionError"),
        (DOUBLE.replace("size=9", "size=nine"), DOUBLE_REFERENCE, "double.yaml:13: NameError"),
        (DOUBLE + "packages: [not_installed]", DOUBLE_REFERENCE, "not_installed"),
        (DOUBLE + "check: return 2", DOUBLE_REFERENCE, "credit from 0 to 1"),
    ],
)
def test_a_fault_of_the_course_is_not_the_students_zero(grade, spec, reference, cause):
    result = grade(f"{DOUBLE_REFERENCE}{TRIPLE[1]}", double=(spec, reference), triple=TRIPLE)
    broken, sound = result.exercises
    assert (broken.status, broken.score, result.score) == ("grader_error", None, None)
    assert cause in broken.staff_message
    assert sound.score == 10


def test_a_class_shares_cases_unless_told_otherwise(grade):
    def seen(*args, **options):
        return grade(WRONG_WHEN_LONG, *args, **options).exercises[0].case.inputs

    assert seen(student="a") == seen(student="b") != seen(student="b", seed=1)
    own = "cases: per_student"
    assert seen(own, student="a") == seen(own, student="a") != seen(own, student="b")


def test_a_regrade_of_random_code_repeats_and_survives_json(grade):
    code = "def double(x): return np.random.default_rng().random(len(x)) + np.random.rand()"
    assert grade(code) == result_from_json(result_to_json(grade(code)))


def test_an_authors_check_gives_partial_credit_that_never_rounds_up(grade):
    check = """\
returns: {y: shape}
check: |
  if y.sum() == expected.y.sum():
      return 1
  return 0.99999, "Nearly."
"""
    spec = DOUBLE.replace("examples:\n  - {x: [1, 2], returns: [2, 4]}\n", check)
    exercise = {"double": (spec, DOUBLE_REFERENCE)}
    (near,) = grade("def double(x): return list(x)", **exercise).exercises
    assert (near.score, near.case.difference) == (9.99, "Nearly.")
    for malformed in ("None", "x[:1]", "x * np.nan", "'text'"):
        assert grade(f"def double(x): return {malformed}", **exercise).score == 0


def test_several_functions_keywords_exceptions_and_data(grade, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "stop.txt").write_text("the a")
    spec = """\
        title: Words
        statement: Count words.
        data: [stop.txt]
        functions:
          - function: count(text, *, skip=False)
            examples: [{text: a cat, returns: {a: 1, cat: 1}}]
            cases:
              skip: {count: 3, inputs: {text: "' '.join(rng.choice(['a', 'b'], 20))", skip: true}}
          - function: first(words)
            types: {words: list}
            cases:
              some: {inputs: {words: [3, 4]}}
              none: {inputs: {words: []}, raises: LookupError}
        """
    count = """
        def count(text, *, skip=False):
            stop = open("stop.txt").read().split() if skip else []
            return {w: text.split().count(w) for w in text.split() if w not in stop}
        """
    first = "def first(words): return (words + [])[0]\n"
    words = {"words": (spec, count + first)}
    assert grade(count + first, **words).score == 10
    assert grade(count + "def first(words): return (words + [0])[0]", **words).score == 6.66
    (half,) = grade(count, **words).exercises
    assert (half.score, half.headline.text) == (3.33, "No function named `first` was found.")


def test_an_unreadable_upload_lists_every_exercise(tmp_path, runner):
    hw = write_course(tmp_path).assignments["hw"]
    result = Grader(hw, runner=runner).grade({"work.pdf": b"%PDF-1.7\n"}, "s")
    assert "PDF" in result.unreadable
    assert [(e.id, e.score) for e in result.exercises] == [("double", 0)]


def test_the_fingerprint_follows_what_changes_a_grade(tmp_path):
    def fingerprint(*args, seed=0, **exercises):
        hw = write_course(tmp_path, *args, **exercises).assignments["hw"]
        return Grader(hw, seed=seed).fingerprint

    assert fingerprint() == fingerprint("reveal: score")
    assert fingerprint() != fingerprint(seed=1)
    assert fingerprint() != fingerprint(double=(DOUBLE, "def double(x): return x + x"))


@given(points=st.floats(0.001, 1000), share=st.floats(0, 1, exclude_max=True))
def test_less_than_a_whole_share_is_never_shown_as_full_marks(points, share):
    earned = award(points, share)
    assert 0 <= earned < points
    assert earned == 0 or round(earned, 2) < round(points, 2)
