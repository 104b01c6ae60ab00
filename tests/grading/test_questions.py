import ast
import json
import re
import subprocess
import sys

import pytest

from grader import Course, Grader, GraderError, render_report
from grader.cli import main
from grader.course.questions.paper import paper_for
from grader.grading.results_json import result_from_json, result_to_json
from grader.handout.questions import handout_cells
from grader.report.question_forms import form_html, unreadable
from tests.course.questions.bank import (
    CARRYING,
    DRAWN,
    FIXED,
    HALF_WRITTEN,
    right_answers,
    write_bank,
)
from tests.course.questions.typed_cases import CARRIED


@pytest.fixture
def hw(tmp_path):
    return write_bank(tmp_path, **DRAWN)


def script(answers):
    return "".join(f'{name} = "{text}"\n' for name, text in answers.items())


def grade(assignment, student, text=None, **options):
    with Grader(assignment) as grader:
        return grader.grade({"work.py": text.encode()} if text else {}, student, **options)


def statuses(result):
    return [question.status for question in result.questions]


def edited(assignment, id, old, new):
    path = assignment.course.root / "question_bank" / f"{id}.yaml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return Course(assignment.course.root).assignments["hw"]


@pytest.mark.parametrize("seed", [0, 7])
@pytest.mark.parametrize("handout", ["ann", None])
def test_a_handout_is_marked_against_the_numbers_that_it_showed(hw, handout, seed):
    result = grade(hw, "ann", script(right_answers(hw, handout)), seed=seed)
    assert (result.score, result.max_score) == (3, 3)
    assert not any(question.staff_message for question in result.questions)
    assert result_from_json(result_to_json(result)) == result


def test_another_students_variant_earns_nothing_and_staff_are_told_whose_it_is(hw):
    note = f"# {handout_cells(hw, 'bob')[0][1].splitlines()[-1]}\n"
    question = grade(hw, "ann", note + script(right_answers(hw, "bob"))).questions[0]
    assert (question.status, question.score, question.solution_html) == ("needs_marking", 0, "")
    assert "the handout for `bob`" in question.staff_message


def test_editing_the_names_claims_nothing(hw):
    own, other = right_answers(hw, "ann"), right_answers(hw, "bob")
    renamed = grade(hw, "ann", script(dict(zip(own, other.values(), strict=True))))
    assert (renamed.questions[0].status, renamed.questions[0].score) == ("failed", 0)
    spliced = {
        mine[:-6] + theirs[-6:]: other[theirs] for mine, theirs in zip(own, other, strict=True)
    }
    assert set(statuses(grade(hw, "ann", script(spliced)))) == {"grader_error"}


def test_right_answers_survive_the_loss_of_their_codes(hw):
    bare = {name[:-13]: text for name, text in right_answers(hw, "ann").items()}
    assert grade(hw, "ann", script(bare)).score == 3
    common = {name[:-13]: text for name, text in right_answers(hw, None).items()}
    assert grade(hw, "ann", script(common)).questions[0].status == "needs_marking"


def test_a_blank_copy_of_the_other_handout_changes_nothing(hw):
    for filled, blank in ("ann", None), (None, "ann"):
        text = script(right_answers(hw, filled)) + script(
            dict.fromkeys(right_answers(hw, blank), "")
        )
        assert grade(hw, "ann", text).score == 3


def test_changed_numbers_are_the_courses_fault_and_not_a_zero(hw):
    work = script(right_answers(hw, "ann"))
    changed = edited(hw, "doubled", "whole(3, 900, 2)", "whole(3, 900, 2) + 1000")
    result = grade(changed, "ann", work)
    assert statuses(result) == ["grader_error", "passed", "passed"] and result.score is None
    assert "other numbers" in result.questions[0].staff_message


def test_a_corrected_answer_or_a_new_mistake_keeps_the_variant(hw):
    answers = right_answers(hw, "ann")
    first = json.loads(next(iter(answers.values())))[0]
    rule = f"{{name: new, hint: No., answer: '2 * x + (2 * x[0] != {first})'}}"
    changed = edited(hw, "doubled", "[squares]", f"[squares, {rule}]")
    assert right_answers(changed, "ann") != answers
    assert grade(changed, "ann", script(answers)).score == 3
    corrected = edited(hw, "doubled", "answer: double(x)", "answer: -double(x)")
    assert statuses(grade(corrected, "ann", script(answers)))[0] == "failed"
    assert Grader(corrected).fingerprint != Grader(hw).fingerprint


