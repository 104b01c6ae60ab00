"""Finding the submission that staff mean by an id, a username, an address or a name."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from ..lms.records import Origin, Person
from .matching import Directory


def id_of(person: Person) -> str:
    """A roster's ids of unknown kind come before a name, which others may share."""
    return next(iter((*person.ids, *person.labels)), person.name)


class People:
    """A member of a group stands for its submission. The `absent` are known, but have none."""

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
