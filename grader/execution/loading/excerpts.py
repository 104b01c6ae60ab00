"""The lines of an upload that make up an answer, as the student wrote them, for a marker."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..protocol import Wanted
from ..submission.records import Submission
from .finding import candidates, second_file
from .names import IMPORTS
from .parsing import Place, Unparsed
from .statements import Statement
from .uploads import UploadFolder


def excerpt(submission: Submission, wanted: Sequence[Wanted], file: str | None = None) -> str:
    """The definitions of the wanted names and of all that they use, but for imports.

    `file` is the one that was graded. Nothing is run. It is empty if no name is defined.
    """
    lines: dict[Place, set[int]] = defaultdict(set)
    try:
        for place, numbers in _spans(UploadFolder(submission), wanted, file):
            lines[place].update(numbers)
    except RecursionError:
        return ""
    return "\n\n".join(_text(place, numbers) for place, numbers in lines.items())


def _spans(
    upload: UploadFolder, wanted: Sequence[Wanted], file: str | None
) -> Iterator[tuple[Place, range]]:
    for found in filter(None, (candidates(upload, one) for one in wanted)):
        second = second_file(upload, found)
        candidate = second if second and second.path == file else found[0]
        dependencies = upload.dependencies(candidate.script)
        used = dependencies.read_by([candidate.name])
        for statement in dependencies.statements:
            is_used = statement.names.binds & used
            if is_used and not statement.is_stub and not isinstance(statement.node, IMPORTS):
                yield statement.place, _lines_of(statement)
        for item in candidate.unparsed:
            yield item.place, _lines_around(item, candidate.name)


def _lines_around(item: Unparsed, name: str) -> range:
    """From the start of the definition, past the error, to the end of the indented block."""
    lines = item.place.text.split("\n")
    start = re.compile(rf"\s*(def\s+|class\s+)?{re.escape(name)}\b")
    above = [number for number, line in enumerate(lines[: item.line], 1) if start.match(line)]
    block = takewhile(lambda line: not line[:1].strip(), lines[item.line :])
    return range(max(above, default=item.line), item.line + len(list(block)) + 1)


def _lines_of(statement: Statement) -> range:
    node = statement.node
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or first) + 1)


def _text(place: Place, numbers: set[int]) -> str:
    """These lines, with the comments just above them, and a blank line for each gap."""
    lines = place.text.split("\n")
    for number in range(len(lines) - 1, 0, -1):
        if number + 1 in numbers and lines[number - 1].startswith("#"):
            numbers.add(number)
    kept = [
        line if number in numbers else ""
        for number, line in enumerate(lines, 1)
        if number in numbers or number - 1 in numbers
    ]
    return "\n".join(kept).strip("\n")
