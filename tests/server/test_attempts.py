"""An attempt is spent only on new work that the student meant to hand in."""

import io
import json
import re
import zipfile

import pytest
from sqlalchemy import update

from grader.course.course import Course
from grader.grading.grader import Grader
from grader.grading.results_json import result_to_json
from grader.server import resubmission
from grader.server.storage.tables import StoredSubmission
from tests.server.harness import HALF_RIGHT, RIGHT, SAMPLE_COURSE, WRONG, answers, field, words

HALVE = "def halve(x):\n    return 0.5 * x\n"
ESSAY = "The mean matters."


class Form:
    """The assignment's form as a browser without scripts would send it."""

    def __init__(self, user, assignment, page=None):
        self.user, self.path = user, f"assignments/{assignment}"
        self.page = page or user.get(self.path)
        self.names = re.findall(r'name="(answer_\w+)"', self.page.text)
        self.fields = {name: field(self.page, name) for name in ("key", "seen_at", "filled_from")}
        self.fields |= user.get(f"{self.path}/draft").json()["values"]
        if 'name="attached" checked' in self.page.text:
            self.fields["attached"] = "on"

    def name(self, question):
        return next((name for name in self.names if f"_{question}_" in name), question)

    def send(self, file=None, **typed):
        fields = self.fields | {self.name(question): text for question, text in typed.items()}
        files = file and {"files": ("work.py", file)}
        response = self.user.post(f"{self.path}/submissions", files, **fields)
        if "data-live" in response.text:
            return self.user.get(response.url.path, params={"wait": True})
        return response


def used(student, assignment):
    return int(re.search(r"Attempts used (\d+)", student.read(f"assignments/{assignment}"))[1])


def handout(student, assignment, suffix=".py"):
    archive = zipfile.ZipFile(io.BytesIO(student.get(f"assignments/{assignment}/handout").content))
    return archive.read(next(n for n in archive.namelist() if n.endswith(assignment + suffix)))


def filled(script, **by_question):
    for question, text in by_question.items():
        slot = rf'(answer_{question}_\w+) = r?(""".*?"""|"")'.encode()
        script = re.sub(slot, rf'\1 = "{text}"'.encode(), script, count=1, flags=re.DOTALL)
    return script


def feedback(api, assignment, code=None, **data):
    files = code and {"files": ("work.py", code)}
    receipt = api.post(f"/assignments/{assignment}/submissions", files=files, data=data).json()
    return receipt | api.get(f"/submissions/{receipt['id']}?wait=20").json()


def shown_inputs(api, code, assignment="lab", **data):
    exercises = feedback(api, assignment, code, **data)["result"]["exercises"]
    return [each["case"] and each["case"]["inputs"] for each in exercises]


def test_the_same_work_from_a_new_form_or_the_api_uses_no_attempt(student):
    first = Form(student, "exam").send(RIGHT)
    again = Form(student, "exam").send(RIGHT)
    assert again.url.path == first.url.path
    assert "already handed in this work" in words(again)
    assert student.submit(RIGHT.replace("\n", "\r\n"), "exam", "work (1).py").url == again.url
    assert Form(student, "exam").send(code=RIGHT).url == again.url
    assert feedback(student.api(), "exam", RIGHT)["is_repeat"]
    assert used(student, "exam") == 1


def test_a_notebook_that_was_only_run_again_is_the_same_work(student):
    for count in (1, 2):
        cell = {"cell_type": "code", "source": RIGHT, "execution_count": count}
        student.submit(json.dumps({"cells": [cell]}), "exam", "work.ipynb")
    assert used(student, "exam") == 1


def test_older_work_is_new_again_only_where_the_latest_attempt_counts(student, staff):
    staff.do(f"assignments/exam/students/{student.id}/extension", extra_attempts=1)
    for assignment in ("lab", "exam"):
        for code in (RIGHT, WRONG, RIGHT):
            student.submit(code, assignment)
        assert "Grade 20 / 20" in student.read(f"assignments/{assignment}")
    assert (used(student, "lab"), used(student, "exam")) == (2, 3)


