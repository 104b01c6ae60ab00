"""A slip by staff never changes a grade in silence."""

import json
import shutil
import zipfile

import pytest

from grader import GraderError, grade_class
from grader.batch.folder import ResultsFolder
from grader.cli import main
from tests.batch.harness import PARTLY, RIGHT, WRONG, contents
from tests.courses import write_course

PENALTY = "timezone: UTC\ndue: 2030-03-25 12:00\nlate_penalty: 10% a day\n"
ON_TIME, LATE = "Monday, 25 March 2030, 9:00 AM", "Wednesday, 27 March 2030, 9:00 AM"


@pytest.fixture
def gradebook(room, capsys):
    """Fills an export, and returns the filled text, or None, with what was printed."""

    def fill(export="Student,ID,Section,Quiz (1),Homework (2)\nOne,4101,,,\n", out=None):
        source, target = room.uploads.parent / "export.csv", room.uploads.parent / "filled.csv"
        source.write_text(export)
        code = main(["gradebook", str(room.out), f"--into={source}", f"--out={out or target}"])
        return None if code else target.read_text(), "".join(capsys.readouterr())

    return fill


@pytest.fixture
def graded(room):
    room.hand_in({"one_4101_881_hw.py": RIGHT})
    room.grade()
    return room


def worksheet(room, status="Submitted for grading", time=ON_TIME):
    path = room.uploads.parent / "worksheet.csv"
    path.write_text(
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
        f'Participant 7,Ann One,"{status} -  - ",,10.00,"{time}"\n'
    )
    return path


def hand_in_to_moodle(room, code=RIGHT):
    room.set_course(PENALTY)
    room.hand_in({"Ann One_7_assignsubmission_file/hw.py": code})


def test_a_folder_keeps_to_its_course_though_a_built_in_assignment_has_its_name(room):
    room.set_course(PENALTY + "reveal: score")
    (room.course / "assignments/hw.yaml").rename(room.course / "assignments/headline.yaml")
    room.hand_in({"one_LATE_4101_881_hw.py": RIGHT})
    grade_class("headline", room.uploads, room.out, course=room.course)
    before = contents(room.out)
    assert grade_class("headline", room.uploads, room.out).scores == {"4101": 9}
    moved = room.course.rename(room.course.with_name("moved"))
    assert "--course" in room.adjust(code=1)
    with pytest.raises(GraderError, match="no longer there"):
        grade_class("headline", room.uploads, room.out)
    assert contents(room.out) == before
    room.adjust("--course", moved)
    assert "No final score changed" in room.adjust()


def test_another_course_is_refused_unless_it_is_an_exact_copy(graded, tmp_path):
    other = write_course(tmp_path / "other", PENALTY).root
    assert "was graded with the course in" in graded.adjust("--course", other, code=1)
    graded.adjust("--course", shutil.copytree(graded.course, tmp_path / "copy"))


def test_another_secret_is_refused_by_name(graded, gradebook, monkeypatch):
    before = contents(graded.out)
    monkeypatch.delenv("GRADER_SECRET")
    assert str(graded.course / ".grader" / "secret") in graded.grade(code=1)
    assert contents(graded.out) == before
    assert gradebook()[0].endswith(",10\n")
    (graded.out / "adjustments.csv").write_text("student,set\n4101,3\n")
    assert "another course secret" in gradebook()[1]


def test_the_gradebook_takes_up_an_edited_table_and_finds_its_column_by_title(graded, gradebook):
    (graded.out / "adjustments.csv").write_bytes(
        "student,set,comment\n4101.0,7,Très\n".encode("cp1252")
    )
    filled, printed = gradebook()
    assert filled.endswith("One,4101,,,7\n")
    assert "10 -> 7" in printed
    graded.adjust("4101.0", "--add", 1, "--comment", "好")
    assert "Très" in graded.report("4101")
    assert "好" in graded.report("4101")


@pytest.mark.parametrize("name", ["adjustments.csv", "Grades.csv", "state/roster.csv"])
def test_the_gradebook_overwrites_nothing_of_a_results_folder(graded, gradebook, name):
    before = contents(graded.out)
    assert "belongs to a results folder" in gradebook(out=graded.out / name)[1]
    assert contents(graded.out) == before


def test_the_gradebook_waits_for_a_stopped_run(graded, gradebook):
    def stop(done, total):
        raise KeyboardInterrupt

    graded.hand_in({"one_4101_881_hw.py": WRONG})
    with pytest.raises(KeyboardInterrupt):
        grade_class("hw", graded.uploads, graded.out, progress=stop)
    assert "has not finished" in gradebook()[1]
    graded.grade()
    assert gradebook()[0].endswith(",0\n")


def test_marks_typed_into_the_wrong_file_are_pointed_out_and_kept(graded):
    (graded.out / "grades.csv").write_text("student,score\n4101,3\n")
    (graded.out / "adjustments.xlsx").touch()
    printed = graded.adjust()
    assert "adjustments.xlsx" in printed
    assert "Edits to grades.csv change no grade" in printed
    assert graded.rows("grades-edited.csv")["4101"]["score"] == "3"


