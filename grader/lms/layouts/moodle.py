"""Moodle: `<name>_<participant id>_assignsubmission_<plugin>`, as a folder or a file's prefix."""

import html
import re
from collections import defaultdict
from collections.abc import Sequence

from ...grades.people import Origin, Person
from ..stored_files import StoredFile
from .common import Split, matches, upload_of

_PATTERN = re.compile(
    r"(?P<name>[^/]*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z0-9]+(?:_?/|_)(?P<file>.*)",
    re.DOTALL,
)


def split(files: Sequence[StoredFile]) -> Split:
    result = Split()
    by_author: dict[tuple[str, str], list[StoredFile]] = defaultdict(list)
    for match, file in matches(_PATTERN, files, result):
        by_author[match["name"], match["number"] or ""].append(file.renamed(match["file"]))
    for (name, number), own in by_author.items():
        origin = Origin(
            student=number or name,
            lms="moodle",
            person=Person(name=_unescaped(name), participant=number),
            feedback_prefix=_feedback_prefix(name, number),
        )
        result.attempts.append(upload_of(origin, own))
    return result


def _unescaped(name: str) -> str:
    """Moodle escapes a group's name for HTML and then drops each &, so R&D becomes Ramp;D."""
    return re.sub("amp;|lt;|gt;", lambda entity: html.unescape(f"&{entity[0]}"), name)


def _feedback_prefix(name: str, number: str) -> str:
    """Moodle splits the folder's name at underscores, and reads the second field.

    In a group assignment that is the group's id, and every member gets the file.
    """
    label = re.sub(r"[_/\\]", " ", name)
    return f"{label}_{number}_assignsubmission_file/" if number else ""
