"""Everyone in a results folder, old and new, and what remains to be done for each."""

import hashlib
import os
import site
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ..files import write_atomically
from ..grades.matching import Submitters
from ..grades.names import sort_key
from ..grades.people import Origin
from ..grades.regrades import Scores, held_after
from ..grading.grader import Grader
from ..lms.gradebooks import SubmissionStatus
from ..lms.roster import Roster, read_roster
from ..lms.uploads import Upload
from .folder import Manifest, ResultsFolder
from .jobs import FinishedJob, Job
from .staff_tables import StaffTables
from .stored_marks import read_marks
from .stored_results import StoredResult, read_record
from .stored_sources import read_sources, sources_of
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
        worksheet: Roster | None = None,
    ) -> None:
        """Only a `worksheet` given now supplies times: a stored one may be of earlier uploads."""
        if roster is None and folder.roster.exists():
            roster = read_roster(folder.roster)
        self.folder, self.manifest, self.grader, self.roster = folder, manifest, grader, roster
        self.damaged: list[Path] = []
        self._stamps: dict[str, bytes] = {}
        self._uploads: dict[str, Upload] = {}
        self._fingerprints: dict[str, str] = {}
        for upload in uploads:
            self._take(upload)
        self._draw = _draw_for(self._fingerprints.values())
        self._packages = _installed_packages() if uploads else ""
        origins = [*(upload.origin for upload in self._uploads.values()), *self._kept()]
        self._statuses = {
            origin.student: self._status(origin, worksheet)
            for origin in origins
            if origin.lms == "moodle"
        }
        self.origins = {
            origin.student: self._completed(origin)
            for origin in sorted(
                origins, key=lambda origin: (sort_key(origin.student), origin.student)
            )
        }
        self.absent = roster.absent(self.origins.values()) if roster else []
        self.people = Submitters(self.origins.values(), self.absent)
        self.tables = StaffTables(folder, grader, self.people)
        self._marks, self.marks_revision = read_marks(folder)
        edition = grader.assignment.document.content + grader.fingerprint.encode()
        self._edition = hashlib.sha256(edition).hexdigest()

    @property
    def given(self) -> list[str]:
        """The students whose uploads are at hand."""
        return list(self._uploads)

    def entry(self, student: str) -> StudentEntry:
        extension = self.tables.extensions.get(student, Extension())
        adjustments = tuple(self.tables.adjustments.get(student, ()))
        return StudentEntry(
            self.origins[student],
            extension,
            adjustments,
            self._edition,
            self._statuses.get(student),
            tuple(self._marks.get(student, ())),
        )

    def stored(self, student: str) -> StoredResult | None:
        return read_record(self.folder.record(student))

    def job(self, student: str) -> Job | None:
        """None if the student's record and report are both up to date."""
        stored, entry = self.stored(student), self.entry(student)
        record, work = self._next_record(student, stored)
        if record is None:
            return None
        if not work and stored and record == stored and self._has_report(entry, stored):
            return None
        return Job(self.manifest.assignment, self.manifest.seed, entry, record, work)

    def add_missing_sources(self, but: Iterable[str]) -> None:
        """For uploads at hand that were graded before their sources were kept."""
        for student in self._uploads.keys() - set(but):
            upload, record = self._uploads[student], self.stored(student)
            if record and not read_sources(self.folder, record) and (found := sources_of(upload)):
                write_atomically(self.folder.sources_file(student), found.content(record))

    def save(self, done: FinishedJob) -> None:
        if done.sources:
            write_atomically(self.folder.sources_file(done.student), done.sources)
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
        self, student: str, stored: StoredResult | None
    ) -> tuple[StoredResult | None, Upload | None]:
        """The record as it should be, and the upload if that must be graded to complete it."""
        upload = self._uploads.get(student)
        if upload and not self._is_stored(upload, stored):
            marks = self.entry(student).set_scores if stored else {}
            record, work = replace(self._new_record(upload, stored), previous_marks=marks), upload
        elif stored is None:
            return None, None
        elif upload and (earlier := self._held_if_regraded(stored)) is not None:
            record, work = replace(stored, earlier=earlier), upload
        else:
            record, work = stored, None
        if work:
            record = replace(record, packages=self._packages, ids=self.entry(student).ids)
        origin, status = (upload or record).origin, self._statuses.get(student)
        return replace(record, origin=origin, holds=self.manifest.never_lower, status=status), work

    def _is_stored(self, upload: Upload, stored: StoredResult | None) -> bool:
        given = (self._fingerprints[upload.student], upload.student)
        return bool(stored and (stored.upload, stored.origin.student) == given)

    def _new_record(self, upload: Upload, previous: StoredResult | None) -> StoredResult:
        return StoredResult(
            upload.origin,
            self._fingerprints[upload.student],
            replaces=upload.replaces,
            draw=self._draw,
            previous_scores=previous.scores if previous else {},
            previous_time=_latest_time(previous),
        )

    def _held_if_regraded(self, stored: StoredResult) -> list[Scores] | None:
        """None if the result stands. Otherwise, the gradings that `--never-lower` may hold."""
        if stored.is_faulty or stored.grading != self.grader.fingerprint:
            return stored.held_after_regrade
        if stored.may_gain_from(self._packages) or self._may_have_another_handout(stored):
            return held_after(stored.slim_result(), stored.earlier)
        return None

    def _may_have_another_handout(self, stored: StoredResult) -> bool:
        """Whether marks were lost, and a newly known id may show what the student was handed."""
        assignment, ids = self.grader.assignment, self.entry(stored.origin.student).ids
        # Version 0.1.0 stored no ids, and was blind only to what pools of exercises had handed out.
        is_personal = assignment.exercises.varies or (stored.ids and assignment.spec.questions)
        if not is_personal or set(ids) <= set(stored.ids):
            return False
        return any(item.status != "passed" for item in stored.slim_result().items)

    def _status(self, origin: Origin, worksheet: Roster | None) -> SubmissionStatus | None:
        """What Moodle says about the files that are graded, and not about earlier or later ones."""
        upload, record = self._uploads.get(origin.student), self.stored(origin.student)
        if upload and not self._is_stored(upload, record):
            record = self._new_record(upload, record)
        if record is None or record.replaces:
            return None
        given = worksheet.status_of(origin) if worksheet else None
        if given is None or (given.submitted and given.submitted == record.previous_time):
            return record.status
        return record.status.updated(given) if record.status else given

    def _completed(self, origin: Origin) -> Origin:
        """Add what the roster and the worksheet say."""
        if status := self._statuses.get(origin.student):
            time = datetime.fromisoformat(status.submitted) if status.submitted else None
            origin = replace(origin, submitted=time, late=status.late)
        return self.roster.identify(origin) if self.roster else origin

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


def _draw_for(fingerprints: Iterable[str]) -> int:
    """The number that picks the cases for a run's new uploads.

    It follows from the uploads themselves. So a resumed run repeats it, and work that is written
    after a report was seen meets other cases, whoever hands it in and in whichever folder.
    """
    digest = hashlib.sha256(" ".join(sorted(set(fingerprints))).encode()).digest()
    return int.from_bytes(digest[:6], "big")


def _installed_packages() -> str:
    """A digest of the names in site-packages, which include each distribution's version."""
    folders = map(Path, (*site.getsitepackages(), site.getusersitepackages()))
    names = {path.name for folder in folders for path in folder.glob("*")} - {"__pycache__"}
    return hashlib.sha256(ascii(sorted(names)).encode()).hexdigest()[:16]


def _latest_time(record: StoredResult | None) -> str:
    if record is None:
        return ""
    return record.status.submitted if record.status else record.previous_time
