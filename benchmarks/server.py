"""The server as its users meet it: idle, in a deadline rush, and with a very large class.

It runs the real `grader serve` on the headline assignment, beside the tests' stand-in for Moodle.
The students and the LMS run in this process, so they take a share of the same cores.
"""

import argparse
import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from sqlalchemy import func, select

from grader.course.location import builtin_root
from grader.server.data_folder import DataFolder
from grader.server.serving import allow_many_connections
from grader.server.storage.tables import Member, StoredSubmission
from tests.lms.lti.lms import Lms
from tests.server.harness import eventually
from tests.server.postgres import running_postgres
from tests.server.process import ServeProcess

from .classroom import make_class
from .server_class import grow_class, grow_preview, grow_term, sign_in
from .server_student import Browser

ASSIGNMENT = "assignments/headline"
STAFF_TABS = ("students", "statistics", "grades.csv", "submissions", "deliveries", "log", "marking")
TERM_PAGES = ("term", "term/topics", "term/behind", "term.csv")
IDLE_UPLOADS = 20
KILL_UPLOADS = 100
STUCK = {
    "an answer that loops": "def project(x, w):\n    while True: pass",
    "a loop at the top level": "while True: pass",
    "an answer that waits": "import time\ndef project(x, w):\n    time.sleep(1000)",
    "a wait at the top level": "import threading\nthreading.Event().wait()",
}


class Bench:
    def __init__(self, server, lms, database, uploads):
        self.server, self.lms, self.database = server, lms, database
        self._work, self._enrolled = iter(make_class(uploads)), 0
        server.launched(lms, user="first", assignment="headline")

    def work(self, count):
        """Uploads that differ from each other and from all before."""
        return list(islice(self._work, count))

    def students(self, count):
        names = [f"student-{self._enrolled + number}" for number in range(count)]
        self._enrolled += count
        for name in names:
            self.lms.enrol(name)
        course, sessions = sign_in(self.database, names)
        return [Browser(name, self.server.port, course, sessions[name]) for name in names]

    def cpu_seconds(self):
        web = psutil.Process(self.server.process.pid)
        parties = {
            "web process": sum(web.cpu_times()[:2]),
            "workers": cpu_of(web.children(recursive=True)),
            "students and LMS": time.process_time(),
        }
        if self.database.engine.name == "postgresql":
            with self.database.reading() as db:
                postgres = psutil.Process(db.scalar(select(func.pg_backend_pid()))).parent()
            parties["PostgreSQL"] = cpu_of([postgres, *postgres.children()])
        return parties

    @contextmanager
    def counting_cpu(self, uploads):
        before = self.cpu_seconds()
        yield
        each = {k: 1000 * (v - before[k]) / uploads for k, v in self.cpu_seconds().items()}
        parts = ", ".join(f"{party} {ms:.0f}" for party, ms in each.items())
        print(f"  CPU an upload: {sum(each.values()):.0f} ms ({parts})")

    def wait_for_quiet(self):
        def is_quiet():
            before = self.cpu_seconds()["workers"]
            time.sleep(0.5)
            return self.cpu_seconds()["workers"] - before < 0.05

        eventually(is_quiet, 300)


def cpu_of(processes):
    """With that of the children that they have reaped."""
    seconds = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def spread(seconds):
    most = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return (
        f"median {statistics.median(seconds):.2f} s, 95% {most:.2f} s, worst {max(seconds):.2f} s"
    )


def one_by_one(bench, title, students, scripts):
    print(title)
    with bench.counting_cpu(len(students)):
        uploads = [each.upload(script) for each, script in zip(students, scripts, strict=True)]
        print(f"  upload to report: {spread([each.reported_after for each in uploads])}")


def idle(bench):
    bench.wait_for_quiet()
    first, *students = bench.students(IDLE_UPLOADS + 1)
    print(f"First upload: {first.upload(bench.work(1)[0].script).reported_after:.2f} s")
    scripts = [each.script for each in bench.work(IDLE_UPLOADS)]
    one_by_one(bench, f"Idle, {IDLE_UPLOADS} uploads:", students, scripts)
    edited = [script.replace("(x @ w)", "(w @ x)") for script in scripts]
    one_by_one(bench, "Their second attempts, with one exercise changed:", students, edited)


@contextmanager
def beside_stuck_uploads(bench):
    """The others hand in four times a second. The waits, which take no CPU, go on in the block."""
    stuck = zip(bench.students(len(STUCK)), bench.work(len(STUCK)), STUCK.values(), strict=True)
    with ThreadPoolExecutor(len(STUCK)) as threads:
        futures = [threads.submit(who.upload, work.script + code) for who, work, code in stuck]
        time.sleep(0.05)
        uploads = paced(bench.students(IDLE_UPLOADS), bench.work(IDLE_UPLOADS), 240)
        print(f"Beside {len(STUCK)} uploads that never end:")
        print(f"  the others, upload to report: {spread([u.reported_after for u in uploads])}")
        bench.wait_for_quiet()
        yield
        print("The uploads that never end, to their reports:")
        for name, future in zip(STUCK, futures, strict=True):
            print(f"  {name}: {future.result().reported_after:.1f} s")


