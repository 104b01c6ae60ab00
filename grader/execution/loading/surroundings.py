"""What a file finds around it while it loads."""

import io
import os
import posixpath
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import ModuleType

from ..submission.records import Source
from .uploads import Upload

_BLANK_ANSWERS = 20


def enter_folder(upload: Upload, source: Source) -> None:
    """Relative paths start from the file's own folder, if that is where its data is."""
    folder = posixpath.dirname(source.path)
    data = upload.files.keys() - {other.path for other in upload.sources}
    has_data = any(path.startswith(f"{folder}/") for path in data)
    with suppress(OSError):
        os.chdir(upload.inside(folder if has_data else ""))


@contextmanager
def unattended(main: ModuleType) -> Iterator[None]:
    """The file is the main module, prompts are answered with Enter, and pauses take no time."""
    outer = sys.modules["__main__"], sys.stdin, sys.argv, time.sleep
    sys.modules["__main__"], sys.argv = main, [str(main.__file__)]
    sys.stdin = io.StringIO("\n" * _BLANK_ANSWERS)
    time.sleep = lambda seconds: None
    try:
        yield
    finally:
        sys.modules["__main__"], sys.stdin, sys.argv, time.sleep = outer
