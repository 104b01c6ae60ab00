"""From the files that a student handed in to a `Submission`."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...errors import UnreadableUpload
from .archives import is_archive, safe_path, unpack
from .folders import files_at
from .formats import HAND_IN, describe, is_named_as_code, read_source
from .ignored_files import KIT_FOLDER, without_ignored
from .limits import MAX_KEPT_BYTES, MAX_NESTING, MAX_UPLOAD_BYTES, MB, Budget
from .records import Source, Submission

_KIT_SCRIPT = re.compile(r"(check|conftest|test_.*)\.py")
# Archives that code opens as they are.
_PACKED_DATA = re.compile(r".*\.(npz|pth?|keras|(csv|tsv|txt|json|npy|pkl|dat)\.gz)|.*ubyte\.gz")
_DOCUMENT = re.compile(r"readme.*|.*\.(md|rst|tex|html?|log|ya?ml)")
_MAX_LISTED = 5


def read_path(path: Path) -> Submission:
    return read_submission(files_at(path))


def read_submission(files: Mapping[str, bytes]) -> Submission:
    """Raises `UnreadableUpload` if there is no code. A bad file beside a good one is a note."""
    named = {safe_path(name) or "upload": files[name] for name in sorted(files)}
    named = {path: named[path] for path in without_ignored(named)}
    Budget(size=MAX_UPLOAD_BYTES).spend(sum(map(len, named.values())), len(named))
    problems: list[str] = []
    unpacked = _without_outer_folder(dict(_unpacked(named, Budget(), problems)))
    sources, others = _sort_out(unpacked, problems)
    if not sources:
        causes = [*problems, *others] or ["The upload holds no files of yours."]
        raise UnreadableUpload(" ".join([*_shortened(causes), HAND_IN]))
    # A lone script or notebook has nothing to open or import.
    kept = _files_to_keep(unpacked, sources, problems) if len(unpacked) > 1 else {}
    notebooks = {each.path: unpacked[each.path] for each in sources if each.is_notebook}
    return Submission(tuple(sources), kept, tuple(_shortened(problems)), notebooks)


def _unpacked(
    files: Mapping[str, bytes], budget: Budget, problems: list[str], depth: int = 0
) -> Iterator[tuple[str, bytes]]:
    """Each archive gives way to its files: in its place, or in a folder if names would clash."""
    taken = set(files)
    for path, data in files.items():
        if not is_archive(data) or describe(data) or _PACKED_DATA.fullmatch(path.lower()):
            if not _is_kit_script(path, data):
                yield path, data
        elif depth == MAX_NESTING:
            problems.append(f"{path} is inside more than the limit of {MAX_NESTING} archives.")
        else:
            members = unpack(path, data, budget, problems)
            inner = dict(_unpacked(members, budget, problems, depth + 1))
            folder = posixpath.dirname(path)
            if any(posixpath.join(folder, name) in taken for name in inner):
                folder = path
            for name, content in inner.items():
                taken.add(posixpath.join(folder, name))
                yield posixpath.join(folder, name), content


def _is_kit_script(path: str, data: bytes) -> bool:
    is_named_so = _KIT_SCRIPT.fullmatch(posixpath.basename(path))
    return bool(is_named_so and re.search(rb"\b%b\b" % KIT_FOLDER.encode(), data))


def _without_outer_folder(files: dict[str, bytes]) -> dict[str, bytes]:
    outer = posixpath.commonpath([posixpath.dirname(path) for path in files] or [""])
    return {safe_path(path[len(outer) :]): files[path] for path in sorted(files)}


def _sort_out(files: Mapping[str, bytes], problems: list[str]) -> tuple[list[Source], list[str]]:
    """Return the sources, and what each other file is."""
    sources, others = [], []
    for path, data in files.items():
        try:
            if source := read_source(path, data):
                sources.append(source)
            else:
                others.append(f"{path} is not a Python script or notebook.")
        except UnreadableUpload as error:
            matters = is_named_as_code(path) and not path.endswith("__init__.py")
            (problems if matters else others).append(str(error))
    # Code that is quoted in a report or README counts only where there is nothing else.
    named = [s for s in sources if is_named_as_code(s.path) or not _is_document(s)]
    return named or sources, others


def _is_document(source: Source) -> bool:
    name = posixpath.basename(source.path).lower()
    return not source.is_notebook and bool(_DOCUMENT.fullmatch(name))


def _files_to_keep(
    files: Mapping[str, bytes], sources: list[Source], problems: list[str]
) -> dict[str, bytes]:
    """The smallest files that fit, leaving out notebooks and what could not be written."""
    notebooks = {s.path for s in sources if s.is_notebook}
    folders = {path[: slash.start()].lower() for path in files for slash in re.finditer("/", path)}
    kept, room = {}, MAX_KEPT_BYTES
    for path in sorted(files, key=lambda path: len(files[path])):
        if path in notebooks or path.lower() in folders:
            continue
        room -= len(files[path])
        if room >= 0:
            kept[path] = files[path]
        else:
            problems.append(
                f"{path} was left out: your code can open at most {MAX_KEPT_BYTES // MB} MB "
                "of the files that you hand in."
            )
    return kept


def _shortened(messages: list[str]) -> list[str]:
    extra = len(messages) - _MAX_LISTED
    if extra <= 1:
        return messages
    return [*messages[:_MAX_LISTED], f"{extra:,} more files could not be used."]
