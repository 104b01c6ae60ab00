"""Reading archives in memory, within a budget. No name or link in them can lead anywhere."""

import gzip
import io
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from ...errors import UnreadableUpload
from .ignored_files import without_ignored
from .limits import MAX_ENTRIES, Budget

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_ENTRY = b"PK\x01\x02"
_GZIP_START = b"\x1f\x8b"
_ENCRYPTED_FLAG = 1
_MAX_FOLDER_DEPTH = 20
_MAX_NAME_BYTES = 150
_UNPORTABLE = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_DAMAGE = (
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


def safe_path(name: str) -> str:
    """Make `name` a relative path that stays inside whichever folder it is joined to."""
    parts = [part for part in re.split(r"[\\/]", _UNPORTABLE.sub("_", name)) if part.strip(". ")]
    return "/".join(
        part.encode()[-_MAX_NAME_BYTES:].decode(errors="ignore")
        for part in parts[-_MAX_FOLDER_DEPTH:]
    )


def is_archive(data: bytes) -> bool:
    return data.startswith((*_ZIP_STARTS, _GZIP_START)) or _is_tar(data)


def unpack(name: str, data: bytes, budget: Budget, problems: list[str]) -> dict[str, bytes]:
    """The files of a zip, tar or gzip archive by safe path, without ignored ones or links.

    Whatever cannot be unpacked is explained in `problems`.
    """
    with _noting_damage(name, problems):
        if data.startswith(_ZIP_STARTS):
            return _unzip(data, budget, problems)
        if data.startswith(_GZIP_START):
            with gzip.open(io.BytesIO(data)) as file:
                data = file.read(budget.size_left + 1)
        budget.spend(len(data))
        return _untar(data, budget) if _is_tar(data) else {PurePosixPath(name).stem: data}
    return {}


def _is_tar(data: bytes) -> bool:
    return data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]


def _unzip(data: bytes, budget: Budget, problems: list[str]) -> dict[str, bytes]:
    _check_entries(data.count(_ZIP_ENTRY))
    files = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {safe_path(info.filename): info for info in archive.infolist() if _is_file(info)}
        for path in filter(None, without_ignored(members)):
            info = members[path]
            budget.spend(info.file_size)
            if obstacle := _obstacle(info):
                problems.append(f"{path} {obstacle}")
                continue
            with _noting_damage(path, problems), archive.open(info) as file:
                files[path] = file.read(info.file_size)
    return files


def _is_file(info: zipfile.ZipInfo) -> bool:
    return not info.filename.endswith(("/", "\\")) and not stat.S_ISLNK(info.external_attr >> 16)


def _obstacle(info: zipfile.ZipInfo) -> str | None:
    if info.flag_bits & _ENCRYPTED_FLAG:
        return "is protected by a password. Zip it again without one."
    # zipfile bounds what it inflates only for these two methods.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed in an unusual way. Zip it again with the standard settings."
    return None


def _untar(data: bytes, budget: Budget) -> dict[str, bytes]:
    members = {}
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for count, member in enumerate(archive, 1):
            _check_entries(count)
            if member.isfile() and not member.issparse():
                members[safe_path(member.name)] = member
    files = {}
    for path in filter(None, without_ignored(members)):
        start, size = members[path].offset_data, members[path].size
        budget.spend(0)  # Its bytes were counted with the archive.
        files[path] = data[start : start + size]
    return files


def _check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise UnreadableUpload(f"An archive in the upload lists more than {MAX_ENTRIES:,} files.")


@contextmanager
def _noting_damage(name: str, problems: list[str]) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        problems.append(f"{name} is damaged or was cut off, and cannot be unpacked.")
