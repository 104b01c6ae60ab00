import sys

import pytest

from grader.execution.submission import read_submission
from tests.execution.loading.uploads import ANSWER, WRONG, answer, close_programs, load, notebook

UNTIDY = "open('absent')\nK = 42\ndef g():\n    return K\nprint 'x'\ndata = open('absent')\n"
CALLS_G = "\ndef f():\n    return g()"
STATEFUL = "T = [0]\ndef setup():\n    T[0] = 42\ndef g():\n    return T[0]"


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("lines.py", "from lines import g"),
        ("lines.py", "from lines import data, absent, g"),
        ("lines.py", "from lines import *"),
        ("lines.py", "from .lines import g"),
        ("lines.py", "from . import lines\ng = lines.g"),
        ("lines.py", "import lines as m\ng = m.g"),
        ("lines.py", "import lines\ng = getattr(lines, 'G'.lower())"),
        ("lines.py", "from hw1.lines import g"),
        ("lines.py", "%run lines.py"),
        ("Lines.PY", "from lines import g"),
        ("lines-1.py", "from lines import g"),
        ("lines (2).py", "from lines import g"),
        ("statistics.py", "from statistics import g"),
        ("src/lines.py", "from lines import g"),
        ("src/lines.py", "from src.lines import g"),
        ("src/lines.py", "from src import lines\ng = lines.g"),
        ("src/lines.py", "import src.lines\ng = src.lines.g"),
        ("pkg/__init__.py", "from pkg import g"),
    ],
)
def test_an_untidy_helper_is_found_and_repaired(path, line):
    assert answer({"hw.py": line + CALLS_G, path: UNTIDY}) == 42


@pytest.mark.parametrize(
    ("main", "helper"),
    [
        ("from h import g, setup\nsetup()", STATEFUL),
        ("from h import *\nsetup()", STATEFUL),
        ("import h\nfrom h import g\nh.setup()", STATEFUL),
        ("from h import g, T\nT[0] = 42", STATEFUL),
        ("import h\nfrom h import g\nh.K = 42", "K = 0\ndef g():\n    return K"),
        ("from h import put\nT = []\nn = put(T)\ng = T.pop", "def put(t):\n    t.append(42)"),
        ("def g():\n    import h\n    return h.K", "K = 42\nexit()"),
        ("from h import g", "K = 42\ng = lambda: K\nif __name__ == '__main__':\n    K = 0"),
        ("from h import *", "__all__ = ['g', 'x']\nx = 1 / 0\ndef g():\n    return 42"),
        ("from h import *\ng = lambda: floor(42.5)", "from math import *"),
        ("import h\nK = 42\ng = h.g", "import hw\ndef g():\n    return hw.K"),
    ],
)
@pytest.mark.parametrize("skips", ["never", "always"])
def test_a_helper_behaves_as_in_python(main, helper, skips):
    assert answer({"hw.py": main + CALLS_G, "h.py": helper}, skips=skips) == 42


def test_a_package_with_relative_imports():
    files = {
        "hw.py": "from pkg import g" + CALLS_G,
        "pkg/__init__.py": "from .inner import *",
        "pkg/inner.py": "from .values import K\ndef g():\n    return K",
        "pkg/values.py": "K = 42",
        "values.py": "K = 0",
    }
    assert answer(files) == 42


@pytest.mark.parametrize("line", ["from answers import f", "from answers import *"])
def test_the_file_that_holds_an_imported_answer_is_recorded(line):
    function, located = load({"main.ipynb": notebook(line), "answers.py": ANSWER})
    assert (function(), located.file, located.notes) == (42, "answers.py", ())


def test_a_file_overrides_the_helper_that_it_imports():
    assert answer({"z.py": f"from a import *\n{ANSWER}", "a.py": WRONG}) == 42


def test_a_file_named_like_a_library_does_not_hide_it():
    assert answer({"numpy.py": "import numpy\ndef f():\n    return numpy.abs(-42)"}) == 42
    assert answer({"random.py": "import random\ndef f():\n    return random.choice([42])"}) == 42


@pytest.mark.parametrize("other", ["pytest.ipynb", "notes/pytest.py", "pytest/notes.py"])
def test_a_file_that_python_would_not_import_hides_no_library(other):
    code = "import pytest\ndef f():\n    return pytest.approx(42)"
    assert answer({"hw.py": code, other: notebook("x = 1")}) == 42


def test_a_helper_imported_through_importlib():
    main = "import importlib\ng = importlib.import_module('h').g" + CALLS_G
    assert answer({"hw.py": main, "h.py": "g = lambda: 42"}) == 42


def test_a_helper_written_by_a_cell():
    assert answer(["%%writefile h.py\ndef g():\n    return 42", "from h import g" + CALLS_G]) == 42


@pytest.mark.parametrize("path", ["'k.txt'", "Path(__file__).parent / 'k.txt'"])
def test_data_beside_the_script(path, scratch):
    code = f"from pathlib import Path\ndef f():\n    return int(Path({path}).read_text())"
    submission = read_submission({"a/hw.py": code.encode(), "a/k.txt": b"42", "README": b"Hello"})
    (scratch / "a").mkdir()
    for name, data in submission.files.items():
        (scratch / name).write_bytes(data)
    function, _ = load(submission)
    assert function() == 42


def test_an_answer_in_a_package_carries_no_notes_about_a_notebook_that_tries_it():
    cells = ["from pkg.answers import f", *(f"x{n} = open('absent')\nf(x{n})" for n in range(6))]
    files = {"try.ipynb": notebook(*cells), "pkg/__init__.py": "#", "pkg/answers.py": ANSWER}
    function, located = load(files)
    assert (function(), located.file, located.notes) == (42, "pkg/answers.py", ())


def test_closing_leaves_the_import_system_as_it_was():
    before = [*sys.path], [*sys.meta_path], sys.modules["json"]
    assert answer({"hw.py": "from json import g" + CALLS_G, "json.py": "g = lambda: 42"}) == 42
    close_programs()
    assert (sys.path, sys.meta_path, sys.modules["json"]) == before


def test_an_upload_that_is_itself_a_package_runs_its_init():
    files = {"__init__.py": "from . import c\nc.K = 42", "c.py": "K = 0"}
    assert answer({**files, "hw.py": "from . import c\ndef f():\n    return c.K"}) == 42
