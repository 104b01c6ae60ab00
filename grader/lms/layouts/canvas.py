"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`, all in one folder."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ...grades.people import Origin, Person
from ..stored_files import StoredFile
from .common import Split, upload_of

_NAME = r"(?P<name>[^/]*?)_(?P<late>LATE_|late_)?"
_TAIL = r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_NUMBERED_PART = r"(?i:ex|exercise|hw|lab|part|problem|q|question|task|week)\d*_\d\d?_\d\d?_"
# Tried in order, since a group's name (team_1) and a file's (2026_hw.py) may hold numbers too.
_PATTERNS = [
    re.compile(pattern + _TAIL, re.DOTALL)
    for pattern in (
        r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]{5})",
        _NAME + r"(?P<user>[1-9]\d{2,})(?=_(?!20\d\d_)\d{3})",
        rf"(?!{_NUMBERED_PART})" + _NAME + r"(?P<user>[1-9]\d*)",
    )
]
_DATE = re.compile(r"20\d\d_1[0-2]_[0-3]\d[_.]")


def split(files: Sequence[StoredFile]) -> Split:
    result = Split()
    by_user: dict[str, list[tuple[re.Match[str], StoredFile]]] = defaultdict(list)
    for file in files:
        match = next(filter(None, (pattern.fullmatch(file.name) for pattern in _PATTERNS)), None)
        if match and not _DATE.match(file.name, match.start("user")):
            by_user[match["user"]].append((match, file))
        else:
            result.leftover.append(file)
    for found in by_user.values():
        # Several names for one number: it is a year or a course code, and no user id.
        if len({match["name"] for match, _ in found}) > 1:
            result.leftover += [file for _, file in found]
            continue
        own = [file.renamed(match["file"] or match["entry"]) for match, file in found]
        result.attempts.append(upload_of(_origin([match for match, _ in found]), own))
    return result


def _origin(found: list[re.Match[str]]) -> Origin:
    name, user = found[0]["name"], found[0]["user"]
    anonymous = found[0].re is _PATTERNS[0]
    attachment = next(filter(None, (match["attachment"] for match in found)), None)
    # On re-upload Canvas takes the first two all-digit fields for the user and the attachment.
    label = re.sub(r"^(?=\d+$)", "x", name.replace("_", ""))
    return Origin(
        student=user,
        lms="canvas",
        person=Person() if anonymous else Person(name=name, canvas_id=user),
        late=any(match["late"] for match in found),
        feedback_prefix=f"{label}_{user}_{attachment}_" if attachment else "",
    )
