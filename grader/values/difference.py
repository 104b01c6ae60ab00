"""The first way in which a value differs from the expected one, in words."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from .description import ALL_DIGITS, DIGITS, LONGEST_QUOTE, describe_kind, write_number
from .kind import Opaque


@dataclass(frozen=True)
class Difference:
    """One difference. In "`proxy[1]` is 2, but should be 3", `where` is "[1]" and `text` the rest.

    `entries` are the two values that it quotes, and `digits` how many it takes to tell them apart.
    In an array, `index` is their position.
    """

    kind: Literal["missing", "type", "shape", "labels", "not_finite", "value"]
    text: str
    where: str = ""
    entries: tuple[str, ...] = ()
    digits: int = DIGITS
    index: tuple[int, ...] = ()

    def inside(self, key: object) -> "Difference":
        """The same difference, seen from the container that holds the value under `key`."""
        return replace(self, where=f"[{key!r}]{self.where}")

    @property
    def is_in_values(self) -> bool:
        """Whether the values differ, and not the type, the shape or the labels."""
        return self.kind in ("value", "not_finite")

    def sentence(self, name: str) -> str:
        return f"`{name}{self.where}` {self.text}."


def wrong_kind(actual: Any, wanted: str) -> Difference:
    kind = describe_kind(actual)
    if isinstance(actual, list | tuple):
        # The length alone would hide what is wrong with ["1", "2"] or [1, None].
        odd = [item for item in actual if item is None or isinstance(item, str | dict | Opaque)]
        kind += f" that holds {describe_kind(odd[0])}" if odd else ""
    return Difference("missing" if actual is None else "type", f"is {kind}, but should be {wanted}")


def unequal_numbers(actual: Any, expected: Any, index: tuple[int, ...] = ()) -> Difference:
    """Write both with enough digits that they never look alike."""
    for digits in (DIGITS, 10, ALL_DIGITS):
        mine, right = write_number(actual, digits), write_number(expected, digits)
        if mine != right:
            break
    finite = isinstance(actual, int) or np.isfinite(actual)
    return Difference(
        "value" if finite else "not_finite",
        f"is {mine}, but should be {right}",
        str(list(index)) if index else "",
        (mine, right),
        digits,
        index,
    )


def unequal_strings(actual: str, expected: str) -> Difference:
    """Quote both from shortly before they part, so that a cut never hides the difference."""
    pairs = enumerate(zip(actual, expected, strict=False))
    parting = next((i for i, (a, e) in pairs if a != e), min(len(actual), len(expected)))
    start = 0 if parting < LONGEST_QUOTE // 2 else parting - LONGEST_QUOTE // 4
    end = start + LONGEST_QUOTE
    whole = not start and max(len(actual), len(expected)) <= end
    mine, right = repr(actual[start:end]), repr(expected[start:end])
    where = "" if whole else f"[{start}:{end}]"
    return Difference("value", f"is {mine}, but should be {right}", where, (mine, right))
