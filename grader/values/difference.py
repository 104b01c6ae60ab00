"""The first way in which a value differs from the expected one, in words."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from .opaque import Opaque

LONGEST_QUOTE = 80
_KINDS = {type(None): "None", str: "a string", dict: "a dict", bool: "a bool", set: "a set"}


@dataclass(frozen=True)
class Difference:
    """`text` follows the value's name and `where`: "proxy" "[1]" "is 2, but should be 3"."""

    kind: Literal["missing", "type", "shape", "count", "not_finite", "value"]
    text: str
    where: str = ""

    def inside(self, key: object) -> "Difference":
        return replace(self, where=f"[{key!r}]{self.where}")

    @property
    def is_in_values(self) -> bool:
        """As opposed to the type or the shape."""
        return self.kind in ("value", "not_finite")

    def sentence(self, name: str) -> str:
        return f"`{name}{self.where}` {self.text}."


def describe_shape(shape: tuple[int, ...]) -> str:
    if not shape:
        return "a single number"
    return f"a vector of length {shape[0]}" if len(shape) == 1 else f"an array of shape {shape}"


def describe_kind(value: Any) -> str:
    if isinstance(value, Opaque):
        return f"an object of type {value.type_name}"
    if isinstance(value, np.ndarray):
        return describe_shape(value.shape)
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} of length {len(value)}"
    if type(value) in _KINDS:
        return _KINDS[type(value)]
    return "a single number" if isinstance(value, int | float | complex) else type(value).__name__


def wrong_kind(actual: Any, wanted: str) -> Difference:
    kind = describe_kind(actual)
    if isinstance(actual, list | tuple):
        # The length alone would hide what is wrong with ["1", "2"] or [1, None].
        odd = [item for item in actual if item is None or isinstance(item, str | dict | Opaque)]
        kind += f" that holds {describe_kind(odd[0])}" if odd else ""
    return Difference("missing" if actual is None else "type", f"is {kind}, but should be {wanted}")


def write_number(value: Any, digits: int = 6) -> str:
    if isinstance(value, int):
        # Python refuses to write out an integer of thousands of digits.
        return str(value) if value.bit_length() < 1000 else f"about 2^{value.bit_length()}"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return f"{value:.{digits}g}"


def unequal_numbers(actual: Any, expected: Any, index: tuple[int, ...] = ()) -> Difference:
    """Write both with enough digits that they never look alike."""
    digits = next((n for n in (6, 10) if write_number(actual, n) != write_number(expected, n)), 17)
    finite = isinstance(actual, int) or np.isfinite(actual)
    return Difference(
        "value" if finite else "not_finite",
        f"is {write_number(actual, digits)}, but should be {write_number(expected, digits)}",
        str(list(index)) if index else "",
    )


def unequal_strings(actual: str, expected: str) -> Difference:
    """Quote both from shortly before they part, so that a cut never hides the difference."""
    pairs = enumerate(zip(actual, expected, strict=False))
    parting = next((i for i, (a, e) in pairs if a != e), min(len(actual), len(expected)))
    start = 0 if parting < LONGEST_QUOTE // 2 else parting - LONGEST_QUOTE // 4
    end = start + LONGEST_QUOTE
    whole = not start and max(len(actual), len(expected)) <= end
    return Difference(
        "value",
        f"is {actual[start:end]!r}, but should be {expected[start:end]!r}",
        "" if whole else f"[{start}:{end}]",
    )
