"""Finding the places in an upload that may answer a wanted function, best first."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from ..protocol import Wanted
from ..submission.formats import is_named_as_code
from ..submission.records import Source
from .kinds import imported_modules, sets_constant
from .parsing import Unparsed
from .scripts import Script, is_stub
from .steps import FUNCTIONS, IMPORTS, Step
from .uploads import Upload

_SET_ASIDE = re.compile(
    r"(?<![a-z])(old|older|backup|bak|copy|draft|scratch|te?mp|tests?|examples?|lectures?|demo"
    r"|starter|template|orig|original|archive|unused|wrong|broken|untitled)(?![a-z])"
)
_MAKES_NAMES = frozenset({"exec", "globals", "locals", "vars", "modules"})


class Standing(IntEnum):
    WRITTEN = 0
    BORROWED = 1
    UNPARSED = 2
    STUB = 3


@dataclass(frozen=True, eq=False)
class Candidate:
    """A name in a file. `binders` holds the steps that bind it, except for `stubs`."""

    script: Script
    name: str
    standing: Standing
    binders: tuple[Step, ...]
    stubs: tuple[Step, ...]
    unparsed: tuple[Unparsed, ...]

    @property
    def path(self) -> str:
        return self.script.source.path


def spelling(name: str) -> str:
    """What is left of a name when letter case and underscores make no difference."""
    return name.replace("_", "").casefold()


def candidates(upload: Upload, wanted: Wanted) -> list[Candidate]:
    accepted = [wanted.name, *wanted.aliases]
    found = [
        candidate
        for source in _mentioning(upload, accepted)
        for name in _spellings(upload.script(source), accepted)
        if (candidate := _candidate(upload, upload.script(source), name, name in accepted))
    ]
    if len(found) < 2:
        return found
    imported = {path for c in found for path in _imports_of_main_file(upload, c.script.source)}
    spellings = [spelling(name) for name in accepted]
    return sorted(
        found,
        key=lambda c: (
            c.standing,
            _is_set_aside(c.script.source),
            spellings.index(spelling(c.name)),
            c.name not in accepted,
            c.path in imported,
            _file_order(c.script),
        ),
    )


def _mentioning(upload: Upload, names: list[str]) -> Iterator[Source]:
    """Files that cannot hold the answer are never parsed."""
    spellings = [spelling(name) for name in names]
    for source in upload.sources:
        texts = (spelling(cell.text) for cell in source.code)
        if len(upload.sources) == 1 or any(s in text for text in texts for s in spellings):
            yield source


def _spellings(script: Script, accepted: list[str]) -> list[str]:
    spellings = {spelling(name) for name in accepted}
    defined = script.names.union(*(unparsed.names for unparsed in script.unparsed))
    return [*accepted, *sorted(n for n in defined - {*accepted} if spelling(n) in spellings)]


def _candidate(upload: Upload, script: Script, name: str, is_exact: bool) -> Candidate | None:
    steps = [step for step in script.binders.get(name, ()) if not sets_constant(step.node)]
    if not is_exact:
        steps = [step for step in steps if _makes_function(upload, script, step, name)]
    stubs = tuple(step for step in steps if is_stub(step))
    binders = tuple(step for step in steps if step not in stubs)
    unparsed = tuple(item for item in script.unparsed if name in item.names)
    if any(_makes_function(upload, script, step, name) for step in binders):
        standing = Standing.WRITTEN
    elif binders or (is_exact and not stubs and _may_appear(script, name)):
        standing = Standing.BORROWED
    elif unparsed or stubs:
        standing = Standing.UNPARSED if unparsed else Standing.STUB
    else:
        return None
    return Candidate(script, name, standing, binders, stubs, unparsed)


def _makes_function(upload: Upload, script: Script, step: Step, name: str) -> bool:
    if isinstance(step.node, IMPORTS):
        modules = [module for bound, module in imported_modules(step.node) if bound == name]
        return any(upload.helper(module, script.source) for module in modules)
    return isinstance(step.node, FUNCTIONS) or isinstance(
        getattr(step.node, "value", 0), ast.Lambda
    )


def _may_appear(script: Script, name: str) -> bool:
    """Whether the name could be bound by something other than a plain statement."""
    if name in script.bound_by_functions:
        return True
    is_dynamic = any(not _MAKES_NAMES.isdisjoint(step.names.mentions) for step in script.steps)
    return is_dynamic and any(name in cell.text for cell in script.source.code)


def _is_set_aside(source: Source) -> bool:
    return bool(_SET_ASIDE.search(source.path.lower()))


def _imports_of_main_file(upload: Upload, source: Source) -> set[str]:
    return set() if _is_set_aside(source) else upload.imported_by(source)


def _file_order(script: Script) -> tuple[bool, bool, int, list[int], int, str]:
    """Code before text, then a final version, the fullest, the highest number, the shallowest."""
    path = script.source.path.lower()
    functions = {
        s.node.name for s in script.steps if isinstance(s.node, FUNCTIONS) and not is_stub(s)
    }
    numbers = [-int(digits) for digits in re.findall(r"\d{1,9}", path)]
    return (
        not is_named_as_code(path),
        "final" not in path,
        -len(functions),
        [*numbers, 1],
        path.count("/"),
        path,
    )
