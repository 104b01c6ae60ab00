"""The server as its users meet it: idle, in a deadline rush, and with a very large class.

It runs the real `grader serve` on the headline assignment, beside the tests' stand-in for Moodle.
The students and the LMS run in this process, so they take a share of the same cores.
"""

import argparse
import os
import re
import secrets
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from grader.course.location import builtin_root
from grader.server.data_folder import DataFolder
from grader.server.serving import allow_many_connections
from tests.lms.lti.lms import Lms
from tests.server.harness import eventually, words
from tests.server.postgres import running_postgres
from tests.server.process import ServeProcess

from .classroom import make_class
from .server_class import grow_class, grow_term

ASSIGNMENT = "assignments/headline"
RUSH_SECONDS = 60
STAFF_PAGES = ("students", "statistics", "submissions", "deliveries", "log", "grades.csv")
TERM_PAGES = ("term", "term/topics", "term/behind", "term.csv")


@dataclass(frozen=True)
class Upload:
    student: str
    report: str
    acknowledged_after: float
    reported_after: float
    score: float


class Bench:
    def __init__(self, server, lms):
        self.server, self.lms = server, lms
        self.users = {}

    def launch(self, name):
        self.users[name] = self.server.launched(self.lms, user=name, assignment="headline")

    def request(self, name, method, path, **options):
        """Like a student, try again while the server is away."""
        while True:
            try:
                return self.users[name].http.request(
                    method, path, follow_redirects=False, **options
                )
            except httpx.TransportError:
                time.sleep(1)

    def upload(self, name, script):
        """The requests that a browser makes, from pressing the button to seeing the report."""
        home, csrf = self.users[name].home, self.users[name].csrf
        form = {
            "data": {"csrf": csrf, "key": secrets.token_hex()},
            "files": {"files": ("a.py", script)},
        }
        start = time.perf_counter()
        response = self.request(name, "POST", f"{home}/{ASSIGNMENT}/submissions", **form)
        if not response.is_redirect:
            sys.exit(f"An upload was refused: {words(response)}")
        acknowledged, report = time.perf_counter() - start, response.headers["Location"]
        page = self.request(name, "GET", report)
        while "data-live" in page.text:
            page = self.request(name, "GET", f"{report}?wait=true")
        seconds = time.perf_counter() - start
        if not (score := re.search(r'class="score total">([\d.]+) / 50<', page.text)):
            sys.exit(f"An upload was not graded: {words(page)}")
        return Upload(name, report, acknowledged, seconds, float(score[1]))

    def cpu_seconds(self):
        """Of the web process, and of the workers with all that they ran."""
        web = psutil.Process(self.server.process.pid)
        workers = sum(sum(each.cpu_times()[:4]) for each in web.children(recursive=True))
        return sum(web.cpu_times()[:2]), workers


def spread(seconds):
    worst = f"95% {statistics.quantiles(seconds, n=20)[-1]:.3f} s, worst {max(seconds):.3f} s"
    return f"median {statistics.median(seconds):.3f} s, {worst}"


def idle(bench, count):
    first, *students = make_class(count + 1)
    for student in (first, *students):
        bench.launch(f"idle-{student.id}")
    print(f"First upload: {bench.upload(f'idle-{first.id}', first.script).reported_after:.3f} s")
    before, seconds = bench.cpu_seconds(), []
    for student in students:
        seconds.append(bench.upload(f"idle-{student.id}", student.script).reported_after)
        time.sleep(0.2)
    web, workers = (
        1000 * (b - a) / count for a, b in zip(before, bench.cpu_seconds(), strict=True)
    )
    print(f"Idle, upload to report, {count} uploads: {spread(seconds)}")
    print(f"  CPU an upload: web process {web:.0f} ms, workers {workers:.0f} ms")


def rush(bench, count):
    """A fifth of the uploads are second attempts. The server is killed halfway."""
    work = make_class(count)
    names = [f"rush-{number % (count * 4 // 5)}" for number in range(count)]
    for name in dict.fromkeys(names):
        bench.launch(name)
    start = time.perf_counter()

    def restart():
        bench.server.kill()
        bench.server.start()

    with ThreadPoolExecutor(count + 1) as threads:
        futures = []
        for number, (name, student) in enumerate(zip(names, work, strict=True)):
            time.sleep(max(0, start + number * RUSH_SECONDS / count - time.perf_counter()))
            futures.append(threads.submit(bench.upload, name, student.script))
            if number == count // 2:
                restarted = threads.submit(restart)
        restarted.result()
        uploads = [future.result() for future in futures]
    graded = time.perf_counter() - start
    best = {}
    for upload, student in zip(uploads, work, strict=True):
        if (upload.score == 50) != (len(student.right) == 5) or upload.score < 10 * len(
            student.right
        ):
            sys.exit(f"{upload} has the wrong score.")
        best[upload.student] = max(best.get(upload.student, 0), upload.score / 50)
    eventually(lambda: all(bench.lms.grade(name) == score for name, score in best.items()), 600)
    print(f"Rush, {count} uploads in {RUSH_SECONDS} s by {len(best)} students, with one kill -9:")
    print(f"  acknowledged: {spread([each.acknowledged_after for each in uploads])}")
    print(f"  upload to report: {spread([each.reported_after for each in uploads])}")
    print(f"  {len({each.report for each in uploads})} graded by {graded:.0f} s")
    print(f"  all {len(best)} final grades in the LMS by {time.perf_counter() - start:.0f} s")


def staff_pages(bench, size, database):
    bench.server.close()
    grow_class(database, size)
    grow_term(database)
    bench.server.start()
    teacher = bench.server.launched(bench.lms, user="teacher", role="staff", assignment="headline")
    print(f"Pages with {size} students, best of 3:")
    for path in (
        ASSIGNMENT,
        "people",
        *(f"{ASSIGNMENT}/{page}" for page in STAFF_PAGES),
        *TERM_PAGES,
    ):
        responses = [teacher.get(path).raise_for_status() for _ in range(3)]
        seconds = min(response.elapsed.total_seconds() for response in responses)
        print(f"  {path}: {seconds:.3f} s, {len(responses[0].content) // 1000} kB")
    print(f"  web process: {psutil.Process(bench.server.process.pid).memory_info().rss >> 20} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idle", type=int, default=40, metavar="UPLOADS")
    parser.add_argument("--rush", type=int, default=1000, metavar="UPLOADS", help="0 skips it")
    parser.add_argument("--students", type=int, default=10_000, help="0 skips the staff pages")
    parser.add_argument("--postgres", action="store_true", help="start one, in place of SQLite")
    options = parser.parse_args()
    os.environ["GRADER_SECRET"] = "benchmark"
    allow_many_connections()
    with ExitStack() as stack:
        data = Path(stack.enter_context(TemporaryDirectory()))
        url = stack.enter_context(running_postgres()).new_database() if options.postgres else None
        lms = stack.enter_context(closing(Lms("moodle")))
        server = stack.enter_context(closing(ServeProcess(builtin_root(), data, url).start()))
        server.register(lms)
        bench = Bench(server, lms)
        idle(bench, options.idle)
        if options.rush:
            rush(bench, options.rush)
        if options.students:
            database = stack.enter_context(closing(DataFolder(data).database(url)))
            staff_pages(bench, options.students, database)


if __name__ == "__main__":
    main()
