import pytest

from grader.course.course import Course
from grader.grading.grader import Grader
from grader.grading.reveal import revealed

HEAD = "import numpy as np\ndef project(x, w):\n    p = (x @ w) / (w @ w) * w\n    return "
ODD = "p, ((x - p) ** 2).sum() + 0.37 * x[0]"


@pytest.fixture(scope="module")
def grade():
    with Grader(Course().assignments["headline"]) as grader:
        yield lambda code, seed=0: grader.grade({"a.py": (HEAD + code).encode()}, "a", seed=seed)


def outputs(result):
    return result.exercises[1].wrong_outputs


def test_one_mistake_has_one_digest_however_it_is_written_and_whatever_the_draw(grade):
    odd = outputs(grade(ODD))
    rewritten = "list(p), float(np.linalg.norm(x - p) ** 2 + x[0] / 100 * 37)"
    assert odd.recurring and not odd.usual
    assert outputs(grade(rewritten, seed=1)) == odd
    assert outputs(grade(ODD.replace("0.37", "0.38"))).digest != odd.digest


def test_a_mistake_that_the_diagnosis_knows_is_usual(grade):
    assert outputs(grade("p, np.linalg.norm(x - p)")).usual


def test_a_mistake_that_only_drawn_cases_show_says_so(grade):
    assert not outputs(grade("p, ((x - p) ** 2).sum() + (x[0] % 1) * x[-1]")).recurring


def test_right_answers_and_exceptions_have_no_digest_and_students_never_see_one(grade):
    assert outputs(grade("p, ((x - p) ** 2).sum()")) is None
    assert outputs(grade("p, missing")) is None
    assert outputs(revealed(grade(ODD), "everything")) is None
