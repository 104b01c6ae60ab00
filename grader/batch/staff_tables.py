"""The two tables in a results folder that staff write, by hand or with `grader adjust`."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from ..course.dates import read_moment
from ..course.documents import suggestion
from ..course.policy_spec import DeadlineSpec
from ..errors import GraderError
from ..files import write_atomically
from ..grades.adjustments import Adjustment, check_points
from ..grades.matching import Submitters
from ..grades.people import Origin, Person
from ..grades.spreadsheet import safe_cell
from ..grading.grader import Grader
from ..lms.tables import EXCEL_ENCODING, CsvTable, Row, id_in, number_in, read_table
from .folder import ResultsFolder, write_json
from .stored_results import read_record
from .student_entry import Extension

_SYNONYMS = {
    "student": ("student id", "id", "sid", "username", "email", "name"),
    "item": ("exercise", "question"),
    "until": ("extension", "due", "deadline", "due date", "new deadline"),
    "set": ("score", "mark"),
    "add": ("adjustment", "bonus"),
    "comment": ("comments", "reason", "note"),
}
EXTENSION_COLUMNS = ("student", "until", "submitted", "comment")
ADJUSTMENT_COLUMNS = ("student", "item", "set", "add", "comment")
Cells = Mapping[str, str]
_DURATION = re.compile(r"\+?\s*(\d{1,4}(?:[.,]\d+)?)\s*(weeks?|days?|hours?|minutes?|[wdh])")
_GROUPED_DIGITS = re.compile(r"\d{1,3}([,.\s]\d{3})+")
_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes"}
_WAIVED = ("waived", "waive", "excused")


@dataclass(frozen=True)
class StaffTable:
    path: Path
    columns: tuple[str, ...]

    def rows(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row's place, for messages, and its text under each column."""
        if self._start():
            return
        table = self._table()
        places = {name: _column(table, name) for name in self.columns}
        self._refuse_misspelt_headings(table, places)
        for row in table.rows:
            place = f"{self.path.name}, line {row.line}"
            if any(cell.strip() for cell in row.cells[len(table.header) :]):
                raise GraderError(
                    f"{place}: more cells than headings. Put quotation marks around text "
                    f"that holds {table.style.separator!r}."
                )
            yield place, {name: row[at].removeprefix("'") for name, at in places.items()}

    def append(self, entry: Mapping[str, str]) -> None:
        """The table keeps its own title, separator and columns."""
        table = self._table()
        missing = [name for name, text in entry.items() if text and _column(table, name) is None]
        table = replace(table, header=[*table.header, *missing])
        if table.style.encoding == EXCEL_ENCODING:
            # It cannot hold every name or comment.
            table = replace(table, style=replace(table.style, encoding="utf-8-sig"))
        cells = {
            _column(table, name): text if name in ("set", "add") else safe_cell(text)
            for name, text in entry.items()
        }
        table.rows.append(Row(0, [cells.get(at, "") for at in range(len(table.header))]))
        write_atomically(self.path, table.content(titled=True))

    def _refuse_misspelt_headings(self, table: CsvTable, places: Mapping[str, int | None]) -> None:
        """Under a heading that is not known, an item's mark would be taken for the total."""
        known = {table.column(word) for name in places for word in (name, *_SYNONYMS.get(name, ()))}
        unknown = [text for at, text in enumerate(table.header) if text.strip() and at not in known]
        if unknown and None in places.values():
            raise GraderError(
                f"{self.path}: the heading {unknown[0]!r} is not known. "
                f"Expected {', '.join(self.columns)}."
            )

    def _start(self) -> bool:
        """Write the header if the file is missing or blank. True if it holds only that."""
        header = ("\ufeff" + ",".join(self.columns) + "\r\n").encode()
        content = self.path.read_bytes() if self.path.exists() else b""
        if is_blank := not content.strip(b"\xef\xbb\xbf\r\n\t ,;"):
            write_atomically(self.path, header)
        return is_blank or content == header

    def _table(self) -> CsvTable:
        self._start()
        return read_table(self.path, ("student", *_SYNONYMS["student"]))


def find_student(people: Submitters, typed: str) -> Origin | Person | None:
    """Also takes an id as a spreadsheet saves it, such as 4101.0 or 4,101."""
    typed = typed.strip()
    # Such a number is never looked up as typed, since without its point 4.0 would match 40.
    if not (_GROUPED_DIGITS.fullmatch(typed) or re.fullmatch(r"\d+[.,]0+", typed)):
        return people.find(typed) or people.find(id_in(typed))
    ungrouped = re.sub(r"\D", "", typed) if _GROUPED_DIGITS.fullmatch(typed) else typed
    ids = filter(str.isdigit, (id_in(typed), ungrouped))
    readings = {found for id in ids if (found := people.find(id))}
    if len(readings) > 1:
        raise ValueError(f"{typed!r} could be {id_in(typed)} or {ungrouped}; give the id")
    return next(iter(readings), None)


def _column(table: CsvTable, name: str) -> int | None:
    return table.column(name, *_SYNONYMS.get(name, ()))


