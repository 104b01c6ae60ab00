"""Fair, confined and fast auto-grading for numerical and machine-learning courses.

The public names load on first use: the sandbox imports this package too, and must stay small.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .author import alternative as alternative
    from .author import mistake as mistake
    from .batch.adjusting import Results as Results
    from .batch.run import grade_class as grade_class
    from .batch.workers.settings import WorkerSettings as WorkerSettings
    from .course.course import Course as Course
    from .errors import GraderError as GraderError
    from .grading.grader import Grader as Grader
    from .report.student import render_report as render_report

__version__ = "0.1.0"

_HOMES = {
    "Course": "course.course",
    "Grader": "grading.grader",
    "GraderError": "errors",
    "Results": "batch.adjusting",
    "WorkerSettings": "batch.workers.settings",
    "alternative": "author",
    "grade_class": "batch.run",
    "mistake": "author",
    "render_report": "report.student",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
