"""What becomes of the processes and the grades when something other than the student fails."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from grader.errors import ConfinementUnavailable, GraderError
from grader.execution.sandbox import open_runner, require_confinement
from tests.execution.sandbox.machine import ORDINARY_USER, children, is_running, wait_until, write
from tests.execution.sandbox.tasks import run, script, task, values

ANSWERS = "def f(): return 1"
LINGERS = """
import time

def f():
    open("here", "w").close()
    time.sleep(40)
"""


def start_lingering(grader, machine):
    """The warm interpreter, the fork server and its child, once the student's code is running."""
    grader.send(script(LINGERS), [task("f", seconds=60)])
    wait_until(lambda: list(machine.temporary.glob("grader-*/root/*/here")))
    (warm,) = children(grader.pid)
    (server,) = children(warm)
    return warm, server, *children(server)


def test_a_child_has_no_privileges_and_dies_with_the_grader(machine, mode):
    with machine.start(mode) as grader:
        warm, server, child = start_lingering(grader, machine)
        status = Path(f"/proc/{child}/status").read_text()
        (mark,) = machine.temporary.glob("grader-*/root/*/here")
        grader.kill()
    wait_until(lambda: not any(map(is_running, (warm, server, child))))
    assert f"CapPrm:\t{0:016}" in status
    assert "NoNewPrivs:\t1" in status
    assert ("Uid:\t0" in status) == (mode == "root")
    assert not mark.parents[2].exists()


def test_an_unconfined_child_dies_with_the_grader(machine):
    with machine.start("unconfined") as grader:
        grader.send(script(LINGERS), [task("f", seconds=60)])
        wait_until(lambda: list(machine.temporary.glob("grader-*/here")))
        (child,) = children(grader.pid)
        grader.kill()
    wait_until(lambda: not is_running(child))


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
@pytest.mark.parametrize("victim", [1, 2], ids=["fork server", "child"])
def test_a_kill_from_outside_is_not_the_students_fault(machine, victim, number):
    with machine.start("user") as grader:
        processes = start_lingering(grader, machine)
        os.kill(processes[victim], number)
        with pytest.raises(GraderError):
            grader.receive()
        assert not any(map(is_running, processes))
        assert values(run(grader, ANSWERS)) == [1]


@pytest.mark.parametrize("victim", [0, 1], ids=["warm interpreter", "fork server"])
def test_a_process_that_died_while_idle_is_replaced(machine, victim):
    with machine.start("user") as grader:
        run(grader, ANSWERS)
        (warm,) = children(grader.pid)
        processes = warm, *children(warm)
        os.kill(processes[victim], signal.SIGKILL)
        wait_until(lambda: not is_running(processes[victim]))
        # Enough runs that a new fork server is needed too.
        assert [values(run(grader, ANSWERS)) for _ in range(6)] == [[1]] * 6
    assert not any(map(is_running, processes))


def test_a_new_fork_server_keeps_the_jail(machine):
    if os.geteuid() != 0:
        pytest.skip("the tests are not running as root")
    with machine.start("root without Landlock") as grader:
        run(grader, ANSWERS)
        (warm,) = children(grader.pid)
        (server,) = children(warm)
        (jail,) = machine.temporary.glob("grader-*/root")
        write(jail / "mark")
        assert values(run(grader, "import fractions\n" + ANSWERS)) == [1]
        wait_until(lambda: not is_running(server))
        assert (jail / "mark").exists()


def test_a_missing_package_is_the_courses_fault(runner):
    with pytest.raises(GraderError, match="needs the package no_such_package"):
        run(runner, ANSWERS, packages=("no_such_package",))
    assert values(run(runner, ANSWERS)) == [1]


def test_a_full_disk_is_not_the_students_fault(confined, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: type("Usage", (), {"free": 0}))
    with pytest.raises(GraderError, match="is full"):
        run(confined, ANSWERS)


