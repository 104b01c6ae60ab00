from tests.course.questions.bank import FIXED, right_answers, write_bank


def test_staff_are_told_of_an_answer_that_improved_after_its_solution_was_shown(room):
    quiz = write_bank(room.course, third=FIXED["third"])
    ((name, right),) = right_answers(quiz, "s1").items()
    room.hand_in({"s1.py": f"{name} = '2'", "s2.py": "# Nothing yet.\nx = 1"})
    assert "improved" not in room.grade()
    room.hand_in({"s1.py": f"{name} = '{right}'"})
    assert "third" in room.grade().partition("improved")[2]
