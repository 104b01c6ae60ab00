"""The code and text that a student handed in, kept so that staff need not keep the download."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from ..errors import GraderError, UnreadableUpload
from ..execution.submission import Cell, Source, read_submission
from ..lms.uploads import Upload
from .folder import ResultsFolder
from .stored_results import StoredResult

MISSING = (
    "Version 0.1.0 kept no code in a results folder. Run `grader grade` again with the same "
    "download and the same --out, which adds it."
)


@dataclass(frozen=True)
class StoredSources:
    """`digest` is of the uploaded bytes. An unreadable upload has no sources."""

    sources: tuple[Source, ...] = ()
    digest: str = ""

    def content(self, record: StoredResult) -> bytes:
        return json.dumps({"upload": record.upload, **asdict(self)}).encode()


def sources_of(upload: Upload) -> StoredSources | None:
    """None if the download is at fault."""
    try:
        return sources_in(upload.read())
    except UnreadableUpload:
        return StoredSources()
    except GraderError:
        return None


def sources_in(files: Mapping[str, bytes]) -> StoredSources:
    with suppress(UnreadableUpload):
        return StoredSources(read_submission(files).sources, contents_digest(files))
    return StoredSources()


def contents_digest(files: Mapping[str, bytes]) -> str:
    """The same for the same bytes, whatever the files are called."""
    digests = sorted(hashlib.sha256(data).digest() for data in files.values())
    return hashlib.sha256(b"".join(digests)).hexdigest()


def read_sources(folder: ResultsFolder, record: StoredResult) -> StoredSources | None:
    """None if they are missing, damaged, or of another upload than the one that was graded."""
    with suppress(FileNotFoundError, KeyError, TypeError, ValueError):
        data = json.loads(folder.sources_file(record.origin.student).read_bytes())
        if data["upload"] == record.upload:
            return StoredSources(tuple(map(_source, data["sources"])), data["digest"])
    return None


def _source(data: Mapping[str, Any]) -> Source:
    code, prose = (tuple(Cell(**cell) for cell in data[kind]) for kind in ("code", "prose"))
    return Source(data["path"], code, prose)
