"""Rubric points for an exercise's code or figure, and what a marker is given to look at."""

import json

import pytest

from grader.errors import CourseError
from grader.execution.loading.excerpts import excerpt
from grader.execution.protocol import Wanted
from grader.execution.submission import Submission, read_submission
from grader.execution.submission.outputs import MOST_OUTPUTS, Output, saved_outputs
from grader.grading.grader import Grader
from grader.grading.results import QuestionResult
from grader.grading.reviews import with_cell_outputs
from grader.handout.sheet import sheet_for
from tests.courses import DOUBLE, DOUBLE_REFERENCE, upload, write_course

REVIEWED = "exercises: [{id: double, rubric: {Clear names: 1, No loop: 2}}]\n"
UNTIDY = """\
import numpy as np
TWO = 2
def other(): pass

# Doubles.
def double(x):
    return TWO * x  # simple
print(double(3))
"""


def notebook(*cells):
    cells = [{"cell_type": "code", "source": code, "outputs": saved} for code, saved in cells]
    return {"work.ipynb": json.dumps({"nbformat": 4, "cells": cells}).encode()}


def test_a_rubric_adds_an_item_that_waits_only_if_there_is_work(tmp_path):
    assignment = write_course(tmp_path, REVIEWED).assignments["hw"]
    picture = {"data": {"image/png": "AAAA\n", "text/plain": "<Figure>"}}
    cells = notebook((UNTIDY, []), ("plot(double(1))", [picture]), ("1", [{"text": "other"}]))
    with Grader(assignment) as grader:
        done, blank, unreadable = (
            grader.grade(files, "ann") for files in (cells, upload("def double(x): pass"), {})
        )
    assert {each.max_score for each in (done, blank, unreadable)} == {assignment.points} == {13}
    assert [each.id for each in done.items] == assignment.item_ids == ["double", "double-review"]
    (review,) = done.questions
    assert (done.score, review.status) == (10, "needs_marking")
    assert review.answer == "TWO = 2\n\n# Doubles.\ndef double(x):\n    return TWO * x  # simple"
    assert review.outputs == (Output("image", "data:image/png;base64,AAAA"),)
    for result in (blank, unreadable):
        assert (result.score, result.questions[0].status) == (0, "not_attempted")
    (problem,) = sheet_for(assignment, "ann").problems
    assert (problem.worth, "- No loop (2 points)" in problem.markdown) == ("13 points", True)


def test_code_that_does_not_parse_is_still_shown():
    broken = "def double(x):\n    y = 2 *\n    return y"
    submission = Submission.of_script(f"a = 1\n{broken}\nb = 2\n")
    assert excerpt(submission, [Wanted("double")]) == broken


@pytest.mark.parametrize(
    ("entries", "told"),
    [
        ("exercises: [{pick: 1}, {pick: 1, rubric: {Neat: 1}}]", "the same rubric"),
        ("exercises: [{id: a, rubric: {Neat: 1}}, a-review]", "rename the other"),
        ("exercises: [a]\nquestions: [{id: q, rubric: {Neat: 1}}]", "in its own file"),
        ("exercises: [{id: a, rubric: {Neat: 0}}]", "0.01"),
    ],
)
def test_a_rubric_that_cannot_work_is_refused(tmp_path, entries, told):
    exercises = dict.fromkeys(("a", "a-review"), (DOUBLE, DOUBLE_REFERENCE))
    with pytest.raises(CourseError, match=told):
        write_course(tmp_path, entries, **exercises).assignments["hw"]


def test_saved_outputs_are_only_images_and_text_and_are_bounded():
    odd = [
        {"data": {"text/html": "<script>x</script>", "text/plain": ["a ", "table"]}},
        {"data": {"application/javascript": "alert(1)"}},
        {"data": {"image/png": '" onerror="alert(1)'}},
        {"data": {"image/svg+xml": "<svg/>"}},
        {"ename": "ValueError", "evalue": "bad"},
        {"data": 3, "text": {}},
        7,
    ]
    submission = read_submission(notebook(("show()", odd), ("many()", [{"text": "x"}] * 50)))
    cell = QuestionResult("q", "Q", 0, 1, "needs_marking", answer="```python\nshow() \n```")
    assert with_cell_outputs(cell, submission).outputs == (
        Output("text", "a table"),
        Output("image", "data:image/svg+xml;base64,PHN2Zy8+"),
        Output("text", "ValueError: bad"),
    )
    many = saved_outputs(submission, lambda code: code == "many()")
    assert (len(many), "More output" in many[-1].content) == (MOST_OUTPUTS + 1, True)
