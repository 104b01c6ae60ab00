"""A term's students and their work, gathered from several results folders."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from ..course.course import Assignment
from ..course.term_spec import TermSpec
from ..errors import GraderError
from ..grades.grades import History
from ..grades.matching import Submitters
from ..grades.names import sort_key
from ..grades.people import Origin, Person, id_of
from ..grades.term.class_list import ClassList, TermStudent
from ..grades.term.standing import StudentStanding, Term, TermAssignment, unknown_id
from ..grades.term.topics import Mastery, shares_of
from ..grades.term.work import Work, work_of
from .adjusting import Results
from .class_state import ClassState
from .folder import ResultsFolder
from .staff_tables import find_student
from .student_entry import Extension, StudentEntry

Shares = list[tuple[Mapping[str, float], int]]
# Finds the student whom staff mean. Raises ValueError if it could be several.
Finder = Callable[[str], TermStudent | None]


@dataclass(frozen=True)
class TermResults:
    term: Term
    standings: list[StudentStanding]
    mastery: Mastery
    doubts: list[str]


def refreshed(paths: Sequence[Path], course: str | None = None) -> list[ClassState]:
    """Each folder once, with its edited tables and changed deadline taken up."""
    roots = (path.parent if path.name == "results.json" else path for path in paths)
    folders = [ResultsFolder(root) for root in dict.fromkeys(root.resolve() for root in roots)]
    for folder in folders:
        folder.require_finished()
    return [Results(folder.root, course).refresh().state for folder in folders]


def gather_term(
    states: Sequence[ClassState], spec: TermSpec, moment: datetime, roster: Sequence[Person] = ()
) -> TermResults:
    """Folders of one assignment, such as those of two sections, share a column."""
    assignments = _assignments(states)
    term = Term(spec, map(TermAssignment.of, assignments.values()), moment)
    people, doubts = ClassList(roster), list(term.doubts())
    shares: dict[str, Shares] = {id: [] for id in assignments}
    # Rosters first, since their ids link the others. The order given must not change a match.
    for state in sorted(
        states, key=lambda each: (not each.roster, sort_key(str(each.folder.root)))
    ):
        id = state.manifest.assignment
        handed = [*_handed_in(state, shares[id]), *_absent(state)]
        people.add(id, handed, state.roster.people if state.roster else ())
        doubts += _folder_doubts(state)
    students = sorted(people.students, key=lambda each: sort_key(each.label))
    finder = _finder(students)
    for state in states:
        _extend_the_absent(state, finder)
    doubts += [*people.doubts(), *_excuse(spec, finder, list(assignments))]
    mastery = Mastery()
    for id, assignment in assignments.items():
        mastery.add(assignment, shares[id])
    found = zip(students, term.standings([each.works for each in students]), strict=True)
    standings = [StudentStanding(each.id, each.person, standing) for each, standing in found]
    return TermResults(term, standings, mastery, list(dict.fromkeys(doubts)))


def _finder(students: Sequence[TermStudent]) -> Finder:
    by_id = {student.id: student for student in students}
    people = Submitters(Origin(each.id, person=each.person) for each in students)

    def find(typed: str) -> TermStudent | None:
        found = find_student(people, typed)
        return by_id[found.student] if isinstance(found, Origin) else None

    return find


def _assignments(states: Sequence[ClassState]) -> dict[str, Assignment]:
    found: dict[str, Assignment] = {}
    for assignment in (state.grader.assignment for state in states):
        if found.setdefault(assignment.id, assignment).spec != assignment.spec:
            raise GraderError(
                f"These folders hold two different assignments called `{assignment.id}`, from "
                f"{found[assignment.id].course.root} and {assignment.course.root}."
            )
    return found


def _handed_in(state: ClassState, shares: Shares) -> Iterator[tuple[Origin, Work]]:
    """Also adds to `shares`, so that each record is read once."""
    assignment = state.grader.assignment
    if state.damaged:
        raise GraderError(
            f"{state.damaged[0]} is damaged. Run `grader grade` on that folder again."
        )
    for student, origin in state.origins.items():
        entry, record = state.entry(student), state.stored(student)
        if record is None:
            yield origin, Work("ungraded")
            continue
        grade = entry.grade(assignment.spec, record, record.slim_result())
        shares.append((shares_of(grade.result), len(origin.authors)))
        history = History([grade.attempt], entry.deadline(assignment.spec), assignment.points)
        yield origin, work_of(history)


def _absent(state: ClassState) -> Iterator[tuple[Origin, Work]]:
    """Those on the folder's roster, with any extension that Moodle's worksheet gives them."""
    statuses = state.roster.statuses if state.roster else {}
    for person in state.absent:
        origin = Origin(id_of(person), person=person)
        entry = StudentEntry(origin, Extension(), (), "", statuses.get(person.participant))
        yield origin, Work(extension=entry.deadline(state.grader.assignment.spec).extension)


def _extend_the_absent(state: ClassState, finder: Finder) -> None:
    """A folder applies an extension only to work, yet until it ends that work is not missing."""
    id, tables = state.manifest.assignment, state.tables
    for _, cells in tables.extension_table.rows():
        with suppress(ValueError):
            known = find_student(state.people, cells["student"])
            typed = replace(known, participant="").handle if isinstance(known, Person) else ""
            student = None if isinstance(known, Origin) else finder(typed or cells["student"])
            if student and student.works.get(id, Work()).status == "absent":
                extension = tables.extended(Extension(), cells)
                if extension.until or extension.waived:
                    student.works[id] = Work(extension=extension.until, waived=extension.waived)


def _folder_doubts(state: ClassState) -> Iterator[str]:
    id = state.manifest.assignment
    for path, reason in state.manifest.unmatched.items():
        yield f"{id}: {path} was not graded, and may be someone's missing work. {reason}"
    for student, place in state.tables.strays:
        if place.startswith(state.folder.adjustments.name):
            yield f"{id}: {place} has no effect, since {student} has no work in the folder."


def _excuse(spec: TermSpec, finder: Finder, ids: list[str]) -> Iterator[str]:
    """Excuse the work that the settings name. Yields a doubt for each that is not here."""
    by_key = {id.casefold(): id for id in ids}
    for typed, excused in spec.excused.items():
        try:
            student = finder(typed)
        except ValueError as error:
            raise GraderError(f"Under `excused`: {error}.") from None
        if student is None:
            yield f"`excused` names {typed}, who is not in the class."
            continue
        for id in excused:
            if id.casefold() in by_key:
                student.works[by_key[id.casefold()]] = Work("excused")
            else:
                yield f"{typed} is excused from {unknown_id(id, ids)}"
