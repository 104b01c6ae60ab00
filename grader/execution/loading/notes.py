"""What to tell a student about how their answer was found, or why it was not."""

import ast
import builtins
import difflib
import re
from collections.abc import Iterator

from ..protocol import Raised, Wanted
from ..submission.records import Cell, Source
from .finding import Candidate, Rank, spelling
from .names import DEFINITIONS, FUNCTIONS
from .parsing import Place
from .running import Load
from .scripts import Script
from .statements import Statement, is_stub
from .uploads import UploadFolder

_NEAR = 0.75
_MIN_STEM_CHARS = 3
_MAX_FILES_SEARCHED = 20
_MAX_MESSAGE_CHARS = 200


def _summary(raised: Raised) -> str:
    message = raised.message.partition("\n")[0][:_MAX_MESSAGE_CHARS]
    if raised.types[0] == "TookTooLong":
        return "it took too long, and was stopped"
    return f"{raised.types[0]}: {message}" if message not in ("", "None") else raised.types[0]


def about_choice(
    wanted: Wanted, chosen: Candidate, others: list[Candidate], file: str, is_second_file: bool
) -> Iterator[str]:
    """Notes on the name and the file that were graded."""
    if chosen.name != wanted.name:
        yield (
            f"Your function `{chosen.name}` was graded as `{wanted.name}`, "
            "the name that was asked for."
        )
    written = {c.path for c in others if c.rank in (Rank.WRITTEN, Rank.UNPARSED)}
    if paths := sorted(written - {file, chosen.path}):
        why = ", as it passes more of the handout's checks" if is_second_file else ""
        yield (
            f"`{wanted.name}` is also in {', '.join(paths[:3])}. The one in {file} was graded"
            f"{why}. To have another graded, hand in that file without this one."
        )


def about_later_definitions(chosen: Candidate, used: Statement, load: Load) -> Iterator[str]:
    """Why the definition `used` was graded, where another stands below it."""
    name, here = chosen.name, _position(used.place, used.node.lineno)
    graded = f"so the one at {used.where} was graded."
    for stub in chosen.stubs[-1:]:
        if _position(stub.place, stub.node.lineno) > here:
            yield f"`{name}` at {stub.where} is empty, {graded}"
    for item in chosen.unparsed[-1:]:
        if _position(item.place, item.line) > here:
            where, cause = item.place.where(item.line), _summary(item.raised)
            yield f"The later `{name}` at {where} is not valid Python ({cause}), {graded}"
    last = chosen.binders[-1]
    if last is not used and last in load.unreached:
        where, raised = load.unreached[last]
        yield (
            f"The later `{name}` at {last.where} is never reached, because of {where} "
            f"({_summary(raised)}), {graded}"
        )


def about_failures(name: str, load: Load) -> Iterator[tuple[str, Raised | None]]:
    """Failed code that `name` is built on, with its error where that left a name undefined."""
    if not load.has_problems and not load.repairs:
        return
    dependencies = load.upload.dependencies(load.script)
    used = dependencies.read_by([name])
    defined = {name for module in load.modules for name in vars(module)}
    undefined = {name for name in used - defined if not hasattr(builtins, name)}
    if load.repairs and "np" in used and "np" not in dependencies.binders:
        path = load.script.source.path
        yield f"{path} uses `np` without `import numpy as np`, so that was supplied.", None
    for statement, raised in load.failures.items():
        binds = statement.names.binds
        lost = (
            undefined - {*dependencies.binders} if statement.is_star_import else undefined & binds
        )
        if lost or used & (binds | statement.names.reads & dependencies.mutable) - {name}:
            note = (
                f"Your answer may depend on {statement.where}, which failed ({_summary(raised)})."
            )
            yield note, raised if lost else None
    for item in (item for script in load.scripts for item in script.unparsed):
        for lost_name in sorted(undefined & item.names):
            where, cause = item.place.where(item.line), _summary(item.raised)
            yield (
                f"Your answer uses `{lost_name}`, but {where} is not valid ({cause}).",
                item.raised,
            )


def about_absence(upload: UploadFolder, wanted: Wanted) -> Iterator[str]:
    """Where an answer seems to have been left, such that running the file does not define it."""
    for source in upload.sources[:_MAX_FILES_SEARCHED]:
        script = upload.script(source)
        yield from _misplaced(script, wanted.name)
        yield from _near_misses(script, wanted.name)


def _position(place: Place, line: int) -> tuple[int, int]:
    return place.cell or 0, line


def _misplaced(script: Script, name: str) -> Iterator[str]:
    source = script.source
    header = re.compile(rf"^(.{{0,80}}?)\bdef +{re.escape(name)} *\(", re.MULTILINE)
    for cell in source.prose:
        if header.search(cell.text) and re.search(r"^[ \t]+return\b", cell.text, re.MULTILINE):
            yield (
                f"`{name}` is written in a text (Markdown) cell, which is never run: "
                f"{source.path}, cell {cell.number}. Make it a code cell."
            )
    functions = [(place, node) for place, node in script.functions if node.name == name]
    for place, node in functions:
        if node.col_offset and not is_stub(node):
            yield f"`{name}` at {place.where(node.lineno)} is in a block that is never run."
    nested = dict(_nested(script, name))
    yield from nested.values()
    known = {_position(place, node.lineno) for place, node in functions} | {*nested}
    for cell in source.code:
        for found in list(header.finditer(cell.text))[:3] if name in cell.text else ():
            line = cell.text.count("\n", 0, found.start()) + 1
            if (cell.number or 0, line) not in known:
                yield _not_code(name, source, cell, line, found[1])


def _not_code(name: str, source: Source, cell: Cell, line: int, before: str) -> str:
    where = Place(source.path, cell.number, "").where(line)
    if "#" in before:
        return f"`{name}` is commented out at {where}."
    if cell.text.lstrip().startswith("%%"):
        return (
            f"`{name}` at {where} is lost, since its cell begins with {cell.text.split()[0][:30]}."
        )
    return (
        f"`{name}` at {where} is never defined: it is in a string, or in code that does not parse."
    )


def _nested(script: Script, name: str) -> Iterator[tuple[tuple[int, int], str]]:
    for statement in script.statements:
        outer = statement.node
        if not isinstance(outer, DEFINITIONS) or f"def {name}" not in statement.place.text:
            continue
        kind = "class" if isinstance(outer, ast.ClassDef) else "function"
        for node in statement.nodes:
            if isinstance(node, FUNCTIONS) and node.name == name and node is not outer:
                where = statement.place.where(node.lineno)
                note = f"`{name}` at {where} is inside the {kind} `{outer.name}`. Move it out."
                yield _position(statement.place, node.lineno), note


def _near_misses(script: Script, name: str) -> Iterator[str]:
    functions = {
        spelling(node.name): (node.name, place.where(node.lineno))
        for place, node in script.functions
        if not is_stub(node) and len(node.name) < 100
    }
    target = spelling(name)
    functions.pop(target, None)
    close = difflib.get_close_matches(target, functions, 1, _NEAR)
    longer = [other for other in functions if target in other and not other.startswith("test")]
    longer = longer if len(target) >= _MIN_STEM_CHARS else []
    for other in (close or longer)[:1]:
        found, where = functions[other]
        yield f"There is a function `{found}` at {where}. If it is your answer, name it `{name}`."
