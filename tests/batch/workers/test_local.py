import os
import subprocess
import sys

import psutil
import pytest

from grader.batch.workers import WorkerLost, WorkerSettings, open_pool
from grader.errors import CourseError
from tests.batch.harness import PARTLY, PATIENCE, RIGHT, is_running, wait_until
from tests.batch.workers import jobs
from tests.courses import upload, write_course


@pytest.fixture
def pool(tmp_path):
    course = write_course(tmp_path)
    (tmp_path / "assignments" / "more.yaml").write_text(
        "title: More\nexercises: [{id: double, points: 4}]"
    )
    with open_pool(course, WorkerSettings(jobs=2)) as pool:
        yield pool


def lingering(started):
    wait_until(lambda: started.exists() and started.read_text().endswith("\n"))
    return psutil.Process(int(started.read_text()))


def test_one_pool_serves_every_assignment(pool):
    futures = [
        pool.submit(jobs.grade, "hw", upload(PARTLY), 5),
        pool.submit(jobs.grade, "more", upload(RIGHT)),
    ]
    results = [future.result(PATIENCE) for future in futures]
    assert [(result.score, result.seed) for result in results] == [(2.5, 5), (4, 0)]


def test_a_failed_job_leaves_its_worker_fit(pool):
    pid, in_main_thread = pool.submit(jobs.whereabouts).result(PATIENCE)
    assert pid != os.getpid() and in_main_thread
    with pytest.raises(CourseError, match="no assignment `none`"):
        pool.submit(jobs.grade, "none", {}).result(PATIENCE)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        pool.submit(jobs.fail).result(PATIENCE)
    assert pool.submit(jobs.whereabouts).result(PATIENCE)[0] == pid


def test_a_dead_worker_fails_only_its_own_job(pool):
    doomed, sound = (
        pool.submit(jobs.die),
        [pool.submit(jobs.grade, "hw", upload(RIGHT)) for _ in range(3)],
    )
    with pytest.raises(WorkerLost, match="code 3"):
        doomed.result(PATIENCE)
    assert [future.result(PATIENCE).score for future in sound] == [10, 10, 10]


def test_mapping_keeps_the_order_and_marks_the_item_whose_worker_died(pool):
    assert list(pool.map(jobs.square_or_die, range(-20, 3), "lost"))[-4:] == [1, "lost", 1, 4]


def test_a_worker_that_dies_while_idle_fails_no_job(pool):
    worker = psutil.Process(pool.submit(jobs.whereabouts).result(PATIENCE)[0])
    worker.kill()
    wait_until(lambda: not is_running(worker) and worker.num_threads() == 1)
    assert pool.submit(jobs.whereabouts).result(PATIENCE)[0] != worker.pid


def test_closing_abandons_work(pool, tmp_path):
    future = pool.submit(jobs.linger, tmp_path / "started")
    worker = lingering(tmp_path / "started")
    pool.close()
    assert isinstance(future.exception(), WorkerLost)
    assert not worker.is_running()


def test_a_busy_worker_dies_with_its_parent(tmp_path, pytestconfig):
    write_course(tmp_path)
    script = (
        "import sys, grader, grader.batch.workers as w, tests.batch.workers.jobs as jobs\n"
        "pool = w.open_pool(grader.Course(sys.argv[1]), w.WorkerSettings(jobs=1))\n"
        "pool.submit(jobs.linger, sys.argv[1] + '/started').result()"
    )
    command = [sys.executable, "-c", script, tmp_path]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath) as parent:
        worker = lingering(tmp_path / "started")
        parent.kill()
    wait_until(lambda: not is_running(worker))


def test_a_job_goes_to_the_worker_that_last_had_its_key(pool, tmp_path):
    both = [pool.submit(jobs.wait_for, tmp_path / key, key=key) for key in "ab"]
    wait_until(lambda: not pool._idle)
    pids = {}
    for key, future in zip("ab", both, strict=True):
        (tmp_path / key).touch()
        pids[key] = future.result(PATIENCE)
    assert pids["a"] != pids["b"]
    for key in "aabab":
        assert pool.submit(jobs.whereabouts, key=key).result(PATIENCE)[0] == pids[key]


def test_workers_and_their_sandboxes_can_give_way_to_this_process(tmp_path):
    with open_pool(write_course(tmp_path), WorkerSettings(jobs=1), nicer_by=3) as pool:
        priorities = pool.submit(jobs.priorities).result(PATIENCE)
    assert priorities == [min(psutil.Process().nice() + 3, 19)] * 2
