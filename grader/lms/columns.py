"""Choosing the column of an LMS's gradebook file that an assignment's scores go in."""

import re
from collections.abc import Iterable

from ..errors import GraderError
from ..grades.names import squashed
from ..grades.people import Origin
from .gradebooks import Column, Gradebook


def candidate_columns(
    gradebook: Gradebook, names: Iterable[str], wanted: str | None
) -> list[Column]:
    """The one column to fill, or the several between which the user has to choose.

    `names` are the assignment's id and title, and `wanted` is the column that the user named.
    """
    path = gradebook.table.path
    if not gradebook.columns:
        raise GraderError(
            f"{path} has no column that takes points. Create the assignment in the LMS, graded "
            "in points, and export again."
        )
    if wanted is None:
        return titled_columns(gradebook.columns, names) or gradebook.columns
    found = _named(gradebook.columns, wanted) or [
        column for column in gradebook.columns if _starts_with_words(column.title, wanted)
    ]
    if not found:
        choices = "".join(f"\n  {column.heading}" for column in gradebook.columns)
        raise GraderError(f"{path} has no grade column {wanted!r}. It has:{choices}")
    return found


def is_for_assignment(
    gradebook: Gradebook, column: Column, names: Iterable[str], origins: Iterable[Origin]
) -> bool:
    """Whether the column has one of the assignment's names, or the gradebook is its worksheet."""
    authors = (each for origin in origins for each in (origin.person, *origin.members))
    return bool(titled_columns([column], names)) or any(
        author.participant in gradebook.statuses for author in authors
    )


def is_numbered_otherwise(column: Column, names: Iterable[str]) -> bool:
    """Whether the column and the assignment both have numbers and share none, as Lab 2 and lab1."""
    theirs, ours = _numbers_in(column.title), [each for each in map(_numbers_in, names) if each]
    return bool(theirs and ours) and not any(each <= theirs or theirs <= each for each in ours)


def _numbers_in(title: str) -> set[str]:
    return {
        ".".join(part.lstrip("0") for part in number.split("."))
        for number in re.findall(r"\d+(?:\.\d+)*", title)
    }


def titled_columns(columns: list[Column], names: Iterable[str]) -> list[Column]:
    keys = set(map(_loosely, names)) - {""}
    return [one for one in columns if keys & {_loosely(one.heading), _loosely(one.title)}]


def _named(columns: list[Column], name: str) -> list[Column]:
    exact = [one for one in columns if name.strip() in (one.heading, one.id or one.heading)]
    return exact or titled_columns(columns, [name])


def _loosely(title: str) -> str:
    """Letter case and spacing do not count, but Lab 1.1 is not Lab 11."""
    return squashed(re.sub(r"(?<=\d)\D+(?=\d)", lambda gap: f"{gap[0]}x", title))


def _starts_with_words(title: str, start: str) -> bool:
    return bool(re.match(re.escape(start.strip()) + r"(?![.,]?\w)", title, re.IGNORECASE))