def test_a_declared_package_is_readable_but_not_its_neighbours(machine, monkeypatch, tmp_path):
    write(tmp_path / "extra" / "__init__.py", "")
    write(tmp_path / "extra" / "late.py", "VALUE = 7")
    neighbour = write(tmp_path / "neighbour.txt")
    monkeypatch.syspath_prepend(tmp_path)
    source = """
    def f(path):
        from extra.late import VALUE
        return open(path).read() if path else VALUE
    """
    with open_runner() as runner:
        assert values(run(runner, source, "", packages=("extra",))) == [7]
        assert "PermissionError" in run(runner, source, str(neighbour)).outcomes[0].raised.types
        runner.hide([tmp_path / "extra" / "late.py"])
        assert run(runner, source, "").outcomes[0].raised


def test_a_runner_outlives_the_thread_that_opened_it(machine):
    opened = []
    thread = threading.Thread(target=lambda: opened.append(open_runner()))
    thread.start()
    thread.join()
    with opened[0] as runner:
        assert values(run(runner, ANSWERS)) == [1]


def test_other_systems_are_refused_with_the_ways_forward(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    for refusing in (require_confinement, open_runner):
        with pytest.raises(ConfinementUnavailable, match=r"needs Linux.*WSL.*--unconfined"):
            refusing()


def test_an_ordinary_user_without_landlock_is_refused(machine, capfd):
    with machine.start("user without Landlock") as grader:
        pass
    assert grader.returncode
    assert "this kernel has no Landlock" in capfd.readouterr().err


def test_opening_a_runner_does_not_import_numpy():
    code = """
import sys
from grader.execution.sandbox import open_runner
with open_runner(confined=sys.platform == "linux"), open_runner(confined=False):
    assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_parts_of_a_declared_package_that_students_use_are_preloaded(machine):
    source = """
    import sys

    def f():
        return [f"scipy.{part}" in sys.modules for part in ("special", "stats", "conftest")]

    def unused():
        import scipy.special, scipy.conftest
    """
    with open_runner() as runner:
        assert values(run(runner, source, packages=("scipy",))) == [[True, False, False]]


def test_root_can_use_a_python_in_another_users_private_folder(machine):
    if os.geteuid() != 0:
        pytest.skip("the tests are not running as root")
    os.chown(machine.course, ORDINARY_USER, -1)
    machine.course.chmod(0o700)
    try:
        with machine.start("root") as grader:
            assert values(run(grader, "def f():\n    import library\n    return 1")) == [1]
    finally:
        machine.course.chmod(0o755)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_student_cannot_pass_for_a_kill_from_outside(confined, number):
    result = run(confined, f"import os\ndef f(): os.kill(os.getpid(), {number:d})")
    assert "PermissionError" in result.outcomes[0].raised.types


@pytest.mark.parametrize("packages", [(), ("sklearn.cluster",)])
def test_a_library_that_looks_at_the_machine_still_works(machine, packages):
    source = """
    import joblib
    from sklearn.cluster import KMeans

    def f():
        labels = KMeans(2, n_init=1).fit([[0], [1], [9]]).labels_
        return labels[0] == labels[1] != labels[2] and joblib.cpu_count() > 0
    """
    with open_runner() as runner:
        assert values(run(runner, source, packages=packages)) == [True]


def test_students_cannot_signal_through_the_flags_of_their_standard_streams(confined):
    source = """
    import os

    def f():
        before = [os.get_blocking(stream) for stream in range(3)]
        os.set_blocking(0, False)
        return before
    """
    assert values(run(confined, source)) == values(run(confined, source)) == [[True] * 3]


def test_a_runner_that_is_closed_while_its_jail_is_built_leaves_nothing(machine):
    if os.geteuid() != 0:
        pytest.skip("the tests are not running as root")
    before = set(machine.temporary.glob("grader-*"))
    with machine.start("root without Landlock"):
        wait_until(lambda: list(machine.temporary.glob("grader-*/root/*/*")))
    assert set(machine.temporary.glob("grader-*")) == before


def test_a_grader_that_is_killed_before_its_first_run_leaves_nothing(machine):
    before = set(machine.temporary.glob("grader-*"))
    with machine.start("user") as grader:
        (warm,) = wait_until(lambda: children(grader.pid))
        wait_until(lambda: children(warm))
        grader.kill()
    wait_until(lambda: set(machine.temporary.glob("grader-*")) == before)
