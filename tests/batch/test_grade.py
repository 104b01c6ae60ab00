import json
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader import WorkerSettings, grade_class
from grader.batch.folder import ResultsFolder, file_stem
from grader.course.location import builtin_root
from grader.lms.filling import read_scores
from tests.batch.harness import PARTLY, RIGHT, WRONG, contents
from tests.courses import DOUBLE, DOUBLE_REFERENCE
from tests.lms.builders import write_zip

LIGHTER = {"double": (DOUBLE.replace("weight: 3", "weight: 1"), DOUBLE_REFERENCE)}
HEAVIER = {"double": (DOUBLE.replace("weight: 3", "weight: 9"), DOUBLE_REFERENCE)}
BROKEN = {"double": (DOUBLE, "def double(x): return 2 * y")}


def test_a_class_gets_every_output(room):
    room.fill(3)
    said = room.grade()
    assert room.scores == {"s000": 10, "s001": 2.5, "s002": 0}
    assert "3 submissions (3 graded now)" in said
    assert "1 of 3 passed" in said
    (exercise,) = room.entries["s001"]["exercises"]
    assert (exercise["status"], exercise["file"]) == ("failed", "s001.py")
    assert exercise["headline"]
    assert [group["passed"] for group in exercise["groups"]] == [1, 3, 0]
    assert room.rows()["s001"]["double"] == "2.5"
    assert "2.5 / 10" in room.report("s001")
    with zipfile.ZipFile(room.out / "feedback.zip") as archive:
        assert archive.read("s001_feedback.html").decode() == room.report("s001")


def test_one_student_sees_headlines_that_cannot_steer_the_terminal(room):
    room.hand_in({"a\x1b[2J.py": "def double(x): raise ValueError('\\x1b[31m\\nReport: fake')"})
    said = room.grade()
    assert "ValueError" in said
    assert "\x1b" not in said
    assert said.count("\nReport:") == 1


def test_a_pool_writes_what_one_process_does(room, tmp_path):
    room.fill(12)
    room.grade("--jobs", 1)
    room.grade("--jobs", 3, out=tmp_path / "pooled")
    assert contents(room.out) == contents(tmp_path / "pooled")


def test_workers_that_cannot_fork_give_the_same_results(room, tmp_path, monkeypatch):
    room.fill(6)
    room.grade("--jobs", 1)
    monkeypatch.setattr("grader.batch.dispatch.CAN_FORK", False)
    room.grade("--jobs", 2, "--unconfined", out=tmp_path / "spawned")
    assert contents(room.out) == contents(tmp_path / "spawned")


def test_only_what_changed_is_graded_again(room):
    room.fill(3)
    room.grade()
    before = contents(room.out)
    assert "(3 unchanged)" in room.grade()
    assert contents(room.out) == before
    (room.out / "grades.csv").write_text("edited by mistake")
    (room.out / "feedback.zip").unlink()
    room.grade()
    assert contents(room.out) == before | {"grades-edited.csv": b"edited by mistake"}
    (room.out / "reports" / "s000.html").unlink()
    room.hand_in({"s002.py": RIGHT})
    said = room.grade()
    assert "1 graded now, 2 unchanged" in said
    assert "s002: 0 -> 10" in said
    assert room.report("s000").encode() == before["reports/s000.html"]


def test_a_late_file_keeps_everybody_else_and_the_seed(room, tmp_path):
    room.fill(2)
    room.grade("--seed", 7)
    (tmp_path / "late.py").write_text(PARTLY)
    assert "2 from earlier runs" in room.grade(paths=[tmp_path / "late.py"])
    assert room.scores == {"late": 2.5, "s000": 10, "s001": 2.5}
    assert json.loads((room.out / "results.json").read_bytes())["seed"] == 7
    assert "give their files again (2)" in room.grade("--seed", 8, paths=[tmp_path / "late.py"])


def test_a_loose_file_replaces_the_work_of_the_lms_student_it_is_named_for(room, tmp_path):
    room.hand_in({"one_LATE_4101_88231_hw.py": WRONG, "two_4102_88232_hw.py": RIGHT})
    room.grade()
    (tmp_path / "4101.py").write_text(RIGHT)
    room.grade(paths=[tmp_path / "4101.py"])
    assert room.scores == {"4101": 10, "4102": 10}
    assert room.entries["4101"]["origin"]["person"]["canvas_id"] == "4101"


