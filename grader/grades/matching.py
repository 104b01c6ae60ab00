"""Finding a person among the rows of a roster or gradebook, without ever guessing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from .names import spellings, squashed, words_of
from .people import Origin, Person, id_of

_ID_KINDS = ("canvas_id", "participant", "email", "username", "sid")


class Directory:
    """Answers with positions in `people`: none if nobody fits, several if it is ambiguous."""

    def __init__(self, people: Sequence[Person]) -> None:
        self.people = people
        self._index: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for position, person in enumerate(people):
            for kind, key in _keys(person):
                self._index[kind][key].append(position)

    def find(self, person: Person) -> list[int]:
        # Where both sides have the LMS's own id it settles the matter, even by being absent.
        if person.canvas_id and "canvas_id" in self._index:
            return self._look_up(["canvas_id"], [person.canvas_id])
        if person.participant and "participant" in self._index:
            # A group's number looks like a participant's, so the name must not disagree.
            # Under blind marking there is none, and then a row with a group is not its row.
            found = self._agreeing(self._look_up(["participant"], [person.participant]), person)
            rows = ((at, self.people[at]) for at in found)
            return [at for at, row in rows if row.name or person.group or not row.group]
        return self._by_id(person) or self._by_name(person)

    def group_of(self, origin: Origin) -> list[int]:
        """The members of the group after which a submission is named, if it is."""
        if "group" not in self._index:
            return []
        person, found = origin.person, self.find(origin.person)
        names = {person.name, person.username, *person.labels}
        if len(found) == 1:
            # Student 1 may well be in group 1: a name that is someone's own is not the group's.
            row = self.people[found[0]]
            own = {form for name in (row.name, *row.ids, *row.labels) for form in spellings(name)}
            names = {name for name in names if squashed(name) not in own and not name.isdigit()}
        members = self._one_group(self._look_up(["group"], map(squashed, names)), names)
        return members if origin.lms == "moodle" or set(found) <= set(members) else []

    def authors(self, origin: Origin) -> list[tuple[Person, list[int]]]:
        """Each author of a submission, with the rows that may be theirs."""
        if not origin.members and (group := self.group_of(origin)):
            return [(self.people[position], [position]) for position in group]
        return [(person, self.find(person)) for person in origin.authors]

    def _one_group(self, members: list[int], names: set[str]) -> list[int]:
        """Groups 1.1 and 11 have the same letters and digits, so punctuation must then decide."""
        keys = set(map(squashed, names))
        groups = {
            at: _as_file_name(group)
            for at in members
            for group in (self.people[at].group, *self.people[at].group.split(","))
            if squashed(group) in keys
        }
        if len(set(groups.values())) < 2:
            return members
        return [at for at in members if groups[at] in map(_as_file_name, names)]

    def _by_id(self, person: Person) -> list[int]:
        typed = [person.email, person.username, person.sid, *person.labels]
        numbers = [person.canvas_id, person.brightspace_id]
        return (
            self._look_up(["email"], [person.email])
            or self._look_up(["sid"], [person.sid])
            or self._look_up(["username"], [person.username])
            or self._look_up(["email", "username", "sid", "canvas_id"], person.labels)
            or self._look_up(["label"], typed)
            or self._agreeing(self._look_up(["label"], numbers), person)
            or self._consistent(self._by_loose_id(person), person)
        )

    def _by_loose_id(self, person: Person) -> list[int]:
        """Usernames are often the start of an address, and spreadsheets drop leading zeros."""
        numbers = [text.lstrip("0") for text in (person.sid, *person.labels) if text.isdigit()]
        found = (
            self._look_up(["mailbox", "email"], [person.username, *person.labels])
            or self._look_up(["username"], [person.email, person.email.partition("@")[0]])
            or self._look_up(["unpadded"], numbers)
        )
        return self._agreeing(found, person)

    def _by_name(self, person: Person) -> list[int]:
        named = self._look_up(["name"], map(squashed, (person.name, *person.labels)))
        found = self._consistent(named, person)
        # Some sites make Brightspace's user id the student number, which tells namesakes apart.
        numbered = self._look_up(["sid"], [person.brightspace_id])
        return [position for position in found if position in numbered] or found

    def _look_up(self, kinds: Iterable[str], keys: Iterable[str]) -> list[int]:
        wanted = [key.casefold() for key in keys if key]
        indexes = [self._index[kind] for kind in kinds if kind in self._index]
        return sorted({at for index in indexes for key in wanted for at in index.get(key, ())})

    def _agreeing(self, positions: list[int], person: Person) -> list[int]:
        return [at for at in positions if names_agree(person, self.people[at])]

    def _consistent(self, positions: list[int], person: Person) -> list[int]:
        """Someone with another username or student number is a namesake."""
        return [
            at
            for at in positions
            if not _differ(person.username, self.people[at].username)
            and not _differ(person.sid.lstrip("0"), self.people[at].sid.lstrip("0"))
        ]


class Submitters:
    """Finds the submission that staff mean by an id, a username, an address or a name.

    A member of a group stands for its submission. The `absent` are known, but have none.
    """

    def __init__(self, origins: Iterable[Origin], absent: Iterable[Person] = ()) -> None:
        self._origins = {origin.student.casefold(): origin for origin in origins}
        self._absent = list(absent)

    def find(self, typed: str) -> Origin | Person | None:
        """Raises ValueError if it could be more than one."""
        if origin := self._origins.get(typed.casefold()):
            return origin
        directory, owners = self._index
        found = list(dict.fromkeys(owners[at] for at in directory.find(Person(labels=(typed,)))))
        if len(found) > 1:
            ids = (each.student if isinstance(each, Origin) else id_of(each) for each in found)
            raise ValueError(f"{typed!r} could be {' or '.join(ids)}; give the id")
        return next(iter(found), None)

    @cached_property
    def _index(self) -> tuple[Directory, list[Origin | Person]]:
        people = list(self._absent)
        owners: list[Origin | Person] = list(self._absent)
        for origin in self._origins.values():
            labelled = replace(origin.person, labels=(*origin.person.labels, origin.student))
            people += [labelled, *origin.members]
            owners += [origin] * (1 + len(origin.members))
        return Directory(people), owners


def names_agree(person: Person, row: Person) -> bool:
    """True unless both have a name and the names have no word in common."""
    if not (person.name and row.name) or squashed(person.name) in spellings(row.name):
        return True
    shared = set(words_of(person.name)) & set(words_of(" ".join((row.name, *row.labels))))
    return any(not word.isdigit() for word in shared)


def _as_file_name(group: str) -> str:
    """Without letter case, spaces and the characters that an LMS drops from file names."""
    return re.sub(r"""[\s_&<>"`|':\\/]""", "", group.casefold())


def _differ(first: str, second: str) -> bool:
    return bool(first and second) and first.casefold() != second.casefold()


def _keys(person: Person) -> set[tuple[str, str]]:
    keys = {(kind, getattr(person, kind)) for kind in _ID_KINDS}
    keys |= {("label", label) for label in person.labels}
    keys |= {("mailbox", text.partition("@")[0]) for text in (person.email, *person.labels)}
    keys |= {("unpadded", text.lstrip("0")) for text in (person.sid, *person.labels)}
    keys |= {("name", form) for name in (person.name, *person.labels) for form in spellings(name)}
    keys |= {("group", squashed(name)) for name in (person.group, *person.group.split(","))}
    return {(kind, key.casefold()) for kind, key in keys if key}
