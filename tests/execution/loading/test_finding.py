"""Which definition is graded, and what the student is told about it."""

import pytest

from grader.execution.protocol import Wanted
from tests.execution.loading.uploads import ANSWER, STUB, WRONG, answer, load, notebook, program

BROKEN = "def f()\n    return 1\n"


def test_a_tidy_answer_has_no_notes():
    function, located = load(ANSWER)
    assert (function(), located.file, located.notes, located.raised) == (42, "hw.py", (), None)


def test_the_last_definition_wins():
    assert answer([STUB, WRONG, ANSWER]) == 42
    assert answer([ANSWER, WRONG]) == 0


@pytest.mark.parametrize(
    ("later", "note"),
    [(STUB, "is empty"), ("def f():\n    pass", "is empty"), (BROKEN, "is not valid Python")],
)
def test_a_later_definition_that_cannot_be_meant(later, note):
    function, located = load([ANSWER, later])
    assert function() == 42
    assert note in located.notes[0]
    assert "cell 1, line 1 was graded" in located.notes[0]


def test_a_stub_never_replaces_a_helper():
    assert answer([ANSWER.replace(" f", " g"), STUB.replace(" f", " g"), "f = g"]) == 42


@pytest.mark.parametrize("later", ["f = f()", "del f", "f = 3", "from missing import f"])
def test_trying_the_function_out_does_not_lose_it(later):
    assert answer([ANSWER, later]) == 42


@pytest.mark.parametrize(
    "body", ["pass", "...", "return None, None", "raise NotImplementedError()"]
)
def test_a_stub(body):
    function, located = load(f"def f():\n    'Doc.'\n    # Your code\n    {body}\nf()")
    assert (function, located.state, located.file) == (None, "stub", "hw.py")


@pytest.mark.parametrize(
    ("cell", "kind", "line"),
    [
        ("\n" + BROKEN, "SyntaxError", 2),
        ("def f():\n    a = 1\nreturn a", "SyntaxError", 3),
        ("def f():\n    a = 1\n      b = 2\n    return b", "IndentationError", 3),
        ("def f():\n    a = 1\n  b = 2\n    return b", "IndentationError", 3),
        ("%ls\ndef f():\n    return (1,\n\nprint(f())", "SyntaxError", 3),
        ("@missing\ndef f():\n    return 1", "NameError", 1),
        ("from my_answers import f", "ModuleNotFoundError", 1),
    ],
)
def test_an_answer_that_does_not_load_is_broken_at_its_line(cell, kind, line):
    function, located = load([STUB, cell])
    assert (function, located.state, located.raised.types[0]) == (None, "broken", kind)
    assert [(frame.cell, frame.line) for frame in located.raised.frames] == [(2, line)]


@pytest.mark.parametrize(
    ("above", "cause"),
    [("def g()\n    return 1", "SyntaxError"), ("g = open('x').read", "FileNotFoundError")],
)
def test_the_cause_of_a_missing_global_is_named(above, cause):
    _, located = load(f"{above}\ndef f():\n    return g()")
    assert (located.state, located.raised.types[0]) == ("found", cause)
    assert "hw.py, line 1" in located.notes[0]


@pytest.mark.parametrize(
    "name", ["powerIteration", "Power_Iteration", "power_method", "powerMethod"]
)
def test_aliases_and_other_spellings_are_accepted(name):
    code = f"def {name}():\n    return 42\ndef power_iteration():\n    raise NotImplementedError"
    function, located = load(code, "power_iteration", ("power_method",))
    assert function() == 42
    assert f"`{name}` was graded as `power_iteration`" in located.notes[0]


def test_the_asked_name_wins_over_an_alias():
    function, _ = load(f"{ANSWER}def g():\n    return 0\ndef F():\n    return 1", "f", ("g",))
    assert function() == 42


def test_a_class_or_library_name_is_no_other_spelling():
    assert load("from fractions import Fraction", "fraction")[1].state == "missing"
    assert load("class KMeans:\n    pass", "kmeans")[1].state == "missing"


