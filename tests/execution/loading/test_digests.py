import pytest

from grader.execution.loading import code_digest
from grader.execution.protocol import Wanted
from tests.execution.loading.uploads import submission

MAIN = "from h import g\nK = 2\ndef f():\n    return g() * K\ndef other():\n    return 0\n"
HELPER = "def g():\n    return 21\n"


def digest(main=MAIN, helper=HELPER, name="hw.py"):
    return code_digest(submission({name: main, "h.py": helper}), [Wanted("f")])


@pytest.mark.parametrize(
    "change",
    [
        {"main": MAIN.replace("return 0", "return 1")},
        {"main": MAIN.replace("def f():", '\n# Mine\ndef f( ):\n    """Doc."""')},
        {"main": MAIN + "print(f())\ncheck(f)\nprint 'x'"},
        {"helper": HELPER + "def unused():\n    pass"},
        {"name": "final.py"},
    ],
)
def test_what_the_answer_does_not_use_leaves_the_digest_alone(change):
    assert digest(**change) == digest()


@pytest.mark.parametrize(
    "change",
    [
        {"main": MAIN.replace("* K", "+ K")},
        {"main": MAIN + "K = 3"},
        {"main": MAIN + "exec('K = 3')"},
        {"helper": HELPER.replace("21", "20")},
    ],
)
def test_what_the_answer_uses_changes_the_digest(change):
    assert digest(**change) != digest()


def test_no_student_code_runs(scratch):
    digest(MAIN + "K = open('ran', 'w')")
    assert not (scratch / "ran").exists()
