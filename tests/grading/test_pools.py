import json
import re

import pytest

from grader import Course, Grader
from grader.cli import main
from grader.handout.build import Handouts
from tests.course.questions.bank import FIXED, right_answers, write_bank
from tests.courses import DOUBLE, DOUBLE_REFERENCE, write_course

NAMES = [f"double{number}" for number in range(8)]
STUDENTS = {"ann": "101", "bob": "102", "cat": "103"}


@pytest.fixture(scope="module")
def hw(tmp_path_factory):
    exercises = {
        name: (DOUBLE.replace("double(", f"{name}("), DOUBLE_REFERENCE.replace("double", name))
        for name in NAMES
    }
    root = tmp_path_factory.mktemp("course")
    return write_course(root, "exercises: [{pick: 2}]", **exercises).assignments["hw"]


@pytest.fixture(scope="module")
def grader(hw):
    with Grader(hw) as grader:
        yield grader


def drawn(hw, student):
    return [exercise.id for exercise, _ in hw.exercises_for(student)]


def solved(hw, student, *, named=True, suffix=".py"):
    text = Handouts(hw).files(student)[f"hw{suffix}"].decode()
    text = text if named else re.sub("These exercises were drawn for", "", text)
    return {f"hw{suffix}": text.replace("raise NotImplementedError", "return 2 * x").encode()}


@pytest.mark.parametrize("suffix", [".py", ".ipynb"])
@pytest.mark.parametrize("named", [True, False])
def test_a_handout_drawn_for_another_id_of_the_student_counts(hw, grader, named, suffix):
    assert drawn(hw, "ann") != drawn(hw, "101")
    work = solved(hw, "ann", named=named, suffix=suffix)
    result = grader.grade(work, "101", other_ids=["ann@example.edu", "ann"])
    assert (result.student, result.score) == ("101", 20)
    assert [each.id for each in result.exercises] == drawn(hw, "ann")


def causes(result):
    assert result.score is None
    return " ".join(each.staff_message or "" for each in result.exercises)


def test_a_handout_for_an_unknown_id_has_no_score_and_names_both_ids(hw, grader):
    told = causes(grader.grade(solved(hw, "ann"), "101"))
    assert "the id `101`" in told and "drawn for `ann`" in told


def test_a_friends_handout_is_not_graded_as_ones_own(hw, grader):
    assert "drawn for `ann`" in causes(grader.grade(solved(hw, "ann"), "102", other_ids=["bob"]))


@pytest.mark.parametrize("named", [True, False])
def test_a_handout_from_another_secret_has_no_score_and_names_the_secret(hw, grader, named):
    elsewhere = Course(hw.course.root, secret="another machine's").assignments["hw"]
    assert drawn(elsewhere, "ann") != drawn(hw, "ann")
    told = causes(grader.grade(solved(elsewhere, "ann", named=named), "ann"))
    assert "another course secret" in told


def test_unfinished_work_in_ones_own_or_the_common_handout_is_scored(hw, grader):
    answer = f"\ndef {drawn(hw, 'ann')[0]}(x): return 2 * x\n".encode()
    for student in ("ann", None):
        script = Handouts(hw).files(student)["hw.py"]
        assert grader.grade({"hw.py": script}, "ann").score == 0
        assert grader.grade({"hw.py": script + answer}, "ann").score == 10


def test_questions_follow_the_students_other_ids_too(tmp_path):
    quiz = write_bank(tmp_path, third=FIXED["third"])
    (name,) = right_answers(quiz, "ann")
    work = {"hw.py": f"{name} = '2'".encode()}
    assert Grader(quiz).grade(work, "101").questions[0].status == "needs_marking"
    assert Grader(quiz).grade(work, "101", other_ids=["ann"]).questions[0].status == "failed"


def test_a_moodle_download_of_handouts_drawn_by_username(hw, tmp_path):
    for username, participant in STUDENTS.items():
        folder = (
            tmp_path / "class" / f"Student {username.title()}_{participant}_assignsubmission_file"
        )
        folder.mkdir(parents=True)
        (folder / "hw.py").write_bytes(solved(hw, username)["hw.py"])
    rows = [f"{username},Student {username.title()}" for username in STUDENTS]
    (tmp_path / "roster.csv").write_text("\n".join(["username,name", *rows]))

    def scores(*options):
        words = ["grade", "hw", tmp_path / "class", "--out", tmp_path / "out", "--jobs", 1]
        assert main([*map(str, [*words, "--course", hw.course.root, *options])]) == 0
        results = json.loads((tmp_path / "out/results.json").read_bytes())
        return [each["score"] for each in results["submissions"]]

    assert scores() == [None] * 3
    assert scores("--roster", tmp_path / "roster.csv") == [20] * 3