def paced(students, work, per_minute, halfway=lambda: None):
    """Uploads come on time, however far behind the server is. Each score is checked."""
    start, futures = time.perf_counter(), []
    with ThreadPoolExecutor(len(work) + 1) as threads:
        for number, (student, answers) in enumerate(zip(students, work, strict=True)):
            time.sleep(max(0, start + 60 * number / per_minute - time.perf_counter()))
            futures.append(threads.submit(student.upload, answers.script))
            if number == len(work) // 2:
                interruption = threads.submit(halfway)
        interruption.result()
        uploads = [future.result() for future in futures]
    for upload, answers in zip(uploads, work, strict=True):
        right = len(answers.right)
        if (upload.score == 50) != (right == 5) or upload.score < 10 * right:
            sys.exit(f"{upload} has the wrong score.")
    return uploads


def wait_for_grades(bench, uploads):
    best = {}
    for upload in uploads:
        best[upload.student] = max(best.get(upload.student, 0), upload.score / 50)
    for name, score in best.items():
        eventually(lambda name=name, score=score: bench.lms.grade(name) == score, 600)


def rush(bench, count, per_minute):
    """The last fifth are second attempts, with every exercise changed."""
    students, work = bench.students(count - count // 5), bench.work(count)
    print(f"Rush, {count} uploads at {per_minute} a minute, by {len(students)} students:")
    start = time.perf_counter()
    with bench.counting_cpu(count):
        uploads = paced(students + students[: count // 5], work, per_minute)
        seconds = [each.reported_after for each in uploads]
        print(f"  acknowledged: {spread([each.acknowledged_after for each in uploads])}")
        print(f"  upload to report: {spread(seconds)}")
        print(f"  within 2 s: {sum(each <= 2 for each in seconds) / count:.1%}")
        with bench.database.reading() as db:
            seeds = set(
                db.scalars(
                    select(StoredSubmission.seed).order_by(-StoredSubmission.id).limit(count)
                )
            )
        taken = time.perf_counter() - start
        print(f"  all graded by {taken:.0f} s: {60 * count / taken:.0f} a minute")
        print(f"  uploads that share a draw of cases: {count / len(seeds):.0f}")
    with bench.counting_cpu(count):
        wait_for_grades(bench, uploads)
        print(f"  all final grades in the LMS by {time.perf_counter() - start:.0f} s, which adds")


def killed(bench, per_minute):
    def restart():
        bench.server.kill()
        bench.server.start()

    students = bench.students(KILL_UPLOADS)
    uploads = paced(students, bench.work(KILL_UPLOADS), per_minute, restart)
    wait_for_grades(bench, uploads)
    with bench.database.reading() as db:
        theirs = Member.subject.in_([each.student for each in students])
        stored = db.scalar(select(func.count(StoredSubmission.id)).join(Member).where(theirs))
    if stored != KILL_UPLOADS:
        sys.exit(f"{KILL_UPLOADS} uploads were stored as {stored}.")
    print(f"{KILL_UPLOADS} uploads with a kill -9 halfway: each stored once, graded and in the LMS")
    print(f"  upload to report: {spread([each.reported_after for each in uploads])}")


def staff_pages(bench, size):
    teacher = bench.server.launched(bench.lms, user="teacher", role="staff", assignment="headline")
    grow_class(bench.database, size)
    grow_term(bench.database)
    grow_preview(bench.database)
    bench.wait_for_quiet()
    print(f"Pages with {size} students, the first time, the best of 3, and the mean CPU:")
    web = psutil.Process(bench.server.process.pid)
    tabs = (f"{ASSIGNMENT}/{tab}" for tab in (*STAFF_TABS, "regrade"))
    for path in ("", "people", ASSIGNMENT, *tabs, *TERM_PAGES):
        before = sum(web.cpu_times()[:2])
        responses = [teacher.get(path).raise_for_status() for _ in range(3)]
        cpu = (sum(web.cpu_times()[:2]) - before) / 3
        seconds = [response.elapsed.total_seconds() for response in responses]
        size = len(responses[0].content) // 1000
        print(f"  /{path}: {seconds[0]:.2f} s, {min(seconds):.2f} s, {cpu:.2f} s, {size} kB")
    workers = sum(each.memory_full_info().pss for each in web.children(recursive=True))
    print(f"Memory: web process {web.memory_info().rss >> 20} MB, workers {workers >> 20} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rush", type=int, default=4000, metavar="UPLOADS", help="0 skips it")
    parser.add_argument("--rate", type=int, default=2000, help="uploads a minute")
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
        database = stack.enter_context(closing(DataFolder(data).database(url)))
        others = 1 + 2 * IDLE_UPLOADS + len(STUCK) + KILL_UPLOADS
        bench = Bench(server, lms, database, options.rush + others)
        idle(bench)
        with beside_stuck_uploads(bench):
            if options.rush:
                rush(bench, options.rush, options.rate)
        killed(bench, options.rate)
        if options.students:
            staff_pages(bench, options.students)


if __name__ == "__main__":
    main()