def test_what_holds_no_work_uses_no_attempt_and_keeps_the_grade(student):
    api = student.api()
    student.submit(RIGHT, "exam")
    pasted = ["https://colab.example/drive/1a?usp=sharing", "I'll send double and halve by email."]
    pasted += ["double: https://files.example/double.py", "double and halve are in my drive"]
    files = [handout(student, "exam"), filled(handout(student, "quiz"), sum="4"), "def f(x): ..."]
    files.append("from math import *\nimport missing_library\ndef other(): ...\nother(1 / 0)")
    for text in pasted:
        assert "This used no attempt" in words(Form(student, "exam").send(code=text))
    for file in [*files, handout(student, "exam", ".ipynb")]:
        assert "no work for Exam" in feedback(api, "exam", file)["result"]["unreadable"]
    assert re.search("Grade 20 / 20 .* 1 of 2", student.read("assignments/exam"))


def test_an_upload_that_used_no_attempt_is_shown_no_score(student):
    page = words(Form(student, "exam").send(code="https://colab.example/drive/1a"))
    assert "no work for Exam" in page
    assert not re.search(r"\d / \d", page)
    assert feedback(student.api(), "exam", "print(1)")["score"] is None


def test_another_assignment_s_answers_to_a_shared_question_use_no_attempt(student):
    refusal = Form(student, "quiz").send(filled(handout(student, "both"), sum="4"))
    assert "the handout of another assignment" in words(refusal)
    assert used(student, "quiz") == 0


def test_work_from_before_an_upgrade_is_known_again(server, student):
    student.submit(RIGHT, "exam")
    with server.backend.database.writing() as db:
        db.execute(update(StoredSubmission).filter_by(member_id=student.id).values(digest=None))
    assert "already handed in this work" in words(student.submit(RIGHT, "exam"))


def test_a_second_opening_of_the_link_leaves_an_open_form_usable(server, course):
    _, link = course.link("Student Two")
    student = server.signed_in(link)
    form = Form(student, "lab")
    student.http.get(link)
    assert "Lab 20 / 20" in words(form.send(code=RIGHT))


@pytest.mark.parametrize(
    "change", [{"field": "csrf"}, {"text": "x" * 20_001}, {"seen_at": "soon"}, {"age": -1}]
)
def test_a_malformed_draft_is_refused_and_changes_nothing(student, change):
    form = Form(student, "quiz")
    edit = {"field": form.name("sum"), "text": "1", "page": "p", "seen_at": form.fields["seen_at"]}
    student.do("assignments/quiz/draft", edits=json.dumps([edit]))
    refusal = student.post("assignments/quiz/draft", edits=json.dumps([edit | change]))
    assert refusal.status_code == 422
    assert student.get("assignments/quiz/draft").json()["values"] == {form.name("sum"): "1"}


def test_typed_answers_do_not_make_the_wrong_file_count(student):
    assert "This used no attempt" in words(Form(student, "mixed").send("print(1)", essay=ESSAY))
    assert ESSAY in student.read("assignments/mixed")
    Form(student, "mixed").send(filled(handout(student, "mixed"), essay="Only words."))
    assert used(student, "mixed") == 1


def test_a_refused_form_keeps_its_file_and_links_to_each_question(student):
    form = Form(student, "both")
    refusal = form.send(RIGHT, sum="1.050", primes="A, B")
    assert f'<a href="#{form.name("sum")}">Question 1 (A sum)</a>' in refusal.text
    assert f'id="{form.name("sum")}"' in refusal.text
    assert "Hand in work.py , which I chose before" in student.read("assignments/both")
    assert "Both 21 / 23" in words(Form(student, "both", refusal).send(sum="1"))
    assert "which I chose before" not in student.read("assignments/both")


def test_the_api_names_the_question_that_it_refuses(student):
    api, typed = student.api(), answers(student, sum="1.050")
    refusal = api.post("/assignments/quiz/submissions", data={**typed, "answer_prims": "A"})
    assert re.search(r"Question 1 \(A sum\): .* answer_prims: .* no such", refusal.json()["detail"])
    assert used(student, "quiz") == 0


