"""Blackboard: `<assignment>_<username>_attempt_<time>_<file>`, and a receipt for each attempt."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from os.path import commonprefix

from ...errors import GraderError
from ...grades.people import Origin, Person
from ..stored_files import StoredFile, read_files
from ..uploads import Upload
from .common import Split, matches, upload_of

# The word "attempt" is translated, and so are the labels in a receipt.
_PATTERN = re.compile(
    r"(?P<prefix>(?P<head>[^/]+?_[^/]+?)_[^\d_/]+_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:\.txt|_(?P<file>.+))",
    re.DOTALL,
)
_NAME_AND_USERNAME = re.compile(r"(.*)\(([^()]+)\)")


@dataclass
class _Attempt:
    head: str = ""
    time: str = ""
    receipt: list[str] = field(default_factory=list)
    # By the name in the download, which is how a receipt refers to them.
    files: dict[str, StoredFile] = field(default_factory=dict)

    @property
    def author(self) -> Person:
        """The receipt's first line, which for a group has no username."""
        line = self.receipt[0] if self.receipt else ""
        match = _NAME_AND_USERNAME.fullmatch(line)
        if match and self.head.endswith(f"_{match[2]}"):
            return Person(name=match[1].strip(), username=match[2])
        return Person(name=line, username=line if self.head.endswith(f"_{line}") else "")


def split(files: Sequence[StoredFile]) -> Split:
    result = Split()
    attempts: dict[str, _Attempt] = defaultdict(_Attempt)
    for match, file in matches(_PATTERN, files, result):
        attempt = attempts[match["prefix"]]
        attempt.head, attempt.time = match["head"], match["time"]
        if match["file"]:
            attempt.files[file.name] = file.renamed(match["file"])
        else:
            attempt.receipt = _receipt_values(file)
    unclaimed = {file.name: file for file in result.leftover}
    titles = _assignment_titles(list(attempts.values()))
    for prefix, attempt in attempts.items():
        _restore_names(attempt, unclaimed)
        result.attempts.append(_upload(prefix, attempt, titles))
    result.leftover = [file for file in result.leftover if file.name in unclaimed]
    return result


def _receipt_values(receipt: StoredFile) -> list[str]:
    """What follows each line's label. File names alone will do if the receipt is damaged."""
    try:
        text = read_files([receipt])[receipt.name].decode(errors="replace")
    except GraderError:
        return []
    return [line.partition(":")[2].strip() for line in text.splitlines()]


def _restore_names(attempt: _Attempt, unclaimed: dict[str, StoredFile]) -> None:
    """Students' comments stand in the receipt too, so it cannot claim another attempt's file."""
    for original, stored in pairwise(attempt.receipt):
        if original and (file := attempt.files.get(stored) or unclaimed.pop(stored, None)):
            attempt.files[stored] = file.renamed(re.split(r"[/\\]", original)[-1] or file.name)


def _assignment_titles(attempts: list[_Attempt]) -> set[str]:
    """Titles and usernames may both hold underscores: receipts tell, or else what all share."""
    named = {one.head.removesuffix(name) for one in attempts if (name := one.author.username)}
    shared = commonprefix([attempt.head for attempt in attempts])  # noqa: RUF071 (not paths)
    return named or {shared[: shared.rfind("_") + 1]} - {""}


def _upload(prefix: str, attempt: _Attempt, titles: set[str]) -> Upload:
    title = max(filter(attempt.head.startswith, titles), key=len, default=None)
    after_title = attempt.head.removeprefix(title) if title else attempt.head.rpartition("_")[2]
    author = attempt.author
    username = author.username or after_title
    try:
        submitted = datetime.strptime(attempt.time, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        submitted = None
    origin = Origin(
        student=username,
        lms="blackboard",
        person=Person(name=author.name, username=username),
        submitted=submitted,
        feedback_prefix=f"{prefix}_",
    )
    return upload_of(origin, list(attempt.files.values()))
