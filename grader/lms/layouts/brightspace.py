"""Brightspace: `<user id>-<assignment id> - <name> - <date>`, as a folder or a file's prefix."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from ...grades.names import words_of
from ...grades.people import Origin, Person
from ..storage import StoredFile
from .common import Split, matches, upload_of

# Sites choose the fields in the middle. The date is the first field with a year and then a time.
_PATTERN = re.compile(
    r"(?P<prefix>(?P<user>\d+)-\d+ ?- (?P<middle>[^/]+?) ?- "
    r"(?P<date>(?:(?! - )[^/]){0,30}?\b20\d\d(?!\d)(?:(?! - )[^/]){0,30}?\d(?:(?! - )[^/]){0,12}))"
    r"(?P<joint>/| - )(?P<file>.*)",
    re.DOTALL,
)
_TIME = re.compile(
    r"(?<!\d)(?P<hour>\d{1,2}) ?[h:_.]? ?(?P<minute>\d\d)\s*(?:(?P<half>[ap])\.?\s?m\.?)?$", re.I
)
# How each month starts in English, French, Spanish, Portuguese, German, Dutch and Italian.
_MONTHS = (
    "jan|ene|gen", "feb|fev", "mar|mrt|maa|mrz", "apr|avr|abr", "may|mai|mei|mag", "jun|juin|giu",
    "jul|juil|lug", "aug|aou|ago", "sep|set", "oct|okt|out|ott", "nov", "dec|dic|dez",
)  # fmt: skip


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
    name = next(
        (field for field in reversed(fields) if re.fullmatch(r"\D+ \D+", field)), fields[-1]
    )
    # A username or student number may be a field of its own, or lead the name.
    labels = [field for field in fields if field != name]
    first, _, rest = name.partition(" ")
    if " " in rest and (first.islower() or not first.isalpha()) and first[-1].isalnum():
        labels += [first, rest]
    return Origin(
        student=match["user"],
        lms="brightspace",
        person=Person(name=name, brightspace_id=match["user"], labels=tuple(labels)),
        submitted=_time_of(match["date"]),
        feedback_prefix=match["prefix"] + match["joint"],
    )


def _time_of(text: str) -> datetime | None:
    """Read a time that has lost its colon, as in `Mar 4, 2026 505 PM` or `4 mars 2026 1705`."""
    clock = _TIME.search(text.strip())
    date = clock and _date_of(clock.string[: clock.start()])
    if not (clock and date):
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    try:
        return datetime(*date, hour, int(clock["minute"]))
    except ValueError:
        return None


def _date_of(text: str) -> tuple[int, int, int] | None:
    """None where day and month cannot be told apart."""
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    named = [
        month
        for word in words_of(text)
        for month, starts in enumerate(_MONTHS, 1)
        if re.match(starts, word)
    ]
    match numbers:
        case [_, _] if named:
            return max(numbers), named[-1], min(numbers)
        case [year, month, day] if year > 31:
            return year, month, day
        case [first, second, year] if first == second or max(first, second) > 12:
            return year, min(first, second), max(first, second)
    return None
