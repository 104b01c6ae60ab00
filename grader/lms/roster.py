"""The list of a class: it adds what a download leaves out, and shows who handed in nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ..grades.matching import Directory
from ..grades.people import Origin, Person
from .gradebooks import SubmissionStatus, read_gradebook


class Roster:
    def __init__(
        self, people: Iterable[Person], statuses: Mapping[str, SubmissionStatus] | None = None
    ) -> None:
        self.statuses = statuses or {}
        self.people = _without_repeats(people)
        self._directory = Directory(self.people)

    def identify(self, origin: Origin) -> Origin:
        """Add the roster's names, ids and group members. Where it is ambiguous, add nothing."""
        if origin.members:
            members = tuple(map(self._completed, origin.members))
            return replace(origin, members=members)
        if group := self._directory.group_of(origin):
            members = tuple(self.people[position] for position in group)
            name = members[0].group if "," not in members[0].group else origin.person.name
            return replace(origin, person=Person(name=name, group=name), members=members)
        return replace(origin, person=self._completed(origin.person))

    def absent(self, origins: Iterable[Origin]) -> list[Person]:
        """Everyone who is not certainly an author of one of these submissions."""
        present = {position for origin in origins for position in self._rows_of(origin)}
        return [person for position, person in enumerate(self.people) if position not in present]

    def unmatched(self, origins: Iterable[Origin]) -> Iterator[tuple[Origin, Person, list[int]]]:
        """Each submission's authors who fit no row or several, with those rows."""
        for origin in origins:
            for author, rows in self._directory.authors(origin):
                if len(rows) != 1:
                    yield origin, author, rows

    def repeated(self, origins: Iterable[Origin]) -> list[tuple[Person, list[str]]]:
        """Everyone who is an author of several submissions, with their ids."""
        students = defaultdict(list)
        for origin in origins:
            for position in self._rows_of(origin):
                students[position].append(origin.student)
        return [(self.people[at], own) for at, own in students.items() if len(own) > 1]

    def status_of(self, origin: Origin) -> SubmissionStatus | None:
        """What the worksheet says about this work. The members of a group share one status."""
        numbers = (self.people[position].participant for position in self._rows_of(origin))
        return next(filter(None, map(self.statuses.get, numbers)), None)

    def _rows_of(self, origin: Origin) -> list[int]:
        return [rows[0] for _, rows in self._directory.authors(origin) if len(rows) == 1]

    def _completed(self, person: Person) -> Person:
        found = self._directory.find(person)
        if len(found) != 1:
            return person
        row = self.people[found[0]]
        return replace(person.completed_by(row), name=row.name or person.name)


def read_roster(path: Path, data: bytes | None = None) -> Roster:
    gradebook = read_gradebook(path, data)
    return Roster(gradebook.people, gradebook.statuses)


def _without_repeats(people: Iterable[Person]) -> list[Person]:
    """Someone in two groups or sections has two rows. Rows without any id may be namesakes."""
    unique: dict[object, Person] = {}
    for position, person in enumerate(people):
        key = replace(person, group="") if person.ids or person.labels else position
        groups = (unique.get(key, person).group, person.group)
        unique[key] = replace(person, group=", ".join(dict.fromkeys(filter(None, groups))))
    return list(unique.values())
