"""An assignment's public checks, as a handout stores them."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...course.notebooks.outline import Outline
from ...course.suite import Reveal, Suite
from ...errors import GraderError
from ...execution.protocol import Run, Task
from ...execution.runtime.arguments import pack
from ...grading.assess import assess
from ...grading.results import ExerciseResult, Result
from ...grading.reveal import revealed
from . import pickles

KIT = Path(str(sys.modules[__name__.partition(".")[0]].__file__)).absolute().parent
HANDOUT = KIT.parent
SUFFIX = ".practice"
_UNPACK_AGAIN = "Unpack the handout again, into a new folder, and copy your work there."
_FORM_ONLY = "Only its form is checked here. Its value is checked when you hand in."


@dataclass(frozen=True)
class Practice:
    """The suites' data files are left empty here, as they lie beside the student's work."""

    assignment: str
    reveal: Reveal
    suites: tuple[Suite, ...]
    outlines: tuple[Outline, ...] = ()
    points: Mapping[str, float] = field(default_factory=dict)

    def result(self, suite: Suite, run: Run) -> ExerciseResult:
        """What a report would reveal, and always the errors of the student's own code."""
        whole = assess(suite, run, 1)
        if whole.status == "passed" and any(case.fixed for case in suite.cases):
            whole = replace(whole, notes=(*whole.notes, _FORM_ONLY))
        (shown,) = revealed(Result("", self.assignment, 0, (whole,)), self.reveal).exercises
        if shown.case:
            return shown
        own = whole.headline if whole.headline and whole.headline.kind == "run" else None
        error = whole.load_error or (whole.case.raised if whole.case else None)
        return replace(shown, headline=shown.headline or own, load_error=error, notes=whole.notes)


def load_practice(assignment: str) -> Practice:
    path = KIT / f"{assignment}{SUFFIX}"
    try:
        practice: Practice = pickles.loads(path.read_bytes())
    except ImportError as error:
        raise GraderError(f"The checks need the package {error.name}. Install it.") from None
    except Exception:
        raise GraderError(f"{path} is missing or damaged. {_UNPACK_AGAIN}") from None
    return practice


def files_of(names: Iterable[str]) -> dict[str, bytes]:
    try:
        return {name: (HANDOUT / name).read_bytes() for name in names}
    except OSError as error:
        raise GraderError(f"{error.filename} cannot be read. {_UNPACK_AGAIN}") from None


def task_of(suite: Suite) -> Task:
    # Pickled anew, since this package goes by another name here.
    calls = (replace(c, arguments=pack(*pickles.loads(c.arguments))) for c in suite.task.calls)
    return replace(suite.task, data=files_of(suite.task.data), calls=tuple(calls))
