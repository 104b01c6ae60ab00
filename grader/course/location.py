"""Finding the course's folder. This imports little, so that commands can ask it first."""

from pathlib import Path

from ..errors import CourseError

FOLDERS = ("assignments", "exercises", "question_bank", "reference")


def is_course(folder: Path) -> bool:
    holds_items = (folder / "exercises").is_dir() or (folder / "question_bank").is_dir()
    return holds_items and any((folder / name).is_dir() for name in ("assignments", "reference"))


def builtin_root() -> Path:
    """The built-in course's folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "builtin" if (package / "builtin").is_dir() else package.parent


def find_root(given: str | Path | None = None) -> Path:
    if given is None:
        return Path.cwd() if is_course(Path.cwd()) else builtin_root()
    root = Path(given).expanduser().resolve()
    if not is_course(root):
        raise CourseError(
            f"{given} is not a course: expected the folders {', '.join(FOLDERS)}. "
            "`grader init` starts one."
        )
    return root


def stays_inside(name: str) -> bool:
    """Whether a path that a course file gives leads to no place outside its folder."""
    return not Path(name).is_absolute() and ".." not in Path(name).parts