@pytest.mark.parametrize(
    ("cell", "note"),
    [
        ("def projcet(x):\n    return x", "`projcet` at hw.ipynb, cell 1, line 1"),
        ("def project_onto_line(x):\n    return x", "name it `project`"),
        ("md:```\ndef project(x):\n    return x\n```", "Markdown"),
        ("# def project(x):\n#     return x", "commented out"),
        ("'''\ndef project(x):\n    return x\n'''", "in a string"),
        ("class A:\n    def project(self, x):\n        return x", "inside the class `A`"),
        ("def main():\n    def project(x):\n        return x", "inside the function `main`"),
        ("%%timeit\ndef project(x):\n    return x", "%%timeit"),
        ("if False:\n    def project(x):\n        return x", "never run"),
    ],
)
def test_a_near_miss_is_named_and_not_graded(cell, note):
    function, located = load([cell], "project")
    assert (function, located.state) == (None, "missing")
    assert [note in text for text in located.notes] == [True]


def test_np_is_supplied_with_a_note():
    function, located = load("K = np.float64(40)\ndef f():\n    return K + np.sqrt(4)")
    assert function() == 42
    assert "import numpy as np" in located.notes[0]


@pytest.mark.parametrize(
    ("used", "other", "text"),
    [
        ("hw.py", "hw.ipynb", notebook(STUB)),
        ("z.py", "a.py", STUB),
        ("z.py", "a.py", BROKEN),
        ("z.py", "a.py", "from math import floor as f"),
        ("hw.py", "hw_old.py", WRONG),
        ("hw.py", "backup/hw.py", WRONG),
        ("hw.py", "test_hw.py", "from hw import f\nassert f() == 1"),
        ("hw_final.py", "hw.py", WRONG),
        ("hw (2).py", "hw.py", WRONG),
        ("hw_v10.py", "hw_v9.py", WRONG),
    ],
)
def test_the_choice_between_files(used, other, text):
    function, located = load({used: ANSWER, other: text})
    assert (function(), located.file) == (42, used)


def test_a_rival_file_is_named():
    _, located = load({"hw.py": ANSWER, "hw_old.py": WRONG})
    (note,) = located.notes
    assert note.startswith("`f` is also in hw_old.py. The one in hw.py was graded. ")


@pytest.mark.parametrize(
    ("script", "cell", "has_second_file"),
    [
        ("hw.py", WRONG, True),
        ("answers/week1.py", WRONG, True),
        ("hw_old.py", WRONG, False),
        ("hw_final.py", WRONG, False),
        ("hw.py", STUB, False),
        ("hw.py", f"import hw\n{WRONG}", False),
    ],
)
def test_a_notebook_and_a_script_are_rivals_unless_the_student_has_chosen(
    script, cell, has_second_file
):
    upload = {script: ANSWER, "hw.ipynb": notebook(cell)}
    files = [load(upload, second_file=second)[1].file for second in (False, True)]
    assert load(upload)[1].has_second_file == (files[0] != files[1]) == has_second_file


def test_two_scripts_are_never_both_tried():
    assert not load({"a.py": WRONG, "b.py": ANSWER})[1].has_second_file


def test_an_imported_stub_is_a_stub():
    assert load({"hw.py": STUB, "run.py": "from hw import f"})[1].state == "stub"


COUNTER = "N = [0]\ndef f():\n    N[0] += 1\n    return N[0]\ndef g():\n    return N[0]"


def test_separate_loads_share_no_globals():
    student = program(COUNTER)
    [(f, _)], [(g, _)] = (student.load_together([Wanted(name)]) for name in "fg")
    assert (f(), g()) == (1, 0)


def test_functions_loaded_together_share_their_globals():
    (f, _), (h, _), (g, _) = program(COUNTER).load_together([Wanted(name) for name in "fhg"])
    assert (f(), h, g()) == (1, None, 1)


def test_a_definition_that_the_run_never_reaches_is_named():
    function, located = load(f"{ANSWER}exit()\n{WRONG}")
    assert function() == 42
    assert "line 4 is never reached, because of hw.py, line 3 (SystemExit)" in located.notes[0]


def test_variables_and_classes_can_be_wanted():
    wanted = [Wanted("share", variable=True), Wanted("nothing", variable=True), Wanted("Line")]
    loaded = program("share = 1\nshare /= 4\nnothing = [].sort()\nclass Line: k = 3").load_together(
        wanted
    )
    assert [located.state for _, located in loaded] == ["found"] * 3
    assert (loaded[0][0], loaded[1][0], loaded[2][0].k) == (0.25, None, 3)
