"""The uploads found in a download. They are small, so that they can be sent to workers."""

import hashlib
from dataclasses import dataclass

from ..grades.people import Origin
from .stored_files import StoredFile, read_files


@dataclass(frozen=True)
class Upload:
    """One student's files, under the names that the student gave them.

    `replaces` is the fingerprint of the LMS upload whose place a loose file takes.
    """

    origin: Origin
    files: tuple[StoredFile, ...]
    replaces: str = ""

    @property
    def student(self) -> str:
        return self.origin.student

    def read(self) -> dict[str, bytes]:
        """Raises UnreadableUpload past a limit, and GraderError if the download is at fault."""
        return read_files(self.files)

    def fingerprint(self) -> str:
        """Changes with any file's name or content, and is the same zipped and unpacked."""
        listing = sorted((file.name, file.size, file.checksum()) for file in self.files)
        return hashlib.blake2b(ascii(listing).encode(), digest_size=16).hexdigest()


@dataclass(frozen=True)
class Unmatched:
    path: str
    reason: str


@dataclass(frozen=True)
class FoundUploads:
    """Everything found under the given paths. `notes` tell staff how the paths were read."""

    uploads: tuple[Upload, ...]
    unmatched: tuple[Unmatched, ...] = ()
    notes: tuple[str, ...] = ()
