"""All that decides one student's grade and report, apart from the raw result."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from ..course.policy_spec import DeadlineSpec
from ..grades.deadlines import Deadline
from ..grades.grades import Attempt, Grade, grade_attempt
from ..grades.marks import Adjustment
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
        attempt = Attempt(result, self.arrived, self.adjustments, record.held, self.origin.late)
        return grade_attempt(attempt, Deadline(spec, self.extension.until, self.extension.waived))

    def stamp(self, record: Record) -> bytes:
        """The last line of a report, which shows whether it is still up to date."""
        digest = hashlib.sha256(record.checksum + ascii(self).encode()).hexdigest()
        return f"\n<!-- {digest[:32]} -->\n".encode()
