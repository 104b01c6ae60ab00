import importlib.util

import pytest

from grader import Grader
from grader.execution.loading.libraries import KNOWN_LIBRARIES
from grader.execution.sandbox import open_runner
from grader.grading.results_json import result_from_json, result_to_json
from tests.courses import upload, write_course

ABSENT = next(name for name in KNOWN_LIBRARIES if not importlib.util.find_spec(name))


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    hw = write_course(tmp_path_factory.mktemp("course"), "").assignments["hw"]
    with open_runner() as runner:
        yield lambda code: Grader(hw, runner=runner).grade(upload(code), "s")


@pytest.mark.parametrize(
    "code",
    [
        f"from {ABSENT}.tools import twice\ndef double(x): return twice(x)",
        f"def double(x):\n    import {ABSENT}",
        f"from {ABSENT} import double",
    ],
)
def test_an_answer_that_needs_a_missing_library_has_no_score_and_names_it(grade, code):
    (exercise,) = result_from_json(result_to_json(grade(code))).exercises
    assert (exercise.score, exercise.status) == (None, "grader_error")
    assert exercise.missing_library == ABSENT
    assert ABSENT in exercise.headline.text
    assert f"pip install {ABSENT}" in exercise.staff_message


@pytest.mark.parametrize(
    ("code", "score"),
    [
        (f"import {ABSENT}\ndef double(x): return 2 * x", 10),
        (f"import {ABSENT}\ndef double(x): return 3 * x", 0),
        (f"import {ABSENT}\ndef double(x): return x[100]", 0),
        ("from sklaern import twice\ndef double(x): return twice(x)", 0),
        ("from my_helpers import twice\ndef double(x): return twice(x)", 0),
    ],
)
def test_any_other_answer_is_graded_as_usual(grade, code, score):
    assert grade(code).score == score
