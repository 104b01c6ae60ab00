"""From one run of a student's code to the result of one exercise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..course.requirements import after, changed_inputs
from ..course.suite import Suite
from ..course.verdicts import judge_all
from ..errors import GraderError
from ..execution.protocol import Located, Outcome, Run
from ..values import Opaque
from .diagnosis import diagnose
from .diagnosis.evidence import CaseAnswer, Evidence
from .failing_case import failing_case, unanswered_case
from .missing_libraries import ungraded_for_a_library
from .pictures import draw_figures, drawn_on_examples
from .results import ExerciseResult, GroupResult, Headline, Status
from .scores import score
from .wrong_outputs import wrong_outputs

_RESULTS_KEPT = 32
_STOP_ADVICE = {
    "cpu": "Look for a loop whose condition never changes, or for work repeated needlessly.",
    "wall": "Look for a call that sleeps or waits.",
    "memory": "Look for an array that is far larger than the inputs, or a list that keeps growing.",
    "exit": "Return the result instead of ending the program.",
}


def assess(suite: Suite, run: Run, points: float) -> ExerciseResult:
    """Raises CourseError where the exercise's check is at fault, and GraderError where we are.

    In a class, many answers give the very same outcomes. Those are judged and diagnosed once.
    """
    located = tuple(replace(each, file=None) for each in run.located)
    key, recent = (run.digest, located, run.forbidden, points), suite.recent_results
    is_shared = run.digest and not run.stop
    result: ExerciseResult | None = recent.pop(key, None) if is_shared else None
    if result is None:
        with suite.judging(run):
            result = _assess(suite, run, points)
    if is_shared:
        recent[key] = result
        if len(recent) > _RESULTS_KEPT:
            del recent[next(iter(recent))]
    return replace(result, file=next((each.file for each in run.located if each.file), None))


def _assess(suite: Suite, run: Run, points: float) -> ExerciseResult:
    unscored = ExerciseResult(
        suite.id,
        suite.title,
        0.0,
        points,
        "failed",
        notes=tuple(dict.fromkeys(note for located in run.located for note in located.notes)),
        load_error=next((located.raised for located in run.located if located.raised), None),
    )
    if run.forbidden:
        return _with_headline(unscored, "failed", _forbidden(run.forbidden))
    if ungraded := ungraded_for_a_library(suite, run, points):
        return ungraded
    absent = [located for located in run.located if located.state != "found"]
    if len(absent) == len(suite.task.functions):
        return _with_headline(unscored, *_absence(absent, suite))

    outcomes = (*run.outcomes, *[None] * (len(suite.cases) - len(run.outcomes)))
    _refuse_unconverted(outcomes)
    verdicts = judge_all(suite.cases, outcomes)
    earned, groups = score(suite, verdicts, points)
    if not all(outcomes):
        groups = _with_unanswered(groups, suite, outcomes, run.stopped)
    notes = (*unscored.notes, *_notes_on_changes(suite, outcomes))
    drawn = drawn_on_examples(suite.cases, verdicts)
    result = replace(unscored, score=earned, groups=groups, notes=notes, drawn=drawn)
    if all(verdict.passed for verdict in verdicts):
        return replace(result, status="passed", load_error=None)
    if run.stop:
        status: Status = "timeout" if run.stop.reason in ("cpu", "wall") else "error"
        case = suite.cases[run.stopped[0]] if run.stopped else None
        stopped = replace(unanswered_case(case), fixed=case.fixed) if case else None
        headline = Headline("run", run.stop.message, _STOP_ADVICE.get(run.stop.reason, ""))
        return _with_headline(replace(result, case=stopped), status, headline)
    answers = [
        CaseAnswer(index, suite.cases[index], outcome, verdicts[index])
        for index in suite.easiest_first
        if (outcome := outcomes[index]) is not None
    ]
    first = next((answer for answer in answers if not answer.verdict.passed), None)
    if first is None or any(each.name in first.case.contract.variables for each in absent):
        return _with_headline(result, "failed", _absence(absent, suite)[1])
    own = tuple(answer for answer in answers if answer.case.contract is first.case.contract)
    uses = first.case.call.trial.uses
    reads = (located.global_read for located in run.located if located.name in uses)
    return _explained(result, Evidence(suite, own, globals_read=tuple(filter(None, reads))))


def _notes_on_changes(suite: Suite, outcomes: Sequence[Outcome | None]) -> list[str]:
    """On arguments that the task says nothing about, and that the reference leaves alone."""
    changed = {
        name: None
        for case, outcome in zip(suite.cases, outcomes, strict=True)
        if outcome and outcome.changed and not case.changed
        for name in changed_inputs(case, outcome)
        if name not in case.contract.unchanged and after(name) not in case.contract.results
    }
    return [
        f"Your code changes its argument `{name}`. That costs nothing here, but whoever calls it "
        "may still need the original."
        for name in changed
    ]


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
    """Add the headline, the failing case and the pictures."""
    headline, answer = diagnose(evidence)
    case = None
    with evidence.recording_faults("failing_case"):
        case = failing_case(answer, smallest=answer is evidence.failing[0])
        case = replace(case, fixed=answer.case.fixed)
    with evidence.recording_faults("wrong_outputs"):
        result = replace(result, wrong_outputs=wrong_outputs(evidence, headline))
    figures = draw_figures(evidence, answer)
    faults = "\n".join(evidence.faults) or None
    shown = replace(result, case=case, figures=figures, staff_message=faults)
    return _with_headline(shown, "error" if answer.outcome.raised else "failed", headline)


def _refuse_unconverted(outcomes: Sequence[Outcome | None]) -> None:
    for outcome in filter(None, outcomes):
        if isinstance(value := outcome.value, Opaque) and value.fault:
            raise GraderError(
                f"The student's process reports that the grader could not convert a returned "
                f"{value.type_name}: {value.fault}"
            )


def _with_headline(result: ExerciseResult, status: Status, headline: Headline) -> ExerciseResult:
    return replace(result, status=status, headline=headline, mistake=headline.mistake)


def _forbidden(name: str) -> Headline:
    return Headline(
        "run",
        f"Your code called `{name}`, which this exercise rules out.",
        "The point is to build this step yourself, so a solution that calls it earns nothing.",
        "forbidden_call",
    )


def _absence(absent: list[Located], suite: Suite) -> tuple[Status, Headline]:
    for located in absent:
        if located.state == "broken":
            advice = "Put right the error shown below, and run your file once before handing it in."
            return "error", Headline("run", f"`{located.name}` could not be loaded.", advice)
    if not absent:
        return "error", Headline("run", "Your code did not answer every call.")
    if absent[0].state == "stub":
        return "not_attempted", Headline("run", f"`{absent[0].name}` is not filled in yet.")
    name = absent[0].name
    is_variable = any(wanted.variable for wanted in suite.task.functions if wanted.name == name)
    noun = "variable" if is_variable else "function or class" if name[0].isupper() else "function"
    return "not_attempted", Headline("run", f"No {noun} named `{name}` was found.")
