"""Joining the people of several assignments into one class, without ever guessing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..matching import Directory
from ..people import Origin, Person, id_of, label_of
from .work import Work


@dataclass
class TermStudent:
    """`is_listed` says that a roster has them. `works` are by assignment id."""

    id: str
    person: Person
    is_listed: bool = False
    works: dict[str, Work] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return label_of(self.person.name, self.id)


class ClassList:
    """Starts from a `roster`, which then decides who is in the class, or else grows as it goes."""

    def __init__(self, roster: Sequence[Person] = ()) -> None:
        self.students: list[TermStudent] = []
        self._is_closed = bool(roster)
        self._doubts: list[str] = []
        self._ids: set[str] = set()
        for person in roster:
            self._enrol(replace(person, participant=""), is_listed=True)

    def add(
        self, assignment: str, handed: Iterable[tuple[Origin, Work]], listed: Sequence[Person] = ()
    ) -> None:
        """One results folder. `listed` is its own roster, and `handed` may hold absent people."""
        if not self._is_closed:
            self._add_roster(listed)
        people = [student.person for student in self.students]
        directory = Directory(people)
        unnumbered = [at for at, person in enumerate(people) if not person.canvas_id]
        without_canvas_id = Directory([people[at] for at in unnumbered])
        matches = []
        for origin, work in handed:
            in_term = replace(
                origin,
                person=_for_the_term(origin.person),
                members=tuple(map(_for_the_term, origin.members)),
            )
            for author, rows in directory.authors(in_term):
                if not rows and author.canvas_id:
                    # Canvas's id rules out only those who have another.
                    rows = [unnumbered[at] for at in without_canvas_id.find(author)]
                matches.append((origin, author, [self.students[at] for at in rows], work))
        for match in sorted(matches, key=lambda match: len(match[2]) > 1):
            self._give(assignment, *match)

    def doubts(self) -> list[str]:
        return [*self._doubts, *self._possible_duplicates()]

    def _add_roster(self, listed: Sequence[Person]) -> None:
        directory = Directory([student.person for student in self.students])
        for person in map(_for_the_term, listed):
            found = directory.find(person)
            if len(found) == 1:
                student = self.students[found[0]]
                student.person, student.is_listed = student.person.completed_by(person), True
            elif not found and person.handle:
                self._enrol(person, is_listed=True)

    def _give(
        self, assignment: str, origin: Origin, author: Person, found: list[TermStudent], work: Work
    ) -> None:
        who = f"{assignment}: {str(author) or origin.student}"
        if len(found) == 1:
            found[0].person = found[0].person.completed_by(author)
            self._record(found[0], assignment, work)
        elif found:
            labels = " or ".join(student.label for student in found[:5])
            if work.status != "absent":
                self._doubts.append(f"{who} could be {labels}, so it counts for none of them.")
                for student in found:
                    if student.works.get(assignment, Work()).status == "absent":
                        student.works[assignment] = Work("unsure")
        elif work.status == "absent":
            return
        elif self._is_closed:
            self._doubts.append(f"{who} matches nobody on the roster, and is left out.")
        else:
            if any(student.is_listed for student in self.students[:1]):
                self._doubts.append(f"{who} is on no roster, and has a row of their own.")
            id = "" if origin.members or origin.lms == "moodle" else origin.student
            person = author if author.handle else Person(labels=(f"{assignment} {origin.student}",))
            self._enrol(person, id=id).works[assignment] = work

    def _record(self, student: TermStudent, assignment: str, work: Work) -> None:
        earlier = student.works.get(assignment)
        if earlier is None or earlier.status == "absent":
            student.works[assignment] = work
        elif work.status != "absent" and work != earlier:
            student.works[assignment] = Work("unsure")
            self._doubts.append(
                f"{assignment}: several submissions fit {student.label}, so none of them counts."
            )

    def _enrol(self, person: Person, *, id: str = "", is_listed: bool = False) -> TermStudent:
        id = base = id or id_of(person)
        number = 1
        while id.casefold() in self._ids:
            number += 1
            id = f"{base} {number}"
        self._ids.add(id.casefold())
        self.students.append(student := TermStudent(id, person, is_listed))
        return student

    def _possible_duplicates(self) -> Iterator[str]:
        """Someone on no roster may be another student, if the two never have the same work."""
        by_work: dict[frozenset[str], list[TermStudent]] = defaultdict(list)
        for student in self.students:
            handed = (id for id, work in student.works.items() if work.status != "absent")
            by_work[frozenset(handed)].append(student)
        for own, students in by_work.items():
            others = [each for ids in by_work if not ids & own for each in by_work[ids][:3]]
            for student in students:
                if others and own and not student.is_listed:
                    yield (
                        f"{student.label} has work only in {', '.join(sorted(own))}, and may be "
                        f"the same person as another, such as {others[0].label}."
                    )


def _for_the_term(person: Person) -> Person:
    """Without Moodle's participant number and the group, which hold for one assignment only."""
    return replace(person, participant="", group="")