def test_a_loose_file_outlasts_the_download_that_it_replaced(room, tmp_path):
    room.hand_in({"one_4101_88231_hw.py": WRONG})
    room.grade()
    loose = tmp_path / "4101.py"
    for code in (PARTLY, RIGHT):
        loose.write_text(code)
        room.grade(paths=[loose])
    assert "give their files again (1)" in room.grade("--seed", 1)
    assert room.scores == {"4101": 10}
    room.grade(paths=[loose])
    room.grade()
    assert room.scores == {"4101": 10}
    room.hand_in({"one_4101_88231_hw.py": PARTLY})
    room.grade()
    assert room.scores == {"4101": 2.5}


def test_a_loose_file_beside_the_download_is_no_second_student(room, tmp_path):
    download = write_zip(tmp_path / "all.zip", {"one_LATE_4101_88231_hw.py": WRONG})
    loose = tmp_path / "4101.py"
    loose.write_text(RIGHT)
    for paths in ([loose, download], [download]):
        assert "A loose file replaces" in room.grade(paths=paths)
        assert room.scores == {"4101": 10}
        assert room.entries["4101"]["origin"]["person"]["canvas_id"] == "4101"


def test_a_regrade_shows_changes_and_never_lower_holds(room):
    room.fill(3)
    room.grade()
    room.set_course(**HEAVIER)
    assert "s001: 2.5 -> 1" in room.grade()
    assert room.rows("changes.csv")["s001"]["after"] == "1"
    assert "s001: 1 -> 2.5" in room.grade("--never-lower")
    room.grade()
    room.grade("--seed", 3)
    assert (room.scores["s001"], room.entries["s001"]["raw_score"]) == (2.5, 1)
    assert "before the regrade stands" in room.report("s001")
    room.set_course(**BROKEN)
    room.grade()
    room.set_course(**HEAVIER)
    room.grade()
    assert room.scores["s001"] == 2.5
    room.grade("--allow-lower")
    assert room.scores["s001"] == 1


def test_never_lower_neither_raises_a_score_nor_shields_new_work(room):
    room.fill(2)
    for course in (LIGHTER, {}):
        room.set_course(**course)
        room.grade()
    room.set_course(**HEAVIER)
    room.hand_in({"s000.py": WRONG})
    room.grade("--never-lower")
    assert room.scores == {"s000": 0, "s001": 2.5}


def test_a_grader_error_is_explained_unscored_and_tried_again(room, tmp_path):
    flag = tmp_path / "ready"
    room.set_course(double=(DOUBLE, f"open({str(flag)!r}).close()\n{DOUBLE_REFERENCE}"))
    room.fill(2)
    assert "Grader error: reference/double.py:1: FileNotFoundError" in room.grade()
    assert room.scores == {"s000": None, "s001": None}
    assert room.rows()["s000"]["score"] == ""
    assert "FileNotFoundError" not in room.report("s000")
    assert read_scores(room.out)[1][0].points is None
    flag.touch()
    room.grade()
    assert room.scores == {"s000": 10, "s001": 2.5}


