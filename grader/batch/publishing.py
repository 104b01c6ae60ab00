"""The class's own files, derived in one pass over the stored records."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

from ..files import replacing, write_atomically
from ..grades import spreadsheet
from ..grades.grades import Grade
from ..grades.outcomes import outcome_text
from ..grades.people import id_of
from ..grades.regrades import ScoreChange, changed
from ..grades.statistics import ClassStatistics, Mention
from ..grading.results import RESULTS_FORMAT
from ..lms.feedback import write_feedback_archive
from ..report.staff import render_staff_page
from .class_state import ClassState
from .concerns import NOT_ON_ROSTER, class_concerns, student_concerns
from .dispatch import Progress, do_due_jobs
from .folder import ResultsFolder, report_name, write_json
from .stored_marks import latest_revision
from .stored_results import StoredResult
from .student_entry import StudentEntry, results_entry
from .summary import Summary
from .workers import WorkerSettings
from .workers.worker_state import WorkerState


@dataclass
class _Published:
    """What the last complete run gave out, with digests of the files that it wrote."""

    scores: dict[str, float | None] = field(default_factory=dict)
    maximums: dict[str, float] = field(default_factory=dict)
    reports: str = ""
    tables: str = ""
    grades: str = ""
    archive: str = ""
    staff_tables: str = ""
    archive_notes: list[str] = field(default_factory=list)
    concerns: list[tuple[str, list[str]]] = field(default_factory=list)


def bring_up_to_date(
    state: ClassState,
    worker: WorkerState,
    settings: WorkerSettings,
    progress: Progress | None = None,
) -> Summary:
    """The step that ends every command: do the jobs that are due, then write the class's files."""
    warnings = [
        f"{state.entry(student).label} has new work, to which {what} still apply."
        for student, what in _staff_entries(state)
        if state.has_new_work(student)
    ]
    state.tables.remember()
    graded = do_due_jobs(state, worker, settings, progress)
    state.folder.write_manifest(state.manifest)
    summary = _publish(state)
    return replace(summary, graded=tuple(graded), notes=(*warnings, *summary.notes))


def is_current(folder: ResultsFolder) -> bool:
    """Whether results.json was written from the two tables and the marks as they are now."""
    return _last_published(folder).staff_tables == _staff_tables_digest(
        folder, latest_revision(folder)
    )


def _staff_tables_digest(folder: ResultsFolder, marks_revision: int) -> str:
    return f"{_digest(folder.extensions)}{_digest(folder.adjustments)}{marks_revision or ''}"


def _staff_entries(state: ClassState) -> Iterator[tuple[str, str]]:
    """Each student for whose upload staff entered something, and what, in words."""
    for student in state.tables.adjustments:
        yield student, "earlier adjustments"
    for student, extension in state.tables.extensions.items():
        if extension.submitted:
            yield student, "the earlier --submitted time and its lateness"


def _publish(state: ClassState) -> Summary:
    folder = state.folder
    before = _last_published(folder)
    now = replace(
        before,
        reports=state.fingerprint(),
        staff_tables=_staff_tables_digest(folder, state.marks_revision),
    )
    notes = _keep_edited_grades(folder, before)
    stale_tables = now.reports != before.reports or before.tables != _tables_fingerprint(state)
    stale_archive = now.reports != before.reports or before.archive != _digest(folder.feedback)
    if stale_tables or stale_archive:
        # If this run is cut short, no later one may take the new files for the old.
        write_json(folder.published, vars(replace(before, reports="", grades="")))
    statistics = None
    if stale_tables:
        statistics = ClassStatistics()
        now.scores, now.maximums = {}, {}
        _write_tables(state, statistics, now)
        _write_staff_page(state, statistics)
        now.tables, now.grades = _tables_fingerprint(state), _digest(folder.grades)
        now.concerns = [(cause, list(map(str, who))) for cause, who in statistics.concerns()]
    if stale_archive:
        reports = ((state.origins[id], folder.report(id)) for id in now.scores)
        now.archive_notes = write_feedback_archive(folder.feedback, reports)
        now.archive = _digest(folder.feedback)
    if changes := _changes(state, before, now):
        with replacing(folder.changes) as file:
            heading = ("student", "name", "before", "after", "max_before", "max_after")
            spreadsheet.write_csv(file, [heading, *map(astuple, changes)])
    write_json(folder.published, vars(now))
    notes += now.archive_notes
    return Summary(now.scores, changes, dict(now.concerns), statistics, state, tuple(notes))


