"""From verdicts to points."""

import math
import operator
from collections.abc import Sequence

from ..course.suite import EXAMPLES, Suite
from ..course.verdicts import Verdict
from .results import GroupResult

MOST_WITH_A_FAILED_EXAMPLE = 0.9


def round_down(score: float) -> float:
    """Round down to hundredths, forgiving only the error of floating point itself."""
    return math.floor(score * 100 + 1e-7) / 100


def award(points: float, share: float) -> float:
    """The points for a share of an item. A share below 1 never rounds up to full marks."""
    if share >= 1:
        return points
    return max(0.0, min(round_down(points * share), round_down(points - 0.01)))


def score(
    suite: Suite, verdicts: Sequence[Verdict], points: float
) -> tuple[float, tuple[GroupResult, ...]]:
    by_group: dict[str, list[Verdict]] = {}
    weights = {case.group: case.contract.weights for case in suite.cases}
    for case, verdict in zip(suite.cases, verdicts, strict=True):
        by_group.setdefault(case.group, []).append(verdict)
    total_weight = sum(suite.weights.values())
    groups, earned = [], 0.0
    for name, members in by_group.items():
        part = suite.weights.get(name, 0) / total_weight
        share = _share(members, weights[name]) if part else 0
        earned += part * share
        worth = round(points * part, 2)
        passed = [verdict.passed for verdict in members].count(True)
        groups.append(
            GroupResult(name, passed, len(members), award(worth, share), worth, name == EXAMPLES)
        )
    if all(group.passed == group.total for group in groups):
        return points, tuple(groups)
    failed_example = any(group.public and group.passed < group.total for group in groups)
    ceiling = MOST_WITH_A_FAILED_EXAMPLE if failed_example else math.nextafter(1, 0)
    return award(points, min(earned, ceiling)), tuple(groups)


def _share(verdicts: Sequence[Verdict], weights: Sequence[float]) -> float:
    """The share that a group earns. A result counts only if it is right in every case."""
    by_result = zip(*(verdict.credits for verdict in verdicts), strict=True)
    shares = [math.fsum(credits) / len(credits) if min(credits) else 0 for credits in by_result]
    return math.fsum(map(operator.mul, shares, weights)) / math.fsum(weights)
