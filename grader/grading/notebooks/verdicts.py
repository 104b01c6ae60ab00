"""The verdict on one test, from what its probe sent."""

import warnings
from dataclasses import dataclass
from numbers import Real

from ...course.notebooks.conditions import Check
from ...course.notebooks.probes import SplitTest
from .running import Reply


@dataclass(frozen=True)
class TestVerdict:
    """`failed` is the first check that does not hold. Without one, a failure is in the `reply`."""

    __test__ = False

    credit: float
    split: SplitTest
    reply: Reply
    failed: Check | None = None

    @property
    def passed(self) -> bool:
        return self.credit >= 1

    @property
    def is_hidden(self) -> bool:
        """Whether it failed at a hidden line, or may have."""
        if self.failed:
            return self.failed.is_hidden
        lines = self.split.lines
        if 1 < self.reply.line < len(lines):
            return lines[self.reply.line].is_hidden
        return any(line.is_hidden for line in lines)


def judge_test(split: SplitTest, reply: Reply, points: float) -> TestVerdict:
    """`points` is what a partial credit is out of."""
    has_ended = reply.raised is not None or reply.stop is not None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for check in split.checks:
            if has_ended and not check.values.keys() <= reply.snapshots.keys():
                break
            if not holds(check, reply):
                return TestVerdict(0, split, reply, check)
    if has_ended:
        return TestVerdict(0, split, reply)
    return TestVerdict(
        1 if split.credit is None else _share(reply, split.credit, points), split, reply
    )


def holds(check: Check, reply: Reply) -> bool:
    """As in the author's own test, an error in comparing is a failure."""
    try:
        return bool(check.evaluate(reply.seen))
    except Exception:
        return False


def _share(reply: Reply, number: int, points: float) -> float:
    try:
        earned = reply.seen(number)
    except Exception:
        return 0
    if not isinstance(earned, Real) or isinstance(earned, bool):
        return 1
    return min(float(earned) / points, 1) if points and 0 <= float(earned) <= points + 1e-9 else 0
