"""One history gives one grade, whether a results folder, the server or Gradescope holds it."""

import csv
import json
import re
import shutil
from datetime import datetime

import pytest

from grader import Course, Results, WorkerSettings, grade_class
from grader.handout.questions import handout_cells
from grader.lms.gradescope import autograder, bundle
from grader.server.web import limits
from tests.server.harness import RIGHT, eventually, field, rows

COLUMNS = ("status", "score", "max_score", "raw_score", "held", "penalty", "adjustment", "late")


def in_folder(course, assignment, code, folder, **options):
    (folder / "s.py").write_text(code)
    out, workers = folder / "out", WorkerSettings(1)
    grade_class(assignment, folder / "s.py", out, course=course, workers=workers, **options)
    return Results(out)


def both_rows(results, staff, assignment):
    """The student's cells in the folder's grade table, which must be the same in the server's."""
    with (results.folder / "grades.csv").open(encoding="utf-8-sig") as file:
        tables = list(csv.DictReader(file)), rows(staff.get(f"assignments/{assignment}/grades.csv"))
    assert list(tables[0][0]) == list(tables[1][0])
    folder, server = ({key: row[key] for key in COLUMNS} for (row,) in tables)
    assert folder == server
    return folder


def on_gradescope(course, root, arrived, extension):
    shutil.copytree(course, root / "source" / "course")
    settings = {"format": bundle.FORMAT, "assignment": "timed", "secret": Course(course).secret}
    (root / "source" / bundle.SETTINGS).write_text(json.dumps(settings))
    user = {"email": "s@example.org", "assignment": {"due_date": extension}}
    metadata = {"created_at": arrived, "users": [user]}
    (root / "submission_metadata.json").write_text(json.dumps(metadata))
    for name in ("submission", "results"):
        (root / name).mkdir()
    (root / "submission" / "s.py").write_text(RIGHT)
    autograder.grade(root)
    return json.loads((root / "results" / "results.json").read_text())["score"]


def regrade(staff, assignment, never_lower=False):
    path = f"assignments/{assignment}/regrade"
    staff.do(path)
    eventually(lambda: 'name="never_lower"' in staff.get(path).text)
    staff.do(f"{path}/apply", batch=field(staff.get(path), "batch"), never_lower=never_lower)


@pytest.mark.parametrize(
    ("arrived", "extension", "class_due", "score"),
    [
        ("06T13:00:59", "06T13:00", "04 17:00", 20),
        ("06T13:01:00", "06T13:00", "04 17:00", 15),
        # The class has since been given longer than the extension.
        ("07T12:00:00", "06T13:00", "08 17:00", 20),
    ],
)
def test_an_extension_means_the_same_in_all_three(
    tmp_path,
    course_folder,
    student,
    staff,
    edit_course,
    monkeypatch,
    arrived,
    extension,
    class_due,
    score,
):
    arrived, extension = (f"2020-03-{each}+01:00" for each in (arrived, extension))
    monkeypatch.setattr(limits, "now", lambda: datetime.fromisoformat(arrived))
    student.submit(RIGHT, "timed")
    staff.do(f"assignments/timed/students/{student.id}/extension", due=extension)
    results = in_folder(course_folder, "timed", RIGHT, tmp_path)
    results.extend("s", until=extension, submitted=arrived)
    edit_course("assignments/timed.yaml", "04 17:00", class_due)
    regrade(staff, "timed")
    in_folder(course_folder, "timed", RIGHT, tmp_path)
    assert float(both_rows(results, staff, "timed")["score"]) == score
    assert on_gradescope(course_folder, tmp_path / "autograder", arrived, extension) == score


def test_held_scores_and_overrides_keep_their_share(
    tmp_path, course_folder, student, staff, edit_course
):
    student.submit(RIGHT)
    results = in_folder(course_folder, "lab", RIGHT, tmp_path)

    def regraded():
        regrade(staff, "lab", never_lower=True)
        in_folder(course_folder, "lab", RIGHT, tmp_path, never_lower=True)
        row = both_rows(results, staff, "lab")
        return row["score"], row["max_score"], row["held"]

    edit_course("reference/halve.py", "x / 2", "1 if x == 2 else x / 3")
    edit_course("assignments/lab.yaml", "halve", "{id: halve, points: 30}")
    assert regraded() == ("40", "40", "30")
    staff.do(f"assignments/lab/students/{student.id}/override", score=30)
    results.adjust("s", score=30, comment="Agreed.")
    edit_course("assignments/lab.yaml", "points: 30", "points: 70")
    assert regraded() == ("60", "80", "70")


def test_a_mark_is_the_question_s_whole_score_and_keeps_its_share(
    tmp_path, course_folder, student, staff, edit_course
):
    parts = "title: Both\nkind: parts\nprompt: Answer both.\nsolution: So.\nparts:\n"
    parts += "  - {kind: number, prompt: One plus one?, answer: 2}\n"
    parts += "  - {kind: written, prompt: Why?, rubric: {Says why: 1}}\n"
    question = "question_bank/essay.yaml"
    edit_course(question, (course_folder / question).read_text(), parts.replace("?", "."))
    edit_course("assignments/quiz.yaml", "sum, primes, ", "")
    regrade(staff, "quiz")
    names = dict.fromkeys(
        re.findall(r'name="(answer_essay_\w+)"', student.get("assignments/quiz").text)
    )
    typed = dict(zip(names, ("3", "Because."), strict=True))
    report = student.submit(None, "quiz", **typed)
    cells = handout_cells(Course(course_folder).assignments["quiz"], "s")
    slots = re.findall(r"answer_essay_\w+", "".join(text for kind, text in cells if kind == "code"))
    code = "".join(f"{slot} = {text!r}\n" for slot, text in zip(slots, typed.values(), strict=True))
    results = in_folder(course_folder, "quiz", code, tmp_path)
    assert both_rows(results, staff, "quiz")["status"] == "needs_marking"
    staff.do(f"assignments/quiz/marking/{report.url.path.rpartition('/')[2]}/essay", points=2)
    results.adjust("s", item="essay", score=2, comment="Thin.")
    edit_course(question, "answer: 2", "answer: 3")
    for points, score in ((6, "2"), (12, "4")):
        edit_course("assignments/quiz.yaml", "points: 6", f"points: {points}")
        regrade(staff, "quiz")
        in_folder(course_folder, "quiz", code, tmp_path)
        assert both_rows(results, staff, "quiz")["score"] == score
