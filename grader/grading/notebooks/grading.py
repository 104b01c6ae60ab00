"""From a student's notebook to the results of its tested exercises."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from zlib import crc32

from ...course.notebooks.outline import Outline, TestedExercise
from ...course.notebooks.plan import Plan, TestKey
from ...course.notebooks.probes import SplitTest
from ...course.time_limit import judging_limit
from ...execution.protocol import Runner
from ...execution.submission.records import Source, Submission
from ..missing_libraries import ungraded_for_lack_of
from ..results import ExerciseResult, GroupResult, Headline, Status
from ..scores import award
from ..wrong_outputs import wrong_outputs_in_test
from .feedback import explain, failed_unseen
from .matching import AuthorCells, Match, Step
from .running import Reply, run_steps
from .uploads import find_work
from .verdicts import TestVerdict, judge_test

_FAULTY = Headline("run", "A test of this exercise is faulty, so it is not graded yet.")
_MEND_IT = (
    "The course's own solution fails this test too. Mend it and grade again, or mark by hand."
)


class NotebookGrader:
    """Grades the tests of one notebook or module. The tests are split once, for every student."""

    def __init__(self, outline: Outline) -> None:
        self.outline, self.plan, self._handout = outline, Plan(outline), AuthorCells(outline)

    def match(self, work: Source) -> Match:
        return Match(self._handout, work)

    def find(self, upload: Submission) -> Match | None:
        return find_work(self.outline, self._handout, upload)

    def grade(
        self, runner: Runner, upload: Submission, points: Mapping[str, float]
    ) -> dict[str, ExerciseResult]:
        """The results of the exercises in `points`, by id."""
        exercises = [each for id, each in self.outline.exercises.items() if id in points]
        match = self.find(upload) if exercises else None
        if match is None:
            missing = Headline("run", f"Your upload holds nothing like `{self.outline.name}`.")
            return {
                each.id: ExerciseResult(
                    each.id, each.title, 0.0, points[each.id], "not_attempted", headline=missing
                )
                for each in exercises
            }
        verdicts = self.verdicts(runner, upload, match, points)
        results = {}
        for each in exercises:
            own = [verdicts[each.id, index] for index in range(len(each.tests))]
            result = result_of(each, own, points[each.id], self.plan.apart)
            if result.status != "passed" and result.score == 0 and match.is_untouched(each.id):
                result = _not_attempted(result)
            results[each.id] = replace(result, file=match.source.path)
        return results

    def verdicts(
        self, runner: Runner, upload: Submission, match: Match, points: Mapping[str, float]
    ) -> dict[TestKey, TestVerdict]:
        """A test that fails in a rearranged notebook is tried again in the handout's order."""
        written = match.as_written()
        verdicts = self._run(runner, upload, match, written, points)
        if (
            all(each.passed for each in verdicts.values())
            or (handed := match.as_handed()) == written
        ):
            return verdicts
        again = self._run(runner, upload, match, handed, points)
        return {key: max(verdicts[key], again[key], key=lambda v: v.credit) for key in verdicts}

    def _run(
        self,
        runner: Runner,
        upload: Submission,
        match: Match,
        steps: Sequence[Step],
        points: Mapping[str, float],
    ) -> dict[TestKey, TestVerdict]:
        plan, outline = self.plan, self.outline
        files = {
            name: data for name, data in outline.files.items() if name not in outline.hidden_files
        }
        replies = run_steps(runner, outline, upload, match.source, steps, plan.first, files)
        answer = crc32(ascii(match.source.code).encode())

        def judged(splits: Mapping[TestKey, SplitTest], key: TestKey) -> TestVerdict:
            with judging_limit(outline.name, outline.seconds, answer):
                return judge_test(splits[key], replies[key], points.get(key[0], 0))

        verdicts = {key: judged(plan.first, key) for key in replies}
        # A test whose public part has failed needs no second run.
        if left := [key for key in plan.apart if verdicts[key].passed]:
            end = max(steps.index(id) for id, _ in left) + 1
            replies = run_steps(
                runner, outline, upload, match.source, steps[:end], plan.whole, outline.files
            )
            verdicts |= {key: judged(plan.whole, key) for key in left}
        return verdicts


def result_of(
    exercise: TestedExercise, verdicts: Sequence[TestVerdict], points: float, apart: set[TestKey]
) -> ExerciseResult:
    """Each test is a group. The first public test that fails is explained, or else a hidden one."""
    weights = [test.weight for test in exercise.tests]
    weights = weights if any(weights) else [1] * len(weights)
    has_failed = not all(each.passed for each in verdicts)
    credits = [0 if has_failed and exercise.all_or_nothing else each.credit for each in verdicts]
    groups = []
    for index, (test, verdict) in enumerate(zip(exercise.tests, verdicts, strict=True)):
        name = f"{'Hidden test' if test.hidden else 'Test'} {index + 1}"
        worth = round(points * weights[index] / sum(weights), 2)
        groups.append(
            GroupResult(name, int(verdict.passed), 1, award(worth, credits[index]), worth)
        )
    share = math.fsum(w * c for w, c in zip(weights, credits, strict=True)) / math.fsum(weights)
    result = ExerciseResult(
        exercise.id, exercise.title, award(points, share), points, "passed", groups=tuple(groups)
    )
    if not has_failed:
        return result
    failing = [index for index, verdict in enumerate(verdicts) if not verdict.passed]
    errors = [verdicts[index].reply.raised for index in failing]
    libraries = {error.missing_library for error in errors if error and error.missing_library}
    if ungraded := ungraded_for_lack_of(libraries, exercise.id, exercise.title, points):
        return ungraded
    if any(exercise.tests[index].solution_fails for index in failing):
        return replace(
            result, score=None, status="grader_error", headline=_FAULTY, staff_message=_MEND_IT
        )
    index = min(failing, key=lambda at: verdicts[at].is_hidden)
    verdict, test = verdicts[index], exercise.tests[index]
    if (exercise.id, index) in apart and any(line.is_hidden for line in verdict.split.lines):
        return replace(result, status="failed", headline=failed_unseen())
    headline, case = explain(verdict, verdicts, groups[index].name)
    if test.hint and not verdict.is_hidden:
        headline = replace(headline, advice=f"{test.hint.strip()} {headline.advice}".strip())
    return replace(
        result,
        status="failed" if verdict.failed else _status_of(verdict.reply),
        mistake=headline.mistake,
        headline=headline,
        case=case,
        load_error=verdict.reply.earlier,
        wrong_outputs=wrong_outputs_in_test(case, headline),
    )


def _status_of(reply: Reply) -> Status:
    if reply.stop:
        return "timeout" if reply.stop.reason in ("cpu", "wall") else "error"
    return "error" if reply.raised and "AssertionError" not in reply.raised.types else "failed"


def _not_attempted(result: ExerciseResult) -> ExerciseResult:
    headline = Headline("run", "The cell for this answer is not filled in yet.")
    return replace(
        result, status="not_attempted", mistake=None, headline=headline, case=None, load_error=None
    )
