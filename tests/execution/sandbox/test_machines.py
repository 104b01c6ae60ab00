"""Machines that lack something, or that hold the grader to limits of their own."""

import subprocess
import sys

import pytest

from grader.errors import ConfinementUnavailable
from grader.execution.sandbox import launch, open_runner, prove_confinement
from tests.execution.sandbox.tasks import run, values

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

ANSWERS = "def f(): return 1"
UNDER_A_LIMIT = """
import resource, sys
from grader.execution.sandbox import open_runner
from tests.execution.sandbox.tasks import run

resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))
source = "def f(megabytes): return len(bytes(megabytes << 20))"
with open_runner(confined=sys.argv[1] == "confined") as runner:
    print(run(runner, source, 200, memory_mb=100).stop.message)
    run(runner, source, 800, memory_mb=1024)
"""


@pytest.fixture
def starting_with(monkeypatch):
    """Runs some code first in each interpreter that is started for student code."""
    return lambda code: monkeypatch.setattr(launch, "_BOOT", code + launch._BOOT)


def test_a_python_without_memfd_create_grades(starting_with):
    starting_with("import os; vars(os).pop('memfd_create', None)")
    with open_runner() as runner:
        assert values(run(runner, ANSWERS)) == [1]


def test_a_kernel_without_a_limit_on_pending_signals_grades(starting_with):
    starting_with("import resource; resource.RLIMIT_SIGPENDING = 99")
    with open_runner() as runner:
        assert values(run(runner, ANSWERS)) == [1]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("import ctypes; del ctypes.Structure", "does not start.*Structure"),
        ("import resource; resource.RLIMIT_NOFILE = 99", "a test run failed.*invalid resource"),
    ],
)
def test_a_machine_on_which_no_task_can_run_is_refused(starting_with, fault, cause):
    starting_with(fault)
    with pytest.raises(ConfinementUnavailable, match=f"{cause}.*with Landlock enabled"):
        prove_confinement()
    with open_runner() as runner, pytest.raises(ConfinementUnavailable, match=cause):
        run(runner, ANSWERS)


def test_a_machine_that_pretends_to_confine_is_refused(monkeypatch):
    sandbox = "from grader.execution.sandbox import jail, landlock"
    nothing = "jail.Jail.enter = landlock.Ruleset.enter = lambda self: setattr(self, 'home', '.')"
    monkeypatch.setattr(
        launch, "_BOOT", launch._BOOT.replace("main()", f"{sandbox}; {nothing}; main()")
    )
    with pytest.raises(ConfinementUnavailable, match="not kept from the grader's own files"):
        prove_confinement()


@pytest.mark.parametrize("mode", ["confined", "unconfined"])
def test_the_graders_own_memory_limit_is_not_the_students_fault(mode, request):
    command = [sys.executable, "-c", UNDER_A_LIMIT, mode]
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert "the limit of 100 MB" in done.stdout
    assert "GraderError: The code ran out of memory, but the grader's own limit" in done.stderr


@pytest.mark.parametrize(("status", "option"), [(0, ""), (1, " --unconfined")])
def test_the_demo_is_unconfined_only_where_it_must_be(tmp_path, request, status, option):
    for name, script in {"python": f"exit {status}", "grader": 'echo "ran $*."'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    command = ["make", "--silent", "--old-file=.venv/.core", "demo", f"BIN={tmp_path}"]
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert f"--out build/demo{option}." in done.stdout
