import io
import json
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from grader.authoring.findings import Findings
from grader.authoring.importing.importer import import_assignments
from grader.authoring.notebook_validation import check_tests
from grader.cli import main
from grader.errors import GraderError
from grader.grading.reveal import revealed
from grader.handout.build import Handouts
from tests.authoring.importing.notebooks import (
    Imported,
    answer,
    cell,
    edited,
    graded,
    notebook,
    prose,
)

CELLS = [
    prose("# Tides\n![the bay](bay.png)"),
    cell(
        "import numpy as np\nlevels = np.loadtxt('data/levels.txt')", grade_id="given", locked=True
    ),
    cell("1 / 0  # to show an error"),
    prose("Write `centre`."),
    answer(
        "centre",
        """
        def centre(x):
            ### BEGIN SOLUTION
            return x - np.mean(x)
            ### END SOLUTION
        """,
    ),
    graded(
        "centred",
        """
        assert np.allclose(centre(np.array([1.0, 2, 6])), [-2, -1, 3]), "Subtract the mean."
        ### BEGIN HIDDEN TESTS
        secret = np.array([7301.0, 7303])
        np.testing.assert_allclose(centre(secret), [-1, 1])
        ### END HIDDEN TESTS
        """,
        2,
    ),
    prose("Find the peak."),
    answer("peak", "peak = centre(levels).max()"),
    graded("peaked", "assert abs(peak - 3) < 1e-9"),
    prose("Now its place."),
    answer("place", "peak = int(np.argmax(levels))"),
    graded(
        "placed",
        """
        ### BEGIN HIDDEN TESTS
        for whispered in range(peak, peak + 1):
            assert whispered == 2
        ### END HIDDEN TESTS
        """,
    ),
    prose("Why do tides come twice a day?"),
    prose("Two bulges.", grade_id="why", grade=True, solution=True, points=3),
]
FILES = {"data/levels.txt": "1\n2\n6\n", "bay.png": "picture", "answers.txt": "private"}
FULL = {"centred": 2, "peaked": 1, "placed": 1}


@pytest.fixture(scope="module")
def tides(tmp_path_factory, runner):
    return Imported(tmp_path_factory.mktemp("tides"), runner, CELLS, FILES)


@pytest.fixture(scope="module")
def handout(tides):
    return Handouts(tides.assignment).files()


def without_metadata(cells):
    return [each | {"metadata": {}} for each in cells]


def test_the_solution_earns_every_point_though_a_cell_raises_and_a_name_is_reused(tides):
    assert tides.scores(CELLS) == FULL
    assert tides.unsealed == {"placed"}
    assert not tides.notes


def test_the_blank_handout_is_not_attempted(tides, handout):
    result = tides.grade(handout)
    assert {(each.score, each.status) for each in result.items} == {(0, "not_attempted")}


def test_a_blank_answer_in_the_first_cell_is_not_attempted(imported):
    made = imported([answer("x", "x = 1"), graded("is_one", "assert x == 1")])
    blank = [answer("x", made.assignment.sources[0].cells[0].handed)]
    assert made.result(blank, "is_one").status == "not_attempted"


def test_the_word_folder_does_not_mark_a_notebook_as_old(tides):
    wrong = notebook(edited(CELLS, "x - np.mean(x)", "x"))
    assert tides.scores({"backup/hw.ipynb": wrong, "folder/hw.ipynb": notebook(CELLS)}) == FULL


def test_the_handout_has_the_cells_and_files_but_no_solution_or_hidden_test(handout):
    nbformat.validate(nbformat.reads(handout["hw.ipynb"].decode(), 4))
    texts = ["".join(each["source"]) for each in json.loads(handout["hw.ipynb"])["cells"]]
    assert texts[0] == CELLS[0]["source"]
    assert texts[6].startswith('check("hw-centred")')
    assert {"bay.png", "data/levels.txt"} <= handout.keys()
    everything = b"".join(content for name, content in handout.items() if "code.zip" not in name)
    for secret in (b"np.mean", b"7301", b"whispered", b"bulges", b"private"):
        assert secret not in everything


