"""Everyone in a results folder, old and new, and what remains to be done for each."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..files import write_atomically
from ..grades.matching import Submitters
from ..grades.people import Origin
from ..grading.grader import Grader
from ..lms.roster import Roster, read_roster
from ..lms.uploads import Upload
from .folder import Manifest, ResultsFolder
from .jobs import FinishedJob, Job
from .staff_tables import StaffTables
from .stored_results import StoredResult, read_record
from .student_entry import Extension, StudentEntry


class ClassState:
    """The students of a folder and of new uploads. Results stay on disk, to keep memory flat."""

    def __init__(
        self,
        folder: ResultsFolder,
        manifest: Manifest,
        grader: Grader,
        uploads: Sequence[Upload],
        roster: Roster | None = None,
    ) -> None:
        if roster is None and folder.roster.exists():
            roster = read_roster(folder.roster)
        self.folder, self.manifest, self.grader = folder, manifest, grader
        self.damaged: list[Path] = []
        self._stamps: dict[str, bytes] = {}
        self._uploads: dict[str, Upload] = {}
        self._fingerprints: dict[str, str] = {}
        for upload in uploads:
            self._take(upload)
        origins = [*(upload.origin for upload in self._uploads.values()), *self._kept()]
        self.origins = {
            origin.student: roster.identify(origin) if roster else origin
            for origin in sorted(origins, key=lambda origin: origin.student)
        }
        self.absent = roster.absent(self.origins.values()) if roster else []
        self.people = Submitters(self.origins.values(), self.absent)
        self.tables = StaffTables(folder, grader, self.people)
        edition = grader.assignment.document.content + grader.fingerprint.encode()
        self._edition = hashlib.sha256(edition).hexdigest()

    @property
    def given(self) -> list[str]:
        """The students whose uploads are at hand."""
        return list(self._uploads)

    def entry(self, student: str) -> StudentEntry:
        extension = self.tables.extensions.get(student, Extension())
        adjustments = tuple(self.tables.adjustments.get(student, ()))
        return StudentEntry(self.origins[student], extension, adjustments, self._edition)

    def stored(self, student: str) -> StoredResult | None:
        return read_record(self.folder.record(student))

    def job(self, student: str) -> Job | None:
        """None if the student's record and report are both up to date."""
        stored, entry = self.stored(student), self.entry(student)
        record, work = self._next_record(stored, self._uploads.get(student))
        if record is None:
            return None
        if not work and stored and record == stored and self._has_report(entry, stored):
            return None
        return Job(self.manifest.assignment, self.manifest.seed, entry, record, work)

    def save(self, done: FinishedJob) -> None:
        write_atomically(self.folder.record(done.student), done.record)
        write_atomically(self.folder.report(done.student), done.report + done.stamp)
        self._stamps[done.student] = done.stamp

    def fingerprint(self) -> str:
        """Once every job is done, this changes with any record or report."""
        return hashlib.sha256(b"".join(sorted(self._stamps.values()))).hexdigest()

    def has_new_work(self, student: str) -> bool:
        stored = self.stored(student)
        return bool(stored and self._fingerprints.get(student, stored.upload) != stored.upload)

    def _next_record(
        self, stored: StoredResult | None, upload: Upload | None
    ) -> tuple[StoredResult | None, Upload | None]:
        """The record as it should be, and the upload if that must be graded to complete it."""
        holds = self.manifest.never_lower
        if upload is None:
            return stored and replace(stored, holds=holds), None
        fingerprint = self._fingerprints[upload.student]
        fresh = StoredResult(upload.origin, fingerprint, holds=holds, replaces=upload.replaces)
        if not stored or (stored.upload, stored.origin.student) != (fresh.upload, upload.student):
            return fresh, upload
        if stored.is_faulty or stored.grading != self.grader.fingerprint:
            return replace(fresh, earlier=stored.held_after_regrade), upload
        return replace(stored, origin=upload.origin, holds=holds), None

    def _has_report(self, entry: StudentEntry, record: StoredResult) -> bool:
        stamp = self._stamps[record.origin.student] = entry.stamp(record)
        with suppress(OSError), self.folder.report(record.origin.student).open("rb") as report:
            report.seek(-len(stamp), os.SEEK_END)
            return report.read() == stamp
        return False

    def _take(self, upload: Upload) -> None:
        """A loose file named for a known student is their work, until the LMS has other work."""
        origin, fingerprint, replaces = upload.origin, upload.fingerprint(), upload.replaces
        stored = self.stored(upload.student)
        if stored and origin.lms == "plain":
            origin, replaces = stored.origin, stored.replaces
            if stored.upload != fingerprint:
                origin = origin.for_loose_file(upload.origin)
                replaces = "" if origin.lms == "plain" else replaces or stored.upload
        elif stored and fingerprint == stored.replaces:
            return
        self._uploads[origin.student] = replace(upload, origin=origin, replaces=replaces)
        self._fingerprints[origin.student] = fingerprint

    def _kept(self) -> Iterator[Origin]:
        given = {self.folder.record(student).name for student in self._uploads}
        for path in sorted(self.folder.records.glob("*.jsonl")):
            if path.name not in given:
                if record := read_record(path):
                    yield record.origin
                else:
                    self.damaged.append(path)
