"""Measuring and emptying the scratch folder, in which student code may have left anything."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from ..runtime.stops import SCRATCH_FILES, SCRATCH_MB

SCRATCH_BYTES = SCRATCH_MB << 20


def contents(folder: Path | str) -> Iterator[os.stat_result]:
    """The status of all that is beneath it. Raises OSError if part is unreadable or too deep."""
    waiting = [folder]
    while waiting:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)


class DiskQuota:
    """The room for the student's own files, on top of the files put there for them."""

    def __init__(self, given: Iterable[tuple[str, bytes]]) -> None:
        self._bytes, self._files = SCRATCH_BYTES, SCRATCH_FILES
        for name, content in given:
            self._bytes += len(content)
            self._files += 1 + name.count("/")

    def is_exceeded(self, folder: Path, unlisted_bytes: int = 0) -> bool:
        try:
            files = list(islice(contents(folder), self._files + 1))
        except OSError:
            return True
        # A file that has reached the kernel's limit on one file was meant to be larger.
        used = unlisted_bytes + sum(file.st_size for file in files)
        return len(files) > self._files or used >= self._bytes


def create() -> Path:
    """A new scratch folder. The two folders above it are its own, for a jail and shared data."""
    folder = Path(tempfile.mkdtemp(prefix="grader-")).resolve() / "root" / "grader-scratch"
    folder.mkdir(0o700, parents=True)
    return folder


def remove(folder: Path) -> None:
    """Remove all that `create` made."""
    with suppress(OSError):
        wipe(folder)
    shutil.rmtree(folder.parents[1], ignore_errors=True)


def wipe(folder: Path) -> None:
    """Empty `folder`. Subfolders are moved to the top, so that no depth is too great."""
    names = (f"{os.urandom(8).hex()}{number}" for number in count())
    while entries := list(folder.iterdir()):
        for entry in entries:
            if not entry.is_dir() or entry.is_symlink():
                entry.unlink()
                continue
            entry.chmod(0o700)
            for inner in list(os.scandir(entry)):
                if inner.is_dir(follow_symlinks=False):
                    Path(inner).chmod(0o700)
                    Path(inner).rename(folder / next(names))
                else:
                    Path(inner).unlink()
            entry.rmdir()
