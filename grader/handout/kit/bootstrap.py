"""Loads the code behind check.py, which is in code.zip.

A handout carries this file as `_checks/__init__.py`. Python keeps no bytecode for what it imports
from a zip, so the first check compiles the code into a second zip under `__pycache__`.
"""

import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path

ARCHIVE = "code.zip"


def compiled(archive: Path) -> Path:
    """The archive with its modules as bytecode, or as it is in a folder that is read-only."""
    # Bytecode holds its own path, so a handout that was moved is compiled again.
    checksum = zlib.crc32(os.fsencode(archive) + archive.read_bytes())
    target = archive.parent / "__pycache__" / f"{sys.implementation.cache_tag}-{checksum:08x}.zip"
    with suppress(OSError):
        if not target.exists():
            _compile(archive, target)
    return target if target.exists() else archive


def _compile(archive: Path, target: Path) -> None:
    import marshal
    from importlib.util import MAGIC_NUMBER
    from zipfile import ZipFile

    target.parent.mkdir(exist_ok=True)
    draft = target.with_suffix(f".{os.getpid()}")
    with ZipFile(archive) as sources, ZipFile(draft, "w") as copy:
        for name in sources.namelist():
            content = sources.read(name)
            if name.endswith(".py"):
                code = compile(content, str(target / name), "exec")
                name, content = f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            copy.writestr(name, content)
    draft.replace(target)


if __name__ == __package__:
    __path__ = [str(compiled(Path(__file__).absolute().with_name(ARCHIVE)))]
