import pytest

from grader.lms.filling import read_scores
from tests.batch.harness import PARTLY, RIGHT, contents

POLICY = "timezone: Europe/Paris\ndue: 2030-03-04\nlate_penalty: 10% a day\n"


@pytest.fixture
def graded(room, tmp_path):
    """A Blackboard download, whose times have no zone. `two` is two days late."""
    room.set_course(POLICY)
    room.hand_in(
        {
            "Lab_one_attempt_2030-03-04-23-59-30_hw.py": PARTLY,
            "Lab_two_attempt_2030-03-06-10-00-00_hw.py": RIGHT,
        }
    )
    roster = tmp_path / "roster.csv"
    roster.write_text("username,name\none,Student One\ntwo,Student Two\nthree,Student Three\n")
    room.grade("--roster", roster)
    assert room.scores == {"one": 2.5, "two": 8}
    return room


def test_a_changed_date_or_reveal_level_needs_no_regrade(graded):
    assert "The late penalty is 20%" in graded.report("two")
    assert "Expected" in graded.report("one")
    graded.set_course(POLICY.replace("03-04", "03-05") + "reveal: score")
    assert "(2 unchanged)" in graded.grade()
    assert (graded.scores["two"], graded.entries["two"]["raw_score"]) == (9, 10)
    assert "The late penalty is 10%" in graded.report("two")
    assert "Expected" not in graded.report("one")


@pytest.mark.parametrize(
    ("words", "score"),
    [
        (["--extend", "1 day"], 9),
        (["--extend", "+36 hours"], 10),
        (["--extend", "5 March 2030"], 9),
        (["--extend", "waived"], 10),
        (["--submitted", "2030-03-04 22:00"], 10),
        (["--add", "-1,5", "--comment", "x"], 6.5),
        (["--set", "9", "--comment", "x"], 9),
        (["--item", "Double", "--set", "5", "--comment", "x"], 4),
    ],
)
def test_what_is_recorded_survives_a_regrade(graded, words, score):
    said = graded.adjust("student two", f"{words[0]}={words[1]}", *words[2:])
    assert f"Student Two (two): 8 -> {score}" in said
    graded.grade("--seed", 1)
    assert graded.scores == {"one": 2.5, "two": score}
    assert f"{score} / 10" in graded.report("two")


def test_a_comment_reaches_the_student_as_text(graded):
    graded.adjust("one", "--add", 1, "--comment", '=<b>Neat</b>, "really"')
    assert "=&lt;b&gt;Neat" in graded.report("one")
    assert graded.rows("adjustments.csv")["one"]["comment"].startswith("'=")
    assert graded.entries["one"]["reasons"][0].endswith('+1. =<b>Neat</b>, "really"')


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tow", "--extend", "1 day"], "did you mean `two`"),
        (["two", "--extend", "03/04/2031"], "could be"),
        (["two", "--extend", "2"], "needs a unit"),
        (["two", "--extend", "2029-03-05"], "the class has longer"),
        (["two", "--set", "100", "--comment", "x"], "the total is worth 10"),
        (["two", "--item", "dooble", "--set", "1", "--comment", "x"], "did you mean `double`"),
        (["three", "--set", "1", "--comment", "x"], "no submission"),
        (["two", "--set", "1"], "--comment"),
        (["two"], "together with"),
    ],
)
def test_a_bad_adjustment_changes_nothing(graded, words, message):
    before = contents(graded.out)
    assert message in graded.adjust(*words, code=1)
    assert contents(graded.out) == before


def test_an_extension_waits_for_a_student_on_the_roster(graded):
    assert "matches no submission" not in graded.adjust("Student Three", "--extend", "1 week")
    graded.hand_in({"Lab_three_attempt_2030-03-10-10-00-00_hw.py": RIGHT})
    graded.grade()
    assert graded.scores["three"] == 10


def test_tables_edited_by_hand(graded):
    table = graded.out / "adjustments.csv"
    table.write_text("Week 1\n\nName;Bonus;Reason\n;;\nONE;0,5;Neat\nnobody;1;\n")
    assert "nobody: adjustments.csv, line 6" in graded.adjust()
    graded.adjust("two", "--set", 1, "--comment", "Copied; see me")
    assert graded.scores == {"one": 3, "two": 1}
    assert table.read_text().startswith("Week 1\n\nName;Bonus;Reason;set\n")
    table.write_text("student,add\none,1,5\n")
    assert "line 2: more cells than headings" in graded.grade(code=1)
    table.write_text("student,task,set\none,double,1\n")
    assert "the heading 'task' is not known" in graded.grade(code=1)
    table.write_text("student,set,add\none,1,1\n")
    assert "line 2: expected a number under either `set` or `add`" in graded.grade(code=1)


