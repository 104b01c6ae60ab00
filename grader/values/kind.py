"""What a kind of value must say about itself, and how a value's kind is found."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from .difference import Difference
    from .numbers import Array
    from .rule import Rule

# `(actual, expected)` for each result of one call, by name.
Siblings = Mapping[str, tuple[Any, Any]]

RECORDS: dict[str, type[Record]] = {}
_BY_TYPE: dict[type, Kind] = {}
_BY_LIBRARY: dict[tuple[str, str], Kind] = {}


class Record:
    """The plain form of a library's value: a dataclass, which is sent as its name and fields."""

    def __init_subclass__(cls) -> None:
        RECORDS[cls.__name__] = cls

    def bare(self) -> Any:
        """The record as an array or a list, without its labels. None if it cannot be one."""
        return None


@dataclass(frozen=True)
class Opaque(Record):
    """Stands for an object that is not plain data. `fault` is our own error in converting it."""

    type_name: str
    fault: str = ""

    def __post_init__(self) -> None:
        if not all(type(text) is str and len(text) <= 1000 for text in vars(self).values()):
            raise ValueError("expected short texts")


class Kind:
    """How one kind of value is made plain, compared, shown and nudged.

    `types` are its plain types. `library` names the library's classes, such as "pandas.Series".
    """

    types: ClassVar[tuple[type, ...]] = ()
    library: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        kind = cls()
        _BY_TYPE.update(dict.fromkeys(cls.types, kind))
        for name in cls.library:
            module, _, attribute = name.rpartition(".")
            _BY_LIBRARY[module, attribute] = kind

    # Results. After `to_plain`, which runs beside the student's code, all values are plain.

    def to_plain(self, value: Any) -> Any:
        """The library's object as plain data or a `Record`, with all that bears on its meaning."""
        return value

    def compare(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> Difference | None:
        """The first difference. `expected` is of this kind, and `actual` of any."""
        raise NotImplementedError

    def describe(self, value: Any) -> str:
        """What it is, for a sentence: "a vector of length 3"."""
        raise NotImplementedError

    def show(self, value: Any, digits: int, depth: int) -> str:
        """The value as text of bounded length. `depth` counts the containers around it."""
        raise NotImplementedError

    def as_shown(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> tuple[Any, Any]:
        """Both values without rounding noise, and `expected` in the student's order and signs."""
        return actual, expected

    def conform(self, value: Any, expected: Any) -> Any:
        """A result of the right form, as the course's checks and pictures see it."""
        return value

    def as_stated(self, stated: Any, expected: Any) -> Any:
        """The result that an example means by its YAML lists and mappings."""
        return stated

    # Inputs, which are the library's own objects.

    def numbers(self, value: Any) -> list[Array]:
        """The arrays in it that a nudge may move."""
        return []

    def with_numbers(self, value: Any, numbers: list[Array]) -> Any:
        """A copy that holds these in place of its `numbers`."""
        raise NotImplementedError

    def to_source(self, value: Any, write: Callable[[Any], str], imports: set[str]) -> str | None:
        """Python that rebuilds it, with `write` for its parts. None leaves it to pickle."""
        return None

    def reduce(self, value: Any) -> Any:
        """How to pickle it, as `__reduce__` says, if equal values would give different bytes."""
        return NotImplemented


def kind_of(value: object) -> Kind:
    """The kind that handles this value. That of plain Python values takes all the rest."""
    if kind := _BY_TYPE.get(type(value)) or library_kind(value):
        return kind
    return next(_BY_TYPE[base] for base in type(value).__mro__ if base in _BY_TYPE)


def library_kind(value: object) -> Kind | None:
    """The kind of a library's object, if it has one. No library is imported to find out."""
    for (module, name), kind in _BY_LIBRARY.items():
        base = getattr(sys.modules.get(module), name, None)
        if isinstance(base, type) and issubclass(type(value), base):
            return kind
    return None


def bare(value: Any) -> Any:
    """A table as its cells alone, and any other value as it is."""
    inner = value.bare() if isinstance(value, Record) else None
    return value if inner is None else inner


def reduce_input(value: Any) -> Any:
    """A `Pickler.reducer_override` with which equal inputs give equal bytes."""
    return kind_of(value).reduce(value)
