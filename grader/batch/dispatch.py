"""Getting a class's jobs done, here or by a pool, and saving each as it finishes."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from ..course.course import Assignment
from ..course.markdown import markdown_html
from ..report.pages import environment
from .class_state import ClassState
from .find_uploads import local_workers
from .jobs import FinishedJob, Job, do_jobs
from .workers import WorkerLost, WorkerPool, WorkerSettings, open_pool
from .workers.settings import CAN_FORK
from .workers.worker_state import WorkerState

if TYPE_CHECKING:
    from concurrent.futures import Future

Progress = Callable[[int, int], None]

_REPORTS_FOR_A_GRADING = 25
# Enough that no worker waits for the next job, and few enough that memory stays flat.
_BATCHES_FOR_A_WORKER = 3
_LARGEST_BATCH = 16
_BATCH_BYTES = 1 << 20
_BYTES_IN_FLIGHT = 100 << 20


class _Batch(NamedTuple):
    jobs: list[Job]
    weight: int
    is_retry: bool = False


def do_due_jobs(
    state: ClassState, worker: WorkerState, settings: WorkerSettings, progress: Progress | None
) -> list[str]:
    """Bring every record and report up to date. Returns the students who were graded."""
    jobs = ((id, job) for id in state.origins if (job := state.job(id)))
    waiting = {id: job.case_seed if job.work else None for id, job in jobs}
    graded = [student for student, seed in waiting.items() if seed is not None]
    with closing(_results(state, worker, settings, waiting)) as results:
        for count, done in enumerate(results, 1):
            state.save(done)
            if progress:
                progress(count, len(waiting))
    state.add_missing_sources(but=graded)
    return graded


def _results(
    state: ClassState, worker: WorkerState, settings: WorkerSettings, waiting: dict[str, int | None]
) -> Generator[FinishedJob, None, None]:
    """`waiting` has the seed of each student's cases, or None if they need only a report."""
    seeds = Counter(seed for seed in waiting.values() if seed is not None)
    # Uploads that share cases go together, and the largest such group goes first.
    order = sorted(waiting, key=lambda id: (-seeds[waiting[id] or 0], waiting[id] or 0))
    jobs = filter(None, map(state.job, order))
    total, graded = len(waiting), seeds.total()
    if settings.scheduler and graded:
        pool = open_pool(worker.course, settings)
        return _pooled(pool, _batches(map(Job.with_files, jobs), pool.capacity, total), worker)
    if (size := local_workers(settings, graded + total // _REPORTS_FOR_A_GRADING)) > 1:
        # No fork may use a runner that has started.
        worker.runner.close()
    if graded:
        exercises = state.grader.assignment.used_exercises
        worker.runner.warm_up({name for each in exercises for name in each.spec.packages})
    if size > 1:
        pool = _local_pool(state, worker, size, waiting[order[0]])
        return _pooled(pool, _batches(jobs, size, total), worker)
    return (done for job in jobs for done in do_jobs(worker, [job]))


def _local_pool(state: ClassState, worker: WorkerState, size: int, seed: int | None) -> WorkerPool:
    from .workers.local import LocalPool

    if CAN_FORK:
        # What is done before the fork is done once, not once in each worker.
        if seed is not None:
            # An unforeseen fault comes up again for each student, and is then their grader error.
            with suppress(Exception):
                worker.grader(state.manifest.assignment, seed).prepare()
        _prepare_pages(state.grader.assignment)
    return LocalPool(worker, size, fork=CAN_FORK)


def _prepare_pages(assignment: Assignment) -> None:
    for exercise in assignment.exercises.candidates.values():
        markdown_html(exercise.spec.statement)
    for name in ("page.html", "report.html", "report_body.html"):
        environment().get_template(name)


def _batches(jobs: Iterable[Job], workers: int, total: int) -> Iterator[list[Job]]:
    """They shrink towards the end, so that the workers finish together."""
    batch: list[Job] = []
    for job in jobs:
        batch.append(job)
        total -= 1
        fair_share = total // (_BATCHES_FOR_A_WORKER * workers)
        if len(batch) >= min(fair_share, _LARGEST_BATCH) or _weight(batch) > _BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch


def _weight(jobs: Iterable[Job]) -> int:
    return sum(sum(map(len, job.work.values())) for job in jobs if isinstance(job.work, dict))


def _pooled(
    pool: WorkerPool, batches: Iterable[list[Job]], worker: WorkerState
) -> Generator[FinishedJob, None, None]:
    """A job that loses its worker is tried once more, alone, and then becomes a grader error."""
    running: dict[Future[list[FinishedJob]], _Batch] = {}
    finished: SimpleQueue[Future[list[FinishedJob]]] = SimpleQueue()

    def start(sent: _Batch) -> None:
        future = pool.submit(do_jobs, sent.jobs)
        running[future] = sent
        future.add_done_callback(finished.put)

    def collect() -> list[FinishedJob]:
        future = finished.get()
        sent = running.pop(future)
        try:
            done = future.result()
        except WorkerLost as loss:
            if sent.is_retry:
                return do_jobs(
                    worker,
                    [replace(job, work=None if job.work is None else loss) for job in sent.jobs],
                )
            for job in sent.jobs:
                start(_Batch([job], _weight([job]), is_retry=True))
            return []
        if rest := sent.jobs[len(done) :]:
            start(_Batch(rest, _weight(rest)))
        return done

    with pool:
        for batch in batches:
            start(_Batch(batch, _weight(batch)))
            while (
                len(running) >= _BATCHES_FOR_A_WORKER * pool.capacity
                or sum(sent.weight for sent in running.values()) > _BYTES_IN_FLIGHT
            ):
                yield from collect()
        while running:
            yield from collect()
