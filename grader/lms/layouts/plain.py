"""A plain folder, in which each file, sub-folder or zip is one student."""

import re
from collections import Counter
from collections.abc import Sequence

from ...grades.people import Origin, Person
from ..stored_files import StoredFile
from ..uploads import Upload
from .common import Split, by_top_name, defined_names, holds_work, is_archive, is_code, upload_of

# Only known suffixes go, since an id may hold dots: first.last@example.edu.py
_SUFFIXES = re.compile(
    r"(?<=.)(?:\s*\.(?:py[w3]?|ipynb|zip|txt|json|html?|pdf|docx?|rtf|odt|md|tex|[ct]sv|xlsx?"
    r"|np[yz]|png|jpe?g|rar|7z|tar|t?gz|bak))+$",
    re.IGNORECASE,
)
_STAFF_FILE = re.compile(r"readme(\.(md|txt))?|index\.html|.*\.([ct]sv|xlsx?)", re.IGNORECASE)
# Words by which one student tells parts or versions of their own work apart.
_OWN_WORK = re.compile(
    r"(?<![a-z])(old|new|copy|final|draft|backup|stub|template|starter|untitled|main|src|tests?"
    r"|data|helpers?|utils?|answers?|solutions?|handout|check|v\d+)(?![a-z])"
    r"|^(ex|exercise|part|task|q|question|problem|hw|homework|lab|week|attempt|try|version)"
    r"[ _-]?\d+$|\(\d+\)$",
    re.IGNORECASE,
)
_ENTRIES_SAMPLED = 12


def stem_of(name: str) -> str:
    return _SUFFIXES.sub("", name)


def upload_named(student: str, files: Sequence[StoredFile]) -> Upload:
    return upload_of(Origin(student, person=Person(labels=(student,))), files)


def split(files: Sequence[StoredFile]) -> Split:
    """A file without code, such as s1.pdf, joins the work that has its stem."""
    result = Split()
    entries: list[tuple[str, list[StoredFile]]] = []
    companions = []
    for top, own in by_top_name(files).items():
        if own[0].name != top:
            entries.append((top, [file.renamed(file.name[len(top) + 1 :]) for file in own]))
        elif holds_work(own):
            entries.append((stem_of(top), own))
        else:
            companions += own
    by_stem = dict(reversed(entries))
    for file in companions:
        stem = stem_of(file.name)
        if stem in by_stem:
            by_stem[stem].append(file)
        elif _STAFF_FILE.fullmatch(file.name):
            result.leftover.append(file)
        else:
            by_stem[stem] = [file]
            entries.append((stem, by_stem[stem]))
    result.attempts = [upload_named(student, own) for student, own in entries]
    return result


def looks_like_class(files: Sequence[StoredFile]) -> bool:
    """Tell a class from one student's files: in a class, most entries define the same function."""
    entries = {top: own for top, own in by_top_name(files).items() if holds_work(own)}
    stems = {stem_of(top).lower() for top in entries}
    loose_files = any(is_code(file) for file in files if "/" not in file.name)
    if len(stems) < (3 if loose_files else 2) or _are_parts_of_one_work(stems):
        return False
    sample = list(entries.values())[:_ENTRIES_SAMPLED]
    shared = Counter(name for own in sample for name in defined_names(own))
    zipped = sum(any(map(is_archive, own)) for own in sample)
    return 2 * (zipped + max(shared.values(), default=0)) > len(sample)


def may_be_one_work(files: Sequence[StoredFile]) -> bool:
    """True if at most one name among the entries with code could be a student's."""
    stems = {stem_of(top).lower() for top, own in by_top_name(files).items() if holds_work(own)}
    return sum(not _OWN_WORK.search(stem) for stem in stems) <= 1


def _are_parts_of_one_work(stems: set[str]) -> bool:
    shortest = min(stems, key=len)
    versions = sum(bool(re.match(re.escape(shortest) + r"[ _.-]", stem)) for stem in stems)
    return 4 * (versions + sum(bool(_OWN_WORK.search(stem)) for stem in stems)) >= len(stems)
