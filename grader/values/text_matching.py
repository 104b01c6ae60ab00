"""Comparing text line by line, as a reader would."""

import re
from itertools import zip_longest

from .description import quote
from .difference import Difference
from .rule import Rule

_WORD = re.compile(r"(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)|[^\W\d]+|\S")


def compare_text(rule: Rule, actual: str, expected: str) -> Difference | None:
    """Under `text` only space at the ends of lines and of the whole is free.

    Under `words` so are letter case, all spacing, empty lines and how a number is written.
    """
    mine, right = (_lines(text, rule) for text in (actual, expected))
    for (number, line), (place, wanted) in zip_longest(mine, right, fillvalue=(0, "")):
        if not number:
            start = "is empty" if not mine else "ends too soon"
            return Difference("value", f"{start}: it lacks the line {quote(wanted)}")
        if not place:
            return Difference("value", f"should end before line {number}, {quote(line)}")
        if not (_same_words(rule, line, wanted) if rule.compare == "words" else line == wanted):
            found = f"has {quote(line)} as line {number}, but should have {quote(wanted)}"
            return Difference("value", found)
    return None


def _lines(text: str, rule: Rule) -> list[tuple[int, str]]:
    lines = enumerate((line.rstrip() for line in text.rstrip().splitlines()), 1)
    return [(number, line) for number, line in lines if line or rule.compare == "text"]


def _same_words(rule: Rule, line: str, wanted: str) -> bool:
    for mine, right in zip_longest(*(_WORD.finditer(each.casefold()) for each in (line, wanted))):
        if mine is None or right is None:
            return False
        if mine["number"] and right["number"]:
            if not abs(float(mine[0]) - float(right[0])) <= rule.tolerance(abs(float(right[0]))):
                return False
        elif mine[0] != right[0]:
            return False
    return True
