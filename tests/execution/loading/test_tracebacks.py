import json

import pytest

from grader.execution.protocol import Frame, Wanted
from tests.execution.loading.uploads import ANSWER, notebook, program


def raised_by(upload):
    student = program(upload)
    [(function, _)] = student.load_together([Wanted("f")])
    with pytest.raises(BaseException) as caught:
        function()
    return student.raised(caught.value)


def test_only_the_students_own_lines_are_shown():
    cell = "%%time\n!ls\nprint 'x'\ndef f():\n    return g()"
    raised = raised_by(
        {
            "hw.ipynb": notebook("md:Title", "from h import g", cell),
            "h.py": "import json\n\ndef g():\n    return json.loads('{')",
        }
    )
    assert raised.types[:2] == ("JSONDecodeError", "ValueError")
    assert raised.frames == (
        Frame("hw.ipynb", 3, 5, "f", "return g()"),
        Frame("h.py", None, 4, "g", "return json.loads('{')"),
    )


def test_recursion_is_collapsed():
    raised = raised_by("def f():\n    return g()\ndef g():\n    return f()")
    assert sorted(frame.line for frame in raised.frames) == [2, 4]


def test_a_long_chain_keeps_both_ends():
    chain = "".join(f"def g{i}(): g{i + 1}()\n" for i in range(100))
    frames = raised_by(f"def f(): g0()\n{chain}").frames
    assert (len(frames), frames[0].function, frames[-1].function) == (12, "f", "g99")


@pytest.mark.parametrize(
    "member",
    [
        "def __str__(self): raise SystemExit",
        "def __str__(self): return 3",
        "def __str__(self): return '\\ud800' * 10**6",
        "def __str__(self):\n  for i in range(10**8): pass",
        "__traceback__ = __class__ = property(lambda self: 1 / 0)",
    ],
)
def test_an_odd_exception_is_still_described(member):
    raised = raised_by(f"class E(Exception):\n {member}\ndef f():\n raise E")
    assert (raised.types[0], raised.frames[0].text) == ("E", "raise E")
    assert len(raised.message.encode()) < 1100


def test_owns():
    student = program(ANSWER)
    [(function, _)] = student.load_together([Wanted("f")])
    assert student.owns(function.__code__)
    assert not student.owns(json.loads.__code__)
