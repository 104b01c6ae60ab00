"""What `import` means in student code: helpers from the upload, stand-ins, and libraries."""

import builtins
import posixpath
import sys
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ..submission.records import Source
from .modules import Module, Session
from .standins import SILENT, is_for_display, is_optional, stand_in
from .steps import Step
from .uploads import Upload


class Importer:
    """Makes the modules of one load. Each helper module runs only what is asked of it."""

    def __init__(self, upload: Upload, session: Session) -> None:
        self.modules: list[Module] = []
        self._upload, self._session = upload, session
        self._helpers: dict[str, tuple[ModuleType, Module]] = {}
        self._packages: dict[str, ModuleType] = {}

    def main(self, source: Source, without: Collection[Step]) -> tuple[ModuleType, Module]:
        return self._make("__main__", source, without)

    def _make(
        self, name: str, source: Source, without: Collection[Step] = ()
    ) -> tuple[ModuleType, Module]:
        holder = ModuleType(name)
        own_builtins = {
            **vars(builtins),
            "__import__": partial(self._import, source),
            "np": np,
            "display": SILENT,
            "get_ipython": SILENT,
            "exit": sys.exit,
            "quit": sys.exit,
        }
        vars(holder).update(__builtins__=own_builtins, __file__=self._upload.location(source))
        script = self._upload.script(source, as_main=name == "__main__")
        module = Module(self._upload.slicer(script), vars(holder), self._session, without)
        self.modules.append(module)
        return holder, module

    def _import(
        self,
        importer: Source,
        /,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        wanted = [item for item in fromlist or () if item != "*"]
        if self._upload.helper(name, importer) or (level and not name):
            return self._import_own(name, wanted, importer, whole_path=not fromlist)
        if name == "importlib":
            # What is imported through it passes this function by.
            sys.path.append(str(Path(self._upload.location(importer)).parent))
        if is_for_display(name):
            return stand_in(name)
        try:
            return builtins.__import__(name, None, None, fromlist or ())
        except ImportError:
            if is_optional(name):
                return stand_in(name)
            # The folder that held the whole upload is gone, but may be named in imports.
            own = name if self._upload.is_package(name) else name.rpartition(".")[2]
            if self._upload.is_package(own) or self._upload.helper(own, importer):
                return self._import_own(own, wanted, importer, whole_path=not fromlist)
            raise

    def _import_own(
        self, name: str, wanted: list[str], importer: Source, whole_path: bool
    ) -> ModuleType:
        self._session.mentions.update(wanted)
        parts = name.split(".")
        chain = [self._own(".".join(parts[: n + 1]), importer) for n in range(len(parts))]
        for parent, part, child in zip(chain, parts[1:], chain[1:], strict=False):
            vars(parent).setdefault(part, child)
        for item in wanted:
            inner = f"{name}.{item}".lstrip(".")
            if item not in vars(chain[-1]) and self._upload.helper(inner, importer):
                setattr(chain[-1], item, self._own(inner, importer))
        return chain[0] if whole_path else chain[-1]

    def _own(self, name: str, importer: Source) -> ModuleType:
        source = self._upload.helper(name, importer)
        if source is None:
            return self._packages.setdefault(name, ModuleType(name))
        if source.path in self._helpers:
            holder, module = self._helpers[source.path]
        else:
            holder, module = self._helpers[source.path] = self._make(_free_name(source), source)
            vars(holder)["__getattr__"] = partial(_late_attribute, module)
            # Dataclasses and pickle look a class's module up here.
            sys.modules[holder.__name__] = holder
        script, asked = module.script, self._session.mentions
        # Through a star import of its own, it may pass on any name.
        module.provide(asked if script.star_imports else asked & script.names)
        return holder


def _free_name(source: Source) -> str:
    return "upload:" + posixpath.splitext(source.path)[0]


def _late_attribute(module: Module, name: str) -> Any:
    # With `__all__`, a star import would ask for every name, used or not.
    if name in module.script.names and name != "__all__":
        module.provide([name])
    if name not in module.namespace:
        raise AttributeError(f"{module.script.source.path} does not define {name!r}")
    return module.namespace[name]
