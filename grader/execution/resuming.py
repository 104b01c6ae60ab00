"""Going on after a stop, so that a group that loops or crashes does not cost those that work."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from .protocol import Run, Task

# Code that has not finished one call probably never will, and gets this share of the usual time.
_SHARE_BEFORE_ANY_ANSWER = 0.25
# The clock is read about this often.
_LEAST_SECONDS = 0.05
# For loading the upload again and for its sleeping, over all the later groups.
_MOST_OTHER_SECONDS = 15.0


def resumed(task: Task, run: Run, run_again: Callable[[Task], Run]) -> Run:
    """`run`, with the outcomes of the groups that come after the one that was stopped.

    Each is run on its own, with an equal share of what is left of a second time limit.
    """
    if run.stop is None or len(run.located) < len(task.functions):
        return run
    run = replace(run, stopped=(len(run.outcomes),))
    later = [group for group in _groups(task) if group.start > len(run.outcomes)]
    seconds, other_seconds = task.seconds, _MOST_OTHER_SECONDS
    for done, group in enumerate(later):
        if run.forbidden or other_seconds <= 0:
            break
        share = seconds / (len(later) - done)
        if not any(run.outcomes):
            share = min(share, _SHARE_BEFORE_ANY_ANSWER * task.seconds / len(later))
        share = max(share, _LEAST_SECONDS)
        part = run_again(replace(task, calls=task.calls[group], seconds=share))
        run = _joined(run, part, group.start)
        seconds -= min(part.cpu_seconds, share)
        other_seconds -= part.other_seconds
    return run


def _groups(task: Task) -> list[slice]:
    places = groupby(range(len(task.calls)), key=lambda index: task.calls[index].group)
    return [slice(indices[0], indices[-1] + 1) for indices in (list(each) for _, each in places)]


def _joined(run: Run, part: Run, start: int) -> Run:
    """`part` is the run of the calls from `start` on."""
    stopped = (start + len(part.outcomes),) if part.stop else ()
    return replace(
        run,
        outcomes=(*run.outcomes, *[None] * (start - len(run.outcomes)), *part.outcomes),
        stopped=run.stopped + stopped,
        forbidden=part.forbidden,
        cpu_seconds=run.cpu_seconds + part.cpu_seconds,
        other_seconds=run.other_seconds + part.other_seconds,
    )