def test_a_part_that_is_left_out_comes_from_the_last_attempt(student):
    api = student.api()
    Form(student, "both").send(HALF_RIGHT, primes="A")
    assert "Both 11 / 23" in words(Form(student, "both").send(primes="A, B"))
    assert feedback(api, "both", RIGHT)["score"] == 21
    assert feedback(api, "both", **answers(student, "both", primes="C"))["score"] == 20


def test_an_uploaded_answer_outranks_a_filled_in_one_but_not_a_typed_one(student):
    script = handout(student, "quiz")
    assert "Quiz 0 / 8" in words(Form(student, "quiz").send(primes="C"))
    assert "Quiz 1 / 8" in words(Form(student, "quiz").send(filled(script, primes="b and a")))
    form = Form(student, "quiz")
    assert form.fields[form.name("primes")] == "A, B"
    assert "already handed in this work" in words(form.send())
    assert "Quiz 0.5 / 8" in words(
        Form(student, "quiz").send(filled(script, primes="C"), primes="A")
    )


def test_an_attempt_that_awaits_marking_shows_its_subtotal(student):
    waiting = feedback(student.api(), "quiz", **answers(student, primes="A, B", essay=ESSAY))
    assert (waiting["score"], waiting["subtotal"]) == (None, 1)
    for path in ("", "assignments/quiz"):
        assert "Awaits marking 1 so far, of 8" in student.read(path)
    assert "Awaits marking Received" in student.read(f"submissions/{waiting['id']}")


def test_unchanged_code_keeps_its_cases_and_changed_code_gets_new_ones(student):
    api, double, halve = (
        student.api(),
        "def double(x):\n    return 4\n",
        "def halve(x): return {}\n",
    )
    first = shown_inputs(api, double + halve.format(1))
    tidied = "# Second try\n\ndef double( x ):\n\n    return (4)  # sure\n"
    assert shown_inputs(api, tidied + halve.format(1)) == first
    other_edited = shown_inputs(api, double + halve.format("1.0") + "print(halve(3))\n")
    assert other_edited[0] == first[0]
    assert other_edited[1] != first[1]
    assert shown_inputs(api, "def double(x):\n    return 4.0\n")[0] != first[0]
    assert shown_inputs(api, double)[0] == first[0]


def test_a_regrade_repeats_each_exercise_s_own_cases(student, staff):
    api, double = student.api(), "def double(x):\n    return 4\n"
    feedback(api, "lab", double)
    second = feedback(api, "lab", double + "def halve(x):\n    return 1\n")
    staff.apply_edits("lab")
    assert api.get(f"/submissions/{second['id']}").json()["result"] == second["result"]


def test_new_answers_beside_the_same_code_keep_its_result(student):
    api, code = student.api(), "def double(x):\n    return 4\n"
    first, second = (
        shown_inputs(api, code, "both", **answers(student, "both", primes=text)) for text in "AB"
    )
    assert first == second
    assert used(student, "both") == 2


@pytest.fixture(scope="module")
def lab():

    with Grader(Course(SAMPLE_COURSE, secret="secret").assignments["lab"]) as grader:
        yield grader


def test_a_gap_in_the_analysis_neither_keeps_a_mark_nor_reuses_shown_cases(lab, monkeypatch):

    def attempt(code, seed, before=None):
        earlier = before and [
            resubmission.Earlier(before.draws, result_to_json(before.result), True)
        ]
        job = resubmission.GradingJob("ann", {"work.py": code.encode()}, {}, seed, earlier or ())
        return resubmission.grade(lab, job)

    monkeypatch.setattr(resubmission.CodeDigests, "needed", lambda *_: "blind to every change")
    right = attempt(RIGHT, 1)
    broken = attempt(WRONG + HALVE, 2, right)
    mended = attempt(RIGHT, 3, broken)
    assert [each.result.score for each in (right, broken, mended)] == [20, 10, 20]
    assert [each.draws["double"]["seed"] for each in (right, broken, mended)] == [1, 2, 3]
    assert mended.draws["halve"]["seed"] == 1
