import signal
from pathlib import Path

import pytest

from grader import Course
from grader.authoring import survivors, validation
from grader.authoring.validation import Subject, choose
from grader.authoring.workers import ThisProcess
from grader.cli import main
from grader.errors import ConfinementUnavailable
from grader.execution.sandbox import open_runner
from grader.execution.sandbox.support import can_confine
from tests.courses import DOUBLE, write_course

VARIED = Path(__file__).with_name("samples") / "varied"
RIGHT = """\
import numpy as np
from grader import alternative, mistake

def double(x):
    return 2 * x

@alternative
def plain_loop(x):
    return [entry + entry for entry in x]
"""


def variant(role, name, body):
    return f'\n@{role}\ndef {name}(x):\n    """The hint of {name}."""\n    {body}\n'


@pytest.fixture
def validate(tmp_path, capsys):
    def run(spec=DOUBLE, reference=RIGHT, *options):
        write_course(tmp_path, double=(spec, reference))
        common = ["--course", str(tmp_path), "--seeds", "3", "--jobs", "1"]
        return main(["validate", *common, *options]), capsys.readouterr().out

    return run


def test_a_sound_exercise_has_no_findings(validate):
    code, out = validate(DOUBLE, RIGHT + variant("mistake", "squares", "return x * x"), "--mutants")
    assert code == 0
    assert "3 seeds, 1 alternative, 1 mistake, a constant earns 0%" in out
    assert "4 of 4 mutants killed" in out
    assert "fault" not in out and "warning" not in out


@pytest.mark.parametrize(
    ("extra", "told"),
    [
        (variant("alternative", "rough", "return (2 * x).round(2)"), "`rough` does not earn full"),
        (variant("alternative", "short", "return 2 * x[:2]"), "(seeds 0, 1, 2)"),
        (variant("mistake", "subtle", "return 2 * x[:20]"), "`subtle` passes every hidden case"),
        (
            variant("mistake", "public", "return 2 * x + (x[0] == 1)"),
            "`public` passes every hidden case",
        ),
        (
            variant("mistake", "first", "return x * x") + variant("mistake", "twin", "return x**2"),
            "`twin` is confused with another",
        ),
        (variant("mistake", "double", "return x * x"), "replaces the solution `double`"),
        (variant('mistake("A hint.")', "squares", "return x * x"), "a hint goes in the docstring"),
        ("def broken(:\n", "reference/double.py:10"),
    ],
)
def test_faults_of_the_reference_file(validate, extra, told):
    code, out = validate(DOUBLE, RIGHT + extra)
    assert code == 1
    assert told in out


@pytest.mark.parametrize(
    ("spec", "told"),
    [
        (DOUBLE.replace("[2, 4]", "[2, 5]"), "double.yaml:5: the example and the reference disa"),
        (DOUBLE.replace("$2x$", r"$\frac{2}{x$ and $x^$"), "double.yaml:3: this maths does not"),
        (DOUBLE.replace("$2x$", r"$2 \tims x$"), r"does not render: \tims"),
        (DOUBLE + "forbidden: [numpy.linalg.eigen]\n", "`numpy.linalg.eigen` does not exist"),
        (DOUBLE.replace("rng.", "np.random.default_rng()."), "draws other cases each time"),
        (DOUBLE + "forbidden: [sorted]\n", "`builtins.sorted`"),
        (DOUBLE + "packages: [no_such_package]\n", "needs the package no_such_package"),
        (DOUBLE + "  zero: {inputs: {x: [0, 0]}}\n", "earns 20% if it always returns [0, 0]"),
        (DOUBLE + "returns: {y: any}\ncheck: return 1\n", "a constant answer earns more than"),
        (DOUBLE + "properties: [{measure: result, equals: x, says: No.}]\n", "breaks this prop"),
        (DOUBLE.replace("size=9", "size=10**6") + "limits: {seconds: 1}\n", "too little room"),
    ],
)
def test_faults_of_the_yaml(validate, spec, told):
    code, out = validate(spec, "def double(x):\n    return 2 * x\n", "--seeds", "1")
    assert code == 1
    assert told in out


