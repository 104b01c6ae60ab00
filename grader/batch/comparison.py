"""Comparing a class's uploads in worker processes, for `grader similar` and for the server.

Nothing of a student's is run, but even parsing it could crash or take for ever. So each upload is
read in a worker that dies at a limit of CPU time, which costs only that upload's place.
"""

import signal
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import tee

from ..course.course import Assignment, Course
from ..course.questions.paper import paper_for
from ..errors import CourseError
from ..execution.submission.formats import is_named_as_code
from ..execution.submission.ignored_files import KIT_FOLDER
from ..grades.similarity.fingerprints import (
    Fingerprint,
    GivenWork,
    fingerprint,
    read_handout,
    wanted_names,
)
from ..grades.similarity.pairs import Comparison, Pair, Student, Work, find_pairs
from ..grading.results import Result
from ..handout.build import Handouts
from .stored_sources import StoredSources, sources_in
from .workers import WorkerPool
from .workers.local import LocalPool
from .workers.runner import LazyRunner
from .workers.worker_state import WorkerState

SECONDS_FOR_AN_UPLOAD = 5.0

# Empty for an upload that could not be read.
_Read = tuple[Student, Fingerprint] | tuple[()]


@dataclass(frozen=True)
class UploadToCompare:
    """A student with their files or sources. `ids` are those that they are known by."""

    student: Student
    ids: Sequence[str]
    work: StoredSources | Mapping[str, bytes]


def student_of(id: str, name: str, result: Result | None, draw: str = "") -> Student:
    exercises = result.exercises if result else ()
    outputs = {each.id: each.wrong_outputs for each in exercises if each.wrong_outputs}
    return Student(id, name, draw=draw, wrong_outputs=outputs)


def open_workers(course: Course, count: int, *, fork: bool = False) -> WorkerPool:
    return LocalPool(WorkerState(course, LazyRunner(True, ())), count, fork=fork)


def compare(
    pool: WorkerPool, assignment_id: str, candidates: Iterable[UploadToCompare]
) -> Comparison:
    """Only a few `candidates` are held at a time."""
    fault = pool.submit(_handout_fault, assignment_id).result()
    sent, kept = tee(candidates)
    work: list[tuple[Student, Fingerprint]] = []
    skipped, unreadable = [], 0
    results: Iterator[_Read] = pool.map(partial(_read, assignment_id), sent, if_lost=())
    for candidate, found in zip(kept, results, strict=True):
        if found:
            work.append(found)
            unreadable += bool(candidate.work and not found[0].digest)
        else:
            skipped.append(candidate.student.name)
    notes = []
    if fault:
        notes.append(f"The handout's code could not be left out, as it was not written: {fault}")
    if unreadable:
        notes.append(f"Uploads that could not be read, and so match none: {unreadable}.")
    if skipped:
        notes.append(f"Too large or too deeply nested to compare: {', '.join(skipped)}.")
    return Comparison(len(work), pool.submit(_pairs, work).result(), tuple(notes))


@lru_cache(1)
def _handout(assignment: Assignment) -> tuple[GivenWork, str]:
    wanted = wanted_names(assignment)
    try:
        files = Handouts(assignment).files()
    except CourseError as fault:
        return GivenWork(wanted), str(fault)
    code = {n: data for n, data in files.items() if is_named_as_code(n) and KIT_FOLDER not in n}
    return read_handout(wanted, sources_in(code).sources), ""


def _handout_fault(worker: WorkerState, assignment_id: str) -> str:
    return _handout(worker.course.assignments[assignment_id])[1]


def _read(assignment_id: str, worker: WorkerState, candidate: UploadToCompare) -> _Read:
    assignment, work = worker.course.assignments[assignment_id], candidate.work
    handout, _ = _handout(assignment)
    try:
        with _ending_after(SECONDS_FOR_AN_UPLOAD):
            stored = work if isinstance(work, StoredSources) else sources_in(work)
            found = fingerprint(stored.sources, handout)
    except (RecursionError, MemoryError):
        return ()
    ids = frozenset(id.casefold() for id in candidate.ids)
    codes = frozenset(paper_for(assignment, id).owner for id in candidate.ids)
    return replace(candidate.student, digest=stored.digest, ids=ids, codes=codes), found


def _pairs(_: WorkerState, work: Work) -> tuple[Pair, ...]:
    return tuple(find_pairs(work))


@contextmanager
def _ending_after(seconds: float) -> Iterator[None]:
    """The signal's default action ends the process even inside the parser. Windows has none."""
    if sys.platform == "win32":
        yield
        return
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
