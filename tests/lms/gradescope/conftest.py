import pytest

from grader.cli import main


def exercise(name, factor):
    return f"""\
title: Multiply by {factor}
function: {name}(x)
statement: Return ${factor}x$.
returns: {{compare: close}}
examples:
  - {{x: 1, returns: {factor}}}
cases:
  any number:
    count: 4
    inputs: {{x: "rng.integers(1000, 9000)"}}
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    files = {
        "assignments/week.yaml": "title: Week\nexercises: [double, triple]\n",
        "exercises/double.yaml": exercise("double", 2),
        "reference/double.py": "def double(x):\n    return 2 * x\n",
        "exercises/triple.yaml": exercise("triple", 3),
        "reference/triple.py": "def triple(x):\n    return 3 * x\n",
        "exercises/exam.yaml": exercise("double", 2),
        "reference/exam.py": "def double(x):\n    return x + x\n",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture(scope="module")
def bundle(course, tmp_path_factory):
    path = tmp_path_factory.mktemp("out") / "autograder.zip"
    assert main(["gradescope", "week", "--course", str(course), "--out", str(path)]) == 0
    return path
