"""How unlikely it is that two students would write the same code apart, given the class.

Evidence is in nats: a match that one student in twenty would give is worth log 20, about 3.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

from .fingerprints import Fingerprint, Numbers

MOST_NEIGHBOURS = 10

# Those who share a feature are compared in blocks of this size, which keeps the time linear.
_BLOCK = 32
_ROWS_AT_ONCE = 256
# Answers count from this much overlap, and count fully from the second.
_OVERLAP = (0.3, 0.75)
# The features of one expression are far from independent, so each adds little.
_NATS_FOR_A_FEATURE = 0.2
_FEWEST_NATS = 1.0
# A match is as rare as its third rarest feature, since one or two agree by chance.
_RAREST = 3


def most_sharing(students: int) -> int:
    """What more students than this have is common, and counts for nothing."""
    return max(2, min(3, students // 2), students // 3)


@dataclass(frozen=True)
class CodeMatch:
    """`overlap` is from 0 to 1. `others` is how many more students have its rarest parts."""

    exercise: str
    evidence: float
    overlap: float
    others: int
    features: Numbers


class Rarity:
    """The features of a class's code, and how many students have each."""

    def __init__(self, prints: Sequence[Fingerprint]) -> None:
        self._students = len(prints)
        self._names = sorted({each.exercise for one in prints for each in one.excerpts})
        own = [self._distinct(each) for each in prints]
        every = np.concatenate([hashes for hashes, _ in own])
        self._hashes, ids, self._counts = np.unique(every, return_inverse=True, return_counts=True)
        is_rare = self._counts <= most_sharing(self._students)
        self._weights = np.log(self._students / np.maximum(self._counts - 1, 1) + 1) * is_rare
        ends = np.cumsum([len(hashes) for hashes, _ in own])
        self._ids, self._exercises, self._totals = [], [], []
        for mine, (_, exercises) in zip(np.split(ids, ends[:-1]), own, strict=True):
            self._ids.append(mine[is_rare[mine]])
            self._exercises.append(exercises[is_rare[mine]])
            self._totals.append(self._by_exercise(exercises, self._weights[mine]))

    def neighbours(self, count: int) -> Iterator[tuple[int, int]]:
        """Each of the first `count` students with those who share most rare features with them."""
        holders = self._holders()
        transposed = holders.T.tocsr()
        for start in range(0, count, _ROWS_AT_ONCE):
            shared = holders[start : min(start + _ROWS_AT_ONCE, count)] @ transposed
            for row in range(shared.shape[0]):
                span = slice(shared.indptr[row], shared.indptr[row + 1])
                best = np.argsort(-shared.data[span], kind="stable")[: MOST_NEIGHBOURS + 1]
                others = shared.indices[span][best].tolist()
                yield from ((start + row, other) for other in others if other != start + row)

    def matches(self, a: int, b: int) -> list[CodeMatch]:
        """The exercises in which the two students' code is unusually alike."""
        ids, in_a, in_b = np.intersect1d(self._ids[a], self._ids[b], True, True)
        exercises = self._exercises[a][in_a]
        is_same = exercises == self._exercises[b][in_b]
        ids, exercises = ids[is_same], exercises[is_same]
        sizes = np.sqrt(self._totals[a] * self._totals[b])
        overlaps = self._by_exercise(exercises, self._weights[ids]) / np.maximum(sizes, 1e-9)
        alike = np.flatnonzero(overlaps > _OVERLAP[0]).tolist()
        found = (self._match(n, ids[exercises == n], float(overlaps[n])) for n in alike)
        matches = sorted(filter(None, found), key=lambda match: -match.evidence)
        return _after_choosing(matches, int(np.count_nonzero(sizes)))

    def _match(self, exercise: int, ids: Numbers, overlap: float) -> CodeMatch | None:
        if len(ids) < _RAREST:
            return None
        partners = np.sort(self._counts[ids]) - 1
        rarest = int(partners[_RAREST - 1])
        # Length adds evidence only as far as nobody else has come upon the same code.
        length = _NATS_FOR_A_FEATURE * (partners**-1.5).sum()
        nats = math.log((self._students - 1) / rarest) + length
        share = min(1.0, (overlap - _OVERLAP[0]) / (_OVERLAP[1] - _OVERLAP[0]))
        evidence = float(share * nats)
        if evidence < _FEWEST_NATS:
            return None
        return CodeMatch(self._names[exercise], evidence, overlap, rarest - 1, self._hashes[ids])

    def _distinct(self, one: Fingerprint) -> tuple[Numbers, Numbers]:
        """A habit counts once, in the exercise that comes first by name."""
        of_excerpt = [self._names.index(each.exercise) for each in one.excerpts]
        exercises = np.array(of_excerpt, dtype=np.int64)[one.code[:, 1]]
        order = np.argsort(exercises, kind="stable")
        hashes, first = np.unique(one.code[order, 0], return_index=True)
        return hashes, exercises[order][first]

    def _by_exercise(self, exercises: Numbers, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.bincount(exercises, weights, len(self._names)).astype(np.float64)

    def _holders(self) -> csr_matrix:
        """A row for each student, and a column for each block of those who share a feature."""
        rows = np.repeat(np.arange(self._students), [len(ids) for ids in self._ids])
        ids = np.concatenate(self._ids)
        order = np.argsort(ids, kind="stable")
        rows, ids = rows[order], ids[order]
        place = np.arange(len(ids)) - np.searchsorted(ids, ids)
        columns = np.cumsum(place % _BLOCK == 0)
        values = np.sqrt(1 / self._counts[ids])
        return csr_matrix((values, (rows, columns)), shape=(self._students, len(ids) + 1))


def _after_choosing(matches: list[CodeMatch], exercises: int) -> list[CodeMatch]:
    """Some exercises out of many match by chance, so each way of choosing them is paid for."""
    total = sum(match.evidence for match in matches)
    left = total - math.log(math.comb(exercises, len(matches))) - _FEWEST_NATS
    if left <= 0:
        return []
    return [replace(match, evidence=match.evidence * left / total) for match in matches]
