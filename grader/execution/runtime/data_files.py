"""Putting data files where the code under test will look for them."""

import os
import posixpath
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..submission.records import Submission
from .stops import SCRATCH_MB

# The student's upload or code may have put something else where a file belongs.
_TAKEN = (IsADirectoryError, NotADirectoryError, FileExistsError, PermissionError)


def place_in_upload(files: Mapping[str, bytes], submission: Submission, root: Path) -> None:
    """Write each file beside every source, and over any copy that came with the upload."""
    for name, content in files.items():
        for path in _places(name, submission):
            with suppress(*_TAKEN):
                _write(root / path, content)


def link_in_upload(links: Mapping[str, str], submission: Submission) -> None:
    """Link to shared files from where `place_in_upload` would write them, in the current folder."""
    for name, target in links.items():
        for path in map(Path, _places(name, submission)):
            with suppress(*_TAKEN):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)
                path.symlink_to(target)


@contextmanager
def set_aside(names: Iterable[str], submission: Submission, root: Path) -> Iterator[None]:
    """Move links out of the way and back, since a confined process cannot make them again."""
    moved = {}
    for path in {root / path for name in names for path in _places(name, submission)}:
        with suppress(OSError):
            moved[path] = path.rename(path.with_name(f".{path.name}.aside"))
    try:
        yield
    finally:
        for path, aside in moved.items():
            with suppress(OSError):
                aside.replace(path)


def _places(name: str, submission: Submission) -> set[str]:
    folders = {"", *(posixpath.dirname(source.path) for source in submission.sources)}
    base = posixpath.basename(name)
    copies = {path for path in submission.files if posixpath.basename(path) == base}
    return copies | {posixpath.join(folder, name) for folder in folders}


@contextmanager
def in_folder_with(files: Mapping[str, bytes], data: Mapping[str, bytes]) -> Iterator[None]:
    """If there are `files`, work in a new folder that holds them and the rest of `data`."""
    if not files:
        yield
        return
    before = Path.cwd()
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        for name, content in {**data, **files}.items():
            _write(Path(folder, name), content)
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(before)


def copy_before_writing(shared: Iterable[str]) -> None:
    """From now on, a link to a read-only `shared` file gives way to a copy when it is written to.

    So code that saves over its data works as it does at home. What protects the shared file is the
    sandbox, not this.
    """
    targets = set(shared)

    def before(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            return
        # What is opened may be no link, or not even a path.
        with suppress(OSError, TypeError, ValueError):
            link = Path(os.fsdecode(arguments[0]))
            if str(target := link.readlink()) not in targets:
                return
            if arguments[2] & os.O_TRUNC:
                link.unlink()
            elif target.stat().st_size < SCRATCH_MB << 20:
                link.unlink()
                shutil.copyfile(target, link)

    sys.addaudithook(before)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