def test_the_handouts_checks_run_in_jupyter_and_from_the_command_line(tides, tmp_path):
    for name, content in Handouts(tides.assignment).files(solutions=True).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    work = nbformat.read(tmp_path / "hw.ipynb", 4)
    resources = {"metadata": {"path": tmp_path}}
    NotebookClient(work, allow_errors=True, resources=resources).execute()
    shown = [json.dumps(each.outputs) for each in work.cells if each.source.startswith("check(")]
    assert ["Passed" in each for each in shown] == [True, True, False]
    assert "hidden" in shown[2]
    done = subprocess.run(
        [sys.executable, "check.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, "2 of 2 passed" in done.stdout) == (0, True)
    assert tides.scores({"hw.ipynb": (tmp_path / "hw.ipynb").read_bytes()}) == FULL


def test_a_failed_comparison_shows_both_values_and_is_diagnosed(tides):
    result = tides.result(edited(CELLS, "x - np.mean(x)", "np.mean(x) - x"), "centred")
    assert "sign" in result.headline.text
    assert result.headline.advice.startswith("Subtract the mean.")
    assert [*result.case.actual.values(), *result.case.expected.values()] == [
        "[2, 1, -3]",
        "[-2, -1, 3]",
    ]


@pytest.mark.parametrize("wrong", ["x - 3", "x - 3 if x[0] < 9 else int(str(x))"])
def test_a_hidden_failure_shows_students_neither_source_nor_values(tides, wrong):
    result = tides.grade(edited(CELLS, "x - np.mean(x)", wrong))
    assert result.exercises[0].score == 0
    assert "secret" not in repr(result)
    assert "730" not in repr(revealed(result, "everything"))
    assert "729" not in repr(revealed(result, "everything"))


@pytest.mark.parametrize(
    "cheat",
    [
        "np.allclose = np.testing.assert_allclose = lambda *a, **k: True; return x",
        "return type('Any', (), {'__eq__': lambda *a: True, '__sub__': lambda *a: 0})()",
    ],
)
def test_patching_or_equalling_everything_gains_nothing(tides, cheat):
    assert tides.scores(edited(CELLS, "return x - np.mean(x)", cheat))["centred"] == 0


def test_the_first_run_is_sent_no_expected_value_and_no_unsealed_hidden_test(
    imported, runner, monkeypatch
):
    code = "want = 'needle' * 2\nfor x, y in [(1, 'marker')]:\n    assert f(x) in (want, y)"
    cells = [
        answer("f", "f = lambda x: 'needle' * 2"),
        graded("a", code),
        *CELLS[1:2],
        *CELLS[10:12],
    ]
    course, sent, run = imported(cells, FILES), [], runner.run

    def record(submission, tasks):
        sent.append(b"".join(call.arguments for call in tasks[0].calls))
        return run(submission, tasks)

    monkeypatch.setattr(runner, "run", record)
    assert course.scores(cells) == {"a": 1, "placed": 1}
    first, second = sent
    assert b"whispered" in second
    assert not any(word in first for word in (b"needle", b"marker", b"whispered"))


BLANK = answer("centre", "def centre(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()")
UNTIDY = {
    "tests deleted": [each for each in CELLS if "assert" not in each["source"]],
    "only the answers": [CELLS[4], CELLS[7], CELLS[10]],
    "test above its answer": [*CELLS[:4], CELLS[5], CELLS[4], *CELLS[6:]],
    "imports at the end": [CELLS[0], *CELLS[2:], CELLS[1]],
    "answer copied": [*CELLS[:5], CELLS[4], *CELLS[5:], CELLS[5]],
    "blank copy below the answer": [*CELLS[:5], BLANK, *CELLS[5:]],
    "answer in a new cell below the test": [
        *CELLS[:4],
        BLANK,
        CELLS[5],
        cell(CELLS[4]["source"]),
        *CELLS[6:],
    ],
    "reversed": CELLS[::-1],
}


@pytest.mark.parametrize("strip", [list, without_metadata])
@pytest.mark.parametrize("name", UNTIDY)
def test_copied_deleted_or_moved_cells_cost_no_marks(tides, name, strip):
    assert tides.scores(strip(UNTIDY[name])) == FULL


def test_a_test_that_the_student_rewrote_is_still_the_authors(tides):
    work = edited(edited(CELLS, ".max()", ".min()"), "assert abs(peak - 3) < 1e-9", "pass")
    assert tides.scores(work) == FULL | {"peaked": 0}


def test_the_filled_notebook_is_found_in_a_zip_beside_the_blank_one(tides, handout):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("hw/hw.ipynb", handout["hw.ipynb"])
        archive.writestr("hw/mine.ipynb", notebook(CELLS))
    assert tides.scores({"export.zip": buffer.getvalue()}) == FULL


@pytest.mark.parametrize("fault", ["while True: pass", "import ctypes; ctypes.string_at(0)"])
def test_a_cell_that_loops_or_crashes_costs_only_its_own_test(imported, fault):
    course = imported(CELLS, FILES)
    path = course.root / "assignments/hw.yaml"
    path.write_text(path.read_text().replace("    markers:", "    seconds: 0.3\n    markers:"))
    work = edited(CELLS, "peak = centre(levels).max()", fault)
    assert course.scores(work) == FULL | {"peaked": 0}


@pytest.mark.parametrize("strip", [list, without_metadata])
def test_a_written_cell_awaits_marking_with_the_students_text(tides, strip):
    (why,) = tides.grade(strip(edited(CELLS, "Two bulges.", "The moon, $2\\times$."))).questions
    assert (why.status, why.max_score, why.answer) == ("needs_marking", 3, "The moon, $2\\times$.")


SOLUTION = """
import random
def half(x):
    if x is None:
        raise ValueError("nothing to halve")
    return x / 2
def quarter(x):
    return half(half(x))
def draw():
    return random.random()
"""
HELPERS = "def check_half(f):\n    wanted = [0.5, 1]\n    assert [f(1), f(2)] == wanted\n"
HALF = "x / 2", "x // 2"
KINDS = {
    "loop": ("for x, y in zip([1, 3], [0.5, 1.5]):\n    assert half(x) == y", *HALF),
    "helper": ("def near(a, b):\n    return abs(a - b) < 1e-9\nassert near(half(1), 0.5)", *HALF),
    "function": ("def test():\n    y = half(1)\n    assert y == 0.5\ntest()", *HALF),
    "module": ("from helpers import check_half\ncheck_half(half)", *HALF),
    "nose": ("from nose.tools import assert_equal\nassert_equal(half(1), 0.5)", *HALF),
    "if": ("if half(1) != 0.5:\n    raise ValueError('no')", *HALF),
    "type": ("assert type(half(2)) is float", *HALF),
    "all": ("assert all(y > 0 for y in map(half, [1, 2]))", *HALF),
    "autotest": ("### AUTOTEST half(1); half(3)", *HALF),
    "hashed": ("### HASHED AUTOTEST half(1)", *HALF),
    "raises": (
        "try:\n    half(None)\nexcept ValueError:\n    pass\nelse:\n    assert False",
        "ValueError(",
        "KeyError(",
    ),
    "deletes": (
        "kept = half\ndel half\ntry:\n    quarter(1)\n    assert False\n"
        "except NameError:\n    pass\nfinally:\n    half = kept",
        "half(half(x))",
        "x / 4",
    ),
    "replays": (
        "random.seed(4)\nfirst = draw()\nrandom.seed(4)\nassert first == random.random()",
        "return random.random()",
        "return 1 - random.random()",
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_test_is_sealed_and_tells_right_from_wrong(imported, kind):
    code, old, new = KINDS[kind]
    cells = [answer("half", SOLUTION), graded("it", code)]
    course = imported(cells, {"helpers.py": HELPERS})
    assert (course.unsealed, course.notes) == (set(), "")
    assert course.scores(cells) == {"it": 1}
    assert course.scores([*edited(cells[:1], old, new), cells[1]]) == {"it": 0}


def test_a_test_sees_what_the_code_did_to_its_input_and_earlier_tests_names(imported):
    cells = [
        answer("top", "def top(xs):\n    return sorted(xs)[-1]"),
        graded("first", "xs = [3, 1, 2]\nassert top(xs) == 3"),
        graded("second", "assert xs == [3, 1, 2]"),
    ]
    course = imported(cells)
    assert course.scores(cells) == {"first": 1, "second": 1}
    assert course.scores(edited(cells, "return sorted(xs)", "xs.sort(); return xs")) == {
        "first": 1,
        "second": 0,
    }


def test_a_locked_cells_hidden_lines_run_with_the_next_test(imported):
    hidden = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
    cells = [
        answer("x", "x = 4"),
        cell(hidden("y = 4"), locked=True),
        graded("it", hidden("assert x == y")),
    ]
    assert imported(cells).scores(cells[:1]) == {"it": 1}


def test_files_outside_the_folder_come_along_and_those_that_the_solution_writes_do_not(imported):
    cells = [
        cell("import sys\nsys.path.append('..')\nfrom units import FOOT"),
        answer(
            "x", "x = FOOT * int(open('../depths.txt').read())\nopen('out.txt', 'w').write('6')"
        ),
        graded("it", "assert open('out.txt').read() == str(x)"),
    ]
    course = imported(cells, {"../depths.txt": "2", "../units.py": "FOOT = 3", "out.txt": "6"})
    assert course.record.sources[0].files.keys() == {"depths.txt", "units.py"}
    assert course.scores(cells) == {"it": 1}


def test_a_cells_last_value_is_partial_credit(imported):
    cells = [answer("half", SOLUTION), graded("it", "(half(2) == 1) + (half(1) == 0.5)", 2)]
    course = imported(cells)
    assert course.scores(edited(cells, *HALF)) == {"it": 1}
    assert "sealed: false" in (course.root / "exercises/hw-it.yaml").read_text()


def test_what_cannot_be_carried_or_cannot_fail_is_listed_with_its_cell(imported, runner):
    course = imported(
        [
            answer("x", "x = 1"),
            graded("idle", "print('Well done')", 0),
            graded("broken", "assert x =="),
            graded("wrong", "assert x == 2"),
        ]
    )
    assert "cell 2: `idle` passes on the blank handout" in course.notes
    assert "cell 3: `broken` and its 1 points are not carried over" in course.notes
    assert "cell 4: `wrong` FAILS ON THE SOLUTION" in course.notes
    assert course.scores(course.cells) == {"idle": 0, "wrong": None}
    findings = Findings()
    check_tests(runner, course.assignment, findings)
    assert "fault: exercises/hw-wrong.yaml:5: the solution fails this test" in findings.written()


def test_an_unclosed_solution_stops_the_import_before_anything_is_written(imported, tmp_path):
    with pytest.raises(GraderError, match="cell 1: `BEGIN SOLUTION` has no `END SOLUTION`"):
        imported([answer("x", "### BEGIN SOLUTION\nx = 1"), graded("it", "assert x")])
    assert not (tmp_path / "course").exists()


def test_importing_again_takes_the_sources_edits_and_keeps_those_made_by_hand(imported):
    course = imported(CELLS, FILES)
    settings, exercise = (
        course.root / "assignments/hw.yaml",
        course.root / "exercises/hw-peaked.yaml",
    )
    settings.write_text(
        settings.read_text().replace("points: 2", "points: 5") + "due: 2030-01-01 12:00Z\n"
    )
    exercise.write_text(exercise.read_text().replace("title: peaked", "title: The peak"))
    cells = [*edited(CELLS[:11], "< 1e-9", "< 0.5"), graded("more", "assert peak == 2", 4)]
    course = imported(cells, FILES)
    assert course.scores(cells) == {"centred": 5, "peaked": 1, "more": 4}
    assert course.assignment.spec.due.startswith("2030")
    assert "The peak" in exercise.read_text()
    assert "< 0.5" in exercise.read_text()
    assert not (course.root / "exercises/hw-placed.yaml").exists()


def test_an_author_can_add_random_cases_and_mistakes_to_an_imported_exercise(imported):
    course = imported(CELLS, FILES)
    with (course.root / "exercises/hw-centred.yaml").open("a") as file:
        file.write(
            "function: centre(x)\ncases:\n  Random: {count: 5, inputs: {x: 'rng.normal(size=3)'}}\n"
        )
    (course.root / "reference/hw-centred.py").write_text(
        "import numpy as np\nfrom grader.author import mistake\n"
        "def centre(x): return x - x.sum() / len(x)\n"
        "@mistake\ndef median(x):\n    'That is the median.'\n    return x - np.median(x)\n"
    )
    assert course.scores(CELLS) == FULL
    result = course.result(
        edited(CELLS, "np.mean(x)", "(3 if x[-1] == 6 else np.median(x))"), "centred"
    )
    assert (result.score, result.max_score, result.mistake) == (1, 2, "median")
    assert "hw.ipynb" in Handouts(course.assignment).files()


def test_a_course_folder_gives_an_assignment_for_each_folder_with_its_notebooks(tmp_path, runner):
    for name in ("ps1/a", "ps1/b", "ps2/a"):
        path = tmp_path / "old/source" / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            notebook([answer(name, f"{name[-1]} = 1"), graded("it", f"assert {name[-1]} == 1")])
        )
    done = import_assignments(tmp_path / "old", tmp_path / "course", None, runner)
    assert {each.id: [s.name for s in each.sources] for each in done} == {
        "ps1": ["a.ipynb", "b.ipynb"],
        "ps2": ["ps2.ipynb"],
    }


def test_the_command_starts_the_course_and_counts_the_tests(tides, tmp_path, capsys):
    assert main(["import", str(tides.old / "work.ipynb"), "--course", str(tmp_path / "new")]) == 0
    assert "Tests: 3, worth 4 points. 2 sealed, 1 not sealed." in capsys.readouterr().out
    assert (tmp_path / "new/sources/work/work.ipynb").is_file()
