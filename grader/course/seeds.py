"""The course secret, and the random numbers that derive from it."""

import hashlib
import hmac
import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..errors import CourseError

SECRET_VARIABLE = "GRADER_SECRET"


@dataclass(frozen=True)
class Seeds:
    """A tree of seeds. No branch reveals its parent, its siblings or the secret."""

    key: bytes = field(repr=False)

    def branch(self, *labels: str | int) -> "Seeds":
        return Seeds(hmac.digest(self.key, repr(labels).encode(), hashlib.sha256))

    def integer(self) -> int:
        """A 32-bit seed, which suits every generator and is safe to show."""
        return int.from_bytes(self.branch("integer").key[:4], "big")

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(int.from_bytes(self.key, "big"))


def read_secret(folder: Path) -> str:
    """The secret kept in `folder`, which is made on first use."""
    if given := os.environ.get(SECRET_VARIABLE):
        return given
    path = folder / "secret"
    try:
        if not path.exists():
            _create_secret(path)
        secret = path.read_text("utf-8-sig").strip()
    except OSError as error:
        raise CourseError(
            f"cannot keep the course secret in {path}: {error.strerror}. "
            f"Make that folder writable, or set {SECRET_VARIABLE}."
        ) from None
    if not secret:
        raise CourseError(f"{path} is empty. Restore it, or delete it to draw new cases.")
    return secret


def _create_secret(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    (path.parent / ".gitignore").write_text("*\n")
    draft = path.with_name(f"secret-{os.urandom(8).hex()}")
    draft.touch(mode=0o600)
    try:
        draft.write_text(os.urandom(32).hex() + "\n")
        # Unlike a rename, a link fails if another process has just made the secret.
        os.link(draft, path)
    except OSError:
        if not path.exists() and draft.stat().st_size:
            draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
