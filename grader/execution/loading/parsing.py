"""Parsing a cell or script so that a syntax error costs only the statement that it is in."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from ..protocol import Frame, Raised
from . import lines, magics

# The parser signals excessive nesting, and odd characters, in all these ways.
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
MAX_LINE_CHARS = 300

_DEFINED = re.compile(r"^(?:(?:(?:async )?def|class)[ \t]+(\w+)|(\w+)[ \t]*=(?!=))", re.MULTILINE)
_MAIN_GUARD = re.compile(r"if +__name__ *==? *.__main__.*")
_MAX_RESCUES = 3


@dataclass(eq=False)
class Place:
    """A cell or a whole script. Code that is compiled from it carries its `filename`."""

    path: str
    cell: int | None
    text: str

    @property
    def filename(self) -> str:
        return f"<{self.path}>" if self.cell is None else f"<{self.path}, cell {self.cell}>"

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def frame(self, line: int, function: str = "<module>") -> Frame:
        text = self._lines[line - 1] if 0 < line <= len(self._lines) else ""
        return Frame(self.path, self.cell, line, function, text.strip()[:MAX_LINE_CHARS])

    def where(self, line: int) -> str:
        cell = "" if self.cell is None else f", cell {self.cell}"
        return f"{self.path}{cell}, line {line}"


@dataclass(frozen=True)
class Unparsed:
    """A statement that is not valid Python, and the names that it seems meant to define."""

    place: Place
    line: int
    error: Exception
    text: str

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(a or b for a, b in _DEFINED.findall(self.text))

    @property
    def raised(self) -> Raised:
        error = self.error
        if not isinstance(error, SyntaxError):
            error = SyntaxError("this statement is nested too deeply, or holds an odd character")
        types = tuple(kind.__name__ for kind in type(error).__mro__[:-1])
        # The parser counted lines from the start of the statement.
        message = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
        return Raised(types, message[:MAX_LINE_CHARS], (self.place.frame(self.line),))


def parse(place: Place) -> Iterator[ast.stmt | Unparsed]:
    try:
        statements = ast.parse(place.text).body
    except PARSE_ERRORS:
        text = magics.to_python(place.text, is_cell=place.cell is not None)
        for line, block in lines.blocks(lines.logical_lines(text), 1):
            yield from _parse_block(place, line, block, _MAX_RESCUES)
    else:
        yield from statements


def _parse_block(place: Place, line: int, text: str, rescues: int) -> list[ast.stmt | Unparsed]:
    try:
        return [*_parse_at(line, text)]
    except PARSE_ERRORS as error:
        parts = _smaller_parts(line, text, error) if rescues else []
        if not parts:
            return [Unparsed(place, line + (getattr(error, "lineno", 1) or 1) - 1, error, text)]
    return [item for part in parts for item in _parse_block(place, *part, rescues - 1)]


def _parse_at(line: int, text: str) -> list[ast.stmt]:
    try:
        tree = ast.parse(text)
    except IndentationError:
        if not (mended := _parse_mixed_tabs(text)):
            raise
        tree = mended
    return ast.increment_lineno(tree, line - 1).body if line > 1 else tree.body


def _parse_mixed_tabs(text: str) -> ast.Module | None:
    for width in (4, 8, 2) if "\t" in text else ():
        with suppress(IndentationError):
            return ast.parse(lines.with_tabs_expanded(text, width))
    return None


def _smaller_parts(line: int, text: str, error: Exception) -> list[tuple[int, str]]:
    """Ways to save the sound code in a block that does not parse."""
    physical = lines.physical_lines(text)
    if (cut := _end_of_statement(physical, error)) is not None:
        return [(line, "".join(physical[:cut])), *_dedented_blocks(line + cut, physical[cut:])]
    # An unclosed bracket or quote has swallowed the statements after it.
    if len(parts := list(lines.blocks(physical, line))) > 1:
        return parts
    return _dedented_blocks(line + 1, physical[1:]) if _MAIN_GUARD.match(text) else []


def _end_of_statement(physical: list[str], error: Exception) -> int | None:
    """Where misplaced lines begin, if the statement above them is complete."""
    cut = (getattr(error, "lineno", 0) or 0) - 1
    if not 0 <= cut < len(physical):
        return None
    is_outside = cut > 0 and not physical[cut][0].isspace()
    if not is_outside and not isinstance(error, IndentationError):
        return None
    with suppress(*PARSE_ERRORS):
        above = _parse_at(1, "".join(physical[:cut]))
        body = getattr(above[-1], "body", None) if above else None
        if is_outside or body is None or isinstance(body[-1], ast.Return):
            return cut
    return None


def _dedented_blocks(line: int, physical: list[str]) -> list[tuple[int, str]]:
    text = lines.without_first_indent("".join(physical))
    return list(lines.blocks(lines.logical_lines(text), line))
