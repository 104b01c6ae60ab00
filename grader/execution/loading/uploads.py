"""The scripts of an upload: each parsed when first needed, and found by its module name."""

import linecache
import os
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType

from ..submission.records import Cell, Source, Submission
from . import magics
from .lines import physical_lines
from .parsing import Place
from .scripts import Script
from .slicing import Slicer

_IMPORTED = re.compile(r"^[ \t]*(?:from|import|%run)[ \t]+([^\n#]+)", re.MULTILINE)


class Upload:
    def __init__(self, submission: Submission) -> None:
        self.files = submission.files
        self.root = os.getcwd()  # noqa: PTH109
        self.places: dict[str, Place] = {}
        written = {s.path: s for source in submission.sources for s in _written_by(source)}
        self.sources = list((written | {s.path: s for s in submission.sources}).values())
        self._scripts: dict[tuple[str, bool], Script] = {}
        self._slicers: dict[Script, Slicer] = {}
        self._asked_for_state: set[str] = set()

    def owns(self, code: CodeType) -> bool:
        return code.co_filename in self.places

    def inside(self, path: str) -> str:
        # In a fresh fork, pathlib would cost as much as loading a function.
        return os.sep.join([self.root.rstrip(os.sep), *path.split("/")])  # noqa: PTH118

    def location(self, source: Source) -> str:
        return self.inside(source.path)

    def script(self, source: Source, as_main: bool = True) -> Script:
        key = source.path, as_main
        if key not in self._scripts:
            places = [Place(source.path, cell.number, cell.text) for cell in source.code]
            for place in places:
                self.places[place.filename] = place
                # For `inspect.getsource`, and the decorators that use it.
                lines = physical_lines(place.text)
                linecache.cache[place.filename] = len(place.text), None, lines, place.filename
            self._scripts[key] = Script(source, places, as_main)
        return self._scripts[key]

    def slicer(self, script: Script) -> Slicer:
        if script not in self._slicers:
            self._slicers[script] = Slicer(script, lambda name: self._state(name, script.source))
        return self._slicers[script]

    def helper(self, module: str, importer: Source) -> Source | None:
        """The file that `importer` means by `module`: the nearest whose path ends that way."""
        parts = module.lower().split(".")
        if parts[0] == "numpy" or module in sys.builtin_module_names:
            return None
        folder = posixpath.dirname(importer.path)
        matches = [
            source
            for source in self._by_module_name.get(parts[-1], ())
            if source is not importer and _module_parts(source.path)[-len(parts) :] == parts
        ]
        exact = posixpath.join(folder, *module.split(".")) + ".py"
        # Only the file that Python itself would pick can hide an installed module.
        if any(source.path != exact for source in matches) and self._is_installed(module):
            matches = [source for source in matches if source.path == exact]
        return min(matches, key=lambda source: _distance(source.path, exact), default=None)

    def is_package(self, module: str) -> bool:
        name = module.lower().rpartition(".")[2]
        return name in self._folder_names and not self._is_installed(module)

    def imported_by(self, source: Source) -> set[str]:
        """The paths of the files that `source` seems to import, found without parsing it."""
        lines = [line for cell in source.code for line in _IMPORTED.findall(cell.text)]
        words = {word for line in lines for word in re.findall(r"\w+", line.split(" import ")[0])}
        return {helper.path for word in words if (helper := self.helper(word, source))}

    @cached_property
    def _by_module_name(self) -> dict[str, list[Source]]:
        index = defaultdict(list)
        for source in self.sources:
            index[_module_parts(source.path)[-1]].append(source)
        return index

    @cached_property
    def _folder_names(self) -> set[str]:
        return {name for source in self.sources for name in source.path.lower().split("/")[:-1]}

    def _is_installed(self, module: str) -> bool:
        spec = PathFinder.find_spec(module.partition(".")[0])
        return bool(spec and spec.origin and not Path(spec.origin).is_relative_to(self.root))

    def _state(self, module: str, importer: Source) -> bool | None:
        """Whether a helper module has globals that calling its functions could change."""
        helper = self.helper(module, importer)
        if helper is None:
            return True if self.is_package(module) else None
        script = self.script(helper, as_main=False)
        if script not in self._slicers and helper.path in self._asked_for_state:
            return True  # It imports itself, in a circle.
        self._asked_for_state.add(helper.path)
        kinds = self.slicer(script).kinds
        read = {name for step in script.steps for name in step.names.later_reads}
        stateful = {name for name in kinds.bound if kinds.may_change(name)}
        return bool(kinds.stateful_helpers or stateful & (read | kinds.definitions))


def _written_by(source: Source) -> Iterator[Source]:
    for cell in source.code:
        if written := magics.written_file(cell.text):
            name, text = written
            path = posixpath.normpath(posixpath.join(posixpath.dirname(source.path), name))
            yield Source(path, (Cell(text),))


def _module_parts(path: str) -> list[str]:
    parts = [*path.lower().split("/")[:-1], magics.module_name(path).lower()]
    return parts[:-1] if parts[-1] == "__init__" and len(parts) > 1 else parts


def _distance(path: str, exact: str) -> tuple[bool, bool, bool, int, str]:
    is_elsewhere = posixpath.dirname(path) != posixpath.dirname(exact)
    return path != exact, is_elsewhere, not path.endswith(".py"), path.count("/"), path
