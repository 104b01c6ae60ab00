"""The autograder zip: two scripts, this package, and what one assignment needs of its course."""

import ast
import json
import stat
import sys
import zipfile
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from ...course.course import Assignment
from ...course.exercise import Exercise
from ...course.questions.paper import paper_for
from ...course.seeds import Seeds
from ...course.suites import prepare
from ...errors import CourseError
from ...execution.sandbox.launch import PACKAGE_FOLDER, import_packages
from ...files import replacing

SETTINGS = "settings.json"
FORMAT = 1

_SCRIPTS = Path(__file__).with_name("scripts")
_LEFT_OUT = ("builtin", "server", "lti")


def check(assignment: Assignment) -> None:
    """Raise now for a fault that would stop every student's grading."""
    for exercise in assignment.exercises.candidates.values():
        import_packages(exercise.spec.packages)
        prepare(exercise, Seeds(b"a trial before any student"))
    if assignment.questions.candidates:
        paper_for(assignment, "a trial student")


def write_bundle(assignment: Assignment, path: Path) -> None:
    check(assignment)
    settings = {"format": FORMAT, "assignment": assignment.id, "secret": assignment.course.secret}
    members = {
        SETTINGS: json.dumps(settings, indent=2).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(assignment)).encode(),
        **_read("package/grader", PACKAGE_FOLDER, _package_files()),
        **_read("course", assignment.course.root, assignment.files),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        # Whoever can read it has the references and the secret.
        Path(file.name).chmod(0o600)
        for script in ("setup.sh", "run_autograder"):
            # As text, since a checkout on Windows may have given them line ends that Bash refuses.
            archive.writestr(_entry(script, 0o755), (_SCRIPTS / script).read_text("utf-8"))
        for name, content in members.items():
            archive.writestr(_entry(name, 0o644), content)


def _entry(name: str, mode: int) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.create_system = 3  # Unix, the only system whose modes are honoured.
    entry.external_attr = (stat.S_IFREG | mode) << 16
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry


def _read(prefix: str, root: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    files = sorted(path for path in paths if path.is_file())
    return {f"{prefix}/{file.relative_to(root).as_posix()}": file.read_bytes() for file in files}


def _package_files() -> Iterator[Path]:
    for path in PACKAGE_FOLDER.rglob("*"):
        parts = path.relative_to(PACKAGE_FOLDER).parts
        if parts[0] not in _LEFT_OUT and "__pycache__" not in parts:
            yield path


def _requirements(assignment: Assignment) -> list[str]:
    """Ranges and not this machine's versions, which Gradescope's Python may be too old for."""
    own = [line for line in metadata.requires("eigen-grader") or () if "extra ==" not in line]
    modules = {name for exercise in assignment.used_exercises for name in _modules(exercise)}
    modules |= {name for source in assignment.sources for name in source.imported}
    modules -= {*sys.stdlib_module_names, "grader", "numpy", "scipy"}
    providers = metadata.packages_distributions() if modules else {}
    declared = {name for each in assignment.used_exercises for name in each.spec.packages}
    for name in declared:
        if (top := name.partition(".")[0]) in modules and top not in providers:
            raise CourseError(f"{name} was not installed by pip, so Gradescope cannot install it.")
    return own + sorted({name for module in modules for name in providers.get(module, ())})


def _modules(exercise: Exercise) -> Iterator[str]:
    """The top-level modules that an exercise declares, or that its reference imports."""
    names = list(exercise.spec.packages)
    for node in ast.walk(ast.parse(exercise.reference.source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    return (name.partition(".")[0] for name in names)
