"""Answers as they stand in a script, a notebook or a form. Files are read as text, never run."""

import codeop
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from ...execution.submission import Submission
from .paper import FIELD_PREFIX
from .variants import CODE_LENGTH

LONGEST_TEXT = 20_000
MOST_ANSWERS = 5_000
MOST_LINES = 30
HANDOUT_FOR = "These questions were drawn for: "

_QUOTES = "\"'“”„‘’"
_SLOT = re.compile(rf"^[ \t]*({FIELD_PREFIX}\w{{1,300}})[^\S\n]*=(?!=)[^\S\n]*", re.MULTILINE)
_NAME = re.compile(rf"(.*?)(?:_([0-9a-f]{{{CODE_LENGTH}}})([0-9a-f]{{{CODE_LENGTH}}}))?", re.DOTALL)
_TRIPLE = re.compile(rf"[rf]?([{_QUOTES}])[{_QUOTES}]{{2}}(?![{_QUOTES}]?[ \t]*#)")
_QUOTED = re.compile(rf"[rf]?[{_QUOTES}](.*?)[{_QUOTES}][ \t;]*(?:#[^\n]*)?")
_BLANKS = ("", "None", "...", "…", "?")
_HANDOUT_FOR = re.compile(rf"{HANDOUT_FOR}`([^\n]{{1,200}})`")


@dataclass(frozen=True)
class TypedAnswer:
    """A typed answer. Its name gives `owner` and `code`. A form's field has no `file`."""

    slot: str
    owner: str | None
    code: str | None
    text: str
    file: str | None


def answers_in_form(fields: Mapping[str, str]) -> list[TypedAnswer]:
    return [_answer(name, text, None) for name, text in fields.items()]


def answers_in_files(submission: Submission) -> list[TypedAnswer]:
    """Each file's answers. A slot's last filled copy counts, and code comes after Markdown."""
    found: dict[tuple[str, str], str] = {}
    for source in submission.sources:
        for cell in (*source.prose, *source.code):
            for name, text in _slots(cell.text):
                key = source.path, name
                if key in found or len(found) < MOST_ANSWERS:
                    found[key] = text or found.get(key, "")
    return [_answer(name, text, path) for (path, name), text in found.items()]


def handout_names(submission: Submission) -> Iterator[str]:
    """Whom the files say that they were drawn for. Anyone can edit this, so check it."""
    for source in submission.sources:
        for cell in (*source.prose, *source.code):
            yield from (found[1] for found in _HANDOUT_FOR.finditer(cell.text))


def _answer(name: str, text: str, file: str | None) -> TypedAnswer:
    parts = _NAME.fullmatch(name.removeprefix(FIELD_PREFIX))
    assert parts
    return TypedAnswer(parts[1], parts[2], parts[3], text.strip()[:LONGEST_TEXT], file)


def _slots(text: str) -> Iterator[tuple[str, str]]:
    following = _SLOT.search(text)
    while slot := following:
        following = _SLOT.search(text, slot.end())
        end = min(following.start() if following else len(text), slot.end() + LONGEST_TEXT)
        value = _value(text[slot.end() : end]).strip()
        yield slot[1], "" if value in _BLANKS else value


def _value(text: str) -> str:
    if opening := _TRIPLE.match(text):
        return _long_text(text[opening.end() :], "'‘’" if opening[1] in "'‘’" else '"“”„')
    lines = text.split("\n", MOST_LINES)[:MOST_LINES]
    whole = _QUOTED.fullmatch(lines[0].rstrip())
    return whole[1] if whole else re.sub(f"(?:^r)?[{_QUOTES}]", "", _statement(lines))


def _long_text(text: str, quotes: str) -> str:
    """The text in triple quotes or, if they are empty or never close, the prose that follows."""
    inside, *after = re.split(f"[{quotes}]{{3}}(?![{quotes}])", text, maxsplit=1)
    if after and inside.strip():
        return inside
    lines = (after[0] if after else inside).split("\n")
    return "\n".join(takewhile(lambda line: not _is_code(line), lines))


def _is_code(line: str) -> bool:
    """Whether the line is a comment, a magic, or Python that does something."""
    line = line.strip()
    if line.startswith(("#", "%", "!")):
        return True
    # A few words, such as `x is orthogonal`, can be Python by chance.
    if not re.search(r"[=(\[:@]|^(from|import|del|assert) ", line):
        return False
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            codeop.compile_command(line, symbol="exec")
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        return False
    return True


def _statement(lines: list[str]) -> str:
    """The first line, and further ones while a bracket or a quote is open."""
    code = ""
    for line in lines:
        code += line.partition("#")[0] + "\n"
        depth = sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        if depth <= 0 and not sum(map(code.count, '"“”')) % 2:
            return code
    return code.partition("\n")[0]
