"""Changing grades in a results folder, without running anyone's code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ..course.course import Course
from ..course.documents import suggestion
from ..errors import GraderError
from ..grades.deadlines import check_extension
from ..grades.people import Origin, Person, id_of
from ..lms.roster import Roster
from .class_state import ClassState
from .folder import ResultsFolder
from .folder_course import course_for, with_course
from .publishing import bring_up_to_date
from .staff_tables import find_student
from .summary import Summary
from .workers import WorkerSettings
from .workers.runner import LazyRunner
from .workers.worker_state import WorkerState


@dataclass(frozen=True)
class Results:
    """A results folder. Each method also brings its reports and tables up to date.

    `course` is needed only if the course has moved since the folder was graded.
    """

    folder: str | Path
    course: Course | str | Path | None = None

    def refresh(self, worksheet: Roster | None = None) -> Summary:
        """Take up a changed deadline or reveal level, edited tables, and a worksheet's times."""
        with self.opened(worksheet) as (state, worker):
            return _updated(state, worker)

    def adjust(
        self,
        student: str,
        *,
        comment: str,
        item: str = "",
        score: float | None = None,
        add: float | None = None,
    ) -> Summary:
        """Set the `score` of an item or of the total, or `add` to it. The student sees why."""
        numbers = {"set": score, "add": add}
        cells = {name: "" if value is None else f"{value:g}" for name, value in numbers.items()}
        cells |= {"item": item, "comment": comment}
        with self.opened() as (state, worker):
            with _refusing():
                student = _submitter(state, student)
                state.tables.adjust(student, cells)
            state.tables.adjustment_table.append({"student": student, **cells})
            return _updated(state, worker)

    def extend(
        self, student: str, *, until: str = "", submitted: str = "", comment: str = ""
    ) -> Summary:
        """`until` is a date, a length such as "2 days", or "waived"."""
        cells = {"until": until.strip(), "submitted": submitted.strip(), "comment": comment}
        with self.opened() as (state, worker):
            with _refusing():
                absent = find_student(state.people, student)
                student = (
                    _id_of_absent(state, absent)
                    if isinstance(absent, Person)
                    else _submitter(state, student)
                )
                state.tables.extend(student, cells)
                extension = state.tables.extensions[student]
                if until and extension.until and not extension.waived:
                    check_extension(state.grader.assignment.spec, extension.until)
            state.tables.extension_table.append({"student": student, **cells})
            return _updated(state, worker)

    def forget(self, student: str) -> Summary:
        """Remove a submission that does not belong, such as a test of your own."""
        with self.opened() as (state, worker):
            with _refusing():
                student = _submitter(state, student)
            state.folder.report(student).unlink(missing_ok=True)
            state.folder.sources_file(student).unlink(missing_ok=True)
            state.folder.record(student).unlink()
            summary = _updated(_read_state(state.folder, worker), worker)
            removed = f"The submission of {state.entry(student).label} was removed."
            return replace(summary, notes=(removed, *summary.notes))

    @contextmanager
    def opened(self, worksheet: Roster | None = None) -> Iterator[tuple[ClassState, WorkerState]]:
        """The class as it is stored, while other runs are kept out."""
        folder = ResultsFolder(Path(self.folder))
        folder.read_manifest()
        worker = WorkerState(course_for(folder, self.course), LazyRunner(True, ()))
        with folder.claimed():
            yield _read_state(folder, worker, worksheet), worker


def _read_state(
    folder: ResultsFolder, worker: WorkerState, worksheet: Roster | None = None
) -> ClassState:
    manifest = with_course(folder.read_manifest(), worker.course)
    grader = worker.grader(manifest.assignment, manifest.seed)
    return ClassState(folder, manifest, grader, (), worksheet=worksheet)


def _updated(state: ClassState, worker: WorkerState) -> Summary:
    state.folder.write_manifest(state.manifest)
    return bring_up_to_date(state, worker, WorkerSettings())


def _id_of_absent(state: ClassState, person: Person) -> str:
    """An id that means only this person: in Moodle, a group may have a participant's number."""
    ids = (*person.ids, *person.labels, person.name)
    return next((id for id in ids if id not in state.origins), id_of(person))


def _submitter(state: ClassState, typed: str) -> str:
    found = find_student(state.people, typed)
    if not isinstance(found, Origin):
        hint = "" if found else suggestion(typed, list(state.origins))
        raise ValueError(f"{state.folder.root} has no submission by {typed!r}{hint}")
    return found.student


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise GraderError(f"Nothing was changed: {error}") from None
