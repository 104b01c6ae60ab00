"""Values written out for a student to read."""

from typing import Any

from .difference import DIGITS
from .kind import kind_of

MOST_ITEMS = 12
LONGEST_TEXT = 2000
GAP = "…"


def write_value(value: Any, digits: int = DIGITS) -> str:
    """Whatever is left out is marked by `GAP`."""
    return shorten(write_part(value, digits, 0))


def write_part(value: Any, digits: int, depth: int) -> str:
    """A value that stands inside `depth` containers."""
    return kind_of(value).show(value, digits, depth)


def shorten(text: str, longest: int = LONGEST_TEXT) -> str:
    return text if len(text) <= longest else text[:longest] + GAP