def test_pools_follow_the_handout(tmp_path):
    bank = {f"q{n}": f"kind: number\nanswer: {n}\ntags: [t]" for n in range(12)}
    hw = write_bank(tmp_path, "exercises: []\nquestions: [{pick: 2, tags: [t], points: 2}]", **bank)
    given = {
        s: [question.id for question, _ in paper_for(hw, s).given] for s in ("ann", "bob", None)
    }
    assert given["ann"] != given["bob"] and given["ann"] != given[None]
    for handout in "ann", None:
        assert grade(hw, "ann", script(right_answers(hw, handout))).score == hw.points == 4
    assert "needs_marking" in statuses(grade(hw, "ann", script(right_answers(hw, "bob"))))
    work = script(right_answers(hw, "ann"))
    shrunk = edited(hw, given["ann"][0], "tags: [t]", "tags: []")
    assert sorted(statuses(grade(shrunk, "ann", work))) == ["grader_error", "passed"]


def test_a_known_mistake_gets_its_hint_and_parts_earn_their_weights(hw):
    answers = right_answers(hw, "ann")
    doubled, _, _, order = answers
    answers[doubled] = str([(v / 2) ** 2 for v in json.loads(answers[doubled])])
    answers[order] = ""
    first, _, third = grade(hw, "ann", answers=answers).questions
    assert (first.score, first.mistake, first.feedback) == (0, "squares", "You square `x`.")
    assert (third.status, third.score) == ("failed", 0.75)
    assert third.feedback == "(a) Right.\n\n(b) Not answered."


def test_an_unclear_answer_is_asked_for_again_without_its_solution(hw):
    name = next(iter(right_answers(hw, "ann")))
    typed = {name: '"><script>alert(1)</script>'}
    paper, result = paper_for(hw, "ann"), grade(hw, "ann", answers=typed)
    assert statuses(result) == ["unclear", "not_attempted", "not_attempted"]
    assert result.questions[0].solution_html == ""
    problems = unreadable(paper, typed)
    assert problems == {name: result.questions[0].feedback}
    assert unreadable(paper, {name: "1 2"}) == {}
    for page in form_html(paper, typed, problems), render_report(result, hw):
        assert "could not be read" in page and "&lt;script" in page and "<script" not in page


def test_a_form_holds_every_field_and_no_answer(hw):
    answers = right_answers(hw, "ann")
    html = form_html(paper_for(hw, "ann"))
    assert set(re.findall(r' name="(\w+)"', html)) == set(answers)
    assert "It is" not in html and "checked" not in html
    assert form_html(paper_for(hw, "ann"), answers).count("checked") == 1


def test_a_written_part_waits_for_marking_and_keeps_what_the_rest_earned(tmp_path):
    hw = write_bank(
        tmp_path, "exercises: []\nquestions: [{id: both, points: 8}]", both=HALF_WRITTEN
    )
    result = grade(hw, "ann", answers=right_answers(hw, "ann"))
    (question,) = result.questions
    assert (question.status, question.score, question.answer) == (
        "needs_marking",
        4,
        "(a) 1\n(b) Because.",
    )
    assert [(each.text, each.points) for each in question.rubric] == [("c", 3), ("d", 1)]
    assert "Think." in render_report(result, hw)
    assert "Think." not in render_report(result.without_solutions(), hw)


def test_a_broken_question_spares_the_others(tmp_path):
    hw = write_bank(tmp_path, broken="kind: number\nanswer: 1 / 0", third=FIXED["third"])
    result = grade(hw, "ann", answers={"third": "1/3"})
    assert statuses(result) == ["grader_error", "passed"]
    assert "broken.yaml:2: ZeroDivisionError" in result.questions[0].staff_message


def test_questions_are_listed_and_marked_whatever_becomes_of_the_upload(tmp_path):
    hw = write_bank(tmp_path, "questions: [third]", third=FIXED["third"])
    with Grader(hw) as grader:
        alone = grader.grade({}, "ann", answers={"third": "1/3"})
        beside = grader.grade({"a.pdf": b"%PDF-1.4\0"}, "ann", answers={"third": "1/3"})
        assert statuses(grader.grade({}, "ann")) == ["not_attempted"]
        assert statuses(grader.ungraded("ann", GraderError("disk"))) == ["grader_error"]
    assert (alone.exercises[0].status, alone.score, alone.max_score) == ("not_attempted", 1, 11)
    assert beside.unreadable and beside.score == 1 and "1/3" in render_report(beside, hw)


