"""The gradebook exports of Canvas, Blackboard and Brightspace. Each reader declines the others."""

import re

from ...grades.names import squashed
from ..tables import CsvTable, number_in
from .model import Column, Gradebook, person_columns, students_in

_CANVAS_COLUMN = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.DOTALL)
_CANVAS_COMPUTED = re.compile(r"(current|final|override) (score|points|grade|status)", re.I)
# The words in the brackets are translated: [Total Pts: 10 Score]. "up to 10" marks a total.
BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?) ?\[[^\[\]:]+: *(?P<computed>[^\d\]]*)(?P<maximum>[\d.,]+) *(?P<kind>[^\]]*)\]"
    r" *(?:\|(?P<id>\d+))?",
    re.DOTALL,
)
_BRIGHTSPACE_COLUMN = re.compile(
    r"(?P<title>.*?) Points Grade *(?:<.*?Max ?Points: *(?P<maximum>[\d.,]+).*>|<.*>)?", re.I
)


def read_canvas(table: CsvTable) -> Gradebook | None:
    user_id, section = table.column("ID"), table.column("Section")
    maxima = next(
        (row for row in table.rows[:3] if "pointspossible" in map(squashed, row.cells)), None
    )
    headings = [heading.strip() for heading in table.header]
    numbered = any(map(_CANVAS_COLUMN.fullmatch, headings))
    if user_id is None or not (maxima or numbered or table.column("SIS Login ID")):
        return None
    roles = person_columns(table) | {"canvas_id": user_id}
    del roles["id"]
    if "student" in roles:
        roles["name"] = roles.pop("student")
    columns = []
    for index in range(len(headings)):
        match = _CANVAS_COLUMN.fullmatch(headings[index])
        maximum = number_in(maxima[index]) if maxima else None
        if match:
            columns.append(Column(index, match[0], match["title"], maximum, match["id"]))
        elif (
            index <= max(user_id, section or 0)
            or index in roles.values()
            or _CANVAS_COMPUTED.search(headings[index])
        ):
            continue
        elif headings[index] and (maximum is not None or not (numbered or maxima)):
            columns.append(Column(index, headings[index], headings[index], maximum))
    rows = [row for row in table.rows if row is not maxima]
    return Gradebook("canvas", table, students_in(rows, roles), columns)


def read_blackboard(table: CsvTable) -> Gradebook | None:
    found = _matching(table, BLACKBOARD_COLUMN)
    if not found:
        return None
    roles = person_columns(table)
    if "username" not in roles and min(found) > 2:
        roles |= {"last": 0, "first": 1, "username": 2}
    columns = [
        Column(index, match[0], match["title"], _blackboard_maximum(match), match["id"] or "")
        for index, match in found.items()
        if not match["computed"] and match["kind"].strip().lower() not in ("text", "letter")
    ]
    return Gradebook("blackboard", table, students_in(table.rows, roles), columns)


def read_brightspace(table: CsvTable) -> Gradebook | None:
    found = _matching(table, _BRIGHTSPACE_COLUMN)
    if not found and table.column("End-of-Line Indicator", "OrgDefinedId") is None:
        return None
    columns = [
        Column(index, match[0], match["title"], number_in(match["maximum"] or ""))
        for index, match in found.items()
    ]
    return Gradebook("brightspace", table, students_in(table.rows, person_columns(table)), columns)


def _blackboard_maximum(match: re.Match[str]) -> float | None:
    if match["kind"].strip().lower() == "percentage":
        return 100
    return number_in(re.sub(r",(?=\d{3}\b)", "", match["maximum"]))


def _matching(table: CsvTable, pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
    found = (pattern.fullmatch(heading.strip()) for heading in table.header)
    return {index: match for index, match in enumerate(found) if match}
