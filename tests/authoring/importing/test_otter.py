import json

import pytest

from grader.handout.build import Handouts
from tests.authoring.importing.notebooks import cell, edited, prose, question, shows

CONFIG = '""" # BEGIN TEST CONFIG\npoints: 2\nhidden: true\n""" # END TEST CONFIG\n'
CELLS = [
    cell("# ASSIGNMENT CONFIG\ngenerate:\n  seed: 3", "raw"),
    cell("import numpy as np"),
    cell("## Ignore ##\nprint('for staff')"),
    *question(
        "name: q1\npoints: 3",
        cell("depth = np.float64(2.5) # SOLUTION"),
        shows("# Depths are positive.\ndepth > 0", "True"),
        shows(f"{CONFIG}depth * 2", "5.0"),
    ),
    *question(
        "name: q2",
        cell(
            "def greet(name):\n    # BEGIN SOLUTION\n    print('Hello', name)\n    # END SOLUTION"
        ),
        cell("depth = None\ngreet('Ada')", outputs=[{"name": "stdout", "text": "Hello Ada\n"}]),
    ),
    *question(
        "name: q3\nall_or_nothing: true",
        cell("noise = depth * np.random.rand() # SOLUTION"),
        cell("assert noise > 0"),
        cell("# HIDDEN\nassert np.isclose(noise, 1.37699476)"),
    ),
    *question("name: q4\nmanual: true\npoints: 2", prose("Because of the wind.")),
]
FULL = {"q1": 3, "q2": 1, "q3": 1}


def fenced(cells):
    raw = (each["cell_type"] == "raw" for each in cells)
    return [
        prose(f"```otter\n{c['source']}\n```") if is_raw else c
        for c, is_raw in zip(cells, raw, strict=True)
    ]


def student(depth="2.5", noise="depth * np.random.rand()"):
    """Work on otter's own handout."""
    return [
        cell('import otter\ngrader = otter.Notebook("work.ipynb")'),
        cell("import numpy as np"),
        cell(f"depth = {depth}"),
        cell('grader.check("q1")'),
        cell("def greet(name):\n    print(f'Hello {name}')"),
        cell('grader.check("q2")'),
        cell(f"noise = {noise}"),
        cell('grader.check("q3")'),
        prose("It is windy."),
        cell("grader.export(pdf=False)"),
    ]


@pytest.mark.parametrize("markers", [list, fenced])
def test_points_seeds_and_stored_outputs_carry_over(imported, markers):
    course = imported(markers(CELLS))
    assert (course.unsealed, course.notes) == (set(), "")
    assert course.scores(student()) == FULL
    assert course.scores(student(depth="4")) == {"q1": 1, "q2": 1, "q3": 0}
    assert course.scores(edited(student(), "Hello", "Hi"))["q2"] == 0
    assert [(each.max_score, each.answer) for each in course.grade(student()).questions] == [
        (2, "It is windy.")
    ]


def test_the_handout_has_otters_blanks_and_none_of_the_rest(imported):
    cells = json.loads(Handouts(imported(CELLS).assignment).files()["hw.ipynb"])["cells"]
    texts = ["".join(each["source"]) for each in cells]
    assert {"depth = ...", "def greet(name):\n    ...", "noise = ..."} <= {*texts}
    assert not any(word in "".join(texts[1:]) for word in ("wind", "staff", "1.376", "BEGIN"))


def test_a_comment_above_a_public_test_is_its_advice(imported):
    result = imported(CELLS).result(student(depth="-1"), "q1")
    assert (result.headline.advice, result.case.actual) == ("Depths are positive.", {"depth": "-1"})


def test_a_stored_output_that_the_solution_no_longer_gives_is_replaced_and_listed(imported):
    cells = question("name: q", cell("x = [1.5] # SOLUTION"), shows("x", "[ 1.50]"))
    course = imported(cells)
    assert "outdated stored output" in course.notes
    assert (course.scores([cell("x = [1.5]")]), course.scores([cell("x = [1]")])) == (
        {"q": 1},
        {"q": 0},
    )


def test_test_functions_get_the_notebooks_values(imported):
    test = "def test_q(np, x):\n    assert np.isclose(x, 2)\n\ntest_q(np, x) # IGNORE"
    config = cell("# ASSIGNMENT CONFIG\ntests:\n  ok_format: false", "raw")
    cells = [config, CELLS[1], *question("name: q", cell("x = 2 # SOLUTION"), cell(test))]
    course = imported(cells)
    assert not course.unsealed
    assert (course.scores([CELLS[1], cell("x = 2")]), course.scores([CELLS[1], cell("x = 3")])) == (
        {"q": 1},
        {"q": 0},
    )


def test_a_master_in_the_first_format_imports(imported):
    course = imported(
        [
            prose("Double it.\n\n```\nBEGIN QUESTION\nname: q\npoints: 2\n```"),
            cell("x = 4 # SOLUTION"),
            shows("# TEST\nx > 0", "True"),
            shows("## Hidden Test ##\nx", "4"),
        ]
    )
    assert course.scores([cell("x = 5")]) == {"q": 1}
