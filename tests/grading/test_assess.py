from dataclasses import replace

import numpy as np
import pytest

from grader import Course, Grader
from grader.course.location import builtin_root
from grader.errors import GraderError
from grader.execution.protocol import Located, Outcome, Run
from grader.grading import diagnosis, pictures
from grader.grading.assess import assess
from grader.grading.results import Result
from grader.grading.reveal import revealed
from grader.values import Opaque
from tests.grading.diagnosis.running import assessed, small_suite, told

PICTURE = "pictures: [{kind: heatmap, caption: C, shows: {yours: result}}]"


def answering(suite, value):
    return assess(suite, Run((Located("f", "found"),), (Outcome(value),) * len(suite.cases)), 10)


def test_a_detector_or_a_picture_that_raises_is_noted_for_staff_alone(tmp_path, monkeypatch):
    def broken(_):
        raise IndexError("ours")

    suite = small_suite(tmp_path, "lambda x: x", {"x": "rng.normal(size=2)"}, PICTURE)
    monkeypatch.setattr(diagnosis, "DETECTORS", (broken, *diagnosis.DETECTORS))
    monkeypatch.setitem(pictures.KINDS, "heatmap", pictures.KINDS["heatmap"]._replace(draw=broken))
    result = answering(suite, np.zeros(2))
    assert (result.score, result.mistake) == (0, "constant_answer")
    assert "`broken` raised IndexError: ours" in result.staff_message
    assert "`heatmap picture` raised" in result.staff_message
    assert "ours" not in str(revealed(Result("s", "a", 0, (result,)), "everything")).replace(
        "yours", ""
    )


def test_our_failure_to_convert_a_result_is_not_a_zero(tmp_path):
    suite = small_suite(tmp_path, "lambda x: x", {"x": "rng.normal(size=2)"})
    with pytest.raises(GraderError, match=r"Tensor.*TypeError: no"):
        answering(suite, Opaque("Tensor", "TypeError: no"))
    assert answering(suite, Opaque("Thing")).score == 0


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda t: t.iloc[:, ::-1], None),
        (
            lambda t: t.reset_index(),
            "Your `result` has the row labels in a column of their own",
        ),
        (lambda t: t.to_numpy(), "should be a DataFrame of shape (3, 2). `df['a']` gives"),
        (lambda t: 2 * t.iloc[:, ::-1], "Your `result` is twice the expected one."),
        (lambda t: t.assign(b=t.b + np.array([0, 9, 0])), "`result.loc['y', 'b']` is"),
    ],
)
def test_feedback_on_a_table_speaks_of_its_labels(tmp_path, answer, words):
    pytest.importorskip("pandas")
    table = "__import__('pandas').DataFrame(rng.normal(size=(3, 2)), list('xyz'), list('ab'))"
    result = assessed(small_suite(tmp_path, "lambda t: t", {"t": table}, count=4), answer)
    assert words in told(result) if words else result.score == 10, told(result)


def test_answers_with_the_same_outcomes_are_judged_once_and_keep_their_own_files(monkeypatch):
    diagnosed = []
    diagnose = diagnosis.diagnose
    monkeypatch.setattr(
        "grader.grading.assess.diagnose", lambda e: diagnosed.append(e) or diagnose(e)
    )
    answers = {
        "a.py": "return n * d, k * n",
        "b.py": "return d * n, n * k",
        "c.py": "print('mine'); return n * d, k * n",
        "d.py": "return n * d, k * (n + d)",
    }
    with Grader(Course(builtin_root(), secret="s").assignments["headline"]) as grader:
        a, b, c, d = (
            grader.grade({name: f"def storage_counts(n, d, k): {body}".encode()}, name).exercises[0]
            for name, body in answers.items()
        )
    assert len(diagnosed) == 2
    assert (a.file, b.file) == ("a.py", "b.py")
    assert replace(a, file="b.py") == b
    assert (a.case.printed, c.case.printed) == ("", "mine\n")
    assert (a.status, d.status) == ("failed", "passed")
