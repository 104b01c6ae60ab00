"""Deciding when a task deserves another run, with the student's file loaded in another way."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .protocol import Raised, Run, Task

# What the rest of the file leaves behind can use these up before the answer has its turn.
_SHARED_LIMITS = ("memory", "scratch", "threads")


def stopped_while_loading(task: Task, run: Run) -> bool:
    """Whether code that could have been skipped may have crashed or hung the process."""
    can_skip_more = task.loading.skips in ("when slow", "always")
    return can_skip_more and run.stop is not None and not run.located


def skipping_more(task: Task, run: Run) -> Task:
    """The task to try next, after `run` has `stopped_while_loading`.

    The loader itself crashes a process that sticks in one long call. A plain run might have got
    past that, so at first only what is safe is skipped.
    """
    may_be_stuck = task.loading.skips == "when slow" and run.stop and run.stop.reason == "crash"
    return _loaded(task, skips="always" if may_be_stuck else "last resort")


def reconsidered(task: Task, run: Run, run_again: Callable[[Task], Run]) -> tuple[Task, Run]:
    """`task` and `run`, or another try if the way of loading the file made the answer fail."""
    if run.stop and run.stop.reason in _SHARED_LIMITS and task.loading.skips == "when slow":
        task = _loaded(task, skips="last resort")
        run = run_again(task)
    # Skipping never leaves a name undefined. Any other error is checked against a whole run.
    errors = [error for error in _accidents(run) if "NameError" not in error.types]
    if errors and any(located.has_skipped for located in run.located):
        whole = _loaded(task, skips="never")
        if (again := run_again(whole)).stop is None:
            task, run = whole, again
    has_exited = run.stop is not None and run.stop.reason == "exit"
    if (has_exited or _accidents(run)) and any(located.is_repairable for located in run.located):
        repaired = _loaded(task, repairs=True)
        if _works_better(again := run_again(repaired), run):
            task, run = repaired, again
    return task, run


def _loaded(task: Task, **way: Any) -> Task:
    return replace(task, loading=replace(task.loading, **way))


def _accidents(run: Run) -> list[Raised]:
    errors = (outcome.raised for outcome in run.outcomes if outcome and outcome.raised)
    return [error for error in errors if not _is_deliberate(error)]


def _is_deliberate(error: Raised) -> bool:
    """An answer that refuses an input with `raise` is working, and may be right to."""
    line = error.frames[-1].text if error.frames else ""
    return "raise" in line.split() and "NotImplementedError" not in error.types


def _works_better(repaired: Run, plain: Run) -> bool:
    """With a name undefined the answer did not work, so even another error says more."""
    before, after = (sum(map(bool, r.outcomes)) - len(_accidents(r)) for r in (plain, repaired))
    is_undefined = any("NameError" in error.types for error in _accidents(plain))
    return after > before or (is_undefined and after == before and bool(repaired.located))
