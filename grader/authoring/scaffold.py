"""Starting a course, or something in it. Nothing here overwrites a file."""

import builtins
import json
import keyword
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..course.course import Course
from ..course.documents import suggestion
from ..course.location import FOLDERS, builtin_root, is_course
from ..errors import GraderError
from .layout import NOUN_OF_FOLDER, folders_by_noun
from .schemas import schema_files, schema_line

_ID = re.compile(r"[^\W_][\w-]{0,79}")
_NAMES_IN_USE = {"alternative", "check", "mistake", "np", "plain_loop", *keyword.kwlist}
_SETTINGS = {
    ".gitignore": b".grader/\n__pycache__/\n.pytest_cache/\n/results*/\n/submissions*\n",
    # Otherwise pytest would also run the checks of any handout that is built here.
    "pytest.ini": f"[pytest]\ntestpaths = {' '.join(NOUN_OF_FOLDER)}\n".encode(),
}


def start_course(root: Path, *, empty: bool) -> None:
    """Write a new course. A README or settings that are already there are kept."""
    if is_course(root):
        raise GraderError(f"{root} is already a course. `grader new` adds to it.")
    files = (
        {f"{folder}/.gitkeep": b"" for folder in (*FOLDERS, "data")} if empty else _builtin_files()
    )
    readme = _starter("README.md", TITLE=_title(root.resolve().name)).encode()
    _create(root, files, {"README.md": readme, **_SETTINGS, **schema_files()})


def start(course: Course, noun: str, id: str, items: Sequence[str] = ()) -> list[Path]:
    """Write a new exercise, question, or assignment of `items`. Returns the files to edit."""
    check_id(id)
    if taken := [other for other in folders_by_noun(course)[noun] if other.lower() == id.lower()]:
        raise GraderError(f"The course already has the {noun} `{taken[0]}`.")
    if noun == "assignment":
        files = _assignment(course, id, items)
    else:
        files = _exercise(id) if noun == "exercise" else _question(id)
    _create(course.root, {name: text.encode() for name, text in files.items()}, schema_files())
    return [course.root / name for name in files]


def check_id(id: str) -> None:
    if not _ID.fullmatch(id):
        raise GraderError(f"{id!r} cannot be an id. Use letters, digits, _ and -, as in week_1.")


def _builtin_files() -> dict[str, bytes]:
    builtin = builtin_root()
    paths = (path for folder in (*FOLDERS, "data") for path in (builtin / folder).rglob("*"))
    files = {}
    for path in paths:
        if path.is_file() and "__pycache__" not in path.parts:
            noun = NOUN_OF_FOLDER.get(path.parent.name) if path.suffix == ".yaml" else None
            lead = schema_line(noun).encode() if noun else b""
            content = lead + path.read_bytes().removeprefix(lead)
            files[path.relative_to(builtin).as_posix()] = content
    return files


def _exercise(id: str) -> dict[str, str]:
    function = id.replace("-", "_")
    if not function.isidentifier() or function in _NAMES_IN_USE or hasattr(builtins, function):
        function = f"my_{function}"
    spec = _starter("exercise.yaml", ID=id, TITLE=yaml_scalar(_title(id)), FUNCTION=function)
    return {
        f"exercises/{id}.yaml": schema_line("exercise") + spec,
        f"reference/{id}.py": _starter("reference.py", FUNCTION=function),
    }


def _question(id: str) -> dict[str, str]:
    spec = _starter("question.yaml", TITLE=yaml_scalar(_title(id)))
    return {f"question_bank/{id}.yaml": schema_line("question") + spec}


def _assignment(course: Course, id: str, items: Sequence[str]) -> dict[str, str]:
    """A new assignment, by default of every exercise. An empty course gets an exercise too."""
    known = [*course.exercises, *course.questions]
    for item in items:
        if item not in known:
            hint = suggestion(item, known)
            raise GraderError(f"The course has no exercise or question `{item}`{hint}")
    chosen = dict.fromkeys(items or course.exercises or course.questions or [id])
    questions = [x for x in chosen if x in course.questions and x not in course.exercises]
    exercises = [x for x in chosen if x not in questions]
    lines = [
        f"title: {yaml_scalar(_title(id))}",
        *_listed("exercises:  # or {id: ..., points: 20}, or {pick: 2, tags: [...]}", exercises),
        *_listed("questions:", questions),
        "reveal: everything  # or hints, groups, score",
    ]
    text = yaml_file("assignment", lines)
    return {f"assignments/{id}.yaml": text, **({} if known else _exercise(id))}


def _listed(heading: str, ids: Sequence[str]) -> list[str]:
    return [heading, *(f"  - {yaml_scalar(id)}" for id in ids)] if ids else []


def yaml_scalar(value: object) -> str:
    """The value as YAML, with text quoted where it would be read as something else."""
    if isinstance(value, float):
        return f"{value:.10g}"
    is_plain = isinstance(value, str) and re.fullmatch(
        r"(?!(?i:true|false|null)$)[^\W\d_]([\w .`'-]*[\w.])?", value
    )
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


def yaml_file(noun: str, lines: Sequence[str]) -> str:
    return schema_line(noun) + "".join(f"{line}\n" for line in lines)


def _title(id: str) -> str:
    words = re.sub(r"[_-]+", " ", id).strip()
    return words[:1].upper() + words[1:]


def _starter(name: str, **blanks: str) -> str:
    text = (Path(__file__).with_name("starters") / f"{name}.txt").read_text("utf-8")
    return re.sub(r"@([A-Z]+)@", lambda blank: blanks[blank[1]], text)


def _create(root: Path, files: Mapping[str, bytes], unless_there: Mapping[str, bytes]) -> None:
    for name in files:
        if (root / name).exists():
            raise GraderError(f"{root / name} is already there, so nothing was written.")
    for name, content in {**unless_there, **files}.items():
        path = root / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
