"""One run of a student's file, from top to bottom, with the helper modules that it imports."""

import ast
import builtins
import inspect
import io
import linecache
import os
import posixpath
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from ..protocol import Loading, Raised
from ..submission.records import Source
from . import tracebacks
from .importing import Importer, package_of
from .interrupts import Interrupter, TookTooLong
from .libraries import library_behind
from .lines import physical_lines
from .names import DEFINITIONS, IMPORTS
from .scripts import Script
from .skipping import Skipping
from .standins import SILENT
from .statements import BLOCKS, Statement
from .timing import Slowness, Timekeeper
from .uploads import UploadFolder

_MAX_LOOKS_AHEAD = 10
_BLANK_ANSWERS = 20
_input = builtins.input


class Load:
    """Runs `script` for the sake of `names`. Its imports go on working until it is closed.

    Without repairs an error ends the script, or the cell, as it does in Python or Jupyter.
    `ran`, `failures` and `unreached` say what became of each statement that was not skipped.
    `values` lists what each of `names` was bound to in turn.
    """

    def __init__(
        self,
        upload: UploadFolder,
        script: Script,
        names: Collection[str],
        loading: Loading,
        slowness: Slowness,
    ) -> None:
        self.upload, self.script = upload, script
        self.loading, self.repairs = loading, loading.repairs
        self.main = ModuleType("__main__")
        self.modules: list[ModuleType] = []
        self.scripts: list[Script] = []
        self.ran: set[Statement] = set()
        self.failures: dict[Statement, Raised] = {}
        self.unreached: dict[Statement, tuple[str, Raised]] = {}
        self.values: dict[str, list[object]] = {name: [] for name in names}
        self.timekeeper = Timekeeper(script, loading.skips, slowness, self._can_skip)
        self._interrupter = Interrupter(self.timekeeper.is_due, upload.owns)
        self._looks_ahead = 0
        self._shown: dict[str, object] = dict.fromkeys(("_", "__", "___"))
        self._importer = Importer(upload, script.source, self._run_helper)
        self.close = self._importer.close

    def run(self) -> None:
        _enter_folder(self.upload, self.script.source)
        self.main.__package__ = package_of(self.script.source)
        with unattended(self.main, self.upload.location(self.script.source)):
            self.timekeeper.watch(True)
            try:
                with self._interrupter.polling():
                    self._run_file(self.script, self.main)
            finally:
                self.timekeeper.watch(False)

    @property
    def has_problems(self) -> bool:
        return bool(self.failures) or any(script.unparsed for script in self.scripts)

    @property
    def is_repairable(self) -> bool:
        """Whether a run with repairs could leave anything else."""
        return not self.repairs and (
            self.has_problems
            # A helper module may be imported, and fail, only once the answer is called.
            or len(self.upload.sources) > 1
            or any(script.leftover_stubs for script in self.scripts)
            or any("np" not in vars(module) for module in self.modules)
        )

    def describe(self, error: BaseException) -> Raised:
        raised = tracebacks.describe(error, self.upload.places)
        library = library_behind(error, self.scripts, self.failures, self._importer.stand_ins)
        return replace(raised, missing_library=library)

    def _run_helper(self, source: Source, module: ModuleType) -> None:
        # It may be imported only when the answer is called, after the run has ended.
        with self._interrupter.polling():
            self._run_file(self.upload.script(source, as_main=False), module)

    def _run_file(self, script: Script, module: ModuleType) -> None:
        """In a helper script, an error that is not repaired is raised to the importer."""
        self._prepare(script, module)
        ends_import = module is not self.main and not script.is_notebook and not self.repairs
        unparsed = {} if self.repairs else script.unparsed_cells
        if ends_import and unparsed:
            raise next(iter(unparsed.values())).error
        ended = {cell: (u.place.where(u.line), u.raised) for cell, u in unparsed.items()}
        for statement in script.statements:
            if statement.cell in ended:
                self.unreached[statement] = ended[statement.cell]
            elif (error := self._run_statement(statement, script, vars(module))) is not None:
                self.failures[statement] = raised = self.describe(error)
                if self.repairs or isinstance(error, TookTooLong):
                    continue
                if ends_import:
                    raise error
                ended[statement.cell] = statement.where, raised

    def _prepare(self, script: Script, module: ModuleType) -> None:
        self.modules.append(module)
        self.scripts.append(script)
        location = self.upload.location(script.source)
        given = vars(module)
        given.update(__file__=location, __doc__=script.docstring, __builtins__=vars(builtins))
        if module is self.main or self.repairs:
            given["display"] = SILENT
        if script.is_notebook or self.repairs:
            given["get_ipython"] = SILENT
        if self.repairs:
            given["np"] = np
        for place in script.places:
            # For `inspect.getsource`, and the decorators that use it.
            lines = physical_lines(place.text)
            linecache.cache[place.filename] = len(place.text), None, lines, place.filename

    def _run_statement(
        self, statement: Statement, script: Script, namespace: dict[str, Any]
    ) -> BaseException | None:
        if self.repairs and statement in script.leftover_stubs:
            return None
        error = self._execute(statement, namespace)
        while self.repairs and self._look_ahead(error, statement, script, namespace):
            error = self._execute(statement, namespace)
        if script is self.script:
            for name in statement.names.binds & self.values.keys() & namespace.keys():
                self.values[name].append(namespace[name])
        return error

    def _look_ahead(
        self, error: object, statement: Statement, script: Script, namespace: dict[str, Any]
    ) -> bool:
        """Cells are often run in another order than they stand in, so define a name early."""
        name = error.name if type(error) is NameError else None
        if name not in script.binders or name in namespace or self._looks_ahead == _MAX_LOOKS_AHEAD:
            return False
        if statement not in self.upload.dependencies(self.script).needed_for(self.values):
            return False
        self._looks_ahead += 1
        needed = self.upload.dependencies(script).needed_for([name])
        for later in script.statements[script.statements.index(statement) + 1 :]:
            if later in needed:
                self._run_statement(later, script, namespace)
        return name in namespace

    def _can_skip(self, statement: Statement) -> bool:
        # An import is always run. Until it has ended, its library cannot be looked into.
        return not isinstance(statement.node, IMPORTS) and statement in self._skippable

    @cached_property
    def _skippable(self) -> set[Statement]:
        dependencies = self.upload.dependencies(self.script)
        return Skipping(dependencies, self.values, self.loading.skips == "last resort").skippable

    def _execute(self, statement: Statement, namespace: dict[str, Any]) -> BaseException | None:
        if not self.timekeeper.start(statement):
            return None
        try:
            self._evaluate(statement, namespace)
        except TookTooLong as error:
            return error if self.timekeeper.was_needed(statement) else None
        except BaseException as error:
            return error
        finally:
            self.timekeeper.running.pop()
            self._interrupter.reset()
        self.ran.add(statement)
        return None

    def _evaluate(self, statement: Statement, namespace: dict[str, Any]) -> None:
        # A block must not run twice, but a definition can, and may need its annotations.
        is_lenient = self.repairs and isinstance(statement.node, BLOCKS)
        try:
            value = _evaluated(
                statement.lenient_code() if is_lenient else statement.code, namespace
            )
        except (AttributeError, NameError, TypeError):
            if not self.repairs or not isinstance(statement.node, (*DEFINITIONS, ast.AnnAssign)):
                raise
            value = _evaluated(statement.lenient_code(), namespace)
        if statement.is_shown and value is not None:
            self._remember(value, namespace)

    def _remember(self, value: object, namespace: dict[str, Any]) -> None:
        """IPython keeps the last three results, unless the notebook has its own use for `_`."""
        if all(namespace.get(name) is shown for name, shown in self._shown.items()):
            self._shown = dict(zip(self._shown, [value, *self._shown.values()], strict=False))
            namespace.update(self._shown)


