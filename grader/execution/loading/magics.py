"""Turning what IPython accepts, and what copying from a page leaves, into plain Python.

Every line keeps its number.
"""

import re
from pathlib import PurePosixPath

from .lines import logical_lines, without_first_indent

_ODD_SPACES = "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
_INVISIBLE = "\0\x1a\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
# U+FFFD stands for a letter that was saved in a legacy encoding, perhaps within a name.
_PLAIN = str.maketrans(_ODD_SPACES + "\ufffd", " " * len(_ODD_SPACES) + "ø", _INVISIBLE)

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_RUNS_ITS_CELL = frozenset({"capture", "prun", "time"})
_PROMPT = re.compile(r"^(>>>|\.\.\.|In \[\d*\]:| +\.{3,}:)( |$)", re.MULTILINE)
_FIRST_PROMPT = re.compile(r"\s*(>>>|In \[\d*\]:) ")
_ESCAPE = re.compile(r"([ \t]*)(?:(\w+ *= *)?(?:%(\w*)|[!?])(.*)|[\w.*]+\?\??\s*)", re.DOTALL)


def runs_its_cell(magic: str) -> bool:
    return magic in _RUNS_ITS_CELL


def written_file(cell: str) -> tuple[str, str] | None:
    """The name and text of the script that a `%%writefile` cell saves."""
    magic = _CELL_MAGIC.match(cell)
    if magic and magic[1] in ("writefile", "file") and (name := _script_name(magic[2])):
        return name, "\n" * magic[0].count("\n") + cell[magic.end() :]
    return None


def to_python(text: str, is_cell: bool) -> str:
    text = text.translate(_PLAIN)
    magic = _CELL_MAGIC.match(text)
    if is_cell and magic and not runs_its_cell(magic[1]):
        return ""
    if _FIRST_PROMPT.match(text):
        text = _PROMPT.sub("", text)
    if magic:
        text = "\n" * magic[0].count("\n") + text[magic.end() :]
    return "".join(map(_without_escape, logical_lines(without_first_indent(text))))


def line_magic(name: str, argument: str) -> str:
    """Python that defines the same names as the magic does."""
    if name == "time":
        return argument.strip()
    if name == "pylab":
        return "from pylab import *"
    if name == "run" and (script := _script_name(argument)):
        return f"from {module_name(script)} import *"
    return "pass"


def module_name(path: str) -> str:
    """The name to import a file by, without what saving or uploading it again has added."""
    stem = PurePosixPath(path).name.split(".")[0]
    return re.sub(r"\W|^(?=\d)", "_", re.sub(r" ?\(\d+\)$|-\d+$", "", stem))


def _script_name(arguments: str) -> str | None:
    found = re.search(r"""["']([^"']+\.(?:py|ipynb))["']|(\S+\.(?:py|ipynb))\b""", arguments[:500])
    return found and (found[1] or found[2])


def _without_escape(line: str) -> str:
    escape = _ESCAPE.fullmatch(line)
    if not escape:
        return line
    indent, assignment, magic, argument = escape.groups("")
    python = line_magic(magic, argument.replace("\\\n", " "))
    return (
        indent
        + (assignment if magic == "time" else "")
        + python
        + "\n" * (line.count("\n") - python.count("\n"))
    )
