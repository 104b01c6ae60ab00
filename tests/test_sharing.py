import os
import signal
import sys
import threading
import time

import psutil
import pytest

from grader.sharing import share_out

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks")


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """The test runner has threads of its own, which the forks never wait for."""
    monkeypatch.setattr(threading, "active_count", lambda: 1)


def once_a_fork_has_begun(flag, in_a_fork):
    """Work that holds the parent back, so that a fork is sure to get some."""
    parent = os.getpid()

    def work(item):
        if os.getpid() != parent:
            flag.touch()
            return in_a_fork(item)
        deadline = time.monotonic() + 30
        while not flag.exists() and time.monotonic() < deadline:
            time.sleep(0.002)
        return item, "here"

    return work


@pytest.mark.parametrize("count", [2, 7, 300])
def test_results_come_in_order_and_some_from_forks(tmp_path, count):
    work = once_a_fork_has_begun(tmp_path / "flag", lambda item: (item, "fork"))
    items, places = zip(*share_out(work, range(count), 3), strict=True)
    assert items == tuple(range(count))
    assert "fork" in places


@pytest.mark.parametrize(
    "in_a_fork",
    [lambda _: 1 / 0, lambda _: lambda: 0, lambda _: os.kill(os.getpid(), signal.SIGKILL)],
    ids=["raises", "cannot be pickled", "dies"],
)
def test_what_a_fork_does_not_deliver_is_done_here(tmp_path, in_a_fork):
    work = once_a_fork_has_begun(tmp_path / "flag", in_a_fork)
    assert share_out(work, range(4), 2) == [(item, "here") for item in range(4)]


def test_no_fork_outlives_an_interruption():
    parent, before = os.getpid(), psutil.Process().children()

    def work(_):
        if os.getpid() == parent:
            raise KeyboardInterrupt
        time.sleep(20)

    with pytest.raises(KeyboardInterrupt):
        share_out(work, range(4), 3)
    assert psutil.Process().children() == before


def test_a_program_that_ignores_its_children_is_never_forked(monkeypatch):
    monkeypatch.delattr(os, "fork")
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        assert share_out(abs, [-1, -2], 2) == [1, 2]
    finally:
        signal.signal(signal.SIGCHLD, before)


def test_a_program_with_threads_is_never_forked(monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    monkeypatch.delattr(os, "fork")
    assert share_out(abs, [-1, -2], 2) == [1, 2]
