"""Cutting solutions and hidden tests out of a cell, by nbgrader's markers or by otter-grader's."""

import re
from collections.abc import Iterator
from typing import Literal

Markers = Literal["nbgrader", "otter"]

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"
_SOLUTION_LINE = re.compile(r"#\s?SOLUTION\b")
_TARGET = re.compile(r"\s*[\w.]+(\[.*?\])*(\s*,\s*[\w.]+(\[.*?\])*)*\s*=(?!=)")
_DROPPED = ("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT", "# SEED")


def regions(text: str, name: str) -> Iterator[tuple[str, Literal["out", "begin", "in"]]]:
    """Each line, and where it stands between `BEGIN name` and `END name`.

    Raises ValueError for markers that do not pair up, as what they guard would be handed out.
    """
    is_inside = False
    for line in text.split("\n"):
        if f"BEGIN {name}" in line:
            if is_inside:
                raise ValueError(f"`BEGIN {name}` is repeated before its `END {name}`")
            is_inside = True
            yield line, "begin"
            continue
        if f"END {name}" in line and not is_inside:
            raise ValueError(f"`END {name}` has no `BEGIN {name}`")
        yield line, "in" if is_inside else "out"
        is_inside = is_inside and f"END {name}" not in line
    if is_inside:
        raise ValueError(f"`BEGIN {name}` has no `END {name}`")


def hidden_lines(code: str) -> set[int]:
    """Their numbers, from 1."""
    lines = enumerate(regions(code, "HIDDEN TESTS"), 1)
    return {number for number, (_, place) in lines if place != "out"}


def without(text: str, name: str) -> str:
    return "\n".join(line for line, place in regions(text, name) if place == "out")


def without_hidden(text: str) -> str:
    return without(text, "HIDDEN TESTS")


def has_solution(text: str, markers: Markers) -> bool:
    return "BEGIN SOLUTION" in text or (markers == "otter" and bool(_SOLUTION_LINE.search(text)))


def as_handed(text: str, is_code: bool, markers: Markers) -> str:
    """The cell as students get it."""
    text = without(without_hidden(text), "MARK SCHEME")
    is_otter = is_code and markers == "otter"
    stub = "..." if is_otter else CODE_STUB if is_code else TEXT_STUB
    lines = []
    for line, place in regions(text, "SOLUTION"):
        if place == "begin" and "NO PROMPT" not in line:
            lines += [_indent_of(line) + part for part in stub.split("\n")]
        elif place == "out":
            lines += _otter_line(line) if is_otter else [line]
    return "\n".join(lines)


def _otter_line(line: str) -> list[str]:
    if line.rstrip().endswith(_DROPPED):
        return []
    if not _SOLUTION_LINE.search(line):
        return [line]
    target = _TARGET.match(line)
    return [f"{target[0]} ..." if target else f"{_indent_of(line)}..."]


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
