import os
import shutil
import signal

import dask
import pytest

from grader import Course
from grader.batch.workers import WorkerLost, WorkerSettings, open_pool
from tests.batch.harness import PATIENCE, RIGHT, Classroom, contents, wait_until
from tests.batch.workers import jobs
from tests.batch.workers.cluster import CANNOT_CONFINE, Cluster, certificate
from tests.courses import upload


@pytest.fixture
def room(tmp_path, capsys):
    return Classroom(tmp_path, capsys)


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path / "cluster") as cluster:
        yield cluster


def local_results(room):
    room.grade(out=room.out.with_name("local"))
    return contents(room.out.with_name("local"))


def test_killing_a_worker_loses_and_duplicates_nothing(room, cluster):
    room.fill(60)
    room.hand_in({"prying.py": f"def double(x):\n  open({__file__!r})\n  return 2 * x"})
    doomed, _ = cluster.add_worker(), cluster.add_worker()
    with room.start("--scheduler", cluster.address) as run:
        wait_until(lambda: room.saved >= 10)
        os.killpg(doomed.pid, signal.SIGKILL)
        assert room.saved < 60
        said, errors = run.communicate(timeout=PATIENCE)
    assert b"61 graded now" in said, errors
    assert room.scores["prying"] == 0
    assert contents(room.out) == local_results(room)


def test_workers_need_no_shared_disk_and_may_join_late(room, cluster):
    with open_pool(Course(room.course), WorkerSettings(scheduler=cluster.address)) as pool:
        shutil.rmtree(room.course)
        future = pool.submit(jobs.grade, "hw", upload(RIGHT))
        cluster.add_worker()
        assert future.result(PATIENCE).score == 10
        with pytest.raises(WorkerLost):
            pool.submit(jobs.die).result(PATIENCE)
        assert cluster.folder in pool.submit(jobs.course_folder).result(PATIENCE).parents
        assert len(cluster.courses) == 1
    wait_until(lambda: not cluster.courses)


def test_a_worker_that_cannot_confine_refuses(room, cluster, caplog):
    room.fill(6)
    cluster.add_worker("--preload", CANNOT_CONFINE + "\n")
    assert "it has no Landlock" in room.grade("--scheduler", cluster.address, code=1)
    assert room.saved == 0
    cluster.add_worker()
    room.grade("--scheduler", cluster.address)
    assert "refuses" in caplog.text
    assert contents(room.out) == local_results(room)


def test_losing_the_coordinator_or_the_scheduler(room, cluster):
    room.fill(90)
    cluster.add_worker()
    with room.start("--scheduler", cluster.address) as run:
        wait_until(lambda: room.saved >= 3)
        assert cluster.courses
        run.kill()
    wait_until(lambda: not cluster.courses)
    saved = room.saved
    brief = {**os.environ, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "2s"}
    with room.start("--scheduler", cluster.address, env=brief) as run:
        wait_until(lambda: room.saved > saved)
        cluster.scheduler.kill()
        _, errors = run.communicate(timeout=PATIENCE)
    assert run.returncode == 1
    assert b"was lost" in errors
    assert b"Traceback" not in errors


def test_a_long_lived_pool_outlasts_a_restart_of_the_scheduler(room, cluster):
    with open_pool(Course(room.course), WorkerSettings(scheduler=cluster.address)) as pool:
        in_hand = pool.submit(jobs.grade, "hw", upload(RIGHT))
        cluster.scheduler.kill()
        assert "was lost" in str(in_hand.exception(PATIENCE))
        cluster.start_scheduler(cluster.address.rpartition(":")[2])
        cluster.add_worker()
        assert pool.submit(jobs.grade, "hw", upload(RIGHT)).result(PATIENCE).score == 10


def test_tls(room, tmp_path):
    room.fill(3)
    ours, theirs = certificate(tmp_path / "ours.pem"), certificate(tmp_path / "theirs.pem")
    with Cluster(tmp_path / "cluster", ours) as cluster:
        cluster.add_worker()
        on_cluster = ("--scheduler", cluster.address)
        with dask.config.set({"distributed.comm.timeouts.connect": "1s"}):
            for wrong in ((), theirs):
                assert "Cannot connect" in room.grade(*on_cluster, *wrong, code=1)
            plain = cluster.address.replace("tls:", "tcp:")
            assert "encryption" in room.grade("--scheduler", plain, *ours, code=1)
        room.grade(*on_cluster, *ours)
        assert contents(room.out) == local_results(room)
        tls = {"ca-file": str(ours[1]), "client.cert": str(ours[1]), "client.key": str(ours[1])}
        with dask.config.set({f"distributed.comm.tls.{key}": path for key, path in tls.items()}):
            assert "3 graded now" in room.grade(*on_cluster, "--seed", 1)
