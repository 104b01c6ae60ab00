"""Gradescope: `submission_<id>/` folders beside `submission_metadata.yml`."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from ...errors import GraderError
from ...grades.people import Origin, Person
from ..stored_files import StoredFile
from .common import Split, by_top_name, upload_of

_METADATA = "submission_metadata.yml"
_DEPTH_KEPT = 5
_MAX_DEPTH = 100
_FOLDER = re.compile(r"submission_(\d+)")


def split(files: Sequence[StoredFile]) -> Split:
    tops = by_top_name(files)
    if _METADATA not in tops or not any(map(_FOLDER.fullmatch, tops)):
        return Split(leftover=list(files))
    result, listing = Split(), tops.pop(_METADATA)[0]
    try:
        metadata = _read_metadata(listing)
    except GraderError as error:
        metadata = {}
        result.notes.append(f"{error} Without it, students go by their submissions' numbers.")
    for top, own in tops.items():
        if top in metadata or _FOLDER.fullmatch(top):
            inside = [file.renamed(file.name.removeprefix(f"{top}/")) for file in own]
            result.attempts.append(upload_of(_origin(top, metadata.get(top)), inside))
        else:
            result.leftover += own
    for top in sorted(metadata.keys() - tops.keys()):
        origin = _origin(top, metadata[top])
        who = ", ".join(map(str, origin.authors))
        reason = f"the submission of {who} is listed, but not in the download"
        result.skipped.append((f"{listing.place}/{top}", reason))
    return result


def _read_metadata(file: StoredFile) -> dict[str, Any]:
    import yaml

    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        with file.open() as stream:
            return _mapping(_outline(yaml.parse(stream, loader)))
    except (yaml.YAMLError, ValueError) as error:
        raise GraderError(f"{file.place} is damaged. Export it again.") from error


def _outline(events: Iterable[Any]) -> object:
    """Build only the upper levels: below them lies every test result of every attempt.

    Values stay text, which keeps the leading zeros of a student number.
    """
    import yaml

    anchored: dict[str | None, object] = {}
    stack: list[tuple[Any, list[Any]]] = [(None, [])]
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append((event, []))
            if len(stack) > _MAX_DEPTH:
                raise ValueError("nested too deeply")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            event, items = stack.pop()
            value: object = items
            if isinstance(event, yaml.MappingStartEvent):
                value = dict(zip(map(_text, items[::2]), items[1::2], strict=True))
        elif isinstance(event, yaml.NodeEvent):
            value = (
                event.value if isinstance(event, yaml.ScalarEvent) else anchored.get(event.anchor)
            )
        else:
            continue
        anchored[event.anchor] = value
        if len(stack) <= _DEPTH_KEPT:
            stack[-1][1].append(value)
    return next(iter(stack[0][1]), None)


def _origin(top: str, record: object) -> Origin:
    details = _mapping(record)
    people = tuple(_person(_mapping(one)) for one in _items(details.get("submitters")))
    first = people[0] if people else Person()
    history = (_mapping(attempt).get("created_at") for attempt in _items(details.get("history")))
    return Origin(
        student=first.sid or first.email or top.removeprefix("submission_"),
        lms="gradescope",
        person=first,
        members=people if len(people) > 1 else (),
        submitted=_time_of(details.get("created_at")),
        earlier=tuple(f"{time:%Y-%m-%d %H:%M}" for time in map(_time_of, history) if time),
        notes=() if people else (f"{_METADATA} names no submitter for {top}.",),
    )


def _person(details: dict[str, Any]) -> Person:
    name, email, sid = (_text(details.get(key)) for key in ("name", "email", "sid"))
    return Person(name=name, email=email, sid=sid)


def _time_of(value: object) -> datetime | None:
    from dateutil.parser import isoparse

    try:
        return isoparse(re.sub(r" (?=[+Z-])", "", _text(value).replace("UTC", "Z")))
    except (ValueError, OverflowError):
        return None


def _mapping(value: object) -> dict[str, Any]:
    """Ruby writes its keys with a leading colon."""
    return {key.lstrip(":"): item for key, item in value.items()} if isinstance(value, dict) else {}


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) and value not in ("null", "~") else ""
