"""The folder that holds the server's key and, by default, its database."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from joserfc.jwk import RSAKey
from sqlalchemy import URL

from ..errors import GraderError
from ..files import replacing
from ..lms.lti.parties import new_key_pem, read_key
from .storage.database import Database


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        if not self.path.exists():
            self.path.mkdir(mode=0o700, parents=True)
            # It often lies inside a course, which is often a repository.
            (self.path / ".gitignore").write_text("*\n")

    def database(self, url: str | None) -> Database:
        if url:
            return Database(url)
        file = self.path / "server.sqlite3"
        file.touch(mode=0o600)
        return Database(URL.create("sqlite", database=str(file)))

    def key(self) -> RSAKey:
        path = self.path / "lti-key.pem"
        if not path.exists():
            with replacing(path) as file:
                Path(file.name).chmod(0o600)
                file.write(new_key_pem())
                file.flush()
                os.fsync(file.fileno())
        return read_key(path)

    @contextmanager
    def owned(self) -> Iterator[None]:
        """Refuse a second server. The system drops the lock however this process ends."""
        with (self.path / "lock").open("wb") as file:
            try:
                _lock(file.fileno())
            except OSError as error:
                raise GraderError(f"Another grader server is using {self.path}.") from error
            yield


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
