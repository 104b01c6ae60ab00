"""The archive of reports, named as each LMS wants them for upload."""

import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from ..files import replacing
from ..grades.people import Origin


def write_feedback_archive(target: Path, reports: Iterable[tuple[Origin, Path]]) -> list[str]:
    """Return a note for each report that the LMS cannot take back this way."""
    notes = []
    taken: set[str] = set()
    with replacing(target) as file, zipfile.ZipFile(file, "w") as archive:
        for origin, report in reports:
            if prefix := _prefix(origin):
                # Undated, so that the same reports always give the same archive.
                entry = zipfile.ZipInfo(_unused_name(prefix, report.suffix, taken))
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, report.read_bytes(), zipfile.ZIP_DEFLATED, 1)
            else:
                notes.append(f"{origin.student} is not in {target.name}: {_obstacle(origin)}")
    return notes


def _prefix(origin: Origin) -> str:
    if origin.lms in ("plain", "gradescope"):
        return f"{origin.student.replace('/', '_')}_"
    return origin.feedback_prefix


def _obstacle(origin: Origin) -> str:
    if origin.lms == "moodle":
        return "Moodle takes no feedback for the default group, which has no number."
    return "Canvas takes feedback only for a submission that has a file."


def _unused_name(prefix: str, suffix: str, taken: set[str]) -> str:
    safe = re.sub(r'[\x00-\x1f\ud800-\udfff\\:*?"<>|]', "_", prefix).lstrip("./")
    name, copy = f"{safe}feedback{suffix}", 1
    while name.casefold() in taken:
        copy += 1
        name = f"{safe}feedback-{copy}{suffix}"
    taken.add(name.casefold())
    return name
