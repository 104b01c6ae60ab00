"""Jobs that a worker can import."""

import os
import threading
import time
from pathlib import Path


def whereabouts(desk):
    print("This must not reach the pipe to the parent.")
    return os.getpid(), threading.current_thread() is threading.main_thread()


def course_folder(desk):
    return desk.course.root


def die(desk):
    os._exit(3)


def fail(desk):
    return 1 / 0


def linger(desk, started):
    Path(started).write_text(f"{os.getpid()}\n")
    time.sleep(100)


def grade(desk, assignment, files, seed=0):
    return desk.grader(assignment).grade(files, "s", seed=seed)


def square_or_die(desk, number):
    return number**2 if number else die(desk)