class StaffTables:
    """Both tables, checked and sorted by student. Rows apply in their order.

    `strays` are the rows for unknown students, which apply if such a student hands in.
    """

    def __init__(self, folder: ResultsFolder, grader: Grader, people: Submitters) -> None:
        self._folder, self._grader, self._people = folder, grader, people
        self._known_out_of = _read_out_of(folder.out_of)
        self._out_of: dict[str, float] = {}
        self._repeats: Counter[object] = Counter()
        self.extensions: dict[str, Extension] = {}
        self.adjustments: dict[str, list[Adjustment]] = defaultdict(list)
        self.strays: list[tuple[str, str]] = []
        self.extension_table = StaffTable(folder.extensions, EXTENSION_COLUMNS)
        self.adjustment_table = StaffTable(folder.adjustments, ADJUSTMENT_COLUMNS)
        self._read(self.extension_table, self.extend)
        self._read(self.adjustment_table, self.adjust)

    def extend(self, student: str | None, cells: Cells) -> None:
        extension = self.extended(self.extensions.get(student or "", Extension()), cells)
        if student:
            self.extensions[student] = extension

    def extended(self, extension: Extension, cells: Cells) -> Extension:
        """A student's extension after one more row."""
        spec = self._grader.assignment.spec
        if not (cells["until"] or cells["submitted"]):
            raise ValueError("expected a date or a length of time under `until`")
        if cells["until"].lower() in _WAIVED:
            extension = replace(extension, waived=True)
        elif cells["until"]:
            extension = replace(extension, waived=False, until=_until(cells["until"], spec))
        if cells["submitted"]:
            extension = replace(extension, submitted=read_moment(cells["submitted"], spec.zone))
        return extension

    def adjust(self, student: str | None, cells: Cells) -> None:
        if bool(cells["set"]) == bool(cells["add"]):
            raise ValueError("expected a number under either `set` or `add`")
        text, adds = cells["set"] or cells["add"], bool(cells["add"])
        if (points := number_in(text)) is None:
            raise ValueError(f"{text!r} is not a number")
        if not student:
            return
        item, most = self._item(student, cells["item"])
        given = (student, item, adds, round(points, 2))
        self._repeats[given] += 1
        key = json.dumps([*given, self._repeats[given]])
        out_of = self._known_out_of.get(key) or self._shown_worth(student, item, points) or most
        check_points(points, out_of, item or "the total", adds=adds)
        self._out_of[key] = out_of
        adjustment = Adjustment(round(points, 2), adds, item, cells["comment"], out_of)
        self.adjustments[student].append(adjustment)

    def remember(self) -> None:
        """Note what each row is out of, so that it keeps its share when the points change."""
        if self._out_of != self._known_out_of:
            write_json(self._folder.out_of, self._out_of)

    def _shown_worth(self, student: str, item: str, points: float) -> float | None:
        """A new row is out of what the student's report shows, if its points can be."""
        if not (record := read_record(self._folder.record(student))):
            return None
        result = record.slim_result()
        worth = {each.id: each.max_score for each in result.items} | {"": result.max_score}
        return worth.get(item) if abs(points) <= worth.get(item, 0) else None

    def _read(self, table: StaffTable, take: Callable[[str | None, Cells], None]) -> None:
        for place, cells in table.rows():
            try:
                if not cells["student"]:
                    raise ValueError("expected a student")
                found = find_student(self._people, cells["student"])
                take(found.student if isinstance(found, Origin) else None, cells)
            except ValueError as error:
                raise GraderError(f"{table.path.parent / place}: {error}") from None
            waits_for_work = found is not None and table is self.extension_table
            if not isinstance(found, Origin) and not waits_for_work:
                self.strays.append((cells["student"], place))

    def _item(self, student: str, typed: str) -> tuple[str, float]:
        """The id and the worth of one of this student's items, or of the total."""
        if typed.lower() in ("", "total"):
            return "", self._grader.assignment.points
        # With pools, the stored result knows what the student was handed.
        record = read_record(self._folder.record(student))
        drawn = self._grader.ungraded(student, GraderError()).items
        items = [*drawn, *(record.slim_result().items if record else ())]
        for item in items:
            if typed.casefold() in (item.id.casefold(), item.title.casefold()):
                return item.id, item.max_score
        ids = list(dict.fromkeys(item.id for item in items))
        hint = suggestion(typed, ids) or f"; they have {', '.join(ids)}"
        raise ValueError(f"{student} has no exercise or question `{typed}`{hint}")


def _read_out_of(path: Path) -> dict[str, float]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (TypeError, ValueError):
        raise GraderError(
            f"{path} is damaged. Restore it, or delete it to take each adjustment as it is written."
        ) from None


def _until(text: str, spec: DeadlineSpec) -> datetime:
    if not (duration := _DURATION.fullmatch(text.lower())):
        if number_in(text) is not None and len(text) < 8:
            raise ValueError(f"{text!r} is no date, and needs a unit, as in `2 days`")
        return read_moment(text, spec.zone)
    if not spec.due_at:
        raise ValueError(f"the assignment has no `due` date to add {text} to")
    length = timedelta(**{_UNITS[duration[2][0]]: number_in(duration[1]) or 0})
    return spec.due_at.astimezone(spec.zone) + length
