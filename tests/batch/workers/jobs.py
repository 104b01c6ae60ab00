"""Jobs that a worker can import."""

import os
import threading
import time
from pathlib import Path

import psutil

from tests.batch.harness import wait_until
from tests.execution.sandbox.tasks import run, values


def whereabouts(worker):
    print("This must not reach the pipe to the parent.")
    return os.getpid(), threading.current_thread() is threading.main_thread()


def course_folder(worker):
    return worker.course.root


def die(worker):
    os._exit(3)


def fail(worker):
    return 1 / 0


def linger(worker, started):
    Path(started).write_text(f"{os.getpid()}\n")
    time.sleep(100)


def grade(worker, assignment, files, seed=0):
    return worker.grader(assignment).grade(files, "s", seed=seed)


def square_or_die(worker, number):
    return number**2 if number else die(worker)


def wait_for(worker, path):
    wait_until(Path(path).exists)
    return os.getpid()


def priorities(worker):
    """Of the worker, and of the fork server that a student's process came from."""
    (server,) = values(run(worker.runner, "import os\ndef f(): return os.getppid()"))
    return [psutil.Process().nice(), psutil.Process(server).nice()]
