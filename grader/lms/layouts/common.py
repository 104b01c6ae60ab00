"""What the layouts share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ...errors import GraderError
from ...execution.submission.archives import safe_path
from ...execution.submission.formats import is_named_as_code
from ...execution.submission.ignored_files import is_ignored
from ...grades.people import Origin
from ..stored_files import StoredFile, read_files
from ..uploads import Upload

_ARCHIVE_SUFFIXES = (".zip", ".tar", ".gz", ".tgz")
_DEFINITION = re.compile(rb"\bdef (?!main\b|_|test)(\w+)")


@dataclass
class Split:
    """A download's files shared out: one upload for each attempt, and the files left over."""

    attempts: list[Upload] = field(default_factory=list)
    leftover: list[StoredFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def extend(self, other: "Split") -> None:
        self.attempts += other.attempts
        self.leftover += other.leftover
        self.notes += other.notes
        self.skipped += other.skipped


def is_archive(file: StoredFile) -> bool:
    return file.name.lower().endswith(_ARCHIVE_SUFFIXES)


def is_code(file: StoredFile) -> bool:
    return file.name.endswith((".py", ".ipynb")) or is_named_as_code(file.name)


def holds_work(files: Iterable[StoredFile]) -> bool:
    return any(is_code(file) or is_archive(file) for file in files)


def defined_names(files: Sequence[StoredFile]) -> set[bytes]:
    try:
        contents = read_files(list(filter(is_code, files)))
    except GraderError:
        return set()
    return {name for content in contents.values() for name in _DEFINITION.findall(content)}


def by_top_name(files: Iterable[StoredFile]) -> dict[str, list[StoredFile]]:
    groups = defaultdict(list)
    for file in files:
        groups[file.name.partition("/")[0]].append(file)
    return groups


def matches(
    pattern: re.Pattern[str], files: Iterable[StoredFile], split: Split
) -> Iterator[tuple[re.Match[str], StoredFile]]:
    """Yield the files whose names fit, and add the others to `split.leftover`."""
    for file in files:
        if match := pattern.fullmatch(file.name):
            yield match, file
        else:
            split.leftover.append(file)


def upload_of(origin: Origin, files: Sequence[StoredFile]) -> Upload:
    """Drop folders and ignored files, and keep both of two files that have one name."""
    named: dict[str, StoredFile] = {}
    for position, file in enumerate(files, 1):
        if not (file.is_folder or is_ignored(file.name)):
            name = safe_path(file.name) or "unnamed"
            name = f"copy {position}/{name}" if name in named else name
            named[name] = file.renamed(name)
    return Upload(origin, tuple(named.values()))