def test_moodle_work_has_no_time_until_a_worksheet_gives_it(room):
    hand_in_to_moodle(room)
    assert "No time of submission is known" in room.grade()
    sheet = worksheet(room, "Submitted for grading - 1 day 21 hours late", LATE)
    assert "No time" not in room.grade("--roster", sheet)
    room.grade()
    assert room.scores == {"7": 8}


def test_filling_a_worksheet_applies_its_times(room, gradebook):
    hand_in_to_moodle(room)
    room.grade()
    filled, printed = gradebook(worksheet(room, time=LATE).read_text())
    assert ",8,10.00" in filled
    assert "Moodle disagrees about lateness" in printed


def test_a_time_belongs_only_to_the_upload_that_it_came_with(room):
    hand_in_to_moodle(room, PARTLY)
    room.grade("--roster", worksheet(room))
    hand_in_to_moodle(room)
    for _ in range(2):
        assert "No time of submission is known" in room.grade("--roster", worksheet(room))
    room.grade("--roster", worksheet(room, time="Monday, 25 March 2030, 11:00 AM"))
    assert "Changed in Moodle" in room.grade("--roster", worksheet(room, time=LATE))
    assert room.scores == {"7": 10}


def test_a_draft_is_flagged_and_moodles_extension_counts(room):
    hand_in_to_moodle(room)
    status = "Draft (not submitted) - Extension granted until: Tuesday, 26 March 2030, 12:00 PM"
    assert "calls it a draft" in room.grade("--roster", worksheet(room, status, LATE))
    assert room.scores == {"7": 9}


def test_uploads_that_do_not_fit_the_roster_are_flagged(room, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("username,name\nann,Ann One\nbobby,Bob Two\n")
    room.hand_in({"ann.py": RIGHT, "Ann One.py": WRONG, "boby.py": RIGHT})
    printed = room.grade("--roster", roster)
    assert "1 not on the roster" in printed
    assert "1 of 2 passed" in printed
    assert "did you mean `bobby`?" in printed
    assert "More than one submission by one student" in printed
    assert "match nobody on the roster" in (room.out / "staff.html").read_text("utf-8")


def test_groups_that_differ_only_in_punctuation_stay_apart(room, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("name,group\nAnn,Team 1.1\nBob,Team 11\n")
    room.hand_in({"Team 11_3_assignsubmission_file/hw.py": RIGHT})
    room.grade("--roster", roster)
    assert room.entries["3"]["name"] == "Bob"


def test_lost_marks_are_graded_again_when_the_packages_change(room, monkeypatch, tmp_path):
    room.fill(2)
    room.grade()
    (tmp_path / "site" / "new-1.0.dist-info").mkdir(parents=True)
    monkeypatch.setattr("site.getusersitepackages", lambda: str(tmp_path / "site"))
    assert "1 graded now, 1 unchanged" in room.grade()
    assert "(2 unchanged)" in room.grade()


def test_a_truncated_archive_is_written_again(graded):
    archive = graded.out / "feedback.zip"
    archive.write_bytes(archive.read_bytes()[:100])
    graded.grade()
    assert zipfile.ZipFile(archive).namelist() == ["one_4101_881_feedback.html"]


def test_the_loser_of_two_first_runs_is_told_of_the_other(graded, monkeypatch):
    # The loser looks for the manifest just before the winner writes it.
    with ResultsFolder(graded.out).claimed():
        looks = iter([False])
        monkeypatch.setattr(ResultsFolder, "exists", property(lambda _: next(looks, True)))
        with pytest.raises(GraderError, match="Another run"), ResultsFolder(graded.out).claimed():
            pass


def test_a_manifest_without_a_secret_gets_none_made_for_it(graded, monkeypatch):
    path = graded.out / "state" / "eigen-grader.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"secret": ""}))
    monkeypatch.delenv("GRADER_SECRET")
    assert "another course secret" in graded.grade(code=1)
    assert not (graded.course / ".grader" / "secret").exists()


def test_an_id_saved_as_a_number_is_found_unless_it_is_ambiguous(room):
    room.hand_in({"4.py": RIGHT, "40.py": RIGHT, "4000.py": RIGHT})
    room.grade()
    room.adjust("4 000", "--set", 3, "--comment", "Why")
    room.adjust("4.0", "--set", 2, "--comment", "Why")
    assert room.scores == {"4": 2, "40": 10, "4000": 3}
    assert "could be 4 or 4000" in room.adjust("4,000", "--set", 5, "--comment", "Why", code=1)


def test_missing_libraries_need_attention(room):
    code = "import {0}\ndef double(x): return {0}.multiply(2, x)\n"
    room.hand_in({"s1.py": code.format("qiskit"), "s2.py": code.format("rare_library")})
    printed = room.grade()
    assert room.scores == {"s1": None, "s2": 0}
    assert "pip install qiskit" in printed
    assert "nor handed in (1)\n  s2: rare_library" in printed
