"""A Python installation that any user can run, and graders started from it as different users."""

import importlib.util
import os
import pickle
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

ORDINARY_USER = 54321
DRIVER = Path(__file__).with_name("driver.py")
SECRET = "not for students"


def _link_or_copy(source, target):
    try:
        os.link(os.path.realpath(source), target)
    except OSError:
        shutil.copy2(source, target)


def _clone(source, target, *left_out, copy=_link_or_copy):
    ignore = shutil.ignore_patterns("tests", "*.opt-?.pyc", *left_out)
    shutil.copytree(
        source, target, ignore=ignore, copy_function=copy, ignore_dangling_symlinks=True
    )


def write(path, text=SECRET):
    """A file that ordinary permissions leave open to everyone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o666)
    return path


class Machine:
    """The Python that runs the tests may be in a private home folder, so this is a clone of it.

    Its libraries are in a virtual environment inside a course, with other courses among them.
    """

    def __init__(self, root):
        root.chmod(0o755)
        self.root = root
        self.course = root / "course"
        self.site = self.course / ".venv" / "site-packages"
        self.hidden = [self.course, self.site / "results"]
        self.temporary = root / "tmp"
        self.temporary.mkdir()
        self.temporary.chmod(0o1777)
        self._install_python()
        self._install_packages()
        for course in (self.course, self.site / "grader/builtin", self.site / "other/course"):
            write(course / "reference" / "answer.py")
            write(course / "exercises" / "answer.yaml")
        write(self.site / "results" / "results.json")
        self.library = write(self.site / "library.py", "")
        shutil.copy(DRIVER, root / "tmp")

    def _install_python(self):
        stdlib = Path(sysconfig.get_path("stdlib"))
        self.python = self.root / "python" / "bin" / "python"
        self.python.parent.mkdir(parents=True)
        _link_or_copy(sys.executable, self.python)
        self.libraries = self.root / "python" / sys.platlibdir
        _clone(stdlib, self.libraries / stdlib.name, "site-packages", "test", "idlelib", "config-*")
        for library in stdlib.parent.glob("libpython*.so*"):
            _link_or_copy(library, self.libraries / library.name)

    def _install_packages(self):
        numpy, grader, pyseccomp = (
            Path(importlib.util.find_spec(name).origin) for name in ("numpy", "grader", "pyseccomp")
        )
        for folder in (numpy.parent, *numpy.parents[1].glob("numpy.libs")):
            _clone(folder, self.site / folder.name)
        _clone(grader.parent, self.site / "grader", "builtin", copy=shutil.copy2)
        shutil.copy2(pyseccomp, self.site)

    def start(self, mode):
        """`mode` is "unconfined", "root", "user", "root without Landlock" or "user without ..."."""
        driver = [self.python, self.temporary / DRIVER.name]
        wrapper = [*driver, "--container"] if "without" in mode else []
        switch = os.geteuid() == 0 and not mode.startswith("root")
        return Grader(
            [*wrapper, *driver, mode, *self.hidden],
            cwd=self.temporary,
            env={
                "PYTHONPATH": f"{self.site}:{self.course}",
                "LD_LIBRARY_PATH": str(self.libraries),
                "TMPDIR": str(self.temporary),
                "GRADER_TOKEN": SECRET,
            },
            **(
                {"user": ORDINARY_USER, "group": ORDINARY_USER, "extra_groups": []}
                if switch
                else {}
            ),
        )


class Grader(subprocess.Popen):
    def __init__(self, command, **options):
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)

    def send(self, submission, tasks):
        pickle.dump((submission, tasks), self.stdin)
        self.stdin.flush()

    def run(self, submission, tasks):
        self.send(submission, tasks)
        return self.receive()

    def receive(self):
        reply = pickle.load(self.stdout)
        if isinstance(reply, Exception):
            raise reply
        return reply


def children(pid):
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            if f"\nPPid:\t{pid}\n" in status.read_text():
                found.append(int(status.parent.name))
        except OSError:
            continue
    return found


def is_running(pid):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
