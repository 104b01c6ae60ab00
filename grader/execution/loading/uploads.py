"""The scripts of an upload: each parsed when first needed, and found by its module name."""

import ast
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from types import CodeType

from ..submission.records import Cell, Source, Submission
from . import magics
from .dependencies import Dependencies
from .names import imported_modules
from .parsing import Place
from .scripts import Script


class UploadFolder:
    """`root` is the folder that holds the files. `scripts` holds those parsed so far."""

    def __init__(self, submission: Submission) -> None:
        self.files = submission.files
        self.root = os.getcwd()  # noqa: PTH109
        self.places: dict[str, Place] = {}
        written = {s.path: s for source in submission.sources for s in _written_by(source)}
        self.sources = list((written | {s.path: s for s in submission.sources}).values())
        self._by_path = {source.path: source for source in self.sources}
        self.scripts: dict[tuple[str, bool], Script] = {}
        self._dependencies: dict[Script, Dependencies] = {}

    def owns(self, code: CodeType) -> bool:
        return code.co_filename in self.places

    def inside(self, path: str) -> str:
        # In a fresh fork, pathlib would cost as much as loading a function.
        return os.sep.join([self.root.rstrip(os.sep), *path.split("/")])  # noqa: PTH118

    def location(self, source: Source) -> str:
        return self.inside(source.path)

    def source_at(self, location: str) -> Source | None:
        return self._by_path.get(self._relative(location))

    def has_code_in(self, location: str) -> bool:
        folder = self._relative(location) + "/"
        return any(path.startswith(folder) for path in self._by_path)

    def _relative(self, location: str) -> str:
        return os.path.relpath(location, self.root).replace(os.sep, "/")

    def script(self, source: Source, as_main: bool = True) -> Script:
        key = source.path, as_main
        if key not in self.scripts:
            self.scripts[key] = Script(source, as_main)
            self.places.update((place.filename, place) for place in self.scripts[key].places)
        return self.scripts[key]

    def dependencies(self, main: Script) -> Dependencies:
        if main not in self._dependencies:
            self._dependencies[main] = Dependencies(
                self._with_helpers(main), lambda node: bool(self.sources_named_by(node))
            )
        return self._dependencies[main]

    def _with_helpers(self, main: Script) -> list[Script]:
        """`main`, then every file that it may import, directly or not."""
        scripts, seen = [main], set[str]()
        for script in scripts:
            for path in sorted(self.imported_by(script) - seen):
                seen.add(path)
                scripts.append(self.script(self._by_path[path], as_main=False))
        return scripts

    def imported_by(self, script: Script) -> set[str]:
        """The paths of the files that `script` may import."""
        if len(self.sources) == 1:
            return set()
        nodes = (node for statement in script.statements for node in statement.nodes)
        return {source.path for node in nodes for source in self.sources_named_by(node)}

    def sources_named_by(self, node: ast.AST) -> list[Source]:
        """Every file that an import could mean, in any folder. Other nodes name none."""
        parts = [part for _, module in imported_modules(node) for part in module.split(".")]
        if isinstance(node, ast.ImportFrom):
            parts += [alias.name for alias in node.names]
        return [source for part in parts for source in self._by_module_name.get(part.lower(), ())]

    def helper(self, module: str, importer: Source) -> Source | None:
        """The nearest file whose path ends like `module`, whatever its letter case or suffix."""
        parts = module.lower().split(".")
        matches = [
            source
            for source in self._by_module_name.get(parts[-1], ())
            if source is not importer and _module_parts(source.path)[-len(parts) :] == parts
        ]
        exact = posixpath.join(posixpath.dirname(importer.path), *module.split(".")) + ".py"
        return min(matches, key=lambda source: _distance(source.path, exact), default=None)

    def folder_named(self, name: str) -> str | None:
        """The outermost folder of that name that holds code."""
        folders = (
            "/".join(parts[: parts.index(name) + 1])
            for source in self.sources
            if name in (parts := source.path.split("/")[:-1])
        )
        return min(folders, key=len, default=None)

    @cached_property
    def _by_module_name(self) -> dict[str, list[Source]]:
        index = defaultdict(list)
        for source in self.sources:
            index[_module_parts(source.path)[-1]].append(source)
        return index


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