def _evaluated(code: CodeType, namespace: dict[str, Any]) -> object:
    value = eval(code, namespace)
    if code.co_flags & inspect.CO_COROUTINE:
        import asyncio

        return asyncio.run(value)
    return value


def _enter_folder(upload: UploadFolder, source: Source) -> None:
    """Relative paths start from the file's own folder, if that is where its data is."""
    folder = posixpath.dirname(source.path)
    data = upload.files.keys() - {other.path for other in upload.sources}
    has_data = any(path.startswith(f"{folder}/") for path in data)
    with suppress(OSError):
        os.chdir(upload.inside(folder if has_data else ""))


@contextmanager
def unattended(main: ModuleType, location: str) -> Iterator[None]:
    """The file is the main module, prompts are answered with Enter, and pauses take no time.

    Even `os._exit` ends only the file, and leaves the process to grade it.
    """
    outer = sys.modules["__main__"], sys.stdin, sys.argv, builtins.input, time.sleep, os._exit
    sys.modules["__main__"], sys.argv = main, [location]
    sys.stdin = io.StringIO("\n" * _BLANK_ANSWERS)
    builtins.input, time.sleep = _input, lambda seconds: None
    vars(os)["_exit"] = sys.exit
    try:
        yield
    finally:
        sys.modules["__main__"], sys.stdin, sys.argv, builtins.input, time.sleep, os._exit = outer
