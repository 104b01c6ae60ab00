"""A gradebook export or roster: its students, its grade columns, and how to find them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ...grades.names import squashed
from ...grades.people import Lms, Person
from ..tables import CsvTable, Row, id_in

# What stands in place of a student in the rows that people add at the foot.
_NOBODY = {"", "total", "average", "mean"}
# "id" and "student" may head any kind of id, or a name.
HEADINGS = {
    "name": "full name, name, student name, vollständiger name, nom complet, nombre completo",
    "first": "first name, given name, first, vorname, prénom, nombre, nome, voornaam",
    "last": "last name, surname, family name, last, nachname, nom de famille, nom, apellidos, "
    "apellido(s), sobrenome, cognome, achternaam",
    "email": "email, email address, mail, e-mail-adresse, adresse de courriel, courriel, "
    "dirección de correo, correo",
    "sid": "sis user id, orgdefinedid, student id, sid, id number, student number, user id, "
    "id-nummer, matrikelnummer, numéro d'identification, número de id",
    "username": "sis login id, username, login id, login, netid, anmeldename, benutzername, "
    "nom d'utilisateur, nombre de usuario",
    "canvas_id": "canvas user id, canvas id",
    "group": "group name, group, groups, team, team name, gruppe, groupe, grupo, gruppo, groep, "
    "grup, grupp, grupa, ryhmä, skupina, группа, グループ, 小组",
    "id": "id, identifier",
    "student": "student",
}
_KNOWN = {squashed(heading) for headings in HEADINGS.values() for heading in headings.split(",")}
_EMAIL = re.compile(r"[^@\s,;]+@[^@\s,;]+")


@dataclass(frozen=True)
class Column:
    """A column that takes grades. `maximum` is None where the file does not give one."""

    index: int
    heading: str
    title: str
    maximum: float | None = None
    id: str = ""


@dataclass(frozen=True)
class SubmissionStatus:
    """What Moodle's grading worksheet says about a student's work.

    The times are ISO text without a zone, or empty. `extension` is one granted in Moodle.
    """

    submitted: str
    late: bool
    draft: bool
    extension: str
    modified_later: str = ""

    def updated(self, newer: "SubmissionStatus") -> "SubmissionStatus":
        """For the same files: they were there by the earliest time that any worksheet gave."""
        if not self.submitted or "" < newer.submitted < self.submitted:
            return newer
        later = newer.submitted if newer.submitted > self.submitted else self.modified_later
        late = newer.late if newer.submitted == self.submitted else self.late
        return replace(newer, submitted=self.submitted, late=late, modified_later=later)


@dataclass(frozen=True)
class Gradebook:
    """`locked` holds the lines of the rows whose grade the LMS will not let change.

    Only Moodle's grading worksheet has `statuses`, by participant number.
    """

    lms: Lms
    table: CsvTable
    students: list[tuple[Person, Row]]
    columns: list[Column]
    locked: frozenset[int] = frozenset()
    statuses: Mapping[str, SubmissionStatus] = field(default_factory=dict)

    @property
    def people(self) -> list[Person]:
        return [person for person, _ in self.students]


def students_in(rows: list[Row], columns: Mapping[str, int]) -> list[tuple[Person, Row]]:
    found = ((person_in(row, columns), row) for row in rows)
    return [(person, row) for person, row in found if squashed(person.handle) not in _NOBODY]


def is_person_heading(heading: str) -> bool:
    return squashed(heading) in _KNOWN


def is_email(text: str) -> bool:
    return bool(_EMAIL.fullmatch(text.strip()))


def person_columns(table: CsvTable) -> dict[str, int]:
    found = {role: table.column(*headings.split(",")) for role, headings in HEADINGS.items()}
    if found["email"] is None and table.rows:
        first = table.rows[0].cells
        found["email"] = next((at for at, cell in enumerate(first) if is_email(cell)), None)
    if found["first"] is not None and found["last"] is None:
        found["last"], found["name"] = found["name"], None
    return {role: column for role, column in found.items() if column is not None}


def person_in(row: Row, columns: Mapping[str, int]) -> Person:
    cells = dict.fromkeys(HEADINGS, "") | {role: id_in(row[at]) for role, at in columns.items()}
    return Person(
        name=cells["name"] or f"{cells['first']} {cells['last']}".strip(),
        email=cells["email"],
        sid=cells["sid"],
        username=cells["username"],
        canvas_id=cells["canvas_id"],
        group=cells["group"],
        labels=tuple(filter(None, (cells["id"], cells["student"]))),
    )
