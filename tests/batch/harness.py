"""A small course, a folder of uploads and a results folder, driven through the command line."""

import csv
import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

from grader.cli import main
from tests.courses import write_course

RIGHT = "def double(x): return 2 * x\n"
PARTLY = "def double(x): return 2 * x + (len(x) > 2)\n"
WRONG = "def double(x): return x\n"
PATIENCE = 60


class Classroom:
    def __init__(self, root, capsys):
        self.course, self.uploads, self.out = root / "course", root / "class", root / "out"
        self._capsys = capsys
        self.uploads.mkdir()
        self.set_course()

    def set_course(self, assignment="", **exercises):
        return write_course(self.course, assignment, **exercises)

    def hand_in(self, files):
        for name, code in files.items():
            (self.uploads / name).parent.mkdir(parents=True, exist_ok=True)
            (self.uploads / name).write_text(code, "utf-8")

    def fill(self, count):
        kinds = (RIGHT, PARTLY, WRONG)
        self.hand_in({f"s{n:03}.py": f"{kinds[n % 3]}# {n}\n" for n in range(count)})

    def words(self, *options, paths=(), out=None):
        words = ["grade", "hw", *(paths or [self.uploads]), "--out", out or self.out, *options]
        return [*map(str, words), "--course", str(self.course)]

    def grade(self, *options, code=0, **where):
        return self._run(self.words(*options, **where), code)

    def adjust(self, *options, code=0):
        return self._run(["adjust", str(self.out), *map(str, options)], code)

    def start(self, *options, **popen):
        command = [sys.executable, "-m", "grader", *self.words(*options)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, **pipes | popen)

    @property
    def entries(self):
        document = json.loads((self.out / "results.json").read_bytes())
        return {entry["student"]: entry for entry in document["submissions"]}

    @property
    def scores(self):
        return {student: entry["score"] for student, entry in self.entries.items()}

    @property
    def saved(self):
        return len(list(self.out.glob("state/students/*.jsonl")))

    def rows(self, name="grades.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def report(self, student):
        return (self.out / self.entries[student]["report"]).read_text("utf-8")

    def _run(self, words, code):
        returned = main(words)
        captured = self._capsys.readouterr()
        assert returned == code, captured.err
        return captured.err if code else captured.out


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
