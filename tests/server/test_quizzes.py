import re

import pytest

from tests.server.harness import answers, eventually, words

MARKING = "assignments/quiz/marking"
SOLUTION = "Four is two times two"


def answer(student, essay="The mean matters.", **changes):
    right_sum = re.search(r"What is (\d+) plus", student.read("assignments/quiz"))[1] + " + 1"
    typed = {"sum": right_sum, "primes": ["A", "B"], "essay": essay, **changes}
    return student.submit(None, "quiz", **answers(student, **typed))


def essay_of(report):
    return f"{MARKING}/{report.url.path.rpartition('/')[2]}/essay"


def test_a_form_is_marked_and_comes_back_filled_in(student):
    assert "Quiz 2 / 8" in words(answer(student, essay=""))
    form = student.get("assignments/quiz").text
    assert re.search(r'value="\d+ \+ 1"', form)
    assert form.count(" checked") == 2


@pytest.mark.parametrize("text", ["1.050", "__import__('os')", "9**9**9"])
def test_an_unclear_answer_is_asked_for_again_at_no_cost(student, text):
    response = answer(student, sum=text)
    assert response.status_code == 422
    assert 'aria-invalid="true"' in response.text
    assert "The mean matters." in response.text
    assert "0 of 3" in words(response)


def test_solutions_wait_until_no_attempt_is_left(student):
    first = answer(student, "One").url.path
    answer(student, "Two")
    api = student.api()
    outputs = [student.get(first), student.get(f"{first}/report")]
    outputs.append(api.get(f"/submissions/{first.rpartition('/')[2]}"))
    for output in outputs:
        assert "Primes" in output.text
        assert SOLUTION not in output.text
        assert "Names the mean" not in output.text
    answer(student, "Three")
    assert SOLUTION in student.read(first)


def test_what_uses_no_attempt_is_no_free_try(student, staff):
    typed = answers(student, sum="1", primes="A, B")
    sum_field, _ = typed
    edited = sum_field[:-1] + ("1" if sum_field.endswith("0") else "0")
    fault = student.submit(None, "quiz", **{**typed, sum_field: "", edited: "1"})
    unreadable = student.submit(b"\x89PNG\r\n\x1a\n\0", "quiz", name="photo.png", **typed)
    for report in (fault, unreadable):
        assert "used no attempt" in words(report)
        assert "Passed" not in words(report)
        feedback = student.api().get(f"/submissions/{report.url.path.rpartition('/')[2]}").json()
        assert not any(each["score"] for each in feedback["result"]["questions"])
        assert not any(each["solution_html"] for each in feedback["result"]["questions"])
    assert "Passed" in staff.read(fault.url.path)
    assert "ungraded by a fault: 1" in staff.read("assignments/quiz/students")


def test_the_api_takes_answers(student):
    api = student.api()
    _, primes, _ = api.get("/assignments/quiz/questions").json()["fields"]
    receipt = api.post("/assignments/quiz/submissions", data={primes: "A, B"}).json()
    assert api.get(f"/submissions/{receipt['id']}?wait=20").json()["score"] == 1


def test_marking_goes_from_answer_to_answer_with_reusable_comments(course, student, staff):
    other = course.member("Student Two")
    first, second = answer(student), answer(other, "It <b>helps</b>.")
    assert "Grade … Awaits marking" in student.read("assignments/quiz")
    assert "Mark essay 2 waiting" in staff.read(MARKING)
    assert "The mean matters." in staff.read(essay_of(first))

    form = {"criteria": [0, 1], "remark": "Too vague.", "points": -1, "reuse": "true"}
    following = staff.do(essay_of(first), **form)
    assert "It <b>helps</b>." in words(following)
    comment = re.search(r'name="comments" value="(\d+)"', following.text)[1]
    done = staff.do(essay_of(second), criteria=[0], comments=[comment])
    assert "Nothing awaits marking" in words(done)
    assert re.search("Quiz 7 / 8 .* Too vague", student.read(first.url.path))
    assert "Quiz 3 / 8" in other.read(second.url.path)

    staff.do(f"assignments/quiz/comments/{comment}", text="Be exact.", points=-0.5)
    assert re.search("Quiz 7.5 / 8 .* Be exact", student.read(first.url.path))
    assert "Grade 3.5 / 8" in other.read("assignments/quiz")
    assert staff.get(essay_of(second)).text.count(" checked") == 2


def test_a_mark_stays_with_its_answer(student, staff):
    staff.do(essay_of(answer(student, sum="0")), criteria=[1])
    assert "Quiz 6 / 8" in words(answer(student))
    changed = answer(student, "Something else.")
    assert "Grade 6 / 8 … Awaits marking" in student.read("assignments/quiz")
    staff.do(essay_of(changed))
    assert "Grade 6 / 8 Attempts" in student.read("assignments/quiz")


def test_a_deduction_leaves_no_less_than_nothing(student, staff):
    staff.do(essay_of(answer(student)), criteria=[0], points=-3)
    assert "Grade 2 / 8" in student.read("assignments/quiz")


def test_the_lms_gets_no_grade_until_marking_is_done(server, lms):
    student = server.launched(lms, assignment="quiz")
    teacher = server.launched(lms, user="teacher", role="staff", assignment="quiz")
    teacher.do(essay_of(answer(student)), criteria=[0])
    eventually(lms.grade)
    assert lms.gradebook.history == [("link-1", "student-1", 0.5)]
