"""Splitting text that may not be valid Python into lines and top-level blocks."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | \"\"\"(?:[^\\]|\\.)*?(?:\"\"\"|\\?\Z) | '''(?:[^\\]|\\.)*?(?:'''|\\?\Z)
    | "(?:[^"\\\n]|\\.)*"? | '(?:[^'\\\n]|\\.)*'?
    | \\\n
    | [][(){}\n]
    """,
    re.VERBOSE | re.DOTALL,
)
# No bracket can still be open at these words, so an unclosed one ends there.
_SURE_START = re.compile(
    r"(def|class|import|while|with|try|from [\w.]+ import)\b|@.+\n(@|def |class )"
)
_ESCAPE = re.compile(r"[ \t]*(\w+ *= *)?[%!?](?:[^\\\n]|\\.)*\n?", re.DOTALL)
_CONTINUES_BLOCK = re.compile(r"[\s#)\]}]|(else|elif|except|finally)\b")


def physical_lines(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)


def logical_lines(text: str) -> Iterator[str]:
    """A line runs on through brackets, strings and backslashes. The lines add up to `text`."""
    start = 0
    while start < len(text):
        escape = _ESCAPE.match(text, start)
        end = escape.end() if escape else _line_end(text, start)
        yield text[start:end]
        start = end


def _line_end(text: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        mark = token[0]
        if mark == "\n" and (depth <= 0 or _SURE_START.match(text, token.end())):
            return token.end()
        depth += (mark in ("(", "[", "{")) - (mark in (")", "]", "}"))
    return len(text)


def blocks(lines: Iterable[str], first_line: int) -> Iterator[tuple[int, str]]:
    """Group lines into top-level statements, each with the number of its first line."""
    block: list[str] = []
    decorated = False
    for line in lines:
        if not _CONTINUES_BLOCK.match(line):
            if block and not decorated:
                text, block = "".join(block), []
                yield first_line, text
                first_line += text.count("\n")
            decorated = line.startswith("@")
        block.append(line)
    if block:
        yield first_line, "".join(block)


def without_first_indent(text: str) -> str:
    """Take the first statement's indent away, as IPython does, down to a line that has none."""
    first = re.search(r"^([ \t]*)[^\s#]", text, re.MULTILINE)
    if not first or not first[1]:
        return text
    indented = "".join(takewhile(lambda line: line[0] in " \t\n#", logical_lines(text)))
    return re.sub(f"(?m)^{first[1]}", "", indented) + text[len(indented) :]


def with_tabs_expanded(text: str, width: int) -> str:
    return re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(width), text)
