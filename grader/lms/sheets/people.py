"""Which columns of a table say who a row is about."""

import re
from collections.abc import Mapping

from ...grades.names import squashed
from ...grades.people import Person
from ..tables import Row, Table, id_in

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


def is_person_heading(heading: str) -> bool:
    return squashed(heading) in _KNOWN


def is_email(text: str) -> bool:
    return bool(_EMAIL.fullmatch(text.strip()))


def person_columns(table: Table) -> dict[str, int]:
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
