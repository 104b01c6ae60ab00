import zipfile

import pytest

from grader.grades.people import Origin
from grader.lms.feedback import write_feedback_archive
from grader.lms.roster import read_roster
from tests.lms.builders import CODE, EXPORTS, downloads, uploads_in


def origins_in(tmp_path, files):
    return [upload.origin for upload in uploads_in(tmp_path, files).values()]


def roster_of(tmp_path, text):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    return read_roster(tmp_path / "roster.csv")


def archive_of(tmp_path, origins):
    report = tmp_path / "report.html"
    report.write_text("report")
    notes = write_feedback_archive(tmp_path / "feedback.zip", [(one, report) for one in origins])
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        return archive.namelist(), notes


@pytest.mark.parametrize("lms", EXPORTS)
def test_any_export_is_a_roster(tmp_path, lms):
    roster = roster_of(tmp_path, EXPORTS[lms].format(A="", B=""))
    origins = [roster.identify(origin) for origin in origins_in(tmp_path, downloads()[lms])]
    assert ["Three" in person.name for person in roster.absent(origins)] == [True]
    person = origins[0].person
    assert (person.username or person.email) in ("s_one", "one@example.edu")


@pytest.mark.parametrize(
    ("lms", "text"),
    [
        ("canvas", 'id\n4101.0\n="4102"\nabsent\nTotal\n'),
        ("canvas", "student\n4101\n4102\nabsent\n"),
        ("canvas", "Class list\n\nID;Name\n1;Student One\n2;Student Two\nabsent;Student Three\n"),
        ("blackboard", "E-mail\ns_one@example.edu\ns_two@example.edu\nabsent\n"),
        ("moodle", 'Student\n"One, Student"\nSTUDENT TWO\nabsent\n'),
        ("brightspace", "id,year\n70412,2\n70413,2\nabsent,2\nabsent,2\n"),
        ("gradescope", "SID,Email\n101,\n,two@example.edu\n103,\nabsent,\n"),
    ],
)
def test_plain_rosters(tmp_path, lms, text):
    absent = roster_of(tmp_path, text).absent(origins_in(tmp_path, downloads()[lms]))
    assert [(*person.ids, *person.labels) for person in absent] == [("absent",)]


def test_a_tutorial_group_does_not_share_one_students_work(tmp_path):
    roster = roster_of(tmp_path, "username,group\ns_one,A\ns_two,A\ns_three,A\n")
    origins = [roster.identify(one) for one in origins_in(tmp_path, downloads()["blackboard"])]
    assert [person.username for person in roster.absent(origins)] == ["s_three"]


@pytest.mark.parametrize(
    ("lms", "names"),
    [
        ("canvas", ["onestudent_4101_881_feedback.html", "twostudent_4102_882_feedback.html"]),
        ("moodle", ["Student One_5207_assignsubmission_file/feedback.html"]),
        ("blackboard", ["Lab_1_s_one_attempt_2026-03-04-17-05-09_feedback.html"]),
        (
            "brightspace",
            [
                "70412-9033 - Student One - Mar 4, 2026 505 PM/feedback.html",
                "70413-9033 - Student Two - Mar 5, 2026 1205 AM - feedback.html",
            ],
        ),
        ("gradescope", ["00101_feedback.html"]),
    ],
)
def test_feedback_is_named_for_upload(tmp_path, lms, names):
    written, notes = archive_of(tmp_path, origins_in(tmp_path, downloads()[lms]))
    assert (written[: len(names)], len(written), notes) == (names, 2, [])


def test_canvas_reads_the_right_numbers_from_a_feedback_name(tmp_path):
    files = {"team_1_4101_88231_hw.py": CODE, "twostudent_4102_text.html": ""}
    written, notes = archive_of(tmp_path, origins_in(tmp_path, files))
    assert written == ["team1_4101_88231_feedback.html"]
    assert [note.split()[0] for note in notes] == ["4102"]


def test_a_moodle_groups_feedback_keeps_the_groups_number(tmp_path):
    roster = roster_of(
        tmp_path,
        "Identifier,Full name,Group\nParticipant 31,Student One,Blue\n"
        "Participant 32,Student Two,Red\nParticipant 33,Student Three,Red\n",
    )
    (origin,) = origins_in(tmp_path, {"Red_31_assignsubmission_file/hw.py": CODE})
    for known in (origin, roster.identify(origin)):
        assert archive_of(tmp_path, [known]) == (["Red_31_assignsubmission_file/feedback.html"], [])


def test_moodles_default_group_is_listed_instead(tmp_path):
    origins = origins_in(tmp_path, {"Default group_assignsubmission_file/hw.py": CODE})
    written, (note,) = archive_of(tmp_path, origins)
    assert (written, "default group" in note) == ([], True)


def test_feedback_names_neither_escape_nor_collide(tmp_path):
    written, _ = archive_of(tmp_path, [Origin("../a"), Origin("..\\a")])
    assert written == ["_a_feedback.html", "_a_feedback-2.html"]


def test_student_one_is_not_group_one(tmp_path):
    roster = roster_of(tmp_path, "id,username,group\n1,s_one,1\n2,s_two,2\n3,s_three,1\n")
    origins = [roster.identify(one) for one in origins_in(tmp_path, downloads()["blackboard"])]
    assert [person.username for person in roster.absent(origins)] == ["s_three"]
