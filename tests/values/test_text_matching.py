import pytest

from grader.values import Rule, compare

RIGHT = "Mean: 0.50\n\nCount: 3\n"


@pytest.mark.parametrize(
    ("text", "as_text", "as_words"),
    [
        ("Mean: 0.50  \r\n\r\nCount: 3", None, None),
        ("mean:0.5\ncount:   3.0", "as line 1", None),
        ("Mean: 0.51\n\nCount: 3", "as line 1", "as line 1"),
        ("Mean: -0.50\n\nCount: 3", "as line 1", "as line 1"),
        ("Mean: 0.50\n\nCount 3", "as line 3", "as line 3"),
        ("Mean: 0.50\n", "ends too soon", "lacks the line 'Count: 3'"),
        (RIGHT + "None", "should end before line 4", "should end before line 4"),
        ("", "is empty", "is empty"),
    ],
)
def test_text_is_compared_by_line_and_words_by_what_they_say(text, as_text, as_words):
    for name, said in (("text", as_text), ("words", as_words)):
        difference = compare(Rule(name), text, RIGHT)
        assert said in difference.text if said else difference is None
