"""The public tests of an assignment's own notebook, on open names or on saved files."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from ...course.notebooks.outline import Outline
from ...course.notebooks.plan import Plan
from ...execution.protocol import Runner, Task
from ...execution.runtime.live import describe, run_live
from ...execution.runtime.notebook_steps import live_steps
from ...execution.submission import Submission
from ...grading.notebooks.grading import NotebookGrader, result_of
from ...grading.notebooks.running import Reply, probe_call, read_reply
from ...grading.notebooks.verdicts import judge_test
from ...grading.results import ExerciseResult
from .practice import Practice, files_of


def check_open(
    practice: Practice, ids: Collection[str], names: dict[str, Any]
) -> Iterator[ExerciseResult]:
    """These exercises, or with none all of them. What a test defines stays in `names`."""
    for outline in _outlines(practice):
        plan = Plan(outline)
        for exercise in outline.exercises.values():
            if (exercise.id in ids or not ids) and exercise.tests:
                splits = [plan.whole[exercise.id, at] for at in range(len(exercise.tests))]
                task = Task((), tuple(map(probe_call, splits)), 6 * outline.seconds)
                run = run_live(task, live_steps(names, describe, outline.memory_mb << 19))
                replies = [read_reply(outcome, outline) for outcome in run.outcomes]
                replies += [Reply(stop=run.stop)] * (len(splits) - len(replies))
                points = practice.points[exercise.id]
                verdicts = [judge_test(*pair, points) for pair in zip(splits, replies, strict=True)]
                yield result_of(exercise, verdicts, points, set())


def check_saved(practice: Practice, work: Submission, runner: Runner) -> Iterator[ExerciseResult]:
    for outline in _outlines(practice):
        points = {id: practice.points[id] for id, each in outline.exercises.items() if each.tests}
        yield from NotebookGrader(outline).grade(runner, work, points).values()


def _outlines(practice: Practice) -> Iterator[Outline]:
    return (replace(each, files=files_of(each.files)) for each in practice.outlines)