def test_the_roster_is_kept_and_nothing_is_dropped_silently(room, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("id,name\ns000,=Student One\ns009,Student Nine\n")
    room.fill(2)
    room.hand_in({"marks.csv": "a,b"})
    room.grade("--roster", roster)
    roster.unlink()
    said = room.grade(paths=[room.uploads / "s001.py"])
    assert "no submission (1)\n  Student Nine" in said
    assert "marks.csv" in said
    assert room.rows()["s000"]["name"] == "'=Student One"
    assert room.rows()["s009"]["status"] == "absent"


def test_results_folders_inside_the_class_are_not_students(room):
    room.fill(2)
    for out in ("first", "results/a", "results/a", "results/b"):
        room.out = room.uploads / out
        room.grade()
        assert list(room.scores) == ["s000", "s001"]


def test_student_code_reads_neither_results_nor_other_uploads(room):
    room.fill(1)
    room.grade()
    targets = {"a.py": room.out / "results.json", "b.py": room.uploads / "s000.py"}
    prying = "def double(x):\n    open({!r}).read()\n    return 2 * x"
    room.hand_in({name: prying.format(str(path)) for name, path in targets.items()})
    room.grade()
    assert room.scores == {"a": 0, "b": 0, "s000": 10}


@pytest.mark.parametrize("name", ["results.json", "grades.csv", "reports/mine.html"])
def test_a_foreign_folder_is_left_alone(room, name):
    room.fill(1)
    (room.out / name).parent.mkdir(parents=True)
    (room.out / name).write_text("mine")
    assert "would overwrite" in room.grade(code=1)
    assert contents(room.out) == {name: b"mine"}


def test_refusals(room):
    assert "No submission was found" in room.grade(code=1)
    room.fill(1)
    assert "a folder of its own" in room.grade(out=room.uploads, code=1)
    assert "at least 1" in room.grade("--jobs", 0, code=1)
    assert not room.out.exists()
    room.grade()
    with ResultsFolder(room.out).claimed():
        assert "Another run is using" in room.grade(code=1)
        assert "Another run is using" in room.adjust(code=1)
    memory = room.out / "state" / "eigen-grader.json"
    memory.write_text(memory.read_text().replace('"hw"', '"other"'))
    assert "holds the results of `other`" in room.grade(code=1)
    memory.write_text(memory.read_text().replace('"format": 1', '"format": 2'))
    assert "newer eigen-grader" in room.grade(code=1)


def test_without_confinement_nothing_is_done(room, monkeypatch):
    monkeypatch.setattr(
        "grader.execution.sandbox.support._obstacle", lambda: "confinement needs Linux"
    )
    room.fill(1)
    assert "--unconfined" in room.grade(code=1)
    assert not room.out.exists()


@given(st.text(min_size=1) | st.sampled_from(["CON", "nul.txt", "..", "a/b", "x" * 300]), st.text())
def test_any_id_names_one_safe_file(student, other):
    stem = file_stem(student)
    assert stem.isascii() and len(stem) < 100 and not set(stem) & set('/\\:*?"<>| ')
    assert stem.partition(".")[0].lower() not in ("", "con", "nul")
    assert (stem.lower() == file_stem(other).lower()) == (student.casefold() == other.casefold())


def test_the_api_needs_no_main_guard(room, tmp_path):
    room.fill(6)
    script = tmp_path / "script.py"
    script.write_text(
        "from grader import Results, WorkerSettings, grade_class\n"
        "two = WorkerSettings(jobs=2)\n"
        "summary = grade_class('hw', 'class', 'out', course='course', workers=two)\n"
        "print(summary.scores['s001'], summary.grade('s001').result.exercises[0].case.group)\n"
        "print(Results('out').adjust('s001', add=1, comment='Neat.').scores['s001'])\n"
    )
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("2.5 long\n3.5\n", "")


@pytest.mark.parametrize("jobs", [1, 2])
def test_jobs_left_over_from_a_stretch_are_done_once(room, tmp_path, monkeypatch, jobs):
    room.fill(30)
    room.grade("--jobs", jobs)
    monkeypatch.setattr("grader.batch.jobs.STRETCH_SECONDS", 0)
    saved = []
    grade_class(
        "hw",
        room.uploads,
        tmp_path / "cut",
        course=room.course,
        workers=WorkerSettings(jobs),
        progress=lambda done, total: saved.append(done),
    )
    assert saved == list(range(1, 31))
    assert contents(room.out) == contents(tmp_path / "cut")


def test_cases_drawn_in_forks_are_those_drawn_in_one_process(tmp_path):
    """In processes of their own, since one with threads does not fork."""
    for jobs in "13":
        words = ["grade", "headline", "examples/submissions/five_mistakes.py", "--jobs", jobs]
        command = [sys.executable, "-m", "grader", *words, "--out", tmp_path / jobs]
        subprocess.run(command, check=True, cwd=builtin_root(), capture_output=True)
    assert contents(tmp_path / "1") == contents(tmp_path / "3")
