"""Whether two samples of equal size could come from one distribution.

Events, such as "is at most 2.5", are chosen from the pooled draws without regard to which sample
each came from. If the two distributions are the same, the number of an event's draws that fall in
one sample is then exactly hypergeometric (Fisher's test), and Bonferroni's bound covers all events.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .description import write_number
from .difference import Difference
from .numbers import Array, index_at
from .rule import Rule

# The chance that one comparison fails right code, and how many an exercise may make.
CHANCE = 1e-8
MOST_COMPARISONS = 100

_MOST_ENTRIES = 16
_MOST_VALUES = 32
_TAILS = (0.005, 0.01, 0.02, 0.98, 0.99, 0.995)
_QUANTILES = np.sort([*_TAILS, *np.arange(1, 20) / 20])


class Feature(NamedTuple):
    """A number for each pooled draw, the student's first.

    `words` go before "is". Where the numbers are only codes, `names` has the text of each.
    """

    numbers: Array
    words: str = ""
    where: str = ""
    names: list[str] | None = None

    @property
    def is_entry(self) -> bool:
        return bool(self.where) and not self.words


class _Event(NamedTuple):
    """Something that happens in `mine` of the student's `tries`, and `right` of the reference's."""

    mine: int
    right: int
    tries: int
    found: Difference


def features_of(entries: Array, shape: tuple[int, ...]) -> Iterator[Feature]:
    """What to test of draws of this shape. Each row of `entries` is one draw, flattened."""
    size = entries.shape[1]
    if size <= 1:
        yield from map(Feature, entries.T)
        return
    places = np.unique(np.linspace(0, size - 1, _MOST_ENTRIES).astype(int)).tolist()
    where = {place: str(list(index_at(place, shape))) for place in places}
    yield from (Feature(entries[:, place], where=where[place]) for place in places)
    repeats = (np.diff(np.sort(entries), axis=1) == 0).sum(axis=1)
    yield Feature(repeats.astype(float), "has a number of repeated entries that ")
    yield Feature(entries.mean(axis=1), "has a mean that ")
    yield Feature(entries.std(axis=1), "has a standard deviation that ")
    for first, second in pairwise(places):
        gap = entries[:, first] - entries[:, second]
        yield Feature(gap, f"minus its entry {where[second]} ", where[first])


def unlikely_event(rule: Rule, features: list[Feature]) -> Difference | None:
    """The event on which the samples differ most, if chance cannot explain it."""
    scale = max((_typical_size(each) for each in features if not each.words), default=0.0)
    ranked = [(feature, *_ranks(rule, feature, scale)) for feature in features]
    entries = [event for each in ranked if each[0].is_entry for event in _events(*each)]
    others = [event for each in ranked if not each[0].is_entry for event in _events(*each)]
    in_pairs = [event for each in ranked[:2] for event in _events_in_pairs(*each[:2])]
    # A wrong distribution may show in all three, and the first is the easiest to understand.
    for events in filter(None, (entries, others, in_pairs)):
        event = max(events, key=_surprise)
        if _chance(event) * (len(entries) + len(others) + len(in_pairs)) < CHANCE:
            mine, right = (percent(count / event.tries) for count in (event.mine, event.right))
            text = event.found.text.replace("<share>", mine)
            return replace(event.found, text=f"{text}, where about {right} is right")
    return None


def percent(share: float) -> str:
    return f"{share:.0%}" if share in (0, 1) or 0.05 < share < 0.95 else f"{share:.1%}"


def _typical_size(feature: Feature) -> float:
    finite = feature.numbers[np.isfinite(feature.numbers)]
    return float(np.median(abs(finite))) if finite.size and not feature.names else 0.0


def _ranks(rule: Rule, feature: Feature, scale: float) -> tuple[Array, Array]:
    """Each draw's rank, equal for numbers within tolerance, and the largest number of each rank."""
    values, places = np.unique(feature.numbers, return_inverse=True)
    if feature.names:
        return places, values
    gaps = np.diff(values)
    near = np.isfinite(gaps) & (gaps <= rule.atol + rule.rtol * np.maximum(abs(values[1:]), scale))
    return np.cumsum([0, *~near])[places], values[np.append(~near, True)]


def _events(feature: Feature, ranks: Array, values: Array) -> Iterator[_Event]:
    tries = len(ranks) // 2
    mine, right = (np.bincount(half, minlength=len(values)) for half in np.split(ranks, 2))

    def event(relation: str, rank: int, counts: tuple[Array, Array]) -> _Event:
        value = values[rank].item()
        name = feature.names[int(value)] if feature.names else write_number(value, 4)
        text = f"{feature.words}is {relation}{name} in <share> of {tries} calls"
        found = Difference("value", text, feature.where)
        return _Event(int(counts[0][rank]), int(counts[1][rank]), tries, found)

    pooled = mine + right
    for rank in np.argsort(-pooled, kind="stable")[:_MOST_VALUES]:
        if pooled[rank] >= _TAILS[0] * len(ranks):
            yield event("", rank, (mine, right))
    if not feature.names and len(values) > 3:
        below = mine.cumsum(), right.cumsum()
        for rank in np.unique(pooled.cumsum().searchsorted(_QUANTILES * len(ranks))):
            yield event("at most ", rank, below)


def _events_in_pairs(feature: Feature, ranks: Array) -> Iterator[_Event]:
    """Events that show whether one call depends on the call before it."""
    tries = len(ranks) // 4
    pairs = np.array([half[: 2 * tries].reshape(-1, 2) for half in np.split(ranks, 2)])
    first, second, middle = pairs[..., 0], pairs[..., 1], np.median(pairs)
    for words, happens in {
        "is the same as in the call before": first == second,
        "is greater than in the call before": first < second,
        "stays on one side of its median": (first <= middle) == (second <= middle),
    }.items():
        text = f"{feature.words}{words} in <share> of pairs of calls"
        mine, right = happens.sum(axis=1).tolist()
        yield _Event(mine, right, tries, Difference("value", text, feature.where))


def _surprise(event: _Event) -> float:
    pooled = event.mine + event.right
    return (event.mine - event.right) ** 2 / max(1, pooled * (2 * event.tries - pooled))


def _chance(event: _Event) -> float:
    """The chance of a split at least this uneven, if both samples have one distribution."""
    tries, pooled = event.tries, event.mine + event.right
    splits = range(max(event.mine, event.right), min(pooled, tries) + 1)
    ways = _log_choose(2 * tries, pooled)
    return 2 * sum(
        math.exp(_log_choose(tries, k) + _log_choose(tries, pooled - k) - ways) for k in splits
    )


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