def test_a_forbidden_call_in_a_right_solution(validate):
    reference = RIGHT + variant("alternative", "adds", "return np.add(x, x)")
    code, out = validate(DOUBLE + "forbidden: [np.add]\n", reference)
    assert code == 1
    assert "alternative `adds` calls `numpy.add`, which is forbidden" in out


def test_a_stub_that_earns_points(validate):
    spec = DOUBLE + "  empty: {inputs: {x: []}, raises: RuntimeError, weight: 0.1}\n"
    reference = "def double(x):\n    if not len(x):\n        raise RuntimeError\n    return 2 * x\n"
    code, out = validate(spec, reference)
    assert code == 1
    assert "the untouched stub of `double` earns points" in out


@pytest.mark.parametrize(("role", "code"), [("mistake", 0), ("alternative", 1)])
def test_an_endless_loop_is_survived(validate, role, code):
    endless = variant(role, "endless", "for _ in range(10**9): pass")
    assert validate(DOUBLE + "limits: {seconds: 0.2}\n", RIGHT + endless)[0] == code


def test_an_endless_loop_is_stopped_in_a_job_that_ignores_interrupts(validate):
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        endless = variant("alternative", "endless", "for _ in range(10**8): pass")
        out = validate(DOUBLE + "limits: {seconds: 0.1}\n", RIGHT + endless)[1]
        assert signal.getsignal(signal.SIGINT) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGINT, before)
    assert "more than the limit of 0.1 s" in out and "Public examples: 0 of 1 passed" in out


def test_a_warning_does_not_fail(validate):
    code, out = validate(DOUBLE, "def double(x):\n    return 2 * x\n")
    assert code == 0
    assert "warning: reference/double.py has no @alternative" in out


CAPPED = RIGHT.replace("return 2 * x", "return 2 * x[:50]")
MARKS = """\
equivalent_mutants:
  "double: return 2 * x[:51]": Vectors are short.
  "double: return 2 * x[:49]": Vectors are short.
"""


@pytest.mark.parametrize("confined", [True, False])
def test_survivors_are_shown_as_diffs(validate, monkeypatch, confined):
    def refuse():
        raise ConfinementUnavailable

    if not confined:
        monkeypatch.setattr("grader.execution.sandbox.support.require_confinement", refuse)
    code, out = validate(DOUBLE, CAPPED, "--mutants", "--seeds", "1")
    assert code == 1
    assert "reference/double.py:5: mutant `double: return 2 * x[:51]` survives" in out
    assert "-    return 2 * x[:50]\n        +    return 2 * x[:51]\n" in out
    assert "4 of 6 mutants killed" in out


def test_marks_survive_reformatting_and_other_edits(validate):
    edited = "# A new first line.\n" + CAPPED.replace("2 * x[:50]", "(\n  2*x[ :50]  # twice\n)")
    code, out = validate(DOUBLE + MARKS, edited, "--mutants")
    assert code == 0
    assert "4 of 6 mutants killed, 2 equivalent" in out


def test_stale_and_wrong_marks_are_faults(validate):
    marks = MARKS + '  "double: return 3 * x": It looks right.\n'
    code, out = validate(DOUBLE + marks, RIGHT, "--mutants")
    assert code == 1
    assert "double.yaml:15: there is no longer a mutant `double: return 2 * x[:51]`" in out
    assert "double.yaml:17: `double: return 3 * x` is marked as equivalent, but fails" in out


def test_a_mutant_that_only_some_seeds_catch(validate):
    spec = DOUBLE.replace("count: 3", "count: 1").replace("size=9", "size=rng.integers(2, 4)")
    reference = RIGHT.replace("return 2 * x", "return 2 * x[:3]")
    out = validate(spec, reference, "--mutants", "--seeds", str(survivors.MUTANT_SEEDS))[1]
    assert "mutant `double: return 2 * x[:2]` is caught only by luck" in out


