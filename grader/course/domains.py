"""What a formula's variable may be, as written under `variables`: `real`, `matrix n x d`."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from .documents import suggestion

LARGEST_SIZE = 12
NUMBERS = (
    "real",
    "positive",
    "negative",
    "nonnegative",
    "nonpositive",
    "integer",
    "positive_integer",
    "complex",
)
SQUARES = ("symmetric", "positive_definite", "orthogonal", "identity")
# For each domain, what follows its name if nothing is written.
_DEFAULTS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((*NUMBERS, "imaginary_unit"), ()),
    **dict.fromkeys(("vector", "unit_vector", *SQUARES), ("d",)),
    "matrix": ("n", "d"),
    "orthonormal": ("d", "k"),
    "between": ("0", "1"),
    "function": ("1",),
}


class Domain(NamedTuple):
    kind: str
    arguments: tuple[str, ...]

    @property
    def shape(self) -> tuple[str, ...]:
        """The names or numbers of its rows and columns. Anything but an array has none."""
        if self.kind in ("between", "function") or not self.arguments:
            return ()
        return (*self.arguments, self.arguments[0] if self.kind in SQUARES else "1")[:2]


@lru_cache(maxsize=256)
def domain(text: str) -> Domain:
    """Raises ValueError, which says what is wrong."""
    kind, *words = re.findall(r"[^\s(),×]+", text) or [""]
    if kind not in _DEFAULTS:
        known = list(_DEFAULTS)
        raise ValueError(f"expected one of {', '.join(known)}{suggestion(kind, known)}")
    arguments = tuple(w for w in words if w not in ("x", "by", "and", "of")) or _DEFAULTS[kind]
    found = Domain(kind, arguments)
    if len(arguments) != len(_DEFAULTS[kind]) or not _is_sound(found):
        joint = " and " if kind == "between" else " x "
        raise ValueError(f"expected the form `{f'{kind} {joint.join(_DEFAULTS[kind])}'.strip()}`")
    return found


def _is_sound(found: Domain) -> bool:
    if found.kind == "function":
        return found.arguments[0] in ("1", "2", "3")
    if found.kind == "between":
        low, high = map(float, found.arguments)
        return -math.inf < low < high < math.inf
    return all(
        size.isidentifier() or (size.isdecimal() and 1 <= int(size) <= LARGEST_SIZE)
        for size in found.arguments
    )
