"""Dates and times as people type them. What could mean two moments is refused."""

import re
from datetime import datetime, time, timedelta, timezone, tzinfo
from functools import partial
from zoneinfo import ZoneInfo, available_timezones

from .documents import suggestion

END_OF_DAY = time(23, 59)
_EXAMPLE = "as in 2030-03-25 23:59"
_LONGEST = 100
# Parsing over two defaults shows which parts the text leaves out. Both are leap years.
_DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
# Dates that start with a whole year or name their month are read in one order everywhere.
_ONE_ORDER = re.compile(r"\b\d{4}[-/.]\d\d?[-/.]|^\d{8}|\d[- ][A-Za-z]{3,9}[- ]\d\d(?![\d:])")
_REWORDINGS = (
    (r"\bnoon\b", "12:00"),
    # dateutil would give UTC+2 the POSIX meaning, two hours behind.
    (r"\b(?:UTC|GMT)\s*(?=[+-]\d)", " "),
    (r"(?<=\s)(\d\d?)[.h](\d\d)(?![.\d])", r"\1:\2"),
    (r"(?<![\d:])24:00(?::00)?", "23:59"),
    (r"\b([ap])\.m\.", r"\1m"),
)


def read_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        known = {zone.lower(): zone for zone in sorted(available_timezones())}
    wanted = name.strip().lower().replace(" ", "_")
    if wanted in known:
        return ZoneInfo(known[wanted])
    cities = [zone for key, zone in known.items() if key.endswith(f"/{wanted}")]
    hint = f"; did you mean `{cities[0]}`?" if cities else suggestion(name, list(known.values()))
    raise ValueError(f"expected a time zone such as Europe/Paris, but found {name!r}{hint}")


def read_moment(text: str, zone: tzinfo | None, *, by_default: time = END_OF_DAY) -> datetime:
    """The moment, with its offset. A date alone has the time `by_default`. Raises ValueError."""
    if len(text) > _LONGEST or not re.search(r"\d", text):
        raise ValueError(f"expected a date {_EXAMPLE}, but found {text[:_LONGEST]!r}")
    if "midnight" in text.lower():
        raise ValueError(f"in {text!r}, midnight could start or end the day; write 23:59 or 00:00")
    if anywhere := re.fullmatch(r"(?i)(.*)\bAoE\s*", text):
        text, zone = anywhere[1], timezone(timedelta(hours=-12))
    moment, label = _parse(text, by_default)
    if moment.tzinfo:
        return moment
    if zone is None:
        raise ValueError(f"{text!r} needs a time zone; give the assignment a `timezone`")
    readings = [moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    offsets = {each.utcoffset() for each in readings if label in (None, each.tzname())}
    if not offsets:
        raise ValueError(f"in {text!r}, {label} is not the time in {zone} then; leave it out")
    if len(offsets) > 1:
        raise ValueError(f"the clocks change at {text!r}; add its offset from UTC, as in +01:00")
    return moment.replace(tzinfo=timezone(offsets.pop() or timedelta()))


def write_moment(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return f"{local.day} {local:%b %Y, %H:%M %Z}"


def _parse(text: str, by_default: time) -> tuple[datetime, str | None]:
    """Parse the text into a moment, and the abbreviation of its zone if it has one."""
    from dateutil import parser

    plain, labels = " ".join(text.split()), []
    for pattern, replacement in _REWORDINGS:
        plain = re.sub(pattern, replacement, plain, flags=re.IGNORECASE)

    def zone_of(label: str | None, seconds: int | None) -> tzinfo | None:
        labels.append(label)
        return None if seconds is None else timezone(timedelta(seconds=seconds))

    read = partial(parser.parse, plain, tzinfos=zone_of)

    try:
        moment, other = (read(default=default) for default in _DEFAULTS)
        readings = [read(default=moment, dayfirst=True), read(default=moment, yearfirst=True)]
    except (ValueError, OverflowError):
        raise ValueError(f"expected a date {_EXAMPLE}, but found {text!r}") from None
    if moment.date() != other.date() or not 1970 < moment.year < 3000:
        raise ValueError(f"{text!r} needs a year, a month and a day, {_EXAMPLE}")
    second = next((each for each in readings if each.date() != moment.date()), None)
    if second and not _ONE_ORDER.search(plain):
        raise ValueError(
            f"{text!r} could be {moment:%d %B %Y} or {second:%d %B %Y}; write it {_EXAMPLE}"
        )
    if not moment.tzinfo and re.search(r"\s-\d\d:?\d\d$", plain):
        raise ValueError(f"in {text!r}, expected a time before the offset")
    if moment.hour != other.hour:
        moment = moment.replace(hour=by_default.hour, minute=by_default.minute)
    return moment, labels[0]
