"""From one run of a student's code to the result of one exercise."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..course.suite import Case, Suite
from ..course.verdicts import Verdict, judge_all
from ..execution.protocol import Located, Outcome, Run
from ..values.description import shorten, write_value
from .diagnosis import diagnose
from .diagnosis.evidence import Evidence, Trial
from .pictures import draw_figures
from .results import ExerciseResult, FailingCase, GroupResult, Headline, Status
from .scores import score

_STOP_ADVICE = {
    "cpu": "Look for a loop whose condition never changes, or for work repeated needlessly.",
    "wall": "Look for a call that sleeps or waits.",
    "memory": "Look for an array that is far larger than the inputs, or a list that keeps growing.",
    "exit": "Return the result instead of ending the program.",
}


def assess(suite: Suite, run: Run, points: float) -> ExerciseResult:
    """Raises CourseError where the exercise's own check is at fault."""
    unscored = ExerciseResult(
        suite.id,
        suite.title,
        0.0,
        points,
        "failed",
        file=next((located.file for located in run.located if located.file), None),
        notes=tuple(dict.fromkeys(note for located in run.located for note in located.notes)),
        load_error=next((located.raised for located in run.located if located.raised), None),
    )
    if run.forbidden:
        return _told(unscored, "failed", _forbidden(run.forbidden))
    absent = [located for located in run.located if located.state != "found"]
    if len(absent) == len(suite.task.functions):
        return _told(unscored, *_absence(absent))

    outcomes = (*run.outcomes, *[None] * (len(suite.cases) - len(run.outcomes)))
    verdicts = judge_all(suite.cases, outcomes)
    earned, groups = score(suite, verdicts, points)
    if not all(outcomes):
        groups = _with_unanswered(groups, suite, outcomes, run.stopped)
    result = replace(unscored, score=earned, groups=groups)
    if all(verdict.passed for verdict in verdicts):
        return replace(result, status="passed", load_error=None)
    if run.stop:
        status: Status = "timeout" if run.stop.reason in ("cpu", "wall") else "error"
        stopped = _failing_case(suite.cases[run.stopped[0]], None, None) if run.stopped else None
        headline = Headline("run", run.stop.message, _STOP_ADVICE.get(run.stop.reason, ""))
        return _told(replace(result, case=stopped), status, headline)
    trials = [
        Trial(index, suite.cases[index], outcome, verdicts[index])
        for index in suite.easiest_first
        if (outcome := outcomes[index]) is not None
    ]
    first = next((trial for trial in trials if not trial.verdict.passed), None)
    if first is None:
        return _told(result, "failed", _absence(absent)[1])
    own = tuple(trial for trial in trials if trial.case.contract is first.case.contract)
    return _explained(result, Evidence(suite, own))


def _with_unanswered(
    groups: Sequence[GroupResult],
    suite: Suite,
    outcomes: Sequence[Outcome | None],
    stopped: Sequence[int],
) -> tuple[GroupResult, ...]:
    """Count each group's cases that were stopped, and those that were never run."""
    stops = Counter(suite.cases[index].group for index in stopped)
    unanswered = Counter(c.group for c, o in zip(suite.cases, outcomes, strict=True) if o is None)
    return tuple(
        replace(group, stopped=stops[group.name], not_run=(unanswered - stops)[group.name])
        for group in groups
    )


def _explained(result: ExerciseResult, evidence: Evidence) -> ExerciseResult:
    headline, trial = diagnose(evidence)
    case = _failing_case(trial.case, trial.outcome, trial.verdict)
    shown = replace(result, case=case, figures=draw_figures(evidence, trial))
    return _told(shown, "error" if trial.outcome.raised else "failed", headline)


def _told(result: ExerciseResult, status: Status, headline: Headline) -> ExerciseResult:
    return replace(result, status=status, headline=headline, mistake=headline.mistake)


def _forbidden(name: str) -> Headline:
    return Headline(
        "run",
        f"Your code called `{name}`, which this exercise rules out.",
        "The point is to build this step yourself, so a solution that calls it earns nothing.",
        "forbidden_call",
    )


def _absence(absent: list[Located]) -> tuple[Status, Headline]:
    for located in absent:
        if located.state == "broken":
            advice = "Put right the error shown below, and run your file once before handing it in."
            return "error", Headline("run", f"`{located.name}` could not be loaded.", advice)
    if not absent:
        return "error", Headline("run", "Your code did not answer every call.")
    if absent[0].state == "stub":
        return "not_attempted", Headline("run", f"`{absent[0].name}` is not filled in yet.")
    return "not_attempted", Headline("run", f"No function named `{absent[0].name}` was found.")


def _failing_case(case: Case, outcome: Outcome | None, verdict: Verdict | None) -> FailingCase:
    inputs, expected = case.once(
        "written", lambda: (_written(case.inputs), _written(case.expected))
    )
    actual = {}
    if outcome and verdict and not outcome.raised:
        actual = _written(verdict.results or {"returned": outcome.value})
    return FailingCase(
        case.group,
        case.public,
        case.code,
        inputs,
        {"raises": case.raises} if case.raises else expected,
        actual,
        verdict.first_difference if verdict else "",
        outcome.raised if outcome else None,
        shorten(outcome.printed) if outcome else "",
        tuple(verdict.differences) if verdict else (),
    )


def _written(values: Mapping[str, Any]) -> dict[str, str]:
    return {name: write_value(value) for name, value in values.items()}
