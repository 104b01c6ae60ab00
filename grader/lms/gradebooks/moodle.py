"""Moodle's grading worksheet and grade export, known by their shape: headings are translated."""

import re
from dataclasses import replace

from ...grades.names import squashed
from ..tables import CsvTable, Row, number_in
from ..times import time_in
from .model import Column, Gradebook, SubmissionStatus, person_columns, person_in, students_in

PARTICIPANT = re.compile(r"(?P<word>[^\d,;\t]{3,}?)\s*(?P<number>\d+)")
# "Last modified (grade)" in a worksheet, and "Assignment: Lab 1 (Real)" in an export.
_QUALIFIED = re.compile(r"(?P<title>.+?)\s*[(（](?P<qualifier>[^()]+)[)）]")
_NO = {"no", "nein", "non", "nee", "nao", "nej", "nei", "nie", "ne", "ei", "нет", "否"}
# A status is a list, such as "Submitted for grading - 20 secs late - Graded".
_LATE = re.compile(r"\b(late|spät|verspätet|retard|tarde|después|atras\w+|ritardo|laat)\b", re.I)
_DRAFT = re.compile(r"draft|entwurf|brouillon|borrador|rascunho|bozza|concept", re.IGNORECASE)
_NOT_AN_ITEM = re.compile(
    r"^(feedback|last downloaded)|^(institution|department|section|suspended)$"
    r"|^[^:]*\b(total|gesamt|summe)|\((percentage|letter|feedback)\)$",
    re.IGNORECASE,
)


def read_worksheet(table: CsvTable) -> Gradebook | None:
    identifier = table.column("Identifier") or 0
    found = [
        (match, row) for row in table.rows if (match := PARTICIPANT.fullmatch(row[identifier]))
    ]
    words = {squashed(match["word"]) for match, _ in found}
    translated = len(words) == 1 and len(found) == len(table.rows) and _has_worksheet_shape(table)
    if not (translated or words == {"participant"}):
        return None
    maximum = _maximum_column(table)
    grade = table.column("Grade")
    if grade is None and maximum:
        grade = maximum - 1
    roles = _worksheet_roles(table, grade) | {"id": identifier}
    students = [
        (replace(person_in(row, roles), participant=match["number"]), row) for match, row in found
    ]
    status = table.column("Status") or max(
        (at + 1 for role, at in roles.items() if role != "group"), default=None
    )
    modified = _modified_column(table, maximum)
    statuses = {match["number"]: _status_in(row, status, modified) for match, row in found}
    if grade is None or table.column("Scale"):
        return Gradebook("moodle", table, students, [], statuses=statuses)
    heading = table.header[grade].strip()
    out_of = next(filter(None, (number_in(row[maximum]) for _, row in found)), None)
    column = Column(grade, heading, heading, out_of)
    can_change = table.column("Grade can be changed") or (maximum and maximum + 1)
    locked = frozenset(row.line for _, row in found if squashed(row[can_change]) in _NO)
    return Gradebook("moodle", table, students, [column], locked, statuses)


def _modified_column(table: CsvTable, maximum: int | None) -> int | None:
    """The submission's "Last modified" comes before the grade's."""
    qualified = [
        at
        for at, heading in enumerate(table.header)
        if maximum and at > maximum and _QUALIFIED.fullmatch(heading.strip())
    ]
    return table.column("Last modified (submission)") or (qualified[0] if qualified[1:] else None)


def _status_in(row: Row, status: int | None, modified: int | None) -> SubmissionStatus:
    """The only date that a status can hold is the end of an extension."""
    dates = (_iso_time(part.rpartition(": ")[2].strip(" -")) for part in row[status].split(" - "))
    return SubmissionStatus(
        submitted=_iso_time(row[modified]),
        late=bool(_LATE.search(row[status])),
        draft=bool(_DRAFT.match(row[status])),
        extension=next(filter(None, dates), ""),
    )


def _iso_time(text: str) -> str:
    time = time_in(text)
    return time.isoformat(" ", "minutes") if time else ""


def _worksheet_roles(table: CsvTable, grade: int | None) -> dict[str, int]:
    """The order is identifier, name (unless marking is blind), ids, status, any group, grade."""
    roles = person_columns(table)
    varies = 2 * len({row[1] for row in table.rows}) > len(table.rows) + 1
    if varies and 1 not in roles.values():
        roles.setdefault("name", 1)
    if grade and table.column("Grade") is None and grade > max(roles.values(), default=0) + 2:
        roles.setdefault("group", grade - 1)
    return roles


def _has_worksheet_shape(table: CsvTable) -> bool:
    maximum = _maximum_column(table)
    later = table.header[maximum + 1 :] if maximum else []
    return any(_QUALIFIED.fullmatch(heading.strip()) for heading in later)


def _maximum_column(table: CsvTable) -> int | None:
    """It follows the grade, and holds one number all the way down."""
    constant = (
        index
        for index in reversed(range(2, len(table.header)))
        if index != table.column("Grade")
        and number_in(table.rows[0][index])
        and all(row[index] == table.rows[0][index] for row in table.rows)
    )
    return table.column("Maximum grade") or next(constant, None)


def read_export(table: CsvTable) -> Gradebook:
    """Moodle lets headings be anything, so this also reads a plain roster."""
    roles = person_columns(table)
    headings = {
        index: heading.strip()
        for index, heading in enumerate(table.header)
        if heading.strip() and index not in roles.values()
    }
    items = {index: heading for index, heading in headings.items() if re.search("[:(]", heading)}
    if items and not roles.keys() & {"name", "first", "last"} and {0, 1} <= headings.keys():
        roles |= {"first": 0, "last": 1}
    columns = [
        Column(index, heading, _title(heading))
        for index, heading in (items or headings).items()
        if not _NOT_AN_ITEM.search(heading)
        and (
            items or all(number_in(row[index].strip("-") or "0") is not None for row in table.rows)
        )
    ]
    return Gradebook("moodle" if items else "plain", table, students_in(table.rows, roles), columns)


def _title(heading: str) -> str:
    title = heading.partition(":")[2].strip() or heading
    match = _QUALIFIED.fullmatch(title)
    return match["title"] if match else title
