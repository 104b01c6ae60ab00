"""All that decides one student's grade and report, apart from the raw result."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from ..course.policy_spec import DeadlineSpec
from ..grades.grades import Adjustment, Grade, derive
from ..grades.lateness import Lateness, lateness, marked_late
from ..grades.people import Origin
from ..grading.results import Result
from .stored_results import Record


@dataclass(frozen=True)
class Extension:
    """`submitted` is when the work really came in, where the download is silent or wrong."""

    until: datetime | None = None
    waived: bool = False
    submitted: datetime | None = None


@dataclass(frozen=True)
class Terms:
    """`origin` has the roster's details. `edition` changes with the assignment's files."""

    origin: Origin
    extension: Extension
    adjustments: tuple[Adjustment, ...]
    edition: str

    @property
    def name(self) -> str:
        people = self.origin.members or [self.origin.person]
        return ", ".join(filter(None, (person.name for person in people)))

    @property
    def label(self) -> str:
        student = self.origin.student
        return f"{self.name} ({student})" if self.name not in ("", student) else student

    @property
    def arrived(self) -> datetime | None:
        return self.extension.submitted or self.origin.submitted

    def grade(self, spec: DeadlineSpec, record: Record, result: Result) -> Grade:
        return derive(result, self._lateness(spec), self.adjustments, record.floor)

    def stamp(self, record: Record) -> bytes:
        """The last line of a report, which shows whether it is still up to date."""
        digest = hashlib.sha256(record.checksum + ascii(self).encode()).hexdigest()
        return f"\n<!-- {digest[:32]} -->\n".encode()

    def _lateness(self, spec: DeadlineSpec) -> Lateness:
        if self.extension.waived:
            return Lateness()
        if self.origin.late and not self.arrived:
            return marked_late(spec, self.extension.until)
        return lateness(spec, self.arrived, self.extension.until)
