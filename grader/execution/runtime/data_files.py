"""Putting data files where the code under test will look for them."""

import errno
import os
import posixpath
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..submission.records import Submission
from .request import TaskHeader
from .stops import SCRATCH_MB

# The student's upload or code may have put something else where a file belongs.
_TAKEN = (IsADirectoryError, NotADirectoryError, FileExistsError, PermissionError)
_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EIO)


def fill_folder(submission: Submission, headers: Sequence[TaskHeader]) -> None:
    """Write the upload and the tasks' data into the current folder, linking to shared files."""
    links = headers[0].links
    for name, content in {**submission.files, **headers[0].task.data}.items():
        path = Path(name)
        if path.anchor or ".." in path.parts:
            continue
        try:
            if name in links:
                _link(path, links[name])
            else:
                _write(path, content)
        except (OSError, ValueError) as error:
            # A name that this system cannot store must not cost the rest of the upload.
            if getattr(error, "errno", None) in _NO_SPACE:
                raise
    if not links:
        return
    # Where cases vary a file, it must be wherever `place_in_upload` will write their versions.
    for name in links.keys() & {name for header in headers for name in header.varied_files}:
        for place in _places(name, submission):
            with suppress(*_TAKEN):
                _link(Path(place), links[name])
    _copy_before_writing(links.values())


def place_in_upload(files: Mapping[str, bytes], submission: Submission, root: Path) -> None:
    """Write each file beside every source, and over any copy that came with the upload."""
    for name, content in files.items():
        for path in _places(name, submission):
            with suppress(*_TAKEN):
                _write(root / path, content)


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


def _copy_before_writing(shared: Iterable[str]) -> None:
    """From now on, opening a link to a `shared` file for writing replaces it with a copy.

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
    if len(path.parts) > 1:
        path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _link(path: Path, target: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)
