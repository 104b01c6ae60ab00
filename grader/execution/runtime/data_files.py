"""Putting a case's own data files where the code under test will look for them."""

import os
import posixpath
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..submission.records import Submission


def place_in_upload(files: Mapping[str, bytes], submission: Submission, root: Path) -> None:
    """Write each file beside every source, and over any copy that came with the upload."""
    folders = {"", *(posixpath.dirname(source.path) for source in submission.sources)}
    for name, content in files.items():
        base = posixpath.basename(name)
        copies = {path for path in submission.files if posixpath.basename(path) == base}
        for path in copies | {posixpath.join(folder, name) for folder in folders}:
            # The student's code may have put something else there.
            with suppress(IsADirectoryError, NotADirectoryError, FileExistsError, PermissionError):
                _write(root / path, content)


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


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
