"""An answer that fails for want of a library is left ungraded, since the fault is the machine's."""

from ..course.suite import Suite
from ..execution.loading.libraries import KNOWN_LIBRARIES
from ..execution.protocol import Run
from .results import ExerciseResult, Headline


def ungraded_for_a_library(suite: Suite, run: Run, points: float) -> ExerciseResult | None:
    """The result without a score, if a missing library made the answer raise or fail to load.

    It repeats nothing from the student's process but a known library's name.
    """
    errors = [located.raised for located in run.located if located.state == "broken"]
    errors += [outcome.raised for outcome in run.outcomes if outcome]
    named = {error.missing_library for error in errors if error and error.missing_library}
    return ungraded_for_lack_of(named - {*suite.task.forbidden}, suite.id, suite.title, points)


def ungraded_for_lack_of(
    named: set[str], id: str, title: str, points: float
) -> ExerciseResult | None:
    """The result without a score, if any of these modules is a known library."""
    packages = named & KNOWN_LIBRARIES.keys()
    if not packages:
        return None
    library = KNOWN_LIBRARIES[min(packages)]
    return ExerciseResult(
        id,
        title,
        None,
        points,
        "grader_error",
        headline=Headline(
            "run",
            f"Your answer needs the library {library}, which is not installed here.",
            "It can be graded once the library is installed. If the course does not allow that "
            "library, write your answer without it.",
        ),
        staff_message=(
            f"The answer needs {library}, which is not installed. Install it "
            f"(pip install {library}) and grade again, or mark the exercise by hand."
        ),
        missing_library=library,
    )
