"""Trying the candidates for a wanted function, in turn, until one of them loads."""

from collections.abc import Callable
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

from ..protocol import Located, Raised, Wanted
from . import notes, tracebacks
from .finding import Candidate, Standing
from .importing import Importer
from .modules import Module, Session
from .steps import FUNCTIONS, Step
from .surroundings import enter_folder, unattended
from .uploads import Upload

Loaded = tuple[Callable[..., Any] | None, Located]

_MAX_NOTES = 6
_MAX_ATTEMPTS = 8


class Attempts:
    """The `favourites` that are in one file are loaded in one run of it."""

    def __init__(self, upload: Upload, session: Session, favourites: list[Candidate]) -> None:
        self._upload, self._session, self._favourites = upload, session, favourites
        self._runs: dict[tuple[tuple[Candidate, ...], frozenset[Step]], list[Module]] = {}
        self.main: ModuleType | None = None

    def best(self, wanted: Wanted, choices: list[Candidate]) -> Loaded:
        """The first candidate that yields a function, or else the most telling failure."""
        errors: list[tuple[Candidate, Raised]] = []
        for candidate in choices[:_MAX_ATTEMPTS]:
            function, modules = self._function(candidate, choices)
            if function is not None:
                return function, self._found(wanted, candidate, choices, function, modules)
            if raised := self._error(candidate, modules):
                errors.append((candidate, raised))
        if errors:
            candidate, raised = errors[0]
            return None, Located(wanted.name, "broken", candidate.path, raised=raised)
        hints = _few([*islice(notes.about_absence(self._upload, wanted), _MAX_NOTES)])
        if stub := next((candidate for candidate in choices if candidate.stubs), None):
            return None, Located(wanted.name, "stub", stub.path, hints)
        return None, Located(wanted.name, "missing", notes=hints)

    def _function(
        self, candidate: Candidate, choices: list[Candidate]
    ) -> tuple[Callable[..., Any] | None, list[Module]]:
        """Trying a function out may replace it, as `f = f(1)` does, so last bindings can go."""
        if candidate.standing >= Standing.UNPARSED:
            return None, []
        binders = candidate.script.binders.get(candidate.name, [])
        binders = [step for step in binders if step not in candidate.stubs]
        # An import may bring in the stub of another file.
        stubs = {(s.place.filename, s.node.lineno) for choice in choices for s in choice.stubs}
        tried: list[Module] = []
        for count in range(min(len(binders), _MAX_ATTEMPTS) or 1):
            modules = self._run(candidate, dropped=binders[len(binders) - count :])
            value = modules[0].namespace.get(candidate.name)
            if callable(value) and _defined_at(value) not in stubs:
                return value, modules
            tried += modules
        return None, tried

    def _run(self, candidate: Candidate, dropped: list[Step]) -> list[Module]:
        """The candidate's own module, then the helper modules that it imported."""
        source = candidate.script.source
        group = tuple(c for c in self._favourites if c.script is candidate.script)
        group = group if candidate in group else (candidate,)
        without = frozenset([*dropped, *(stub for c in group if c.binders for stub in c.stubs)])
        if (group, without) not in self._runs:
            importer = Importer(self._upload, self._session)
            self.main, main = importer.main(source, without)
            self._runs[group, without] = importer.modules
            enter_folder(self._upload, source)
            with unattended(self.main):
                main.provide(c.name for c in group)
        return self._runs[group, without]

    def _error(self, candidate: Candidate, modules: list[Module]) -> Raised | None:
        """Why a definition of the name did not load, looking in helper modules first."""
        if candidate.unparsed:
            return candidate.unparsed[-1].raised
        for module in reversed(modules):
            for step, error in reversed(module.failures.items()):
                if any(candidate.name in inner.names.binds for inner in step.walk()):
                    return tracebacks.describe(error, self._upload.places)
        return None

    def _found(
        self,
        wanted: Wanted,
        candidate: Candidate,
        choices: list[Candidate],
        function: object,
        modules: list[Module],
    ) -> Located:
        main = modules[0]
        ran = [s for s in candidate.binders if s in main.kept and s not in main.failures]
        place = self._upload.places.get(_defined_at(function)[0])
        is_written_here = any(isinstance(step.node, FUNCTIONS) for step in ran)
        file = place.path if place and not is_written_here else candidate.path
        remarks = [*notes.about_choice(wanted, candidate, ran[-1] if ran else None, choices, file)]
        problems = [p for module in modules for p in notes.about_run(module, self._upload)]
        remarks += [note for note, _ in problems]
        raised = next((raised for _, raised in problems if raised), None)
        return Located(wanted.name, "found", file, _few(remarks), raised)


def _defined_at(function: object) -> tuple[str, int]:
    if type(function) is not FunctionType:
        return "", 0
    return function.__code__.co_filename, function.__code__.co_firstlineno


def _few(remarks: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(remarks))[:_MAX_NOTES]