@pytest.mark.parametrize("suffix", [".py", ".ipynb"])
def test_a_mixed_assignment_goes_from_handout_to_report(tmp_path, suffix):
    course, kit, out = tmp_path / "course", tmp_path / "kit", tmp_path / "out"
    write_bank(
        course, "questions: [doubled, essay]", doubled=DRAWN["doubled"], essay=FIXED["essay"]
    )
    where = ["--course", str(course)]
    assert main(["handout", "hw", "--out", str(kit), *where]) == 0
    text = (kit / f"hw{suffix}").read_text("utf-8")
    a, b = re.search(r"x = \((\d+), (\d+)\)", text).groups()
    text = text.replace("raise NotImplementedError", "return 2 * x")
    text = re.sub(r'(answer_doubled_\w+ = )\\?"\\?"', rf"\1[2*{a} 2*{b}]", text)
    text = re.sub(r'(answer_essay_\w+ = r?(?:\\?"){3})', r"\1It is so.", text)
    (tmp_path / f"ann{suffix}").write_text(text, "utf-8")

    assert main(["grade", "hw", str(tmp_path / f"ann{suffix}"), "--out", str(out), *where]) == 0
    (entry,) = json.loads((out / "results.json").read_text())["submissions"]
    assert [item["score"] for item in entry["exercises"] + entry["questions"]] == [10, 1, 0]
    assert entry["questions"][1]["status"] == "needs_marking"
    report = (out / entry["report"]).read_text("utf-8")
    assert "It is so." in report and f"<mn>{2 * int(a)}</mn>" in report


def test_an_assignment_without_questions_does_not_load_them():
    code = (
        "import sys; from grader import Course, Grader\n"
        "Grader(Course().assignments['headline']).grade({}, 's')\n"
        "print([m for m in sys.modules if 'quiz' in m or 'question' in m or 'simpleeval' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(("texts", "credits"), CARRIED)
def test_one_slip_costs_once_and_a_trivial_answer_frees_nothing(tmp_path, texts, credits):
    hw = write_bank(tmp_path, "exercises: []\nquestions: [{id: q, points: 5}]", q=CARRYING)
    answers = dict(zip(right_answers(hw, "ann"), texts, strict=True))
    (question,) = grade(hw, "ann", script(answers)).questions
    assert question.score == credits.count(1)
    if texts[:2] == ["27", "8"]:
        assert "(b) Right. This follows from your earlier answer" in question.feedback


@pytest.mark.parametrize(
    ("answer", "text", "status"),
    [
        ("1050.0", "1,050", "needs_marking"),
        ("1.05", "1,050", "needs_marking"),
        ("2.05", "1,050", "unclear"),
        ("6960", "6.960", "needs_marking"),
        ("1.5", "1 1/2", "needs_marking"),
        ("1.5", "1½", "needs_marking"),
        ("0.3536", "1/2sqrt(2)", "needs_marking"),
        ("0.7071", "1/2sqrt(2)", "needs_marking"),
        ("3", "log(8)", "needs_marking"),
        ("4", "log(8)", "unclear"),
        ("18", "18%", "needs_marking"),
        ("2.12", "3/2 = 2.12", "needs_marking"),
    ],
)
def test_an_ambiguous_answer_that_may_be_right_awaits_marking(tmp_path, answer, text, status):
    hw = write_bank(tmp_path, q=f"kind: number\nanswer: {answer}")
    work = script(dict.fromkeys(right_answers(hw, "ann"), text))
    (question,) = grade(hw, "ann", work).questions
    assert (question.status, question.solution_html) == (status, "")
    assert bool(question.staff_message) == (status == "needs_marking")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"\frac{\xi}{2 \nu}", "passed"),
        ("xi/2nu", "needs_marking"),
        ("xi/3nu", "failed"),
        ("x/2", "unclear"),
    ],
)
def test_a_formula_goes_from_a_runnable_handout_to_the_report(tmp_path, text, status):
    asked = "kind: formula\nvariables: {xi: real, nu: positive}\nanswer: xi / (2 nu)"
    hw = write_bank(tmp_path, q=asked)
    work = handout_cells(hw, "ann")[-1][1].replace('""', f'"{text}"')
    assert ast.literal_eval(work.partition("= ")[2]) == text
    result = grade(hw, "ann", work)
    assert statuses(result) == [status]
    assert ("Your formula was read as" in render_report(result, hw)) == (status != "unclear")
