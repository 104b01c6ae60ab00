"""Letting Python's own import system find the files of an upload.

Two finders are added. The first finds a helper module wherever Python would. The last is asked
only when an import in student code is about to fail, and repairs it if it can.
"""

import os
import posixpath
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

from ..submission.records import Source
from . import standins
from .libraries import KNOWN_LIBRARIES, is_installed
from .names import imported_modules
from .uploads import UploadFolder

# The package that holds the whole upload, which gives a relative import something to start from.
_ROOT_PACKAGE = "_upload"

SearchPath = Sequence[str] | None


class _FunctionFinder:
    def __init__(self, find: Callable[[str, SearchPath], ModuleSpec | None]) -> None:
        self._find = find

    def find_spec(self, name: str, path: SearchPath, target: object = None) -> ModuleSpec | None:
        return self._find(name, path)


class _FunctionLoader:
    def __init__(self, execute: Callable[[ModuleType], None]) -> None:
        self.exec_module = execute

    def create_module(self, spec: ModuleSpec) -> None:
        """Ask for an ordinary module."""


def package_of(source: Source) -> str:
    return ".".join([_ROOT_PACKAGE, *source.path.split("/")[:-1]])


class Importer:
    """Serves the imports of one run of `main`, until it is closed. `run` executes a helper."""

    def __init__(
        self, upload: UploadFolder, main: Source, run: Callable[[Source, ModuleType], None]
    ) -> None:
        self.stand_ins: set[str] = set()
        self._upload, self._main, self._run = upload, main, run
        self._provided: set[str] = set()
        self._library_path = [*sys.path]
        self._finders = _FunctionFinder(self._find_exactly), _FunctionFinder(self._repair)
        folder = posixpath.dirname(main.path)
        # Python would have started with few modules loaded, so a helper may have any name.
        beside = (s.path for s in upload.sources if posixpath.dirname(s.path) == folder)
        names = {posixpath.basename(path)[:-3] for path in beside if path.endswith(".py")}
        self._hidden = {
            name: sys.modules.pop(name)
            for name in names & sys.modules.keys()
            if self._exact_source(name, upload.inside(folder))
        }
        sys.path.insert(0, upload.inside(folder))
        sys.meta_path[:] = [self._finders[0], *sys.meta_path, self._finders[1]]

    def close(self) -> None:
        for name in self._provided:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)
        sys.path[:] = self._library_path
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder not in self._finders]

    def _find_exactly(self, name: str, path: SearchPath) -> ModuleSpec | None:
        if name == _ROOT_PACKAGE:
            return self._package(name, self._upload.root)
        last = name.rpartition(".")[2]
        for folder in self._own_folders(sys.path if path is None else path):
            if source := self._exact_source(last, folder):
                return self._module(name, source)
            inner = f"{folder}/{last}"
            if self._upload.has_code_in(inner) and (path or not self._is_library(name)):
                return self._package(name, inner)
        return None

    def _is_library(self, name: str) -> bool:
        return is_installed(name, self._library_path)

    def _own_folders(self, path: Sequence[str]) -> list[str]:
        folders = (os.path.abspath(f) for f in path if isinstance(f, str))  # noqa: PTH100
        inside = self._upload.inside("")
        return [
            f for f in folders if (f + os.sep).startswith(inside) and f not in self._library_path
        ]

    def _exact_source(self, name: str, folder: str) -> Source | None:
        """NumPy is never hidden, and no library is hidden by the graded file itself."""
        at = self._upload.source_at
        source = at(f"{folder}/{name}/__init__.py") or at(f"{folder}/{name}.py")
        if name in ("numpy", "__main__", *sys.builtin_module_names):
            return None
        return None if source is self._main and self._is_library(name) else source

    def _repair(self, name: str, path: SearchPath) -> ModuleSpec | None:
        package, _, last = name.rpartition(".")
        if name.partition(".")[0] in self.stand_ins:
            return self._stand_in(name)
        if (package and package not in self._provided) or not (importer := self._requirer()):
            return None
        helper = self._upload.helper
        if source := helper(name, importer) or helper(last, importer):
            return self._module(name, source)
        if folder := self._upload.folder_named(last):
            return self._package(name, self._upload.inside(folder))
        if name in standins.LIBRARIES:
            self.stand_ins.add(name)
            return self._stand_in(name)
        return self._package(name, self._upload.root) if self._is_outer(name, importer) else None

    def _requirer(self) -> Source | None:
        """The student's file that is importing, unless it is ready for the import to fail."""
        frame: FrameType | None = sys._getframe(3)
        while frame and frame.f_code.co_filename.startswith("<frozen importlib"):
            frame = frame.f_back
        if frame is None or frame.f_code.co_filename not in self._upload.places:
            return None
        line = frame.f_code.co_filename, frame.f_lineno
        scripts = self._upload.scripts.values()
        return next((script.source for script in scripts if line in script.required_imports), None)

    def _is_outer(self, name: str, importer: Source) -> bool:
        """Whether `name` is the folder that held the whole upload, as in `import hw1.helpers`."""
        nodes = [statement.node for statement in self._upload.script(importer).statements]
        return name not in KNOWN_LIBRARIES and any(
            module.partition(".")[0] == name and self._upload.sources_named_by(node)
            for node in nodes
            for _, module in imported_modules(node)
        )

    def _module(self, name: str, source: Source) -> ModuleSpec:
        def execute(module: ModuleType) -> None:
            module.__package__ = module.__package__ or package_of(source)
            self._run(source, module)

        is_package = posixpath.basename(source.path) == "__init__.py"
        folder = self._upload.inside(posixpath.dirname(source.path))
        return self._spec(name, execute, [folder] if is_package else None)

    def _package(self, name: str, folder: str) -> ModuleSpec:
        source = self._upload.source_at(f"{folder}/__init__.py")
        if source and source is not self._main:
            return self._module(name, source)
        return self._spec(name, lambda module: None, [folder])

    def _stand_in(self, name: str) -> ModuleSpec:
        return self._spec(name, standins.fill, [])

    def _spec(
        self, name: str, execute: Callable[[ModuleType], None], folders: list[str] | None
    ) -> ModuleSpec:
        self._provided.add(name)
        loader: Any = _FunctionLoader(execute)
        spec = ModuleSpec(name, loader)
        spec.submodule_search_locations = folders
        return spec
