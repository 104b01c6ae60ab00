"""References to files on disk or in a zip, which any process can read later."""

import os
import re
import stat
import struct
import time
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from ..errors import GraderError
from ..execution.submission.ignored_files import is_ignored, without_ignored
from ..execution.submission.limits import MAX_UPLOAD_BYTES, MB, Budget

_LOCAL_HEADER = struct.Struct("<4s22xHH")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_LINK = "it is a link or a special file, and was not followed"


class ZipMember(NamedTuple):
    """Enough of a zip's directory entry to read the file without parsing the directory again."""

    name: str
    offset: int
    packed_size: int
    method: int
    encrypted: bool
    crc: int


class StoredFile(NamedTuple):
    """`name` is relative, and ends in a slash for a folder. `path` is the file or its zip."""

    name: str
    path: str
    size: int
    modified: float
    member: ZipMember | None = None

    @classmethod
    def on_disk(cls, path: Path) -> "StoredFile":
        status = path.stat()
        return cls(path.name, str(path.absolute()), status.st_size, status.st_mtime)

    @property
    def is_folder(self) -> bool:
        return not self.name or self.name.endswith("/")

    @property
    def place(self) -> str:
        return f"{self.path}/{self.member.name}" if self.member else self.path

    def renamed(self, name: str) -> "StoredFile":
        return StoredFile(name, *self[1:])

    def checksum(self) -> int | None:
        """None for a file that cannot be read, or is too large to be."""
        if self.member:
            return self.member.crc
        if self.size <= MAX_UPLOAD_BYTES:
            with suppress(GraderError), self.open() as file:
                crc = 0
                while block := file.read(MB):
                    crc = zlib.crc32(block, crc)
                return crc
        return None

    @contextmanager
    def open(self) -> Iterator[IO[bytes] | zipfile.ZipExtFile]:
        """Each call opens the file anew, so that forked processes share no position."""
        try:
            with Path(self.path).open("rb") as file:
                yield _inflating(file, self.member, self.size) if self.member else file
        except OSError as error:
            raise GraderError(f"{self.place} cannot be opened: {error.strerror}.") from error
        except (EOFError, struct.error, zipfile.BadZipFile, zlib.error) as error:
            raise GraderError(f"{self.place} is damaged. Download it again.") from error


class FileListing(NamedTuple):
    """`skipped` pairs a place with the reason. Ignored files are in neither list."""

    files: list[StoredFile]
    skipped: list[tuple[str, str]]


def read_files(files: Sequence[StoredFile]) -> dict[str, bytes]:
    Budget(size=MAX_UPLOAD_BYTES).spend(sum(file.size for file in files), len(files))
    contents = {}
    for file in files:
        with file.open() as stream:
            contents[file.name] = stream.read(file.size + 1)
        if len(contents[file.name]) != file.size:
            raise GraderError(f"{file.place} is damaged, or changed while it was being graded.")
    return contents


def list_folder(root: Path, skip: Path | None) -> FileListing:
    listing = FileListing([], [])
    left_out = str(skip.resolve()) if skip else None
    folders = [(str(root.resolve()), "")]
    while folders:
        folder, prefix = folders.pop()
        try:
            with os.scandir(folder) as entries:
                wanted = [
                    one for one in entries if not is_ignored(one.name) and one.path != left_out
                ]
            for entry in wanted:
                name = prefix + entry.name
                if entry.is_dir(follow_symlinks=False):
                    listing.files.append(StoredFile(f"{name}/", entry.path, 0, 0))
                    folders.append((entry.path, f"{name}/"))
                elif entry.is_file(follow_symlinks=False):
                    status = entry.stat()
                    listing.files.append(
                        StoredFile(name, entry.path, status.st_size, status.st_mtime)
                    )
                else:
                    listing.skipped.append((entry.path, _LINK))
        except OSError:
            # Listed as a file, so that reading it fails for its student alone.
            if not prefix:
                raise
            listing.files.append(StoredFile(f"{prefix}contents", folder, 0, 0))
    return _tidied(listing)


def list_zip(file: StoredFile) -> FileListing:
    """Nothing is listed for a file that is not a whole zip."""
    listing = FileListing([], [])
    try:
        with zipfile.ZipFile(file.path) as archive:
            entries = archive.infolist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return listing
    for entry in entries:
        name = _member_name(entry)
        if stat.S_ISLNK(entry.external_attr >> 16):
            listing.skipped.append((f"{file.path}/{name}", _LINK))
        elif name:
            encrypted = bool(entry.flag_bits & _ENCRYPTED)
            member = ZipMember(
                name,
                entry.header_offset,
                entry.compress_size,
                entry.compress_type,
                encrypted,
                entry.CRC,
            )
            modified = time.mktime((*entry.date_time, 0, 0, -1))
            listing.files.append(StoredFile(name, file.path, entry.file_size, modified, member))
    return _tidied(listing)


def _tidied(listing: FileListing) -> FileListing:
    places = [place for place, _ in listing.skipped]
    kept = set(without_ignored([*(file.name for file in listing.files), *places]))
    return FileListing(
        sorted((file for file in listing.files if file.name in kept), key=lambda file: file.name),
        sorted(skipped for skipped in listing.skipped if skipped[0] in kept),
    )


def _member_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not (name.isascii() or entry.flag_bits & _UTF8_NAME):
        # macOS and several LMSs write UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return re.sub(r"(?<![^/])\.{0,2}/", "", name.replace("\\", "/"))


def _inflating(file: IO[bytes], member: ZipMember, size: int) -> zipfile.ZipExtFile:
    # zipfile bounds what it inflates only for these two methods.
    if member.encrypted or member.method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise GraderError(f"{member.name} is encrypted or unusually packed. Unpack the zip first.")
    file.seek(member.offset)
    signature, name_length, extra_length = _LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))
    if signature != b"PK\x03\x04":
        raise zipfile.BadZipFile
    file.seek(name_length + extra_length, os.SEEK_CUR)
    entry = zipfile.ZipInfo(member.name)
    entry.compress_type, entry.compress_size = member.method, member.packed_size
    entry.file_size, entry.CRC = size, member.crc
    return zipfile.ZipExtFile(file, "r", entry)
