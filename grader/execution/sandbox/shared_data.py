"""Large data files, which are written once for all students and which no student can change."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ..protocol import Task
from .scratch import SCRATCH_BYTES

# Beside the scratch folder. Student code may read what is in it, and nothing more.
FOLDER = "grader-data"
# A smaller file takes a few milliseconds to copy.
LARGE_BYTES = 4 << 20
_KEPT_BYTES = 1 << 30
_SQLITE_HEADER = b"SQLite format 3\0"


class SharedData:
    """Keeps the files in `store`, which no child can read, and links in the running child's."""

    def __init__(self, store: Path, scratch: Path, is_jailed: bool) -> None:
        self._store, self._shown = store, scratch.with_name(FOLDER)
        self._as_seen = Path("/", FOLDER) if is_jailed else self._shown
        # The least recently used come first. Python hashes a bytes object only once.
        self._stored: dict[bytes, Path] = {}
        self._numbers = count()

    @contextmanager
    def shown_to(self, tasks: Sequence[Task]) -> Iterator[dict[str, str]]:
        """Where the child finds each large file.

        One that a case replaces is copied instead, if the child may write that much. So is a
        database, which SQLite may write to without going through Python's `open`.
        """
        replaced = {name for task in tasks for call in task.calls for name in call.files}
        large = {
            name: content
            for name, content in tasks[0].data.items()
            if len(content) >= LARGE_BYTES
            if len(content) >= SCRATCH_BYTES or not (name in replaced or _is_database(content))
        }
        places = {name: Path(str(at), Path(name).name) for at, name in enumerate(large)}
        try:
            for name, place in places.items():
                self._show(large[name], self._shown / place)
            yield {name: str(self._as_seen / place) for name, place in places.items()}
        finally:
            for place in places.values():
                shutil.rmtree(self._shown / place.parent, ignore_errors=True)
            self._forget_oldest(keep=len(large))

    def _show(self, content: bytes, path: Path) -> None:
        for folder in (self._shown, path.parent):
            folder.mkdir(exist_ok=True)
            folder.chmod(0o755)
        self._stored[content] = stored = self._stored.pop(content, None) or self._write(content)
        os.link(stored, path)
        # SQLite reads a database in WAL mode only if it finds these beside it, or can create them.
        for suffix in ("-wal", "-shm") if _is_database(content) else ():
            (companion := path.with_name(path.name + suffix)).touch()
            companion.chmod(0o444)

    def _write(self, content: bytes) -> Path:
        path = self._store / f"data-{next(self._numbers)}"
        path.write_bytes(content)
        path.chmod(0o444)
        return path

    def _forget_oldest(self, keep: int) -> None:
        while len(self._stored) > keep and sum(map(len, self._stored)) > _KEPT_BYTES:
            self._stored.pop(next(iter(self._stored))).unlink()


def _is_database(content: bytes) -> bool:
    return content.startswith(_SQLITE_HEADER)
