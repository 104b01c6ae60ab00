"""A results folder: the paths of its files, its manifest and its lock."""

import errno
import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import GraderError
from ..files import write_atomically
from ..grading.results import RESULTS_FORMAT

_PORTABLE = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[\w.@+-]{0,79}", re.I | re.ASCII)


@dataclass(frozen=True)
class Manifest:
    """What a folder keeps from one run to the next.

    `course` is empty for the built-in one, and `secret` is a digest. `unmatched` maps a path to
    the reason. `unfinished` is true from the start of a `grader grade` until its grading is done.
    """

    assignment: str
    course: str
    seed: int = 0
    never_lower: bool = False
    unmatched: dict[str, str] = field(default_factory=dict)
    secret: str = ""
    unfinished: bool = False


def file_stem(student: str) -> str:
    """A file name for this id that is valid on any system. An altered id ends in ~ and a hash."""
    if _PORTABLE.fullmatch(student):
        return student
    digest = hashlib.sha256(ascii(student.casefold()).encode()).hexdigest()[:12]
    return f"{'_'.join(re.findall('[a-z0-9]+', student.casefold()))[:60]}~{digest}"


def report_name(student: str) -> str:
    return f"reports/{file_stem(student)}.html"


class ResultsFolder:
    def __init__(self, root: Path) -> None:
        self.root = root = root.absolute()
        self.results = root / "results.json"
        self.grades = root / "grades.csv"
        self.edited_grades = root / "grades-edited.csv"
        self.changes = root / "changes.csv"
        self.staff_page = root / "staff.html"
        self.feedback = root / "feedback.zip"
        self.similar_page = root / "similar.html"
        self.similar_pairs = root / "similar.json"
        self.reports = root / "reports"
        self.extensions = root / "extensions.csv"
        self.adjustments = root / "adjustments.csv"
        self.state = root / "state"
        self.records = self.state / "students"
        self.sources = self.state / "sources"
        self.roster = self.state / "roster.csv"
        self.published = self.state / "published.json"
        self.out_of = self.state / "out_of.json"
        self.marks = self.state / "marks.sqlite"
        self._manifest = self.state / "eigen-grader.json"

    @property
    def exists(self) -> bool:
        return self._manifest.is_file()

    def owns(self, path: Path) -> bool:
        """Whether this path is one of the folder's own files, or lies in one of its folders."""
        own = {each.name.casefold() for each in vars(self).values() if each.parent == self.root}
        inside = path.is_relative_to(self.root) and path.relative_to(self.root).parts
        return bool(self.exists and inside and inside[0].casefold() in own)

    def record(self, student: str) -> Path:
        return self.records / f"{file_stem(student).lower()}.jsonl"

    def sources_file(self, student: str) -> Path:
        return self.sources / f"{file_stem(student).lower()}.json"

    def report(self, student: str) -> Path:
        return self.root / report_name(student)

    def read_manifest(self) -> Manifest:
        if not self.exists:
            raise GraderError(f"{self.root} is not a results folder. `grader grade` writes one.")
        try:
            data = json.loads(self._manifest.read_bytes())
            if data.pop("format") > RESULTS_FORMAT:
                raise GraderError(f"{self.root} was written by a newer eigen-grader. Upgrade it.")
            return Manifest(**data)
        except (AttributeError, KeyError, TypeError, ValueError):
            raise GraderError(
                f"{self._manifest} is damaged. Restore it, or grade into another folder."
            ) from None

    def require_finished(self) -> None:
        if self.read_manifest().unfinished:
            raise GraderError(
                f"`grader grade` has not finished with {self.root}, so some scores may be old. "
                "Let it end, or run it again."
            )

    def write_manifest(self, manifest: Manifest) -> None:
        write_json(self._manifest, {"format": RESULTS_FORMAT, **asdict(manifest)})
        for folder in (self.records, self.sources, self.reports):
            folder.mkdir(exist_ok=True)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other runs out, and clear what a killed one left half written."""
        if not self.exists:
            self._refuse_if_foreign()
        try:
            with self._locked():
                for folder in (self.root, self.state, self.records, self.sources, self.reports):
                    for abandoned in folder.glob(".[0-9]*-????????.partial"):
                        abandoned.unlink()
                yield
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise GraderError(
                f"The disk that holds {self.root} is full. Finished results are saved: "
                "make room, and `grader grade` carries on."
            ) from error

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """SQLite's lock is portable, ends with its process, and is not inherited by a fork."""
        self.state.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.state / "lock", timeout=0.1)) as lock:
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                if "locked" not in str(error):
                    raise GraderError(f"{self.root} cannot be locked: {error}.") from None
                raise GraderError(
                    f"Another run is using {self.root}. Wait for it to end, or stop it."
                ) from None
            yield

    def _refuse_if_foreign(self) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise GraderError(f"{self.root} is a file. Give --out a folder.")
        files = (self.results, self.grades, self.changes, self.staff_page, self.feedback)
        clashes = [path for path in files if path.exists()]
        for folder in (self.reports, self.state):
            if folder.is_file() or any(
                not each.name.startswith("lock") for each in folder.glob("[!.]*")
            ):
                clashes.append(folder)
        # A run that started a moment ago may have just made them.
        if clashes and not self.exists:
            raise GraderError(
                f"{self.root} is not a results folder, and grading would overwrite its "
                f"{', '.join(path.name for path in clashes)}. Give --out a new folder."
            )


def write_json(path: Path, data: Any) -> None:
    write_atomically(path, json.dumps(data, indent=1))
