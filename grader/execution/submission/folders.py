"""Reading an upload from disk."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...errors import UnreadableUpload
from .ignored_files import ENVIRONMENT_MARKERS, is_environment_part, is_ignored
from .limits import MAX_UPLOAD_BYTES, Budget


def files_at(path: Path) -> dict[str, bytes]:
    """The file at `path`, or the files under it. Links inside a folder are never followed."""
    budget = Budget(size=MAX_UPLOAD_BYTES)
    root = path if path.is_dir() else path.parent
    files = {}
    for file in _regular_files(path) if path.is_dir() else [path]:
        name = file.relative_to(root).as_posix()
        try:
            budget.spend(file.stat().st_size)
            if not file.is_file():
                raise UnreadableUpload(f"{name} is not an ordinary file.")
            files[name] = file.read_bytes()
        except OSError as error:
            raise UnreadableUpload(f"{name} cannot be opened: {error.strerror}.") from error
    return files


def _regular_files(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root):
        is_environment = not ENVIRONMENT_MARKERS.isdisjoint([*subfolders, *names])
        subfolders[:] = _wanted(subfolders, is_environment)
        for name in _wanted(names, is_environment):
            file = Path(folder, name)
            if file.is_file() and not file.is_symlink():
                yield file


def _wanted(names: list[str], is_environment: bool) -> list[str]:
    return sorted(
        name
        for name in names
        if not is_ignored(name) and not (is_environment and is_environment_part(name))
    )
