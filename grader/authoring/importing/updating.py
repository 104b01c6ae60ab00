"""Saving imported files into a course, without overwriting what was changed there by hand.

A record keeps what the last import wrote. An edited file gets both sets of changes, line by line,
and where they clash the edit stands.
"""

import hashlib
import json
from collections.abc import Mapping
from difflib import SequenceMatcher
from pathlib import Path

import yaml

from ...course.notebooks.sources import FOLDER
from ...errors import GraderError
from ...files import write_atomically

_MERGED = (".yaml", ".ipynb", ".py")


def save(root: Path, id: str, files: Mapping[str, bytes]) -> list[str]:
    """Returns a note on each hand edit that was kept."""
    record = root / FOLDER / id / ".imported.json"
    before = _read_record(record) if (root / "assignments" / f"{id}.yaml").exists() else {}
    for name, content in files.items():
        if name not in before and (root / name).exists() and (root / name).read_bytes() != content:
            raise GraderError(
                f"{root / name} is there already, and no import wrote it. Nothing was changed. "
                "Choose another --id."
            )
    notes = [
        _update(root, name, before.get(name), files.get(name)) for name in sorted({*before, *files})
    ]
    written = {name: _recorded(name, content) for name, content in files.items()}
    write_atomically(record, json.dumps({"format": 1, "files": written}, indent=1))
    return list(filter(None, notes))


def _read_record(path: Path) -> dict[str, str]:
    try:
        files = dict(json.loads(path.read_bytes())["files"])
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return {}
    return {
        name: text
        for name, text in files.items()
        if ".." not in Path(name).parts and not Path(name).anchor
    }


def _recorded(name: str, content: bytes) -> str:
    if name.endswith(_MERGED):
        return content.decode(errors="replace").replace("\r\n", "\n")
    return hashlib.sha256(content).hexdigest()


def _update(root: Path, name: str, old: str | None, new: bytes | None) -> str | None:
    path = root / name
    now = _recorded(name, path.read_bytes()) if path.exists() else None
    wanted = None if new is None else _recorded(name, new)
    if wanted in (now, old) and old is not None:
        return None
    if now == old or old is None:
        if new is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, new)
        return None
    if now is None or wanted is None or not name.endswith(_MERGED):
        return f"{name}: you {'deleted' if now is None else 'changed'} it, so it is left as it is."
    text, clashes = merged(old, now, wanted)
    if not _parses(name, text):
        return f"{name}: your changes and the source's do not fit together, so it is left as it is."
    write_atomically(path, text)
    if clashes:
        return f"{name}: you and the source changed the same lines, and yours stand."
    return f"{name}: updated, with your changes kept."


def merged(base: str, edited: str, new: str) -> tuple[str, int]:
    """`base` with the changes of both, and how many of `new`'s gave way to those of `edited`."""
    lines = base.splitlines(keepends=True)
    mine, theirs = (_changes(lines, text.splitlines(keepends=True)) for text in (edited, new))
    theirs = [change for change in theirs if change not in mine]
    free = [(a, b, text) for a, b, text in theirs if not any(a < d and c < b for c, d, _ in mine)]
    for start, stop, text in sorted([*mine, *free], key=lambda change: change[:2], reverse=True):
        lines[start:stop] = text
    return "".join(lines), len(theirs) - len(free)


def _changes(base: list[str], lines: list[str]) -> list[tuple[int, int, list[str]]]:
    """A run of lines that is replaced by as many counts as that many changes."""
    changes = []
    for tag, start, stop, first, last in SequenceMatcher(None, base, lines, False).get_opcodes():
        if tag == "replace":
            paired = min(stop - start, last - first) - 1
            changes += [(start + at, start + at + 1, [lines[first + at]]) for at in range(paired)]
            changes.append((start + paired, stop, lines[first + paired : last]))
        elif tag != "equal":
            changes.append((start, stop, lines[first:last]))
    return changes


def _parses(name: str, text: str) -> bool:
    try:
        if name.endswith(".ipynb"):
            json.loads(text)
        elif name.endswith(".yaml"):
            yaml.safe_load(text)
    except (ValueError, yaml.YAMLError):
        return False
    return True
