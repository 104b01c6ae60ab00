"""How long the other things take that users wait for, from command start to exit.

Name groups, such as `data term`, to time only those.
"""

import http.client
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from . import wait_courses as made
from .classroom import code_cell, make_class, write_notebook
from .measure import ENVIRONMENT, GRADER, Cost, measure, median_cost

LARGE_CLASS = 1000
Word = str | Path | int
Rows = Iterator[tuple[str, Cost]]


def timed(*words: Word, runs: int = 1) -> Cost:
    return median_cost([measure(GRADER, *words) for _ in range(runs)])


def timed_into_new_folder(*words: Word, runs: int = 1, option: str = "--out") -> Cost:
    with tempfile.TemporaryDirectory() as out:
        return median_cost([timed(*words, option, Path(out, str(run))) for run in range(runs)])


def start(_: Path) -> Rows:
    yield "--help", timed("--help", runs=5)
    yield "list", timed("list", runs=3)


def one(root: Path) -> Rows:
    for name, wrong_share in (("right", 0), ("wrong", 1)):
        script = root / f"{name}.py"
        script.write_text(make_class(1, wrong_share)[0].script)
        yield f"grade one, all {name}", timed_into_new_folder("grade", "headline", script, runs=5)

    outputs = [{"output_type": "stream", "name": "stdout", "text": ["x" * 99 + "\n"] * 200_000}]
    write_notebook(big := root / "big.ipynb", [code_cell(make_class(1)[0].script, outputs=outputs)])
    yield "grade a 20 MB notebook", timed_into_new_folder("grade", "headline", big, runs=3)


def loops(root: Path) -> Rows:
    looping = made.write_looping_class(root / "class")
    yield (
        "grade 40, a tenth of answers endless",
        timed_into_new_folder("grade", "headline", looping),
    )


def stuck(root: Path) -> Rows:
    for name, code in made.STUCK.items():
        (script := root / "stuck.py").write_text(f"{make_class(1, 0)[0].script}\n{code}\n")
        yield f"grade one, with {name}", timed_into_new_folder("grade", "headline", script)


def data(root: Path) -> Rows:
    course = made.write_labs(root / "labs", 12_500_000)
    words: tuple[Word, ...] = ("lab1", course / "reference/double.py", "--course", course)
    yield "grade three 100 MB cases", timed_into_new_folder("grade", *words)

    students = made.write_data_class(root / "class", 100)
    for megabytes in (1, 200):
        words = (
            "rows",
            students,
            "--course",
            made.write_data_course(root / str(megabytes), megabytes),
        )
        yield f"grade 100 who share {megabytes} MB of data", timed_into_new_folder("grade", *words)


def term(root: Path) -> Rows:
    course = made.write_labs(root / "course", 5)
    students = made.write_lab_class(root / "class", LARGE_CLASS)
    folders = [root / id for id in made.LABS]
    for folder in folders:
        timed("grade", folder.name, students, "--course", course, "--out", folder)
    rows = "".join(f"#{path.stem},,#\n" for path in students.iterdir())
    (export := root / "export.csv").write_text(
        f"Username,Lab Points Grade,End-of-Line Indicator\n{rows}"
    )
    yield "gradebook, 1,000", timed_into_new_folder("gradebook", folders[0], "--into", export)
    yield "term, 1,000 in three folders", timed_into_new_folder("term", *folders)
    yield from _review(folders[0])


def _review(folder: Path) -> Rows:
    """The pages that a marker opens first, the first of them timed from the command's start."""
    began, cpu = time.perf_counter(), 0.0
    command = [str(GRADER), "review", str(folder), "--no-browser"]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = urlsplit(server.stdout.readline().split()[-1])
            path = url.path
            for name, link in (
                ("to its first page", r'href="([^"]*/marking/double-review)"'),
                ("an item's list", r'href="([^"]*/marking/\d+/double-review)"'),
                ("an answer", r'action="([^"]*)"'),
            ):
                with closing(http.client.HTTPConnection(url.netloc)) as connection:
                    connection.request("GET", path)
                    path = re.findall(link, connection.getresponse().read().decode())[0]
                used = sum(psutil.Process(server.pid).cpu_times()[:2])
                yield f"review, 1,000: {name}", Cost(time.perf_counter() - began, used - cpu)
                began, cpu = time.perf_counter(), used
        finally:
            server.terminate()
            server.communicate()


def importing(root: Path) -> Rows:
    for tests in (10, 200):
        source = made.write_source_notebook(root / f"hw{tests}.ipynb", tests)
        yield f"import, {tests} tests", timed_into_new_folder("import", source, option="--course")


def validate(_: Path) -> Rows:
    yield "validate one exercise", timed("validate", "projection")
    yield "validate the whole course", timed("validate")


def handout(_: Path) -> Rows:
    for id, runs in (("headline", 3), ("toolkit", 1)):
        yield f"handout {id}", timed_into_new_folder("handout", id, runs=runs)


def quiz(_: Path) -> Rows:
    for id, form in (("concepts", "html"), ("concepts", "qti"), ("derivations", "html")):
        words = ("quiz", id, "--format", form, "--variants", 10)
        yield f"quiz {id}, 10 variants as {form}", timed_into_new_folder(*words)


GROUPS: dict[str, Callable[[Path], Rows]] = {
    group.__name__: group
    for group in (start, one, loops, stuck, data, term, importing, validate, handout, quiz)
}


def main(*wanted: str) -> None:
    if not GROUPS.keys() >= set(wanted):
        sys.exit(f"The groups are: {' '.join(GROUPS)}")
    for group in wanted or GROUPS:
        with tempfile.TemporaryDirectory() as scratch:
            for name, cost in GROUPS[group](Path(scratch)):
                print(f"{name:46}{cost.wall:7.2f} s{cost.cpu:7.2f} s of CPU", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