def _keep_edited_grades(folder: ResultsFolder, before: _Published) -> list[str]:
    """Marks typed into grades.csv do not count, but must not vanish in silence."""
    if not before.grades or _digest(folder.grades) in ("", before.grades):
        return []
    folder.grades.replace(folder.edited_grades)
    return [
        f"Edits to {folder.grades.name} change no grade: enter them in {folder.adjustments.name}. "
        f"Your version is kept as {folder.edited_grades.name}."
    ]


def _tables_fingerprint(state: ClassState) -> str:
    """Covers the files themselves, so that one that was edited or deleted is written again."""
    files = map(_digest, (state.folder.results, state.folder.grades, state.folder.staff_page))
    parts = (*class_concerns(state), *state.absent, *files)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _digest(path: Path) -> str:
    """Empty for a missing file."""
    digest = hashlib.sha256()
    with suppress(FileNotFoundError), path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
        return digest.hexdigest()
    return ""


def _write_tables(state: ClassState, statistics: ClassStatistics, now: _Published) -> None:
    """Also fills in `now`'s scores. results.json has a line a submission, and is streamed."""
    assignment, folder = state.grader.assignment, state.folder
    ids, strangers = assignment.item_ids, _off_the_roster(state)
    head = {
        "format": RESULTS_FORMAT,
        "assignment": assignment.id,
        "title": assignment.spec.title,
        "seed": state.manifest.seed,
    }
    with replacing(folder.results) as results, replacing(folder.grades) as grades:
        write_row = spreadsheet.row_writer(grades)
        write_row(spreadsheet.header(ids))
        results.write(f'{json.dumps(head)[:-1]}, "submissions": ['.encode())
        for entry, record, grade in _grades(state):
            student, separator = entry.origin.student, ",\n" if now.scores else "\n"
            results.write((separator + json.dumps(results_entry(entry, grade))).encode())
            cells = spreadsheet.grade_cells(grade, assignment.spec.zone)
            write_row(spreadsheet.table_row(student, entry.origin.authors, cells, ids))
            mention = Mention(entry.label, report_name(student))
            # Without a score it must still be listed, as a grader error or for marking.
            if student not in strangers or grade.score is None:
                statistics.add(mention, grade.score, grade.max_score, outcome_text(grade.result))
            for cause, detail in student_concerns(state, entry, record, grade):
                statistics.flag(cause, mention.name, mention.href, detail)
            now.scores[student], now.maximums[student] = grade.score, grade.max_score
        for person in state.absent:
            write_row(spreadsheet.table_row(id_of(person), [person], {}, ids))
            statistics.add(Mention(str(person)), None, assignment.points, "")
        results.write(b"\n]}\n")


def _off_the_roster(state: ClassState) -> set[str]:
    """Uploads that are not the class's. If that is all of them, the roster is at fault instead."""
    unmatched = state.roster.unmatched(state.origins.values()) if state.roster else ()
    students = {origin.student for origin, _, rows in unmatched if not (rows or origin.members)}
    return students if len(students) < len(state.origins) else set()


def _write_staff_page(state: ClassState, statistics: ClassStatistics) -> None:
    reports = {state.entry(student).label: report_name(student) for student in state.origins}
    for cause, name, detail in class_concerns(state):
        statistics.flag(
            cause, name, reports.get(name, "") if cause == NOT_ON_ROSTER else "", detail
        )
    page = render_staff_page(statistics, state.grader.assignment.spec.title)
    write_atomically(state.folder.staff_page, page)


def _grades(state: ClassState) -> Iterator[tuple[StudentEntry, StoredResult, Grade]]:
    for student in state.origins:
        if record := state.stored(student):
            entry, spec = state.entry(student), state.grader.assignment.spec
            yield entry, record, entry.grade(spec, record, record.slim_result())
        else:
            state.damaged.append(state.folder.record(student))


def _changes(state: ClassState, before: _Published, now: _Published) -> tuple[ScoreChange, ...]:
    def difference(id: str) -> ScoreChange:
        worth = now.maximums.get(id, state.grader.assignment.points)
        name, scores = state.entry(id).name, (before.scores[id], now.scores[id])
        return ScoreChange(id, name, *scores, before.maximums.get(id, worth), worth)

    return tuple(changed(difference(id) for id in now.scores if id in before.scores))


def _last_published(folder: ResultsFolder) -> _Published:
    with suppress(FileNotFoundError, TypeError, ValueError):
        return _Published(**json.loads(folder.published.read_bytes()))
    return _Published()