def test_staff_hear_of_new_work_under_an_old_adjustment(graded):
    graded.adjust("one", "--set", 5, "--comment", "x")
    graded.hand_in({"Lab_one_attempt_2030-03-04-23-59-50_hw.py": RIGHT})
    assert "earlier adjustments still apply" in graded.grade()


def test_a_score_set_for_earlier_work_needs_attention_until_it_is_set_again(graded):
    def is_listed():
        return "set for earlier work" in (graded.out / "staff.html").read_text()

    graded.adjust("one", "--set", 5, "--comment", "x")
    assert not is_listed()
    graded.hand_in({"Lab_one_attempt_2030-03-04-23-59-50_hw.py": RIGHT})
    graded.grade()
    graded.grade()
    assert is_listed()
    graded.adjust("one", "--set", 5, "--comment", "x")
    assert not is_listed()


def test_forgetting_a_submission(graded):
    graded.adjust("two", "--forget")
    assert list(graded.scores) == ["one"]
    assert not (graded.out / "reports" / "two.html").exists()


def test_a_canvas_late_mark_is_settled_by_giving_the_time(room):
    room.set_course(POLICY)
    room.hand_in({"one_LATE_4101_88231_hw.py": RIGHT, "two_4102_88232_hw.py": RIGHT})
    assert "counted as one day late" in room.grade()
    assert room.scores == {"4101": 9, "4102": 10}
    assert "Marked late" not in room.adjust("4101", "--submitted", "2030-03-07 08:00")
    assert room.scores["4101"] == 7


def test_a_written_answer_keeps_the_total_pending_until_it_is_marked(room):
    from grader.handout.questions import handout_cells

    (room.course / "question_bank").mkdir()
    (room.course / "question_bank" / "why.yaml").write_text(
        "title: Why\nkind: written\nprompt: Why?\nsolution: So.\nrubric: {Says why: 1}\n"
    )
    course = room.set_course("questions: [{id: why, points: 4}]")
    cells = handout_cells(course.assignments["hw"], "s")
    code = "\n".join(text for kind, text in cells if kind == "code")
    room.hand_in({"s.py": RIGHT + code.partition("=")[0] + '= "Because."'})
    assert "Awaits marking: why (1)" in room.grade()
    assert (room.scores["s"], room.rows()["s"]["status"]) == (None, "needs_marking")
    assert "marked by hand" in read_scores(room.out)[1][0].waiting_for
    room.adjust("s", "--item", "why", "--set", 3, "--comment", "Nearly.")
    assert read_scores(room.out)[1][0].points == 13
    assert "Nearly." in room.report("s")


def test_the_notes_above_a_table_survive_a_new_row(graded):
    table = graded.out / "adjustments.csv"
    typed = b"Week 1;;\r\nAgreed at the staff meeting\r\n\r\nstudent;add;comment\r\none;1;Slip\r\n"
    table.write_bytes(typed)
    graded.adjust("two", "--add", "1", "--comment", "Bonus")
    assert table.read_bytes() == typed + b"two;1;Bonus\r\n"
    assert graded.scores == {"one": 3.5, "two": 9}


def test_marks_and_overrides_keep_their_share_when_the_points_change(graded):
    graded.adjust("one", "--item", "double", "--set", 10, "--comment", "Right but for a typo.")
    with (graded.out / "adjustments.csv").open("a") as table:
        table.write("two,,9,,Typed in a spreadsheet.\n")
    assignment = graded.course / "assignments" / "hw.yaml"
    for points, scores in ((20, {"one": 20, "two": 18}), (5, {"one": 5, "two": 4.5})):
        assignment.write_text(f"title: Lab\nexercises: [{{id: double, points: {points}}}]\n")
        assert "of which 0 lower" in graded.grade()
        assert graded.scores == scores
    assert "set the total to 4.5 (given as 9 out of 10)" in graded.report("two")
    graded.adjust("two", "--set", 3, "--comment", "Out of the new points.")
    assert graded.scores["two"] == 3
