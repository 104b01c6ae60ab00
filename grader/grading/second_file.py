"""Choosing between a notebook and a script that both hold an answer.

A handout has both, and a student may leave a draft in either. The practice cases decide, since
`check.py` tells anyone how each file does on those. Hidden cases never do, or one upload could try
two answers.
"""

from collections.abc import Callable
from dataclasses import replace

from ..course.suite import Suite
from ..course.verdicts import judge_all
from ..execution.protocol import Run, Task


def has_second_file(run: Run) -> bool:
    return any(located.has_second_file for located in run.located)


def second_file_is_better(practice: Suite, run: Callable[[Task], Run]) -> bool:
    """Whether it passes more practice cases than the file that is graded otherwise."""
    first, second = _passed(practice, run(practice.task)), for_second_file(practice)
    return first < len(practice.cases) and _passed(second, run(second.task)) > first


def for_second_file(suite: Suite) -> Suite:
    def changed(task: Task) -> Task:
        return replace(task, loading=replace(task.loading, second_file=True))

    assisted = suite.assisted and changed(suite.assisted)
    return replace(suite, task=changed(suite.task), assisted=assisted)


def _passed(suite: Suite, run: Run) -> int:
    outcomes = (*run.outcomes, *[None] * (len(suite.cases) - len(run.outcomes)))
    with suite.judging(run):
        return 0 if run.forbidden else sum(each.passed for each in judge_all(suite.cases, outcomes))
