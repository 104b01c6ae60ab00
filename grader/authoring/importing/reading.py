"""Telling what a file or folder holds, and reading it with the right reader."""

import re
from pathlib import Path

from ...course.notebooks.sources import imported_names, parse_notebook
from ...errors import GraderError
from .files import gather_files
from .imported import Imported, ImportedSource, as_id
from .modules import with_markers
from .nbgrader import is_nbgrader, read_nbgrader
from .otter import is_otter, read_otter
from .pytest_files import is_test_file, parse_file, read_tests

_EXPECTED = (
    "Give an nbgrader source notebook or folder, an otter-grader master notebook, or a folder "
    "with test_*.py files and the module that they test."
)


def read_assignments(path: Path, id: str | None) -> list[Imported]:
    """One assignment, or one for each folder of an nbgrader course's source/."""
    if not path.exists():
        raise GraderError(f"There is no file or folder {path}.")
    path = path.resolve()
    if path.is_file():
        return [_read(path.parent, [path], id or as_id(path.stem.removeprefix("test_")), path.stem)]
    if not _notebooks(path) and (path / "source").is_dir():
        path = path / "source"
    if found := _notebooks(path):
        return [_read(path, found, id or as_id(path.name), path.name)]
    folders = [each for each in sorted(path.iterdir()) if each.is_dir() and _notebooks(each)]
    if (folders and path.name == "source") or (folders and not _test_files(path)):
        names = [as_id(each.name) for each in folders]
        ids = (
            [id] if id and len(folders) == 1 else [f"{id}_{name}" if id else name for name in names]
        )
        return [_read(f, _notebooks(f), each, f.name) for f, each in zip(folders, ids, strict=True)]
    return [_read(path, _test_files(path), id or as_id(path.name), path.name)]


def _notebooks(folder: Path) -> list[Path]:
    """Those with tests or solutions."""
    paths = sorted(folder.glob("[!.]*.ipynb"))
    marks = rb'"grade_id"|BEGIN QUESTION'
    return [path for path in paths if re.search(marks, path.read_bytes(), re.IGNORECASE)]


def _test_files(folder: Path) -> list[Path]:
    found = (path for pattern in ("*.py", "test*/*.py") for path in sorted(folder.glob(pattern)))
    return [path for path in found if is_test_file(path)]


def _read(folder: Path, paths: list[Path], id: str, title: str) -> Imported:
    if not paths:
        raise GraderError(f"{folder} holds nothing to import. {_EXPECTED}")
    if paths[0].suffix == ".py":
        tests = paths if is_test_file(paths[0]) else _test_files(folder)
        return Imported(id, title, _read_modules(folder, tests, id))
    if len(paths) == 1:
        sources = [_read_notebook(paths[0], f"{id}.ipynb", id)]
    else:
        sources = [_read_notebook(path, path.name, f"{id}-{as_id(path.stem)}") for path in paths]
    others = [] if len(paths) == 1 else sorted({*folder.glob("[!.]*.ipynb")} - {*paths})
    notes = [f"{path.name}: left out, as it has no tests or solutions." for path in others]
    return Imported(id, title, sources, notes)


def _read_notebook(path: Path, name: str, prefix: str) -> ImportedSource:
    notebook = parse_notebook(path.read_text("utf-8-sig", errors="replace"), str(path))
    language = notebook.get("metadata", {}).get("kernelspec", {}).get("language") or "python"
    if "python" not in language.lower():
        raise GraderError(f"{path} is in {language}, and only Python can be graded.")
    source = ImportedSource(path, name)
    if is_otter(notebook):
        read_otter(notebook, source, prefix)
    elif is_nbgrader(notebook):
        read_nbgrader(notebook, source, prefix)
    else:
        raise GraderError(
            f"{path} has no nbgrader cells and no otter-grader questions. {_EXPECTED}"
        )
    gather_files(source)
    return source


def _read_modules(folder: Path, tests: list[Path], id: str) -> list[ImportedSource]:
    """The modules that the tests import are the solution. The first source holds all the tests."""
    text = "\n".join(path.read_text("utf-8", errors="replace") for path in tests)
    names = sorted(name for name in imported_names(text) if not re.search("test|helper|util", name))
    places = (folder, folder / "src", folder / "solution", folder.parent)
    found = (
        [path for name in names if (path := place / f"{name}.py").is_file()] for place in places
    )
    modules = next(filter(None, found), None)
    if not modules:
        raise GraderError(
            f"The tests in {folder} import no solution module beside them. {_EXPECTED}"
        )
    sources, words = [], set(re.findall(r"\w+", text))
    for path in modules:
        parse_file(path)
        sources.append(ImportedSource(path, path.name))
        sources[-1].add_cell(
            "code", with_markers(path.read_text("utf-8-sig", errors="replace"), words)
        )
    for path in tests:
        read_tests(path, sources[0], id)
    gather_files(sources[0], left_out=[*modules, *tests])
    return sources
