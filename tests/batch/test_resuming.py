"""Whatever stops a run, the same command ends with the files of an unbroken one."""

import os
import pty
import resource
import signal
from contextlib import suppress

import psutil
import pytest

from tests.batch.harness import PATIENCE, contents, is_running, wait_until
from tests.courses import DOUBLE

STUDENTS = 60


@pytest.fixture
def unbroken(room, tmp_path):
    room.fill(STUDENTS)
    room.grade(out=tmp_path / "unbroken")
    return contents(tmp_path / "unbroken")


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_stopped_run_leaves_no_process_and_resumes(room, unbroken, ending):
    with room.start("--jobs", 2) as run:
        wait_until(lambda: room.saved >= 5)
        descendants = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(ending)
        _, errors = run.communicate(timeout=PATIENCE)
    wait_until(lambda: not any(map(is_running, descendants)))
    assert b"Traceback" not in errors
    assert (b"carries on" in errors) == (ending == signal.SIGINT)
    saved = room.saved
    assert saved < STUDENTS
    assert f"{STUDENTS - saved} graded now, {saved} unchanged" in room.grade()
    assert contents(room.out) == unbroken


def test_a_killed_worker_costs_nothing(room, unbroken):
    with room.start("--jobs", 2) as run:
        wait_until(lambda: room.saved >= 5)
        psutil.Process(run.pid).children()[0].kill()
        run.communicate(timeout=PATIENCE)
    assert run.returncode == 0
    assert contents(room.out) == unbroken


def test_a_full_disk(room, unbroken):
    size = len(unbroken["results.json"]) - 100

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with room.start(preexec_fn=limit_files) as run:
        _, errors = run.communicate(timeout=PATIENCE)
    assert run.returncode == 1
    assert b"is full" in errors
    assert not (room.out / "results.json").exists()
    room.grade()
    assert contents(room.out) == unbroken


def test_files_cut_short_by_a_power_cut_are_made_again(room):
    room.fill(3)
    room.grade()
    whole = contents(room.out)
    for name in ("state/students/s000.jsonl", "reports/s001.html", "state/published.json"):
        (room.out / name).write_bytes(whole[name][:50])
    (room.out / "reports" / ".12-0123abcd.partial").touch()
    assert "Stored result is damaged" in room.adjust()
    assert "1 graded now" in room.grade()
    assert contents(room.out) == whole


def test_work_that_always_kills_its_worker_is_a_grader_error(room):
    deadly = "import os\ndef double(x): os._exit(3)"
    room.set_course("cases: per_student", double=(DOUBLE, deadly))
    room.fill(6)
    assert "Grader error: A worker ended with code 3" in room.grade("--jobs", 2)
    assert set(room.scores.values()) == {None}


def test_a_terminal_gets_a_progress_bar(room):
    room.fill(6)
    screen, terminal = pty.openpty()
    shown = b""
    with room.start(stderr=terminal, env={**os.environ, "TERM": "xterm"}):
        os.close(terminal)
        with suppress(OSError), os.fdopen(screen, "rb", 0) as file:
            while block := file.read(4096):
                shown += block
    assert b"1/6" in shown
