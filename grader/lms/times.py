"""Times as an LMS writes them, in the teacher's language and with no zone."""

import re
from datetime import datetime

from ..grades.names import words_of

_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d{1,2}) ?[h:_.]? ?(?P<minute>\d\d)(?::\d\d)?"
    r"\s*(?:(?P<half>[ap])\.?\s?m\.?)?$",
    re.IGNORECASE,
)
# How each month starts in English, French, Spanish, Portuguese, German, Dutch and Italian.
# Finnish calls November marraskuu.
_MONTHS = (
    "jan|ene|gen", "feb|fev", "mar(?!r)|mrt|maa|mrz", "apr|avr|abr", "may|mai|mei|mag",
    "jun|juin|giu", "jul|juil|lug", "aug|aou|ago", "sep|set", "oct|okt|out|ott", "nov",
    "dec|dic|dez",
)  # fmt: skip


def time_in(text: str) -> datetime | None:
    """Read `Mar 4, 2026 505 PM` or `mardi 4 mars 2026, 17:05`. None if unknown or ambiguous."""
    clock = _CLOCK.search(text.strip())
    date = clock and _date_in(clock.string[: clock.start()])
    if not (clock and date):
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    try:
        return datetime(*date, hour, int(clock["minute"]))
    except (ValueError, OverflowError):
        return None


def _date_in(text: str) -> tuple[int, int, int] | None:
    match [int(digits) for digits in re.findall(r"\d+", text)]:
        case [first, second] if month := _month_named(text):
            return max(first, second), month, min(first, second)
        case [year, month, day] if year > 31:
            return year, month, day
        case [first, second, year] if year > 31 and (first == second or max(first, second) > 12):
            return year, min(first, second), max(first, second)
    return None


def _month_named(text: str) -> int | None:
    """The month follows the day, or else leads it. A weekday such as mardi is not March."""
    before, between, _ = map(words_of, re.split(r"\d+(?:st|nd|rd|th)?", text))
    named = (
        month
        for word in between or before[-1:]
        for month, starts in enumerate(_MONTHS, 1)
        if re.match(starts, word)
    )
    return next(named, None)
