"""A student's upload as a source of answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..protocol import Loading, Located, Raised, Wanted
from ..submission.records import Submission
from . import notes, tracebacks
from .finding import Candidate, Rank, candidates, second_file
from .names import FUNCTIONS
from .running import Load
from .scripts import Script
from .statements import is_stub
from .timing import Slowness
from .uploads import UploadFolder

Loaded = tuple[Any, Located]

_PLAIN = Loading()
_MAX_NOTES = 6
_MAX_CANDIDATES = 8


class Program:
    """Use it in the main thread, in the folder that holds the submission's files.

    `main` is the module that holds the latest answer.
    """

    def __init__(self, submission: Submission) -> None:
        self._upload = UploadFolder(submission)
        self.root = self._upload.root
        self._candidates = cache(partial(candidates, self._upload))
        self._slowness = Slowness()
        self._loads: dict[tuple[Script, Loading], Load] = {}
        self._latest: Load | None = None
        self.main: ModuleType | None = None

    def parse_for(self, wanted: Iterable[Wanted]) -> None:
        """Parse what loads will need. No student code runs, so any fault is ours."""
        for one in wanted:
            self._candidates(one)

    def load_together(self, wanted: Sequence[Wanted], loading: Loading = _PLAIN) -> list[Loaded]:
        """Run the upload afresh, and return each wanted value with where it was found."""
        self._loads.clear()
        choices = [self._candidates(one)[:_MAX_CANDIDATES] for one in wanted]
        everyone = [candidate for found in choices for candidate in found]
        return [
            self._best(one, found, everyone, loading)
            for one, found in zip(wanted, choices, strict=True)
        ]

    def raised(self, error: BaseException) -> Raised:
        if self._latest:
            return self._latest.describe(error)
        return tracebacks.describe(error, self._upload.places)

    def owns(self, code: CodeType) -> bool:
        return self._upload.owns(code)

    def close(self) -> None:
        """Take the upload's modules out of Python's import system."""
        if self._latest:
            self._latest.close()
            self._latest = None

    def _best(
        self, wanted: Wanted, choices: list[Candidate], everyone: list[Candidate], loading: Loading
    ) -> Loaded:
        """The first candidate that works, as it stands or else with repairs."""
        second, broken = second_file(self._upload, choices), []
        if second and loading.second_file:
            choices = [second, *(each for each in choices if each is not second)]
        for candidate in choices:
            raised = candidate.unparsed[-1].raised if candidate.unparsed else None
            if candidate.rank < Rank.UNPARSED:
                names = {other.name for other in everyone if other.script is candidate.script}
                for way in dict.fromkeys([loading, replace(loading, repairs=True)]):
                    load = self._load(candidate.script, names, way)
                    for value in self._working_values(wanted, candidate, load):
                        self.main = load.main
                        located = self._found(wanted, candidate, choices, value, load)
                        return value, replace(located, has_second_file=bool(second))
                raised = raised or _failure_to_define(candidate.name, load, wanted.variable)
            if raised:
                broken.append(Located(wanted.name, "broken", candidate.path, raised=raised))
        return None, broken[0] if broken else self._absent(wanted, choices)

    def _load(self, script: Script, names: set[str], loading: Loading) -> Load:
        if (script, loading) not in self._loads:
            self.close()
            self._latest = Load(self._upload, script, names, loading, self._slowness)
            self._loads[script, loading] = self._latest
            self._latest.run()
        return self._loads[script, loading]

    def _working_values(self, wanted: Wanted, chosen: Candidate, load: Load) -> Iterator[object]:
        """Latest first. A repair may go back, since trying a function out can replace it."""
        name = chosen.name
        values = [vars(load.main)[name]] if name in vars(load.main) else []
        if load.repairs:
            values += reversed(load.values[name])
        if wanted.variable:
            return (v for v in values if not chosen.stubs or (v is not None and v is not ...))
        stubs = {
            (place.filename, node.lineno)
            for script in load.scripts
            for place, node in script.functions
            if is_stub(node)
        }
        return (v for v in values if callable(v) and _origin(v) not in stubs)

    def _found(
        self, wanted: Wanted, chosen: Candidate, choices: list[Candidate], value: object, load: Load
    ) -> Located:
        ran = [statement for statement in chosen.binders if statement in load.ran]
        place = self._upload.places.get(_origin(value)[0])
        is_written_here = any(isinstance(statement.node, FUNCTIONS) for statement in ran)
        file = place.path if place and not is_written_here else chosen.path
        failures = list(islice(notes.about_failures(chosen.name, load), _MAX_NOTES))
        remarks = [
            *notes.about_choice(wanted, chosen, choices, file, load.loading.second_file),
            *(notes.about_later_definitions(chosen, ran[-1], load) if ran else ()),
            *(note for note, _ in failures),
        ]
        raised = next((raised for _, raised in failures if raised), None)
        return Located(
            wanted.name,
            "found",
            file,
            _few(remarks),
            raised,
            load.timekeeper.has_skipped,
            load.is_repairable,
        )

    def _absent(self, wanted: Wanted, choices: list[Candidate]) -> Located:
        hints = _few(islice(notes.about_absence(self._upload, wanted), _MAX_NOTES))
        if stub := next((candidate for candidate in choices if candidate.stubs), None):
            return Located(wanted.name, "stub", stub.path, hints)
        return Located(wanted.name, "missing", notes=hints)


def _failure_to_define(name: str, load: Load, is_variable: bool) -> Raised | None:
    """A helper module's own error comes first, as it explains why importing the name failed.

    For a variable it is the first error on the way to it, from which the others follow.
    """
    if is_variable and load.failures:
        needed = load.upload.dependencies(load.script).needed_for([name])
        return next((error for at, error in load.failures.items() if at in needed), None)
    for script in reversed(load.scripts):
        for statement in reversed(script.binders.get(name, ())):
            if statement in load.failures:
                return load.failures[statement]
    return None


def _origin(value: object) -> tuple[str, int]:
    """The file name and line at which a function was defined."""
    if type(value) is not FunctionType:
        return "", 0
    return value.__code__.co_filename, value.__code__.co_firstlineno


def _few(remarks: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(remarks))[:_MAX_NOTES]
