"""Taking the cells out of a notebook of any format version."""

import json
import re
from typing import Any

from ...errors import UnreadableUpload
from .limits import MAX_CELLS
from .records import Cell, Source

_START = re.compile(r'\s*\{\s*"')
_KEY = re.compile(r'"(cell_type|worksheets|nbformat)"\s*:')
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
# The parser needs memory for each value, however short it is in the file.
_MAX_JSON_VALUES = 5_000_000
_LONGEST_LABEL = 200


def is_notebook(text: str) -> bool:
    return bool(_START.match(text) and _KEY.search(text))


def read_notebook(path: str, text: str) -> Source:
    code: list[Cell] = []
    prose: list[Cell] = []
    for number, cell in enumerate(_cells(path, _parse(path, text)), 1):
        if isinstance(cell, dict) and (source := cell_text(cell)):
            is_code = str(cell.get("cell_type") or "code").lower() == "code"
            (code if is_code else prose).append(Cell(source, number, _label(cell)))
    return Source(path, tuple(code), tuple(prose))


def _parse(path: str, text: str) -> Any:
    if sum(map(text.count, ",[{")) > _MAX_JSON_VALUES:
        raise UnreadableUpload(f"{path} is too large to read. Clear its outputs and save it again.")
    try:
        return json.JSONDecoder(strict=False).raw_decode(text.lstrip())[0]
    except (ValueError, RecursionError) as error:
        raise UnreadableUpload(
            f"{path} is not a complete notebook: {_damage(text, error)}. "
            "Check that it opens in Jupyter, save it, and upload it again."
        ) from error


def _damage(text: str, error: Exception) -> str:
    if _CONFLICT.search(text):
        return "it holds the markers of an unfinished Git merge"
    if not isinstance(error, json.JSONDecodeError):
        return "its contents are damaged"
    if "\n" not in error.doc[error.pos :].rstrip():
        return "it was cut off before its end"
    return f"its JSON is damaged at line {error.lineno}"


def cells_of(notebook: Any) -> list[Any]:
    # Before version 4, cells were grouped in worksheets.
    sheets = [notebook, *_listed(notebook, "worksheets")]
    return [cell for sheet in sheets for cell in _listed(sheet, "cells")]


def _cells(path: str, notebook: Any) -> list[Any]:
    cells = cells_of(notebook)
    if not cells:
        raise UnreadableUpload(f"{path} is a notebook with no cells. Save it before you upload it.")
    if len(cells) > MAX_CELLS:
        raise UnreadableUpload(f"{path} has more than the limit of {MAX_CELLS:,} cells.")
    return cells


def _listed(holder: Any, key: str) -> list[Any]:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, list) else []


def _label(cell: dict[str, Any]) -> str:
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(label)}}} | {"id": str(label)}:
            return label[:_LONGEST_LABEL]
    return ""


def cell_text(cell: dict[str, Any]) -> str:
    source = cell.get("source") or cell.get("input") or cell.get("code")
    items = source if isinstance(source, list) else [source]
    lines = [line for line in items if isinstance(line, str)]
    # Version 2, and some exporters, store lines without their ends.
    joiner = "" if any("\n" in line or "\r" in line for line in lines) else "\n"
    return re.sub(r"\r\n?", "\n", joiner.join(lines)).encode(errors="replace").decode()
