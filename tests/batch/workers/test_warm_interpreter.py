"""The workers of a pool share one warm interpreter."""

import os
import signal
import sys
from contextlib import closing, suppress

import psutil
import pytest

from grader.batch.workers.local import LocalPool
from grader.batch.workers.runner import LazyRunner
from grader.batch.workers.worker_state import WorkerState
from grader.course.course import Course
from grader.course.location import builtin_root
from grader.errors import ConfinementUnavailable, GraderError
from tests.execution.sandbox.machine import is_running, wait_until
from tests.execution.sandbox.tasks import run, values

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

IMPORTER = "def f():\n    import counted\n    return counted.IMPORTED_BY"


@pytest.fixture(autouse=True)
def libraries(tmp_path, monkeypatch):
    (tmp_path / "counted.py").write_text("import os\nIMPORTED_BY = os.getpid()")
    (tmp_path / "crashing.py").write_text("import os\nos._exit(1)")
    monkeypatch.syspath_prepend(tmp_path)


def importer(worker, source=IMPORTER, packages=("counted",)):
    """The worker, and the process that imported the library for its student."""
    return os.getpid(), *values(run(worker.runner, source, packages=packages))


def open_pool(fork=False):
    runner = LazyRunner(True, ())
    runner.warm_up()
    return LocalPool(WorkerState(Course(builtin_root(), secret="s"), runner), 2, fork=fork)


def from_both(pool, *arguments):
    found = {}

    def has_both():
        futures = [pool.submit(importer, *arguments) for _ in range(2)]
        found.update(future.result() for future in futures)
        return len(found) == 2

    wait_until(has_both)
    return set(found.values())


@pytest.mark.parametrize("fork", [False, True], ids=["spawned", "forked"])
def test_a_library_is_imported_once_for_all_workers_and_nothing_outlives_the_pool(fork):
    with open_pool(fork) as pool:
        (warm,) = from_both(pool)
        forks = psutil.Process(warm).children(recursive=True)
    assert not any(is_running(pid) for pid in (warm, *(each.pid for each in forks)))


def test_pytorch_is_imported_once_too_and_apart():
    with open_pool() as pool:
        (second,) = from_both(pool, IMPORTER, ("counted", "torch"))
        (first,) = from_both(pool)
        assert psutil.Process(second).ppid() == first
    assert not is_running(second)


def test_workers_go_on_when_the_shared_interpreter_has_died():
    with open_pool() as pool:
        (warm,) = from_both(pool)
        os.kill(warm, signal.SIGKILL)
        wait_until(lambda: not is_running(warm))
        assert len(from_both(pool, "import fractions\n" + IMPORTER) - {warm}) == 2


def test_a_library_that_crashes_the_interpreter_fails_only_its_own_task():
    with closing(open_pool()) as pool:
        with pytest.raises(GraderError, match="stopped unexpectedly"):
            pool.submit(importer, IMPORTER, ("crashing",)).result()
        assert len(from_both(pool)) == 2


def test_a_missing_package_does_not_end_the_sharing():
    with open_pool() as pool:
        shared = from_both(pool)
        with pytest.raises(GraderError, match="needs the package absent"):
            pool.submit(importer, IMPORTER, ("absent",)).result()
        assert from_both(pool) == shared


def test_an_interpreter_that_dies_while_loading_ahead_is_not_taken_for_a_bad_machine():
    with closing(LazyRunner(True, ())) as runner:
        runner.warm_up(["crashing"])
        # Unless it was seen to be dead in time.
        with suppress(GraderError):
            try:
                run(runner, "def f(): pass")
            except ConfinementUnavailable as error:
                pytest.fail(str(error))
        assert values(run(runner, "def f(): return 1")) == [1]
