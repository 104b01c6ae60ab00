"""Reading an assignment's own notebooks and modules from the course's sources/ folder."""

import hashlib
import json
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ...errors import CourseError
from ...execution.submission.notebooks import cell_text
from ..documents import Document
from ..location import stays_inside
from .markers import as_handed, has_solution, without_hidden
from .outline import Outline, OutlineCell, TestedExercise
from .spec import SourceSpec

FOLDER = "sources"
LOCKED_TAG, ANSWER_TAG, SOLUTION_TAG = "locked", "answer:", "solution"
_CHECK = re.compile(r"""^check\(["']([^"'\n]+)["']\)""", re.MULTILINE)
_IMPORT = re.compile(r"^\s*(?:from +([\w.]+) +import|import +([\w., ]+)|%run +(\w+))", re.MULTILINE)
_OLD_TOOLS = {"nose", "otter"}
_IGNORED = re.compile(r"(^|/)(\.|__pycache__)")


class SourceFile:
    """`others` are the assignment's other sources, which are not files of this one."""

    def __init__(
        self,
        root: Path,
        spec: SourceSpec,
        origin: str,
        others: Collection[str],
        tested: Mapping[str, TestedExercise],
    ) -> None:
        self.spec, self.path = spec, root / FOLDER / spec.file
        self.label = f"{FOLDER}/{spec.file}"
        if (
            not stays_inside(spec.file)
            or not self.path.is_file()
            or self.path.suffix not in (".ipynb", ".py")
        ):
            raise CourseError(f"{origin}: expected a notebook or module inside {FOLDER}/")
        self._sources = {root / FOLDER / name for name in (*others, spec.file)}
        self._tested = tested

    @cached_property
    def files(self) -> dict[str, Path]:
        """The files in its folder, by their path from there. Other notebooks may hold solutions."""
        folder = self.path.parent
        paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
        return {
            name: path
            for name, path in paths.items()
            if path.is_file() and path not in self._sources
            if path.suffix != ".ipynb" and not _IGNORED.search(name)
        }

    @cached_property
    def notebook(self) -> Any:
        """A module is a notebook of one cell."""
        text = self.path.read_text("utf-8-sig", errors="replace")
        if self.path.suffix == ".py":
            return {"cells": [{"cell_type": "code", "source": text}]}
        return parse_notebook(text, self.label)

    @cached_property
    def cells(self) -> list[OutlineCell]:
        return [self._cell(number, cell) for number, cell in enumerate(self.notebook["cells"], 1)]

    @cached_property
    def checked(self) -> list[str]:
        """The ids of the exercises that are tested in it."""
        checked = [id for cell in self.cells for id in cell.checks]
        for id in checked:
            if checked.count(id) > 1:
                raise CourseError(f'{self.label}: `check("{id}")` is there twice')
        return checked

    @cached_property
    def outline(self) -> Outline:
        spec = self.spec
        return Outline(
            self.path.name,
            tuple(self.cells),
            {id: self._tested[id] for id in self.checked},
            {name: path.read_bytes() for name, path in self.files.items()},
            tuple(spec.hidden_files),
            spec.moved,
            spec.seed,
            spec.seed_variable,
            spec.seconds,
            spec.memory_mb,
        )

    @property
    def imported(self) -> set[str]:
        """The top-level modules that its solution, tests and helper modules seem to import."""
        outline = self.outline
        texts = [cell.solved for cell in outline.cells if cell.is_code]
        texts += [*(test.code for test in outline.tests), *outline.modules.values()]
        return {name.partition(".")[0] for name in imported_names("\n".join(texts))} - _OLD_TOOLS

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.spec.model_dump_json().encode())
        for name, path in {"": self.path, **self.files}.items():
            digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()

    def _cell(self, number: int, cell: Any) -> OutlineCell:
        text, is_code = cell_text(cell), cell.get("cell_type") == "code"
        tags = cell.get("metadata", {}).get("tags", [])
        try:
            handed = "" if SOLUTION_TAG in tags else as_handed(text, is_code, self.spec.markers)
        except ValueError as error:
            raise CourseError(f"{self.label}, cell {number}: {error}") from None
        named = self._tested if self.path.suffix == ".py" else _CHECK.findall(text * is_code)
        questions = [tag.removeprefix(ANSWER_TAG) for tag in tags if tag.startswith(ANSWER_TAG)]
        return OutlineCell(
            cell.get("id") or f"cell-{number}",
            is_code,
            handed,
            without_hidden(text),
            has_solution(text, self.spec.markers) or (bool(questions) and LOCKED_TAG not in tags),
            LOCKED_TAG in tags,
            tuple(id for id in named if id in self._tested),
            next(iter(questions), None),
        )


def read_sources(
    root: Path,
    specs: Sequence[SourceSpec],
    document: Document,
    tested: Mapping[str, TestedExercise],
) -> list[SourceFile]:
    """Tests that have no check cell in any notebook go with the first module."""
    names, left, sources = [spec.file for spec in specs], dict(tested), []
    for index, spec in sorted(enumerate(specs), key=lambda pair: pair[1].file.endswith(".py")):
        sources.append(SourceFile(root, spec, document.origin("sources", index), names, left))
        left = {id: each for id, each in left.items() if id not in sources[-1].checked}
    for id in left:
        raise CourseError(
            f"{document.origin('sources')}: `{id}` has tests, so one of the assignment's "
            f'`sources` needs a cell with check("{id}") to say where they run'
        )
    return sources


def parse_notebook(text: str, label: str) -> Any:
    """A notebook of any version, as version 4."""
    try:
        notebook = json.loads(text)
        if notebook["nbformat"] < 4:
            import nbformat  # Slow to import, so it is kept for old files.

            notebook = nbformat.reads(text, as_version=4)
        for cell in notebook["cells"]:
            cell_text(cell)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise CourseError(f"{label} is not a whole notebook. Open it and save it again.") from None
    return notebook


def imported_names(text: str) -> set[str]:
    """The modules that the text seems to import."""
    parts = (part for found in _IMPORT.findall(text) for part in ",".join(found).split(","))
    return {part.split()[0] for part in parts if part.strip()}
