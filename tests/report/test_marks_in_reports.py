import re

import pytest

from grader import render_report
from grader.grades.adjustments import Adjustment
from grader.grades.deadlines import Deadline
from grader.grades.grades import Attempt, grade_attempt
from grader.grading.results import ExerciseResult, GroupResult, QuestionResult, Result
from tests.courses import write_course


def report(folder, result, *adjustments, reveal="everything"):
    assignment = write_course(folder, f"reveal: {reveal}").assignments["hw"]
    grade = grade_attempt(Attempt(result, adjustments=adjustments), Deadline(assignment.spec))
    page = render_report(grade.result, assignment, final=grade, fragment=True)
    return " ".join(re.sub("<[^>]+>", " ", page).split())


@pytest.mark.parametrize("reveal", ["everything", "groups"])
def test_full_marks_by_hand_do_not_say_that_the_cases_passed(tmp_path, reveal):
    groups = (GroupResult("any", 0, 23, 0, 10),)
    wrong = Result("s", "hw", 0, (ExerciseResult("a", "Double", 0, 10, "failed", groups=groups),))
    text = report(tmp_path, wrong, Adjustment(10, item="a"), reveal=reveal)
    assert "Double Marked by hand 10 / 10" in text
    assert "0 of 23" in text
    assert "passed" not in text
    assert ("The automatic checks gave 0 / 10" in text) == (reveal == "everything")


def test_an_unmarked_answer_has_no_score_and_the_rest_is_a_subtotal(tmp_path):
    questions = (
        QuestionResult("a", "Sum", 1, 1, "passed"),
        QuestionResult("b", "Why", 0, 3, "needs_marking"),
        QuestionResult("c", "Parts", 2, 4, "needs_marking"),
    )
    text = report(tmp_path, Result("s", "hw", 0, (), questions))
    assert "Why … Awaits marking – / 3 Parts … Awaits marking 2 so far, of 4" in text
    assert "It has 3 of 8 points so far" in text
    assert "0 / 3" not in text
