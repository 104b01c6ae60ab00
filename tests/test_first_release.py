"""What version 0.1.0 wrote, and the names that its manual shows, still work.

`samples/first_release` holds a course, handouts that were filled in, and their results folder
with marks and an extension, all written by that version. Its database is in `server/samples`.
"""

import json
import shutil
from pathlib import Path

import pytest

import grader
from grader import Course, Grader, Results, grade_class, render_report
from grader.cli import main

SAMPLES = Path(__file__).with_name("samples") / "first_release"
SCORES = {"s1": 22.5, "s2": 18.0, "s3": None}


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(SAMPLES, tmp_path / "old")


def submissions(root):
    return json.loads((root / "results/results.json").read_bytes())["submissions"]


def assert_holds(new, old):
    """Later versions may add keys and notes, and change nothing else."""
    if isinstance(old, dict):
        assert set(old.get("notes", ())) <= set(new.get("notes", ()))
        for key in old.keys() - {"notes"}:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


def test_its_course_is_sound(old):
    assert main(["validate", "--course", str(old / "course"), "--seeds", "2"]) == 0


def test_its_results_folder_opens_whole(old):
    summary = Results(old / "results", old / "course").refresh()
    assert summary.scores == SCORES
    assert_holds(submissions(old), submissions(SAMPLES))
    assert "One step is missing." in summary.report("s1").read_text("utf-8")
    assert "Student Four" in (old / "results/grades.csv").read_text("utf-8")


def test_its_results_folder_is_graded_again_and_adjusted_without_a_change(old):
    summary = grade_class("hw", old / "class", old / "results", course=old / "course")
    assert (summary.scores, list(summary.changes)) == (SCORES, [])
    marked = Results(old / "results").adjust("s3", item="essay", score=4, comment="Good.")
    assert marked.scores == SCORES | {"s3": 25}


def test_its_handouts_get_the_same_marks(old):
    hw = Course(old / "course").assignments["hw"]
    with Grader(hw) as one:
        results = [
            one.grade({path.name: path.read_bytes()}, path.stem)
            for path in sorted((old / "class").iterdir())
        ]
    assert [[item.score for item in result.items] for result in results] == [
        [10, 10, 1, 1, 0],
        [2.5, 10, 1, 1, 0],
        [10, 10, 0, 1, 0],
    ]
    assert "So that the mean is not the first direction." in render_report(results[0], hw)


def test_the_names_in_its_manual_are_there(old):
    from grader.authoring import schemas  # noqa: F401
    from grader.handout.build import handout_zip
    from grader.handout.statement import statement_html

    names = "Course Grader GraderError Results WorkerSettings alternative grade_class mistake"
    assert all(callable(getattr(grader, name)) for name in names.split())
    hw = Course(old / "course").assignments["hw"]
    assert handout_zip(hw, "s1").startswith(b"PK")
    assert "What is 171 plus 1?" in statement_html(hw, "s1")
