from grader.course.course import Course
from grader.grades.term.topics import Mastery


def test_items_share_a_topic_by_a_tag_and_not_by_a_title(tmp_path):
    for folder in ("assignments", "question_bank"):
        (tmp_path / folder).mkdir()
    question = "title: q1\nkind: written\nprompt: Why?\nrubric: {Right: 1}\nsolution: So.\n"
    for id, tags in {"a": "", "b": "", "c": "means", "d": "means"}.items():
        (tmp_path / "question_bank" / f"{id}.yaml").write_text(f"{question}tags: [{tags}]")
    (tmp_path / "assignments" / "hw.yaml").write_text("title: HW\nquestions: [a, b, c, d]")
    mastery = Mastery()
    mastery.add(Course(tmp_path).assignments["hw"], [({"a": 0, "b": 1, "c": 0, "d": 1}, 3)])
    found = [(topic.name, topic.percent) for topic in mastery.topics]
    assert found == [("q1", 0), ("means", 50), ("q1", 100)]
