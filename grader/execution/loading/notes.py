"""What to tell a student about how their answer was found, or why it was not."""

import ast
import builtins
import difflib
import re
from collections.abc import Iterator
from itertools import islice

from ..protocol import Raised, Wanted
from ..submission.records import Cell, Source
from . import tracebacks
from .finding import Candidate, Standing, spelling
from .modules import Module
from .parsing import Place
from .scripts import Script, is_stub
from .steps import DEFINITIONS, FUNCTIONS, Step
from .uploads import Upload

_NEAR = 0.75
_MIN_STEM_CHARS = 3
_MAX_FILES_SEARCHED = 20
_MAX_FAILURES = 20
_MAX_MESSAGE_CHARS = 200


def _summary(raised: Raised) -> str:
    message = raised.message.partition("\n")[0][:_MAX_MESSAGE_CHARS]
    return message if raised.types[0] == "TookTooLong" else f"{raised.types[0]}: {message}"


def about_choice(
    wanted: Wanted, chosen: Candidate, used: Step | None, others: list[Candidate], file: str
) -> Iterator[str]:
    name = chosen.name
    if name != wanted.name:
        yield f"Your function `{name}` was graded as `{wanted.name}`, the name that was asked for."
    if used:
        here = _position(used.place, used.node.lineno)
        for stub in chosen.stubs[-1:]:
            if _position(stub.place, stub.node.lineno) > here:
                yield f"`{name}` at {stub.where} is empty, so the one at {used.where} was graded."
        for item in chosen.unparsed[-1:]:
            if _position(item.place, item.line) > here:
                yield (
                    f"The later `{name}` at {item.place.where(item.line)} is not valid Python "
                    f"({_summary(item.raised)}), so the one at {used.where} was graded."
                )
    rivals = [c for c in others if c.standing in (Standing.WRITTEN, Standing.UNPARSED)]
    paths = sorted({c.path for c in rivals} - {file, chosen.path})
    if paths:
        yield f"`{wanted.name}` is also in {', '.join(paths[:3])}. The one in {file} was graded."


def about_run(module: Module, upload: Upload) -> Iterator[tuple[str, Raised | None]]:
    """Needed code that did not run, with its error where that left a name undefined."""
    read = {name for step in module.kept for name in step.names.reads | step.names.later_reads}
    undefined = {name for name in read - module.namespace.keys() if not hasattr(builtins, name)}
    if "np" in undefined:
        path = module.script.source.path
        yield f"{path} uses `np` without `import numpy as np`, so that was supplied.", None
    for step, error in islice(module.failures.items(), _MAX_FAILURES):
        bound = {name for inner in step.walk() for name in inner.names.binds}
        lost = undefined - {"np"} if step in module.script.star_imports else undefined & bound
        # A library setting that fails, say, is not worth a note.
        if lost or bound or _uses_own_objects(step, module):
            raised = tracebacks.describe(error, upload.places)
            note = f"Your answer may depend on {step.where}, which failed ({_summary(raised)})."
            yield note, raised if lost - {"np"} else None
    for item in module.script.unparsed:
        for name in sorted(undefined & item.names):
            where, cause = item.place.where(item.line), _summary(item.raised)
            yield f"Your answer uses `{name}`, but {where} is not valid ({cause}).", item.raised


def _uses_own_objects(step: Step, module: Module) -> bool:
    read = {name for inner in step.walk() for name in inner.names.reads} & module.script.names
    return bool(read - module.kinds.libraries - module.kinds.constants)


def about_absence(upload: Upload, wanted: Wanted) -> Iterator[str]:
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
    for step in script.binders.get(name, ()):
        if step.nested and isinstance(step.node, FUNCTIONS) and not is_stub(step):
            yield f"`{name}` at {step.where} is in a block that is never run."
    nested = dict(_nested(script, name))
    yield from nested.values()
    known = {_position(s.place, s.node.lineno) for s in script.binders.get(name, ())} | {*nested}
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
    for step in script.steps:
        outer = step.node
        if not isinstance(outer, DEFINITIONS) or f"def {name}" not in step.place.text:
            continue
        kind = "class" if isinstance(outer, ast.ClassDef) else "function"
        for node in ast.walk(outer):
            if isinstance(node, FUNCTIONS) and node.name == name and node is not outer:
                where = step.place.where(node.lineno)
                note = f"`{name}` at {where} is inside the {kind} `{outer.name}`. Move it out."
                yield _position(step.place, node.lineno), note


def _near_misses(script: Script, name: str) -> Iterator[str]:
    functions = {
        spelling(step.node.name): (step.node.name, step.where)
        for step in script.steps
        if isinstance(step.node, FUNCTIONS) and not is_stub(step) and len(step.node.name) < 100
    }
    target = spelling(name)
    functions.pop(target, None)
    close = difflib.get_close_matches(target, functions, 1, _NEAR)
    longer = [other for other in functions if target in other and not other.startswith("test")]
    longer = longer if len(target) >= _MIN_STEM_CHARS else []
    for other in (close or longer)[:1]:
        found, where = functions[other]
        yield f"There is a function `{found}` at {where}. If it is your answer, name it `{name}`."
