"""Libraries that exercises declare, and that are not installed here."""

import importlib.util
import sys
from collections.abc import Iterable

from ..errors import CourseError
from ..execution.loading.libraries import KNOWN_LIBRARIES
from .exercise import Exercise


def missing_libraries(exercise: Exercise) -> list[str]:
    """The names to install them by. A name that is no known library's may be a slip."""
    packages = {name.partition(".")[0] for name in exercise.spec.packages} & KNOWN_LIBRARIES.keys()
    return sorted({KNOWN_LIBRARIES[p] for p in packages if not importlib.util.find_spec(p)})


def install_command(libraries: Iterable[str]) -> str:
    return f"{sys.executable} -m pip install {' '.join(sorted(set(libraries)))}"


def require_libraries(assignment: str, exercises: Iterable[Exercise]) -> None:
    """Raise CourseError, naming all that must be installed, unless the exercises can run here."""
    missing = {each.id: libraries for each in exercises if (libraries := missing_libraries(each))}
    if missing:
        needs = "".join(f"  {id} needs {', '.join(names)}\n" for id, names in missing.items())
        command = install_command(name for names in missing.values() for name in names)
        raise CourseError(
            f"`{assignment}` needs libraries that are not installed:\n{needs}"
            f"Install them with: {command}"
        )
