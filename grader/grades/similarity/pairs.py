"""The pairs that are worth a look, each with its reasons."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from ...grading.results import WrongOutputs
from .fingerprints import Fingerprint
from .rarity import MOST_NEIGHBOURS, CodeMatch, Rarity, most_sharing

K = TypeVar("K", bound=Hashable)

# How much more evidence a pair needs than the luckiest honest pair of the class would have.
_MARGIN = 1.0
# A small class says little about what is rare. It needs as much as one of 35, and a tiny one more.
_FEWEST_PAIRS = 600
_NATS_FOR_A_TINY_CLASS = 48.0
_NATS_FOR_IDENTICAL_FILES = 100.0
_NATS_FOR_A_HANDOUT = 50.0
_NATS_FOR_ODD_OUTPUTS = 7.0
_NATS_FOR_A_COMMENT = 1.5
_MOST_COMMENTS = 4
# Identical files with fewer features than this hold a line or two, as anyone might write them.
_FEWEST_FEATURES = 20


@dataclass(frozen=True)
class Student:
    """`ids` and `codes` are those that their own handout could carry.

    `digest` is of the uploaded bytes. `draw` is the same for those who met the same cases.
    """

    id: str
    name: str
    digest: str = ""
    ids: frozenset[str] = frozenset()
    codes: frozenset[str] = frozenset()
    draw: str = ""
    wrong_outputs: Mapping[str, WrongOutputs] = field(default_factory=dict)
    is_earlier: bool = False


@dataclass(frozen=True)
class Reason:
    """`features` are the hashes by which the matching lines are found."""

    kind: Literal["identical", "handout", "outputs", "code", "comments"]
    text: str
    evidence: float
    exercise: str | None = None
    features: Iterable[int] = ()


@dataclass(frozen=True)
class Pair:
    """`strength` is the evidence as a multiple of the least that is listed."""

    students: tuple[Student, Student]
    prints: tuple[Fingerprint, Fingerprint]
    reasons: tuple[Reason, ...]
    strength: float

    @property
    def summary(self) -> str:
        exercises = sum(reason.kind == "code" for reason in self.reasons)
        words = {
            "identical": "identical files",
            "handout": "another's handout",
            "outputs": "the same wrong outputs",
            "code": f"similar code in {exercises} exercise{'s' * (exercises > 1)}",
            "comments": "the same comments",
        }
        return ", ".join(dict.fromkeys(words[reason.kind] for reason in self.reasons))


@dataclass(frozen=True)
class Comparison:
    """`compared` counts uploads. `notes` say who or what was left out."""

    compared: int
    pairs: tuple[Pair, ...]
    notes: tuple[str, ...] = ()


Work = Sequence[tuple[Student, Fingerprint]]
Found = Iterator[tuple[int, int, Reason]]


def find_pairs(work: Work) -> list[Pair]:
    """The strongest first. Two students of earlier terms are never a pair."""
    work = sorted(work, key=lambda each: each[0].is_earlier)
    current = sum(not student.is_earlier for student, _ in work)
    if len(work) < 2:
        return []
    prints = [each for _, each in work]
    rarity = Rarity(prints)
    comments = [frozenset(each.comments[:, 0].tolist()) for each in prints]
    writers = Counter(comment for each in comments for comment in each)
    reasons: dict[tuple[int, int], list[Reason]] = {
        (min(pair), max(pair)): [] for pair in rarity.neighbours(current)
    }
    for a, b, reason in (*_identical(work), *_handouts(work), *_same_outputs(work)):
        reasons.setdefault((min(a, b), max(a, b)), []).append(reason)
    needed = _evidence_needed(len(work))
    pairs = []
    for (a, b), found in sorted(reasons.items()):
        found += map(_same_code, rarity.matches(a, b))
        found += _same_comments(comments[a] & comments[b], writers)
        strength = sum(reason.evidence for reason in found) / needed
        if strength >= 1 and a < current:
            found.sort(key=lambda reason: -reason.evidence)
            students = work[a][0], work[b][0]
            pairs.append(Pair(students, (prints[a], prints[b]), tuple(found), strength))
    return sorted(pairs, key=lambda pair: -pair.strength)


def _evidence_needed(students: int) -> float:
    pairs = max(math.comb(students, 2), _FEWEST_PAIRS)
    return math.log(pairs) + _MARGIN + _NATS_FOR_A_TINY_CLASS / students**2


def _same_code(match: CodeMatch) -> Reason:
    text = (
        f"In `{match.exercise}`, {match.overlap:.0%} of the unusual code matches. "
        f"{_others(match.others)} its rarest parts."
    )
    return Reason("code", text, match.evidence, match.exercise, match.features)


def _same_comments(shared: frozenset[int], writers: Mapping[int, int]) -> Iterator[Reason]:
    if rare := frozenset(comment for comment in shared if writers[comment] <= 3):
        count = "A comment is" if len(rare) == 1 else f"{len(rare)} comments are"
        text = f"{count} the same word for word, and rare in this class."
        yield Reason(
            "comments", text, _NATS_FOR_A_COMMENT * min(len(rare), _MOST_COMMENTS), None, rare
        )


def _identical(work: Work) -> Found:
    keys = (
        (index, student.digest)
        for index, (student, one) in enumerate(work)
        if student.digest and _has_own_work(one)
    )
    for group in _rare_groups(keys, len(work)).values():
        text = f"The uploads are identical, byte for byte. {_others(len(group) - 2)} these files."
        yield from _within(group, Reason("identical", text, _NATS_FOR_IDENTICAL_FILES))


def _has_own_work(one: Fingerprint) -> bool:
    return one.has_written_answer or len(one.comments) > 0 or len(one.code) >= _FEWEST_FEATURES


def _handouts(work: Work) -> Found:
    """A handout that much of the class holds was given to them."""
    owners = _groups(
        (index, mark)
        for index, (student, _) in enumerate(work)
        for mark in _marks(student.ids, student.codes)
    )
    held = (
        (index, mark)
        for index, (student, one) in enumerate(work)
        for mark in _marks(one.owner_ids - student.ids, one.owner_codes - student.codes)
    )
    seen = set()
    for (kind, mark), holders in _rare_groups(held, len(work)).items():
        known = owners.get((kind, mark), [])
        known = [index for index in known if not work[index][0].is_earlier] or known
        if len(known) == 1:
            owner = known[0]
            for holder in (each for each in holders if (each, owner) not in seen):
                seen.add((holder, owner))
                names = work[holder][0].name, work[owner][0].name
                text = "{} handed in work from the handout that was drawn for {}.".format(*names)
                yield holder, owner, Reason("handout", text, _NATS_FOR_A_HANDOUT)
        elif kind == "id" and not known:
            text = f"Both handed in work from the handout that was drawn for `{mark}`."
            yield from _within(holders, Reason("handout", text, _NATS_FOR_A_HANDOUT))


def _marks(ids: Iterable[str], codes: Iterable[str]) -> list[tuple[str, str]]:
    return sorted([*(("id", id) for id in ids), *(("code", code) for code in codes)])


def _same_outputs(work: Work) -> Found:
    """Outputs are rare only among those who met the same cases, who may be few."""
    met = Counter(student.draw for student, _ in work)
    keys = (
        (index, (exercise, "" if outputs.recurring else student.draw, outputs.digest))
        for index, (student, _) in enumerate(work)
        for exercise, outputs in student.wrong_outputs.items()
        if outputs.recurring or student.draw
    )
    for (exercise, draw, _), group in _rare_groups(keys, len(work)).items():
        partners, others = len(group) - 1, (met[draw] if draw else len(work)) - 1
        if not partners or len(group) > most_sharing(others + 1) or others <= partners:
            continue
        is_usual = any(work[index][0].wrong_outputs[exercise].usual for index in group)
        rarity = math.log(others / partners)
        evidence = rarity / 2 if is_usual else rarity + _NATS_FOR_ODD_OUTPUTS / partners
        text = f"In `{exercise}`, both return the same wrong outputs. {_others(partners - 1)} them."
        text += " It is an easy mistake to make." * is_usual
        yield from _within(group, Reason("outputs", text, evidence, exercise))


def _groups(keys: Iterable[tuple[int, K]]) -> dict[K, list[int]]:
    groups = defaultdict(list)
    for index, key in keys:
        groups[key].append(index)
    return groups


def _rare_groups(keys: Iterable[tuple[int, K]], students: int) -> dict[K, list[int]]:
    return {key: each for key, each in _groups(keys).items() if len(each) <= most_sharing(students)}


def _within(group: Sequence[int], reason: Reason) -> Found:
    """Every pair of a small group, and enough of a large one to link all its members."""
    for place, a in enumerate(group, 1):
        yield from ((a, b, reason) for b in group[place : place + MOST_NEIGHBOURS])


def _others(count: int) -> str:
    if count > 1:
        return f"{count} other students have"
    return "One other student has" if count else "No other student has"
