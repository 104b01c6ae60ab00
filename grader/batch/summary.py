"""What `grade_class` and `Results` return."""

from dataclasses import dataclass
from pathlib import Path

from ..grades.grades import Grade
from ..grades.regrades import ScoreChange
from ..grades.statistics import ClassStatistics
from .class_state import ClassState


@dataclass(frozen=True)
class Summary:
    """`scores` has everyone's final score, or None where there is none yet.

    `given` are the students in this run's paths, and `graded` those whose code had to be run.
    `concerns` lists what needs attention by cause. There are no `statistics` if nothing changed.
    """

    scores: dict[str, float | None]
    changes: tuple[ScoreChange, ...]
    concerns: dict[str, list[str]]
    statistics: ClassStatistics | None
    state: ClassState
    notes: tuple[str, ...] = ()
    graded: tuple[str, ...] = ()

    @property
    def given(self) -> list[str]:
        return self.state.given

    def grade(self, student: str) -> Grade:
        """One student's whole result, and how the final score follows from it."""
        if student not in self.scores or not (record := self.state.stored(student)):
            raise KeyError(student)
        spec = self.state.grader.assignment.spec
        return self.state.entry(student).grade(spec, record, record.whole_result())

    def report(self, student: str) -> Path:
        return self.state.folder.report(student)
