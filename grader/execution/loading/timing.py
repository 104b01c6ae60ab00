"""Deciding, by the CPU time that a run has used, which statements to skip and which to stop."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from .interrupts import end_process_if_stuck
from .scripts import Script
from .statements import Statement

# Past this, a file is slow, and what is sure not to matter is skipped.
SLOW_SECONDS = 0.1
LOAD_SECONDS = 10.0
# Once that is used up, each statement may have half of what is left of this reserve.
RESERVE_SECONDS = 3.0
# What a statement gets at the least, and when it has been stopped before.
_GRACE_SECONDS = 0.1


@dataclass
class Slowness:
    """What earlier runs of an upload have shown, so that later ones need not wait for it again."""

    scripts: set[Script] = field(default_factory=set)
    endless: set[Statement] = field(default_factory=set)


class Timekeeper:
    """Times one run of `script`. `running` holds the statements under way, innermost last."""

    def __init__(
        self, script: Script, skips: str, slowness: Slowness, can_skip: Callable[[Statement], bool]
    ) -> None:
        self.has_skipped = False
        self.running: list[tuple[Statement, float]] = []
        self._script, self._skips = script, skips
        self._slowness, self._can_skip = slowness, can_skip
        self._started = time.process_time()
        self._is_watching = False

    def start(self, statement: Statement) -> bool:
        """Whether to run it. If so, it stays in `running` until the caller takes it out."""
        now = self._seconds()
        if self._skip(statement, now):
            return False
        self.running.append((statement, now))
        return True

    def is_due(self) -> bool:
        """Whether to stop the innermost statement."""
        now = self._seconds()
        self.watch(self._is_watching)
        if not self.running:
            return False
        statement, began = self.running[-1]
        share = max(LOAD_SECONDS, (began + LOAD_SECONDS + RESERVE_SECONDS) / 2)
        allowed = 0.0 if statement in self._slowness.endless else share
        return self._skip(statement, now) or now > max(allowed, began + _GRACE_SECONDS)

    def was_needed(self, stopped: Statement) -> bool:
        """Whether a statement was stopped for passing the limit, and not for being unrelated."""
        if self._skip(stopped, self._seconds()):
            return False
        self._slowness.endless.add(stopped)
        return True

    def watch(self, is_wanted: bool) -> None:
        """End the process if it sticks in code that may be unrelated, for the runner to skip."""
        is_known_slow = self._script in self._slowness.scripts
        self._is_watching = is_wanted and self._skips == "when slow" and not is_known_slow
        end_process_if_stuck(self._is_watching)

    def _seconds(self) -> float:
        return time.process_time() - self._started

    def _skip(self, statement: Statement, now: float) -> bool:
        if now > SLOW_SECONDS and self._script not in self._slowness.scripts:
            self._slowness.scripts.add(self._script)
            self.watch(False)
        is_slow = self._skips != "when slow" or self._script in self._slowness.scripts
        is_skipped = is_slow and self._skips != "never" and self._can_skip(statement)
        self.has_skipped |= is_skipped
        return is_skipped
