"""Brightspace: `<user id>-<assignment id> - <name> - <date>`, as a folder or a file's prefix."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ...grades.people import Origin, Person
from ..stored_files import StoredFile
from ..times import time_in
from .common import Split, matches, upload_of

# Sites choose the fields in the middle. The date is the first field with a year and then a time.
_PATTERN = re.compile(
    r"(?P<prefix>(?P<user>\d+)-\d+ ?- (?P<middle>[^/]+?) ?- "
    r"(?P<date>(?:(?!- )[^/]){0,30}?\b20\d\d(?!\d)(?:(?! - )[^/]){0,30}?\d(?:(?! - )[^/]){0,12}))"
    r"(?P<joint>/| - )(?P<file>.*)",
    re.DOTALL,
)


def split(files: Sequence[StoredFile]) -> Split:
    result = Split()
    origins: dict[str, Origin] = {}
    by_attempt: dict[str, list[StoredFile]] = defaultdict(list)
    students_files = [file for file in files if file.name.lower() != "index.html"]
    for match, file in matches(_PATTERN, students_files, result):
        if match["prefix"] not in origins:
            origins[match["prefix"]] = _origin(match)
        by_attempt[match["prefix"]].append(file.renamed(match["file"]))
    result.attempts = [upload_of(origins[prefix], own) for prefix, own in by_attempt.items()]
    return result


def _origin(match: re.Match[str]) -> Origin:
    fields = [field.strip() for field in match["middle"].split(" - ")]
    # The last field that is most like a name: free of digits, and of several words.
    name = max(reversed(fields), key=lambda field: (" " in field, not re.search(r"\d", field)))
    # A username or student number may be a field of its own, or lead the name.
    labels = [field for field in fields if field != name]
    first, _, rest = name.partition(" ")
    if " " in rest and (first.islower() or not first.isalpha()) and first[-1].isalnum():
        labels += [first, rest]
    return Origin(
        student=match["user"],
        lms="brightspace",
        person=Person(name=name, brightspace_id=match["user"], labels=tuple(labels)),
        submitted=time_in(match["date"]),
        feedback_prefix=match["prefix"] + match["joint"],
    )