def test_a_mutant_that_loops_is_killed(validate):
    body = "n = 0\n    while n != 2:\n        n += 1\n    return n * x"
    code, out = validate(DOUBLE, RIGHT.replace("return 2 * x", body), "--mutants", "--seeds", "1")
    assert "`double: n -= 1`" not in out
    assert "`double: n = 1` survives" in out
    assert code == 1


def test_every_broken_file_is_reported_even_after_a_crash(tmp_path, capsys):
    write_course(
        tmp_path,
        a_crash=(DOUBLE, "import os\nos._exit(3)\n"),
        b_typo=(DOUBLE.replace("cases:", "casess:"), RIGHT),
        c_sound=(DOUBLE, RIGHT),
    )
    assert main(["validate", "--course", str(tmp_path), "--seeds", "2", "--jobs", "2"]) == 1
    out = capsys.readouterr().out
    assert "its code crashes Python" in out
    assert "did you mean `cases`?" in out
    assert out.endswith("1 of 4 sound; to put right: a_crash, b_typo, hw\n")


def test_two_exercises_that_ask_for_one_function(tmp_path, capsys):
    write_course(tmp_path, one=(DOUBLE, RIGHT), two=(DOUBLE, RIGHT))
    assert main(["validate", "hw", "--course", str(tmp_path), "--seeds", "1", "--jobs", "1"]) == 1
    assert "`one` and `two` both ask for `double`" in capsys.readouterr().out


def test_an_assignment_brings_its_whole_pool():
    assert choose(Course(VARIED), ["pool"]) == [
        Subject("exercise", "prices"),
        Subject("exercise", "word_counts"),
        Subject("assignment", "pool"),
    ]


def test_an_unknown_id_is_refused(capsys):
    assert main(["validate", "price", "--course", str(VARIED)]) == 1
    assert "did you mean `prices`?" in capsys.readouterr().err


def test_validation_makes_no_secret(validate, tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_SECRET")
    assert validate(DOUBLE, RIGHT, "exercises/double.yaml")[0] == 0
    assert not (tmp_path / ".grader").exists()


def test_text_exceptions_keywords_data_packages_and_several_functions(capsys):
    options = ["--seeds", "2", "--jobs", "1", "--mutants"]
    assert main(["validate", "--course", str(VARIED), *options]) == 0
    assert "warning" not in capsys.readouterr().out


def test_every_mutant_of_the_headline_references_is_killed_or_marked(capsys):
    code = main(["validate", "headline", "--mutants", "--seeds", "1", "--jobs", "1"])
    out = capsys.readouterr().out
    assert code == 0, out
    assert out.count("mutants killed") == 5


def test_a_reference_that_works_only_in_the_graders_own_process_is_a_fault(validate):
    reference = RIGHT.replace("return 2 * x", "return 2 * x * __name__.startswith('_reference')")
    code, out = validate(DOUBLE, reference)
    assert code == 1
    assert "does not earn full marks when it is handed in" in out


def test_answers_that_depend_on_the_references_draws_are_a_fault(validate):
    reference = "import random\ndef double(x): return 2 * x + random.random() * (len(x) > 2)"
    code, out = validate(DOUBLE, reference)
    assert code == 1
    assert "its answers depend on its random draws" in out
    assert validate(DOUBLE.replace("    count", "    stable: false\n    count"), reference)[0] == 0


@pytest.mark.skipif(not can_confine(), reason="needs confinement")
def test_validation_fails_where_a_confined_task_does(tmp_path, monkeypatch):
    def refuse(runner, warm):
        raise ConfinementUnavailable("a test run failed")

    monkeypatch.setattr("grader.execution.sandbox.confined.ConfinedRunner.prove", refuse)
    with open_runner() as runner:
        workers = ThisProcess(write_course(tmp_path), runner)
        [(_, findings)] = validation.validate(workers, [Subject("exercise", "double")], seeds=1)
    assert "fault: a test run failed" in findings.written()
