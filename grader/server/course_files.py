"""The course's files as they are on disk now, which staff may be editing."""

import os
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..course.course import Assignment, Course
from ..course.location import FOLDERS
from ..errors import CourseError
from .versions import digest_of, named_files, read_file

# A path with its size and times, which change whenever its content does.
_Stamp = tuple[Path, int, int, int]


@dataclass(frozen=True)
class Snapshot:
    """The assignments that load, the faults of the others, and the digests of each one's files.

    `fault` is set if not even the list of assignments could be read.
    """

    assignments: dict[str, Assignment] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    files: dict[str, dict[str, str]] = field(default_factory=dict)
    fault: str = ""

    def __contains__(self, id: str) -> bool:
        return id in self.assignments or id in self.faults

    @property
    def all_faults(self) -> list[str]:
        return [self.fault] if self.fault else list(dict.fromkeys(self.faults.values()))

    def assignment(self, id: str) -> Assignment:
        if id not in self.assignments:
            gone = f"The course's files have no assignment `{id}` now."
            raise CourseError(self.fault or self.faults.get(id, gone))
        return self.assignments[id]

    def differs(self, id: str, stored: Mapping[str, str]) -> bool:
        """Whether an assignment that loads has been edited since a version of it was stored.

        A new file that it does not declare was added for another assignment.
        """
        assignment = self.assignments[id]
        root, named = assignment.course.root, set(assignment.declared_files)
        return stored != {
            name: digest
            for name, digest in self.files[id].items()
            if name in stored or root / name in named
        }


class CourseFiles:
    def __init__(self, course: Course) -> None:
        self.root, self._secret = course.root, course.secret
        self._lock = threading.Lock()
        self._stamps: set[_Stamp] | None = None
        self._digests: dict[_Stamp, str] = {}
        self._snapshot = Snapshot()

    def read(self, *, afresh: bool = False) -> Snapshot:
        """Unless `afresh`, the files are parsed again only if one has changed since."""
        with self._lock:
            # An image may lie anywhere in the course.
            used = {self.root / name for files in self._snapshot.files.values() for name in files}
            stamps = {_stamp(path) for path in {*_walk(self.root), *used}}
            if afresh or stamps != self._stamps:
                kept = set() if afresh else stamps & self._digests.keys()
                self._digests = {stamp: self._digests[stamp] for stamp in kept}
                self._snapshot, self._stamps = self._parse(), stamps
            return self._snapshot

    def _parse(self) -> Snapshot:
        try:
            assignments = Course(self.root, secret=self._secret).assignments
            ids = list(assignments)
        except CourseError as error:
            return Snapshot(fault=str(error))
        snapshot = Snapshot()
        for id in ids:
            try:
                assignment = assignments[id]
                paths = named_files(assignment).items()
                snapshot.files[id] = {name: self._digest(name, path) for name, path in paths}
                snapshot.assignments[id] = assignment
            except (CourseError, OSError) as error:
                snapshot.faults[id] = str(error)
        return snapshot

    def _digest(self, name: str, path: Path) -> str:
        stamp = _stamp(path)
        if stamp not in self._digests:
            self._digests[stamp] = digest_of(read_file(name, path))
        return self._digests[stamp]


def _walk(root: Path) -> Iterator[Path]:
    for top in (*FOLDERS, "data"):
        for folder, _, names in os.walk(root / top, followlinks=True):
            yield from (Path(folder, name) for name in names)


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return path, 0, 0, 0
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
