"""Looking for copied work in a results folder. It writes two files there, and changes no other."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..course.course import Assignment, Course
from ..errors import GraderError
from ..files import write_atomically
from ..grades.people import label_of
from ..grades.similarity.pairs import Comparison
from ..report.similar import render_similar_page, similar_json
from .comparison import UploadToCompare, compare, open_workers, student_of
from .find_uploads import local_workers
from .folder import ResultsFolder, write_json
from .folder_course import course_for
from .stored_results import read_record
from .stored_sources import MISSING, read_sources
from .workers import WorkerSettings
from .workers.settings import CAN_FORK

_MOST_NAMED = 5


def find_similar(
    results: str | Path,
    *,
    earlier: Iterable[str | Path] = (),
    course: Course | str | Path | None = None,
) -> Comparison:
    """Do what `grader similar` does. `earlier` are the results folders of other terms."""
    folder = ResultsFolder(Path(results))
    manifest, others = folder.read_manifest(), _earlier_folders(folder, earlier)
    assignment = course_for(folder, course).assignments[manifest.assignment]
    notes: list[str] = []
    candidates = (
        candidate
        for label, each in {"": folder, **others}.items()
        for candidate in _candidates(each, label, assignment, notes)
    )
    count = local_workers(WorkerSettings(), sum(1 for _ in folder.records.glob("*.jsonl")))
    with open_workers(assignment.course, count, fork=CAN_FORK) as pool:
        found = compare(pool, assignment.id, candidates)
    found = replace(found, notes=(*notes, *found.notes))
    write_atomically(folder.similar_page, render_similar_page(found, assignment.spec.title))
    write_json(folder.similar_pairs, similar_json(found))
    return found


def _earlier_folders(own: ResultsFolder, paths: Iterable[str | Path]) -> dict[str, ResultsFolder]:
    """By their labels: the folder's name, or its path where two have one name."""
    roots = list(dict.fromkeys(Path(path).resolve() for path in paths))
    if own.root.resolve() in roots:
        raise GraderError(f"{own.root} is the folder that is compared. Leave it out of --earlier.")
    names = [root.name for root in (*roots, own.root.resolve())]
    folders = {
        root.name if names.count(root.name) == 1 else str(root): ResultsFolder(root)
        for root in roots
    }
    for folder in folders.values():
        folder.read_manifest()
    return folders


def _candidates(
    folder: ResultsFolder, label: str, assignment: Assignment, notes: list[str]
) -> Iterator[UploadToCompare]:
    """`label` is empty for this term. Those who cannot be compared are added to `notes`."""
    names, lacking, paths = _names(folder), [], sorted(folder.records.glob("*.jsonl"))
    for path in paths:
        record = read_record(path)
        sources = record and read_sources(folder, record)
        if not (record and sources):
            lacking.append(record.origin.student if record else path.stem)
            continue
        id, result = record.origin.student, record.slim_result()
        name = label_of(names.get(id, ""), id)
        shares_cases = assignment.spec.cases == "shared" and not label
        student = student_of(id, name, result, str(result.seed) if shares_cases else "")
        if label:
            student = replace(student, id=f"{label}/{id}", name=f"{name}, {label}", is_earlier=True)
        yield UploadToCompare(student, record.ids or [id], sources)
    if lacking and len(lacking) == len(paths):
        raise GraderError(f"{folder.root} holds none of the students' code. {MISSING}")
    if lacking:
        who = ", ".join(lacking[:_MOST_NAMED]) + ", …" * (len(lacking) > _MOST_NAMED)
        notes.append(
            f"Not compared, as {folder.root.name} lacks their code: {len(lacking)} ({who}). "
            "`grader grade` adds it from their download."
        )


def _names(folder: ResultsFolder) -> dict[str, str]:
    """results.json has the roster's names, which the stored results do not."""
    with suppress(OSError, KeyError, TypeError, ValueError):
        submissions = json.loads(folder.results.read_bytes())["submissions"]
        return {each["student"]: each["name"] for each in submissions}
    return {}
