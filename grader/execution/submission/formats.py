"""Telling what a file is, by its contents first and its name second."""

import io
import json
import re
from pathlib import PurePosixPath

from ...errors import UnreadableUpload
from .limits import MAX_CODE_BYTES, MB
from .notebooks import is_notebook, read_notebook
from .records import Cell, Source
from .text_entries import is_text_entry, pasted_text
from .text_notebooks import read_text_notebook

HAND_IN = "Hand in the .py or .ipynb file itself, alone or in a zip."

_SIGNATURES = {
    rb"%PDF-": "a PDF document",
    rb"PK\x03\x04.{26}(\[Content_Types\]\.xml|_rels/|docProps/|word/)": "a Word or Office document",
    rb"PK\x03\x04.{26}mimetype": "an OpenDocument file",
    rb"\xd0\xcf\x11\xe0": "a Word or Office document",
    rb"\{\\rtf": "a rich-text (RTF) document",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)": "a web page (HTML)",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|.{4}ftyphei": "an image",
    rb"Rar!\x1a": "a RAR archive",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"\xfd7zXZ|BZh\d1AY": "an xz or bzip2 archive",
    rb"L\0\0\0\x01\x14\x02|book\0{4}mark|\[InternetShortcut\]": "a shortcut to a file",
    rb"version https://git-lfs": "a Git LFS pointer to a file",
    rb".[\x0d\x0e]\r\n[\0-\3]\0\0\0": "compiled Python",
}
_CODE_SUFFIX = re.compile(r"\.(py[3w]?|ipynb|ipy|qmd)(?![a-z])", re.IGNORECASE)
_SCRIPT_SUFFIX = re.compile(r"\.py[3w]?$", re.IGNORECASE)
_DEFINITION = re.compile(r"^[ \t]*(def \w+ ?\(|\w+ ?= ?lambda\b)", re.MULTILINE)
_BLANK = re.compile(rb"(\xef\xbb\xbf)?\s*")
_SNIFF_BYTES = 4096


def describe(data: bytes) -> str | None:
    """What the file is, where that is something which cannot be graded."""
    if _BLANK.fullmatch(data):
        return "empty"
    start = data[:_SNIFF_BYTES]
    return next((kind for sign, kind in _SIGNATURES.items() if re.match(sign, start, re.S)), None)


def is_named_as_code(path: str) -> bool:
    return bool(_CODE_SUFFIX.search(PurePosixPath(path).name))


def read_source(path: str, data: bytes) -> Source | None:
    """The script or notebook in a file, or None for any other file."""
    if is_text_entry(path) and len(data) <= MAX_CODE_BYTES:
        text = pasted_text(_decode(data))
        if not _DEFINITION.search(text):
            raise UnreadableUpload(f"{path} is a text entry that defines no function.")
        return Source(path, (Cell(text),))
    if kind := describe(data):
        raise UnreadableUpload(f"{path} is {kind}.")
    start = _decode(data[:_SNIFF_BYTES])
    named_as_code = is_named_as_code(path)
    if start.count("\0") > 8:
        if named_as_code:
            raise UnreadableUpload(f"{path} holds binary data, not text.")
        return None
    if len(data) > MAX_CODE_BYTES and not named_as_code and not start.lstrip().startswith("{"):
        return None
    text = _decode(data)
    if is_notebook(text):
        return _within_limit(read_notebook(path, text))
    if not _SCRIPT_SUFFIX.search(path) and (notebook := read_text_notebook(path, text)):
        return _within_limit(notebook)
    if _DEFINITION.search(text) or (named_as_code and not path.lower().endswith(".ipynb")):
        return _within_limit(Source(path, (Cell(text),)))
    return read_notebook(path, text) if named_as_code else None


def _decode(data: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace").read()


def _within_limit(source: Source) -> Source:
    if sum(len(cell.text) for cell in source.code) > MAX_CODE_BYTES:
        raise UnreadableUpload(
            f"{source.path} holds more than the limit of {MAX_CODE_BYTES // MB} MB of code."
        )
    return source
