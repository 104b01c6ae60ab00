"""What a results folder lists under "Needs attention", besides the faults in its results."""

import re
from collections.abc import Iterator

from ..course.assignment_spec import AssignmentSpec
from ..course.documents import suggestion
from ..grades.grades import Grade
from ..grades.people import id_of
from ..grading.words import write_points
from .class_state import ClassState
from .folder import ResultsFolder
from .stored_results import StoredResult
from .student_entry import StudentEntry

UNFINISHED = "A run was stopped before its end: repeat its `grader grade` command"
NOT_ON_ROSTER = "Submissions that match nobody on the roster"
_TABLE_SUFFIXES = (".csv", ".txt", ".xlsx", ".xls", ".ods", ".numbers")
_MOST_SUGGESTIONS = 20
_MISSING_MODULE = re.compile(r"ModuleNotFoundError\W+(?:No module named ')?(\w{1,60})")


def student_concerns(
    state: ClassState, entry: StudentEntry, record: StoredResult, grade: Grade
) -> Iterator[tuple[str, str]]:
    """Each cause that applies to this student, with a detail."""
    spec = state.grader.assignment.spec
    if record.grading != state.grader.fingerprint:
        yield "Graded before the assignment or the seed changed: give their files again", ""
    yield from _time_concerns(spec, entry, record, grade)
    if entry.status and entry.status.draft:
        yield "Graded, but Moodle calls it a draft that was not submitted", ""
    if modules := _missing_modules(grade):
        yield "Lost marks, and imports what is neither installed nor handed in", modules
    if grade.held:
        yield "Score held by --never-lower", f"{write_points(grade.held)} above the regrade"
    if spec.reveal == "everything" and (improved := _improved_answers(record, grade)):
        yield "Answers improved in a new upload, after a report with the solutions", improved
    if stale := sorted(
        item for item, _ in entry.set_scores.items() & record.previous_marks.items()
    ):
        cause = (
            "New work under a score that was set for earlier work: set it again, or delete its row"
        )
        yield cause, ", ".join(item or "the total" for item in stale)
    for note in entry.origin.notes:
        yield "Notes on the download", note


def class_concerns(state: ClassState) -> Iterator[tuple[str, str, str]]:
    """Each cause that no single result shows, with a name and a detail."""
    if state.manifest.unfinished:
        yield UNFINISHED, state.folder.root.name, ""
    for path in state.damaged:
        yield "Stored result is damaged: give their files again", path.stem, ""
    for student, place in state.tables.strays:
        yield "Extension or adjustment that matches no submission", student, place
    for name, table in _misnamed_tables(state.folder):
        yield "Tables that are not read", name, f"only {table} counts"
    for place, reason in sorted(state.manifest.unmatched.items()):
        yield "Files that match no student", place, reason
    for person in state.absent:
        yield "On the roster, with no submission", str(person), ""
    yield from _roster_concerns(state)


def _time_concerns(
    spec: AssignmentSpec, entry: StudentEntry, record: StoredResult, grade: Grade
) -> Iterator[tuple[str, str]]:
    origin, status, late = entry.origin, entry.status, grade.lateness
    if late.doubt:
        yield (
            "Marked late by the LMS with no time: `grader adjust --submitted` records it",
            late.doubt,
        )
    if status and status.modified_later:
        cause = "Changed in Moodle since it was first downloaded: download it again"
        yield cause, f"changed {status.modified_later}, graded as of {status.submitted}"
    if not spec.late_penalty or entry.extension.waived or entry.extension.submitted:
        return
    # Canvas gives no time, but marks all late work.
    is_known = origin.submitted or origin.late or (origin.lms == "canvas" and not record.replaces)
    if not is_known:
        remedy = "`grader adjust --submitted` records it"
        if origin.lms == "moodle" and not record.replaces:
            remedy = "give Moodle's current grading worksheet as --roster"
        yield f"No time of submission is known, so no late penalty applies: {remedy}", ""
    elif status and status.submitted and status.late != late.late and not entry.extension.until:
        verdict = "late only in Moodle, so not penalised" if status.late else "not late in Moodle"
        cause = "Moodle disagrees about lateness: check `due`, `timezone` and any overrides"
        yield cause, f"{status.submitted}, {verdict}"


def _missing_modules(grade: Grade) -> str:
    """A well-known library is a grader error. Any other name may be a library, or a typo."""
    texts = (
        text
        for each in grade.result.exercises
        if each.status in ("error", "failed")
        for text in (*each.notes, each.headline.text if each.headline else "")
    )
    return ", ".join(sorted({name for text in texts for name in _MISSING_MODULE.findall(text)}))


def _improved_answers(record: StoredResult, grade: Grade) -> str:
    """Unlike cases, a student's questions cannot be drawn again for a new upload."""
    return ", ".join(
        question.id
        for question in grade.result.questions
        if (before := record.previous_scores.get(question.id)) is not None
        and (record.scores.get(question.id) or 0) > before
    )


def _roster_concerns(state: ClassState) -> Iterator[tuple[str, str, str]]:
    if not state.roster:
        return
    absent = [id_of(person) for person in state.absent]
    origins = state.origins.values()
    for count, (origin, author, rows) in enumerate(state.roster.unmatched(origins)):
        label = state.entry(origin.student).label
        if rows:
            yield "Submissions that fit several people on the roster", label, ""
        elif origin.members:
            yield NOT_ON_ROSTER, label, f"its member {author}"
        else:
            is_typed = origin.lms == "plain" and count < _MOST_SUGGESTIONS
            yield NOT_ON_ROSTER, label, suggestion(origin.student, absent)[2:] if is_typed else ""
    for person, students in state.roster.repeated(origins):
        cause = "More than one submission by one student: `grader adjust --forget` removes one"
        yield cause, str(person), ", ".join(students)


def _misnamed_tables(folder: ResultsFolder) -> Iterator[tuple[str, str]]:
    """A spreadsheet program may have saved an edited table under another name."""
    for table in (folder.extensions, folder.adjustments):
        for path in sorted(folder.root.glob(f"{table.stem}*")):
            if path != table and path.suffix.lower() in _TABLE_SUFFIXES:
                yield path.name, table.name
