"""Finding the places in an upload that may answer a wanted name, best first."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from ..protocol import Wanted
from ..submission.formats import is_named_as_code
from ..submission.records import Source
from .names import DEFINITIONS, imported_modules
from .parsing import Unparsed
from .scripts import Script
from .statements import Statement, is_stub, leaves_blank, outside_definitions, sets_constant
from .uploads import UploadFolder

_SET_ASIDE = re.compile(
    r"(?<![a-z])(old|older|backup|bak|copy|draft|scratch|te?mp|tests?|examples?|lectures?|demo"
    r"|starter|template|orig|original|archive|unused|wrong|broken|untitled)(?![a-z])"
)
_MAKES_NAMES = frozenset({"exec", "globals", "locals", "vars", "setattr"})


class Rank(IntEnum):
    """How a file comes by a name, best first."""

    WRITTEN = 0
    OTHERWISE_BOUND = 1
    UNPARSED = 2
    STUB = 3


@dataclass(frozen=True, eq=False)
class Candidate:
    """A name in a file. `binders` holds the statements that bind it, except for `stubs`."""

    script: Script
    name: str
    rank: Rank
    binders: tuple[Statement, ...]
    stubs: tuple[Statement, ...]
    unparsed: tuple[Unparsed, ...]

    @property
    def path(self) -> str:
        return self.script.source.path


def spelling(name: str) -> str:
    """What is left of a name when letter case and underscores make no difference."""
    return name.replace("_", "").casefold()


def candidates(upload: UploadFolder, wanted: Wanted) -> list[Candidate]:
    accepted = [wanted.name, *wanted.aliases]
    found = [
        candidate
        for source in _mentioning(upload, accepted)
        # Among variables, `X` and `x` are as a rule different things.
        for name in (accepted if wanted.variable else _spellings(upload.script(source), accepted))
        if (candidate := _candidate(upload, upload.script(source), name, wanted))
    ]
    if len(found) < 2:
        return found
    imported = {path for c in found for path in _imports_of_main_file(upload, c.script)}
    spellings = [spelling(name) for name in accepted]
    return sorted(
        found,
        key=lambda c: (
            c.rank,
            is_set_aside(c.script.source),
            spellings.index(spelling(c.name)),
            c.name not in accepted,
            c.path in imported,
            _file_order(c.script),
        ),
    )


def second_file(upload: UploadFolder, found: list[Candidate]) -> Candidate | None:
    """The script that rivals a notebook at the head of `found`, or the reverse.

    There is none where the student has shown which counts, by a file's name or by an import.
    """

    def standing(candidate: Candidate) -> tuple[object, ...]:
        script = candidate.script
        return candidate.rank, is_set_aside(script.source), _file_order(script)[:2]

    for other in found[1:]:
        first = found[0]
        if other.script.is_notebook != first.script.is_notebook:
            is_helper = other.path in upload.imported_by(first.script)
            return other if standing(other) == standing(first) and not is_helper else None
    return None


def _mentioning(upload: UploadFolder, names: list[str]) -> Iterator[Source]:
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


def _candidate(upload: UploadFolder, script: Script, name: str, wanted: Wanted) -> Candidate | None:
    is_exact = name in (wanted.name, *wanted.aliases)
    statements = script.binders.get(name, [])
    if not wanted.variable:
        statements = [s for s in statements if not sets_constant(s.node)]
    if not is_exact:
        statements = [s for s in statements if _defines_function(upload, script, s, name)]
        if not wanted.name[0].isupper():
            statements = [s for s in statements if not isinstance(s.node, ast.ClassDef)]
    stubs = tuple(s for s in statements if s.is_stub or (wanted.variable and leaves_blank(s.node)))
    binders = tuple(statement for statement in statements if statement not in stubs)
    unparsed = tuple(item for item in script.unparsed if name in item.names)
    if any(wanted.variable or _defines_function(upload, script, s, name) for s in binders):
        rank = Rank.WRITTEN
    elif binders or (is_exact and _may_appear(script, name, bool(stubs))):
        rank = Rank.OTHERWISE_BOUND
    elif unparsed or stubs:
        rank = Rank.UNPARSED if unparsed else Rank.STUB
    else:
        return None
    return Candidate(script, name, rank, binders, stubs, unparsed)


def _defines_function(
    upload: UploadFolder, script: Script, statement: Statement, name: str
) -> bool:
    for node in outside_definitions(statement.node):
        modules = (module for bound, module in imported_modules(node) if bound == name)
        if (
            any(upload.helper(module, script.source) for module in modules)
            or (isinstance(node, DEFINITIONS) and node.name == name)
            or isinstance(getattr(node, "value", None), ast.Lambda)
        ):
            return True
    return False


def _may_appear(script: Script, name: str, has_stub: bool) -> bool:
    """Whether the name could be bound by something other than a plain statement."""
    if name in script.bound_by_functions:
        return True
    reads = (statement.names.reads | statement.names.later_reads for statement in script.statements)
    mentions = sum(cell.text.count(name) for cell in script.source.code)
    return mentions > has_stub and not all(map(_MAKES_NAMES.isdisjoint, reads))


def is_set_aside(source: Source) -> bool:
    """Whether its path marks it as a draft, a backup or the like."""
    return bool(_SET_ASIDE.search(source.path.lower()))


def _imports_of_main_file(upload: UploadFolder, script: Script) -> set[str]:
    path = script.source.path
    return set() if is_set_aside(script.source) else upload.imported_by(script) - {path}


def _file_order(script: Script) -> tuple[bool, bool, int, list[int], int, str]:
    """Code before text, then a final version, the fullest, the highest number, the shallowest."""
    path = script.source.path.lower()
    functions = {node.name for _, node in script.functions if not is_stub(node)}
    numbers = [-int(digits) for digits in re.findall(r"\d{1,9}", path)]
    return (
        not is_named_as_code(path),
        "final" not in path,
        -len(functions),
        [*numbers, 1],
        path.count("/"),
        path,
    )
