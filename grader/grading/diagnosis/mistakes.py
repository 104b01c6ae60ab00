"""Naming a mistake by matching a student's outputs with those of known wrong solutions."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ...course.suite import Rival
from ..results import Headline
from ..words import split_hint
from .evidence import Evidence, Finding, Trial
from .likeness import Likeness, likeness

# Where a second fault is at work, a mistake must still explain this many failing cases exactly.
FEWEST_EXPLAINED = 6
LEAST_SHARE_EXPLAINED = 0.75


class _Match(NamedTuple):
    rival: Rival
    trial: Trial
    same: int
    unexplained: int


def declared_mistake(evidence: Evidence) -> Finding | None:
    matches = _best_matches(evidence, "mistake", evidence.contract.results)
    if len(matches) < 2:
        return _finding(matches[0]) if matches else None
    text = "Your results fit more than one common mistake, and these cases cannot tell which."
    advice = " ".join(f"({n}) {match.rival.hint}" for n, match in enumerate(matches, 1))
    return Finding(Headline("mistake", text, advice), matches[0].trial)


def miscounted_steps(evidence: Evidence) -> Finding | None:
    matches = _best_matches(evidence, "relation", evidence.contract.results)
    return _finding(matches[0]) if matches else None


def mistake_in_first_result(evidence: Evidence) -> Finding | None:
    """Of two mistakes made at once, the one that accounts for the first wrong result."""
    if len(evidence.wrong) < 2 or evidence.crashed:
        return None
    names, first = list(evidence.contract.results), next(iter(evidence.wrong))
    matches = _best_matches(evidence, "mistake", names[: names.index(first) + 1])
    if len(matches) != 1 or matches[0].same < 2:
        return None
    return _finding(matches[0], more=f"That explains `{first}`, but there is a second fault too.")


def mistake_in_most_cases(evidence: Evidence) -> Finding | None:
    """A mistake beside another that only edge cases bring out."""
    failing = len(evidence.failing)
    slack = min(int((1 - LEAST_SHARE_EXPLAINED) * failing), failing - FEWEST_EXPLAINED)
    matches = (
        _best_matches(evidence, "mistake", evidence.contract.results, slack) if slack > 0 else []
    )
    if len(matches) != 1 or matches[0].same < FEWEST_EXPLAINED:
        return None
    explained = failing - matches[0].unexplained
    return _finding(
        matches[0], scope=f"That explains {explained} of the {failing} cases that fail."
    )


def _finding(match: _Match, scope: str = "", more: str = "") -> Finding:
    rival = match.rival
    first, rest = split_hint(rival.hint)
    text, advice = f"{first} {scope}".strip(), f"{rest} {more}".strip()
    return Finding(Headline(rival.kind, text, advice, rival.name), match.trial)


def _best_matches(
    evidence: Evidence, kind: str, names: Collection[str], slack: int = 0
) -> list[_Match]:
    """Rivals with one hint are forms of one mistake, and count once."""
    matches = list(_matches(evidence, kind, names, slack))
    best = max((match.same for match in matches), default=0)
    by_hint = {match.rival.hint: match for match in reversed(matches) if match.same == best}
    return list(by_hint.values())[::-1]


def _matches(evidence: Evidence, kind: str, names: Collection[str], slack: int) -> Iterator[_Match]:
    # The very smallest cases are special, and tell rivals apart less well than an ordinary one.
    probes = evidence.failing[len(evidence.failing) // 3 :: 3][: 2 if slack else 1]
    function = evidence.contract.name
    for rival in evidence.suite.rivals:
        for probe in probes if rival.kind == kind and rival.function == function else ():
            if likeness(probe, rival, names) != "other":
                yield from filter(None, [_match(evidence, rival, names, slack)])
                break


def _match(evidence: Evidence, rival: Rival, names: Collection[str], slack: int) -> _Match | None:
    found: dict[Likeness, list[Trial]] = {"right": [], "same": [], "alike": [], "other": []}
    for trial in evidence.trials:
        how = likeness(trial, rival, names)
        if how == "spared" or (how == "other" and len(found[how]) == slack):
            return None
        found[how].append(trial)
    # Wrong values display a mistake better than the error that it causes in an edge case.
    same = sorted(found["same"], key=lambda trial: trial.outcome.raised is not None)
    # Breakdowns alone show a common cause only where both get through the same other cases.
    same_cases = len(found["right"]) >= 2 and (same or len(found["alike"]) >= 2)
    if not same_cases and all(trial.outcome.value is None for trial in same):
        return None
    shown = min([*same[:1], *found["alike"][:1]], key=lambda t: bool(t.outcome.raised))
    return _Match(rival, shown, len(same), len(found["other"]))
