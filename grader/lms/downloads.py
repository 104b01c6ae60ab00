"""Turning the paths given to `grader grade` into a class."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..errors import GraderError
from ..execution.submission.ignored_files import KIT_FOLDER
from .attempts import latest_attempts, with_loose_files
from .layouts import blackboard, brightspace, canvas, gradescope, moodle, plain
from .layouts.common import Split, by_top_name, holds_work
from .stored_files import StoredFile, list_folder, list_zip
from .uploads import FoundUploads, Unmatched, Upload

# Canvas comes last, because its names are the least distinctive.
_LAYOUTS = (gradescope, moodle, blackboard, brightspace, canvas)
_MAX_WRAPPERS = 3
_NO_STUDENT = "its name belongs to no student"


def read_class(paths: Iterable[str | Path], *, skip: Path | None = None) -> FoundUploads:
    """Find each student's files. `skip` is a folder to leave out, such as that of the results."""
    found = Split()
    for path in {Path(path).resolve(): Path(path) for path in paths}.values():
        if not (path.is_dir() or path.is_file()):
            raise GraderError(f"{path} is not a file or a folder.")
        split = _split_folder(path, skip) if path.is_dir() else _split_file(path)
        found.extend(replace(split, notes=[f"{path}: {note}" for note in split.notes]))
    uploads = _with_unique_ids(with_loose_files(latest_attempts(found.attempts)))
    strays = [(file.place, _NO_STUDENT) for file in found.leftover if not file.is_folder]
    return FoundUploads(
        tuple(sorted(uploads, key=lambda upload: upload.student)),
        tuple(Unmatched(*stray) for stray in (*strays, *found.skipped)),
        tuple(found.notes),
    )


def _split_file(path: Path) -> Split:
    file = StoredFile.on_disk(path)
    inside, skipped = list_zip(file)
    if split := _as_download(inside) or _as_plain_class(inside):
        split.skipped += skipped
        return split
    student = plain.stem_of(path.name)
    split = Split([plain.upload_named(student if student != path.name else path.stem, [file])])
    if sum(holds_work([one]) for one in inside) > 1:
        split.notes.append("read as one student's work. If it is a class, unpack it first.")
    return split


def _split_folder(path: Path, skip: Path | None) -> Split:
    files, skipped = list_folder(path, skip)
    split = _as_download(files) or _as_folder_of_downloads(files) or _as_plain_class(files, depth=1)
    split = split or _as_handout(path, files) or plain.split(files)
    split.skipped += skipped
    return split


def _as_handout(folder: Path, files: Sequence[StoredFile]) -> Split | None:
    """The folder in which one student worked, whose files are not a student each."""
    if not ((folder / KIT_FOLDER).is_dir() and plain.may_be_one_work(files)):
        return None
    upload = plain.upload_named(folder.resolve().name, files)
    return Split([upload], notes=["read as one student's handout."])


def _levels(files: Sequence[StoredFile]) -> Iterator[tuple[Sequence[StoredFile], list[StoredFile]]]:
    """Yield the files, then those of each wrapping folder, with the files that lie beside it."""
    beside: list[StoredFile] = []
    for _ in range(_MAX_WRAPPERS + 1):
        yield files, beside
        loose = [file for file in files if "/" not in file.name]
        nested = [file for file in files if "/" in file.name]
        if len(by_top_name(nested)) != 1 or holds_work(loose):
            return
        beside = beside + loose
        inside = (file.renamed(file.name.partition("/")[2]) for file in nested)
        files = [file for file in inside if file.name]


def _as_download(files: Sequence[StoredFile]) -> Split | None:
    for level, beside in _levels(files):
        for layout in _LAYOUTS:
            split: Split = layout.split(level)
            if _is_convincing(split):
                split.leftover += beside
                lms = split.attempts[0].origin.lms.title()
                split.notes.append(f"read as a {lms} download.")
                return split
    return None


def _is_convincing(split: Split) -> bool:
    """A layout must account for at least half of the entries that hold code."""
    strays = sum(map(holds_work, by_top_name(split.leftover).values()))
    claimed = sum(holds_work(attempt.files) for attempt in split.attempts)
    return bool(split.attempts) and claimed >= strays


def _as_folder_of_downloads(files: Sequence[StoredFile]) -> Split | None:
    """A folder whose only work is LMS downloads. Among other work, a zip is one student's."""
    tops = by_top_name(files)
    work = {top: own for top, own in tops.items() if holds_work(own)}
    result = Split(leftover=[file for top in sorted(tops.keys() - work) for file in tops[top]])
    for top, own in work.items():
        inside, skipped = list_zip(own[0]) if own[0].name == top else (own, [])
        split = _as_download(inside)
        if not split or len(split.attempts) < min(len(work), 2):
            return None
        split.skipped += skipped
        result.extend(split)
    return result if result.attempts else None


def _as_plain_class(files: Sequence[StoredFile], depth: int = 0) -> Split | None:
    """A class that lies inside at least `depth` wrapping folders."""
    levels = list(_levels(files))
    innermost, beside = levels[-1]
    if len(levels) <= depth or not plain.looks_like_class(innermost):
        return None
    split = plain.split(innermost)
    split.leftover += beside
    split.notes.append(f"read as a class of {len(split.attempts)}, one for each entry in it.")
    return split


def _with_unique_ids(found: Iterable[Upload]) -> Iterator[Upload]:
    """Ids name files, so they must differ in more than letter case. Repeats become `s1-2`."""
    uploads = list(found)
    taken = {upload.student.casefold() for upload in uploads}
    numbers: dict[str, Iterator[int]] = {}
    for upload in uploads:
        key = upload.student.casefold()
        if key not in numbers:
            numbers[key] = count(2)
            yield upload
            continue
        number = next(number for number in numbers[key] if f"{key}-{number}" not in taken)
        place = upload.files[0].place if upload.files else "This submission"
        note = f"{place} is graded separately: another submission has the id {upload.student}."
        origin = upload.origin
        renamed = replace(origin, student=f"{origin.student}-{number}", notes=(*origin.notes, note))
        yield replace(upload, origin=renamed)
