import pytest

from grader.execution.loading import CodeDigests, digests
from grader.execution.protocol import Wanted
from tests.execution.loading.uploads import submission

MAIN = "from h import g\nK = 2\ndef f():\n    return g() * K\ndef other():\n    return 0\n"
HELPER = "def g():\n    return 21\n"


def digest(main=MAIN, helper=HELPER, name="hw.py"):
    return CodeDigests(submission({name: main, "h.py": helper})).needed([Wanted("f")])


def reachable(main):
    return CodeDigests(submission({"hw.py": main, "h.py": HELPER})).reachable([Wanted("f")])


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


@pytest.mark.parametrize(
    "rest", ["", "def third():\n    return other()", "from check import check\ncheck(other)"]
)
def test_a_function_that_nothing_calls_is_not_reachable(rest):
    assert reachable(MAIN + rest) == reachable(MAIN.replace("return 0", "a = 1\n    del a") + rest)


@pytest.mark.parametrize(
    "rest",
    [
        "other()",
        "later = other",
        "def g():\n    return other()",
        "def third(a=other()): pass",
        "@print\ndef third():\n    other()",
        "class A:\n    b = other()",
        "globals()['ot' + 'her']()",
        "import timeit\ntimeit.timeit('other()')",
        "import doctest\ndoctest.testmod()",
        "def check(it):\n    it()\ncheck(other)",
        "print 'x'",
    ],
)
def test_a_function_that_might_be_called_is_reachable(rest):
    assert reachable(MAIN + rest) != reachable(MAIN.replace("return 0", "return 1") + rest)


def test_the_defaults_of_an_uncalled_function_are_run_and_so_count():
    assert reachable(MAIN) != reachable(MAIN.replace("other()", "other(a=1 / 0)"))


def test_a_huge_number_has_a_digest():
    main = f"{MAIN}def g(a=0x{'f' * 5000}): pass"
    assert digest(main) != digest()
    assert reachable(main) != reachable(MAIN)


def test_a_very_long_upload_is_not_parsed(monkeypatch):
    monkeypatch.delattr(digests.UploadFolder, "script")
    long = MAIN + "x = 1\n" * digests.MAX_ANALYSED_CHARS
    assert digest(long) == digest(long) != digest(long + "y = 2")
    assert reachable(long) != reachable(long + "y = 2")
