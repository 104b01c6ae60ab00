"""Following people from one assignment to the next."""

from grader.grades.people import Origin, Person
from grader.grades.term.class_list import ClassList
from grader.grades.term.work import Work


def handed(score, lms="plain", members=(), **details):
    person = Person(**details)
    return Origin(person.handle, lms, person, members), Work("graded", score, 10)


def scores(people):
    return {
        student.id: {
            id: w.score if w.status == "graded" else w.status for id, w in student.works.items()
        }
        for student in people.students
    }


def test_moodle_s_numbers_hold_for_one_assignment_only():
    people = ClassList()
    for id, (ada, bo) in {"a": "12", "b": "21"}.items():
        people.add(
            id,
            [
                handed(9, "moodle", name="Ada Quill", participant=ada),
                handed(3, "moodle", name="Bo Li", participant=bo),
            ],
        )
    assert scores(people) == {"Ada Quill": {"a": 9, "b": 9}, "Bo Li": {"a": 3, "b": 3}}
    assert people.doubts() == []


def test_a_roster_links_ids_of_different_kinds_and_keeps_strangers_out():
    people = ClassList([Person("Quill, Ada", "aq@x.edu", username="aq", canvas_id="41")])
    people.add("a", [handed(9, "canvas", name="quillada", canvas_id="41")])
    people.add("b", [handed(8, labels=("AQ",)), handed(1, labels=("test",))])
    assert scores(people) == {"41": {"a": 9, "b": 8}}
    assert people.doubts() == ["b: test matches nobody on the roster, and is left out."]


def test_canvas_s_id_rules_out_only_those_who_have_another():
    people = ClassList()
    people.add("a", [handed(1, name="Ada Quill"), handed(2, "canvas", name="libo", canvas_id="7")])
    later = (("quillada", "41"), ("libo", "8"))
    people.add("b", [handed(5, "canvas", name=name, canvas_id=id) for name, id in later])
    assert scores(people) == {"Ada Quill": {"a": 1, "b": 5}, "7": {"a": 2}, "8": {"b": 5}}


def test_work_that_may_be_a_namesake_s_is_neither_given_nor_a_zero():
    people = ClassList([Person("Bo Li", sid="1"), Person("Bo Li", sid="2")])
    people.add("a", [handed(9, name="Bo Li")])
    people.add("b", [handed(9, name="Bo Li"), handed(4, sid="2")])
    people.add("c", [handed(9, sid="1"), handed(4, labels=("1",))])
    assert scores(people) == {"1": dict.fromkeys("abc", "unsure"), "2": {"a": "unsure", "b": 4}}
    assert "a: Bo Li could be Bo Li (1) or Bo Li (2)" in people.doubts()[0]
    assert "several submissions fit Bo Li (1)" in people.doubts()[2]


def test_each_member_of_a_group_gets_its_score():
    ada, bo = Person(email="ada@x.edu"), Person(email="bo@x.edu")
    people = ClassList()
    people.add("a", [handed(7, members=(ada, bo), name="Red")])
    people.add("b", [handed(9, labels=("ada",)), handed(2, email="Bo@x.edu")])
    assert scores(people) == {"ada@x.edu": {"a": 7, "b": 9}, "bo@x.edu": {"a": 7, "b": 2}}


def test_two_names_that_never_hand_in_together_are_a_doubt():
    people = ClassList()
    people.add("a", [handed(9, labels=("ada",)), handed(9, labels=("bo",))])
    people.add("b", [handed(9, labels=("ada_v2",)), handed(9, labels=("bo",))])
    assert len(people.doubts()) == 2
    assert "ada has work only in a, and may be the same person" in people.doubts()[0]
