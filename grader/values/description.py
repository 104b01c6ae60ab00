"""Values written out for a student to read."""

from typing import Any

from .kind import kind_of

DIGITS = 6
ALL_DIGITS = 17
MOST_ITEMS = 12
LONGEST_QUOTE = 80
LONGEST_TEXT = 2000
GAP = "…"


def write_value(value: Any, digits: int = DIGITS) -> str:
    """The value as text of bounded length. Whatever is left out is marked by `GAP`."""
    return shorten(write_part(value, digits, 0))


def write_part(value: Any, digits: int, depth: int) -> str:
    """The text of a value that stands inside `depth` containers."""
    return kind_of(value).show(value, digits, depth)


def shorten(text: str, longest: int = LONGEST_TEXT) -> str:
    return text if len(text) <= longest else text[:longest] + GAP


def describe_shape(shape: tuple[int, ...]) -> str:
    if not shape:
        return "a single number"
    return f"a vector of length {shape[0]}" if len(shape) == 1 else f"an array of shape {shape}"


def describe_kind(value: Any) -> str:
    """What the value is, for a sentence: "a vector of length 3"."""
    return kind_of(value).describe(value)


def quote(value: Any) -> str:
    try:
        return repr(value)[:LONGEST_QUOTE]
    except ValueError:
        return "a huge integer"


def write_number(value: Any, digits: int = DIGITS) -> str:
    if isinstance(value, int):
        # Python refuses to write out an integer of thousands of digits.
        return str(value) if value.bit_length() < 1000 else f"about 2^{value.bit_length()}"
    if not isinstance(value, float):
        return f"{value:.{digits}g}"
    if digits >= ALL_DIGITS:
        return repr(float(value) + 0.0).removesuffix(".0")
    # Without its last bits, 1.425 rounds the same way however it was computed.
    steady = value if value.is_integer() else float(f"{value:.13g}")
    is_whole = steady.is_integer() and abs(steady) < 1e15
    return str(int(steady)) if is_whole else f"{steady:.{digits}g}"
