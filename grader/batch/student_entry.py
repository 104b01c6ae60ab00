"""One student of a results folder: who they are, their extension and their adjustments."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..course.policy_spec import DeadlineSpec
from ..grades import hand_marks
from ..grades.adjustments import Adjustment
from ..grades.deadlines import Deadline
from ..grades.grades import Attempt, Grade, grade_attempt
from ..grades.people import Origin, label_of
from ..grading.results import ExerciseResult, QuestionResult, Result
from ..lms.gradebooks import SubmissionStatus
from .folder import report_name
from .stored_results import StoredResult

_SHARED = ("id", "title", "score", "max_score", "status", "mistake", "staff_message")


@dataclass(frozen=True)
class Extension:
    """`submitted` is when the work really came in, where the download is silent or wrong."""

    until: datetime | None = None
    waived: bool = False
    submitted: datetime | None = None


@dataclass(frozen=True)
class StudentEntry:
    """`origin` has the roster's details. `edition` changes with the assignment's files."""

    origin: Origin
    extension: Extension
    adjustments: tuple[Adjustment, ...]
    edition: str
    status: SubmissionStatus | None = None
    marks: tuple[hand_marks.HandMark, ...] = ()

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (person.name for person in self.origin.authors)))

    @property
    def ids(self) -> list[str]:
        """From the download and the roster."""
        people = (self.origin.person, *self.origin.members)
        return list(dict.fromkeys(id for person in people for id in person.aliases))

    @property
    def label(self) -> str:
        return label_of(self.name, self.origin.student)

    @property
    def arrived(self) -> datetime | None:
        return self.extension.submitted or self.origin.submitted

    @property
    def set_scores(self) -> dict[str, str]:
        """Each item whose score staff have set, or "" for the total, with a digest of its rows."""
        rows = defaultdict(list)
        for each in self.adjustments:
            if not each.adds:
                rows[each.item].append((each.points, each.comment))
        return {
            item: hashlib.sha256(ascii(r).encode()).hexdigest()[:16] for item, r in rows.items()
        }

    def grade(self, spec: DeadlineSpec, record: StoredResult, result: Result) -> Grade:
        given = hand_marks.by_key(self.marks)
        changes = (*hand_marks.adjustments(result, record.upload, given), *self.adjustments)
        attempt = Attempt(result, self.arrived, changes, record.held, self.origin.late)
        return grade_attempt(attempt, self.deadline(spec))

    def deadline(self, spec: DeadlineSpec) -> Deadline:
        until = self.extension.until
        if not until and self.status and self.status.extension:
            until = datetime.fromisoformat(self.status.extension).replace(tzinfo=spec.zone)
        return Deadline(spec, until, self.extension.waived)

    def stamp(self, record: StoredResult) -> bytes:
        """The last line of a report, which shows whether it is still up to date."""
        digest = hashlib.sha256(record.checksum + ascii(self).encode()).hexdigest()
        return f"\n<!-- {digest[:32]} -->\n".encode()


def results_entry(entry: StudentEntry, grade: Grade) -> dict[str, Any]:
    """One submission as results.json gives it."""
    student, result = entry.origin.student, grade.result
    return {
        "student": student,
        "name": entry.name,
        "score": grade.score,
        "max_score": result.max_score,
        "report": report_name(student),
        "raw_score": result.score,
        "held": grade.held,
        "penalty": grade.penalty,
        "adjustment": grade.adjustment,
        "late": grade.lateness.late,
        "pending": grade.pending,
        "reasons": grade.reasons,
        "unreadable": result.unreadable,
        "notes": result.notes,
        "exercises": [_exercise(each) for each in result.exercises],
        "questions": [_question(each) for each in result.questions],
        "seed": result.seed,
        "origin": entry.origin.to_json(),
    }


def _exercise(result: ExerciseResult) -> dict[str, Any]:
    return {
        **{name: getattr(result, name) for name in (*_SHARED, "file", "notes")},
        "headline": result.headline and result.headline.text,
        "advice": result.headline and result.headline.advice,
        "groups": [vars(group) for group in result.groups],
    }


def _question(result: QuestionResult) -> dict[str, Any]:
    return {name: getattr(result, name) for name in (*_SHARED, "answer", "feedback")}
