"""Choosing which of a student's attempts to grade."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .layouts.common import defined_names, holds_work, is_archive, is_code
from .stored_files import StoredFile
from .uploads import Upload


def latest_attempts(attempts: Iterable[Upload]) -> Iterator[Upload]:
    """Each student's latest attempt. If their order is not known, all of them are kept."""
    by_student = defaultdict(list)
    for attempt in attempts:
        by_student[attempt.origin.lms, attempt.student].append(attempt)
    for (lms, _), own in by_student.items():
        if len(own) > 1 and lms != "plain":
            # A download may be given twice, zipped and unpacked.
            own = list({(one.origin, one.fingerprint()): one for one in own}.values())
        dated = lms == "brightspace" or all(attempt.origin.submitted for attempt in own)
        yield from [_latest(own)] if dated and len(own) > 1 else own


def with_loose_files(uploads: Iterable[Upload]) -> list[Upload]:
    """A loose file that is named for a student of a download takes the place of their work."""
    found = sorted(uploads, key=lambda upload: upload.origin.lms == "plain")
    places = {one.student: at for at, one in enumerate(found) if one.origin.lms != "plain"}
    result: list[Upload] = []
    for upload in found:
        if upload.origin.lms == "plain" and (at := places.pop(upload.student, None)) is not None:
            old = result[at]
            if (fingerprint := old.fingerprint()) != upload.fingerprint():
                origin = old.origin.for_loose_file(upload.origin)
                result[at] = Upload(origin, upload.files, fingerprint)
        else:
            result.append(upload)
    return result


def _latest(attempts: list[Upload]) -> Upload:
    """The latest attempt that holds code: a PDF handed in afterwards does not replace it."""
    times = [attempt.origin.submitted for attempt in attempts]
    notes = []
    if all(times):
        order = [time.timestamp() for time in times if time]
    else:
        order = [max((file.modified for file in one.files), default=0) for one in attempts]
        notes.append("The attempts' dates could not be read, so the newest files were graded.")
    ordered = [attempts[index] for index in sorted(range(len(attempts)), key=order.__getitem__)]
    chosen = next((one for one in reversed(ordered) if holds_work(one.files)), ordered[-1])
    if chosen is not ordered[-1]:
        notes.append("The latest attempt holds no code, so the latest that does was graded.")
    others = [_describe(attempt) for attempt in ordered if attempt is not chosen]
    origin = chosen.origin
    parts = _earlier_parts(chosen, ordered) if origin.lms == "brightspace" else []
    if parts:
        notes.append(f"Also graded, from earlier attempts: {', '.join(f.name for f in parts)}.")
    return replace(
        chosen,
        files=(*chosen.files, *parts),
        origin=replace(origin, earlier=(*origin.earlier, *others), notes=(*origin.notes, *notes)),
    )


def _earlier_parts(chosen: Upload, ordered: list[Upload]) -> list[StoredFile]:
    """Brightspace lets students add files one by one. Keep the code that nothing has replaced."""
    if any(map(is_archive, chosen.files)):
        return []
    names, functions = {file.name for file in chosen.files}, defined_names(chosen.files)
    parts = []
    for file in (file for one in reversed(ordered) for file in one.files if is_code(file)):
        own = defined_names([file])
        if file.name not in names and functions.isdisjoint(own):
            parts.append(file)
        names.add(file.name)
        functions |= own
    return parts


def _describe(attempt: Upload) -> str:
    time = attempt.origin.submitted
    names = ", ".join(file.name for file in attempt.files) or "no files"
    return f"{time:%Y-%m-%d %H:%M}: {names}" if time else names
