"""Which files student code may read: Python's libraries, less any course among them."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .launch import PACKAGE_FOLDER

_SITE_FOLDERS = ("site-packages", "dist-packages")
_SYSTEM_DATA = (Path("/etc/ld.so.cache"), Path("/usr/share/zoneinfo"))
_COURSE_FOLDERS = ("exercises", "reference", "question_bank", "assignments")
_COURSE_DEPTH = 3


class Readable(NamedTuple):
    """What is beneath a root may be read, unless a nearer folder above it is hidden."""

    roots: tuple[Path, ...]
    hidden: frozenset[Path]
    import_path: list[str]


def find_readable(packages: Iterable[str], hidden: Iterable[str]) -> Readable:
    """What this interpreter's children may read. It must have imported `packages` already."""
    stdlib = Path(sysconfig.get_path("stdlib"))
    on_path = [Path(entry) for entry in sys.path]
    sites = [path for path in on_path if path.name in _SITE_FOLDERS]
    libraries = [path for path in on_path if path in sites or path.is_relative_to(stdlib)]
    libraries += [path for path in on_path if path.name == "lib-dynload"]
    elsewhere = [path for name in ("numpy", *packages) for path in _package_files(name)]
    elsewhere += _package_data(sites)
    roots = _outermost(
        [*libraries, *elsewhere, *_shared_library_folders(), *_SYSTEM_DATA], libraries
    )
    secret = [*map(Path, hidden), PACKAGE_FOLDER]
    secret += [stdlib / name for name in _SITE_FOLDERS if stdlib / name not in sites]
    secret += [course for site in sites for course in _courses(str(site), _COURSE_DEPTH)]
    return Readable(
        roots,
        frozenset(path.resolve() for path in secret),
        [str(path) for path in dict.fromkeys(libraries)],
    )


def _outermost(paths: list[Path], kept: list[Path]) -> tuple[Path, ...]:
    """The paths that exist, less those that lie beneath one of `kept` and are not kept too."""
    present = [path for path in dict.fromkeys(paths) if path.exists()]
    return tuple(path for path in present if path in kept or set(path.parents).isdisjoint(kept))


def _package_files(name: str) -> Iterator[Path]:
    """A package's own files, but not the folder around them, which may hold anything."""
    module = sys.modules[name.partition(".")[0]]
    yield from map(Path, getattr(module, "__path__", ()))
    if file := getattr(module, "__file__", None):
        real = Path(file).resolve()
        yield real.parent if hasattr(module, "__path__") else real


def _package_data(sites: list[Path]) -> list[Path]:
    """The folders in the environment's share/ that a few libraries read as they are imported."""
    shared = Path(sys.prefix, "share").glob("*")
    return [
        path for path in shared if any((s / path.name / "__init__.py").is_file() for s in sites)
    ]


def _shared_library_folders() -> set[Path]:
    """Where the system's libraries are, which compiled modules load when they are imported."""
    lines = Path("/proc/self/maps").read_text(errors="replace").splitlines()
    mapped = {line[line.index("/") :] for line in lines if "/" in line and ".so." in line}
    return {Path(file).parent for file in mapped}


def _courses(folder: str, depth: int) -> Iterator[Path]:
    """The courses within `depth` of a library folder, recognised by their subfolders' names."""
    with suppress(OSError), os.scandir(folder) as entries:
        inside = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
        parts = [Path(entry.path) for entry in inside if entry.name in _COURSE_FOLDERS]
        if len(parts) > 1:
            yield from parts if depth == _COURSE_DEPTH else [Path(folder)]
        for entry in inside if depth > 1 else ():
            if "." not in entry.name and entry.name != "__pycache__":
                yield from _courses(entry.path, depth - 1)
