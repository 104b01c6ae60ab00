"""Extensions and adjustments, checked and sorted by student. Rows apply in their order."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from ..course.dates import read_moment
from ..course.documents import suggestion
from ..course.policy_spec import DeadlineSpec
from ..errors import GraderError
from ..grades.marks import Adjustment, check_points
from ..grades.matching import Submitters
from ..grades.people import Origin
from ..grading.grader import Grader
from ..lms.tables import number_in
from .folder import ResultsFolder, write_json
from .staff_tables import ADJUSTMENT_COLUMNS, EXTENSION_COLUMNS, Ledger
from .stored_results import read_record
from .terms import Extension

Cells = Mapping[str, str]

_DURATION = re.compile(r"\+?\s*(\d{1,4}(?:[.,]\d+)?)\s*(weeks?|days?|hours?|minutes?|[wdh])")
_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes"}
_WAIVED = ("waived", "waive", "excused")


class Amendments:
    """`strays` are rows for nobody known, which may yet apply once their student hands in."""

    def __init__(self, folder: ResultsFolder, grader: Grader, people: Submitters) -> None:
        self._folder, self._grader, self._people = folder, grader, people
        self._known_out_of = _read_out_of(folder.out_of)
        self._out_of: dict[str, float] = {}
        self._repeats: Counter[object] = Counter()
        self.extensions: dict[str, Extension] = {}
        self.adjustments: dict[str, list[Adjustment]] = defaultdict(list)
        self.strays: list[tuple[str, str]] = []
        self.extension_ledger = Ledger(folder.extensions, EXTENSION_COLUMNS)
        self.adjustment_ledger = Ledger(folder.adjustments, ADJUSTMENT_COLUMNS)
        self._read(self.extension_ledger, self.extend)
        self._read(self.adjustment_ledger, self.adjust)

    def extend(self, student: str | None, cells: Cells) -> None:
        spec = self._grader.assignment.spec
        extension = self.extensions.get(student or "", Extension())
        if not (cells["until"] or cells["submitted"]):
            raise ValueError("expected a date or a length of time under `until`")
        if cells["until"].lower() in _WAIVED:
            extension = replace(extension, waived=True)
        elif cells["until"]:
            extension = replace(extension, waived=False, until=_until(cells["until"], spec))
        if cells["submitted"]:
            extension = replace(extension, submitted=read_moment(cells["submitted"], spec.zone))
        if student:
            self.extensions[student] = extension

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

    def _read(self, ledger: Ledger, take: Callable[[str | None, Cells], None]) -> None:
        for place, cells in ledger.rows():
            try:
                if not cells["student"]:
                    raise ValueError("expected a student")
                found = self._people.find(cells["student"])
                take(found.student if isinstance(found, Origin) else None, cells)
            except ValueError as error:
                raise GraderError(f"{ledger.path.parent / place}: {error}") from None
            waits_for_work = found is not None and ledger is self.extension_ledger
            if not isinstance(found, Origin) and not waits_for_work:
                self.strays.append((cells["student"], place))

    def _item(self, student: str, typed: str) -> tuple[str, float]:
        """The id and the worth of one of this student's items, or of the total."""
        if typed.lower() in ("", "total"):
            return "", self._grader.assignment.points
        items = self._grader.ungraded(student, GraderError()).items
        for item in items:
            if typed.casefold() in (item.id.casefold(), item.title.casefold()):
                return item.id, item.max_score
        ids = [item.id for item in items]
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
