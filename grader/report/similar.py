"""Pairs of similar work, side by side for staff, and as JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..grades.similarity.fingerprints import Excerpt, Fingerprint
from ..grades.similarity.pairs import Comparison, Pair
from ..values.markup import Html
from .html import stylesheet
from .pages import environment

SIMILAR_FORMAT = 1
MOST_SHOWN = 200
_MOST_LINES = 400


@dataclass(frozen=True)
class CodeListing:
    """An excerpt with each line's number, its text and whether it matches."""

    place: str
    lines: list[tuple[int, str, bool]]
    left_out: int


@dataclass(frozen=True)
class Section:
    """One exercise of a pair. `is_cited` if a reason names it."""

    exercise: str
    is_cited: bool
    sides: tuple[list[CodeListing], ...]


def render_similar_page(found: Comparison, title: str) -> Html:
    template = environment().get_template("similar.html")
    style = stylesheet("similar")
    return Html(
        template.render(found=found, title=title, most=MOST_SHOWN, style=style, sections=sections)
    )


def similar_json(found: Comparison) -> dict[str, Any]:
    pairs = [
        {
            "students": [student.id for student in pair.students],
            "strength": round(pair.strength, 2),
            "reasons": [
                {"kind": each.kind, "exercise": each.exercise, "text": each.text}
                for each in pair.reasons
            ],
        }
        for pair in found.pairs
    ]
    return {
        "format": SIMILAR_FORMAT,
        "compared": found.compared,
        "notes": found.notes,
        "pairs": pairs,
    }


def sections(pair: Pair) -> list[Section]:
    """A section for each exercise. Those that the reasons name come first, in their order."""
    cited = [reason.exercise for reason in pair.reasons if reason.exercise]
    every = (each.exercise for one in pair.prints for each in _own_excerpts(one).values())
    features = [feature for reason in pair.reasons for feature in reason.features]
    marked = [(one, _matching_lines(one, features)) for one in pair.prints]
    return [
        Section(
            exercise,
            exercise in cited or not cited,
            tuple(list(_listings(_own_excerpts(one), exercise, lines)) for one, lines in marked),
        )
        for exercise in dict.fromkeys([*cited, *every])
    ]


def _own_excerpts(one: Fingerprint) -> dict[int, Excerpt]:
    """By index, without those that are wholly the handout's."""
    return {index: one.excerpts[index] for index in np.unique(one.code[:, 1]).tolist()}


def _matching_lines(one: Fingerprint, features: list[int]) -> set[tuple[int, ...]]:
    rows = np.concatenate([one.code, one.comments])
    return set(map(tuple, rows[np.isin(rows[:, 0], features), 1:].tolist()))


def _listings(
    excerpts: dict[int, Excerpt], exercise: str, matching: set[tuple[int, ...]]
) -> Iterator[CodeListing]:
    room = _MOST_LINES
    for index, excerpt in excerpts.items():
        if excerpt.exercise == exercise and room > 0:
            shown = [(n, text) for n, text in enumerate(excerpt.lines) if text.strip()]
            lines = [(excerpt.start + n, text, (index, n) in matching) for n, text in shown[:room]]
            room -= len(lines)
            yield CodeListing(excerpt.place, lines, len(shown) - len(lines))
