"""Proving an exercise sound, by trying right and wrong solutions on the cases of many seeds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ..course.exercise import Exercise
from ..course.reference import Substitute
from ..course.seeds import Seeds
from ..course.solver import MemoryLimit, solving
from ..course.suite import Case, KnownMistake, Suite
from ..course.suites import PREPARATION_ALLOWANCE, prepare
from ..course.time_limit import Stuck, time_limit
from ..course.verdicts import judge, judge_all
from ..errors import CourseError
from ..execution.loading import needed_source
from ..execution.protocol import Run, Runner, Task
from ..execution.runtime.live import run_live
from ..execution.submission import read_submission
from ..grading.assess import assess
from ..grading.feedback_faults import feedback_faults
from ..report.text import feedback_text
from ..values import as_numbers
from .findings import Findings
from .guesses import check_guesses
from .workers import Worker

# Scores are checked at every seed. Hints and guesses cost more, and vary less.
THOROUGH_SEEDS = 10
# How much slower than this machine the one that grades may be.
TIME_MARGIN = 3
LOOP_SECONDS_A_NUMBER = 2e-7


def validation_seeds(seed: int) -> Seeds:
    """Seeds without the secret, which repeat on any machine and are never a class's own."""
    return Seeds(b"validation").branch(seed)


def run_as_upload(
    runner: Runner, exercise: Exercise, source: str, tasks: Sequence[Task]
) -> list[Run]:
    """Run a reference file's solution, and what it needs, as a student's file is run."""
    solution = needed_source(source, list(exercise.definitions))
    return runner.run(read_submission({"solution.py": solution.encode()}), tasks)


def try_upload(worker: Worker, exercise: Exercise, seeds: range, findings: Findings) -> None:
    """Hand in the reference, so that validation cannot pass where grading would fail."""
    try:
        suite = prepare(exercise, validation_seeds(seeds[0]))
    except CourseError:
        # `try_seeds` reports this, with its seed.
        return
    task = suite.assisted or suite.task
    (run,) = run_as_upload(worker.runner, exercise, exercise.reference.source, [task])
    if (result := assess(suite, run, 100)).status != "passed":
        findings.fault(
            f"reference/{exercise.id}.py does not earn full marks when it is handed in",
            feedback_text(result),
        )


def try_seeds(_: Worker, exercise: Exercise, seeds: range, findings: Findings) -> None:
    checks = _SeedChecks(exercise, findings)
    for seed in seeds:
        try:
            checks.run(seed)
        except CourseError as error:
            findings.fault(str(error), seed=seed)
            return
        findings.counts["seeds"] += 1
        if checks.stalled:
            return


class _SeedChecks:
    def __init__(self, exercise: Exercise, findings: Findings) -> None:
        self._exercise, self._findings = exercise, findings
        self._reference = exercise.reference
        self._endless: set[str] = set()
        self.stalled = False

    def run(self, seed: int) -> None:
        suite = prepare(self._exercise, validation_seeds(seed))
        self._try_right("the reference", {}, suite, seed)
        for other in self._reference.alternatives:
            self._try_right(f"alternative `{other.name}`", other.instead, suite, seed)
        caught = [each for each in self._ending() if self._try_mistake(each, suite, seed)]
        if seed < THOROUGH_SEEDS:
            self._check_hints([each for each in self._ending() if each in caught], suite, seed)
            self._check_feedback_and_guesses(suite, seed)
        if seed == 0:
            self._check_repeats(suite, seed)
            self._check_other_draws(suite)

    def _ending(self) -> list[Substitute]:
        """The mistakes that have not been seen to loop."""
        return [each for each in self._reference.mistakes if each.name not in self._endless]

    def _check_repeats(self, suite: Suite, seed: int) -> None:
        again = prepare(self._exercise, validation_seeds(seed))
        if [case.call for case in again.cases] != [case.call for case in suite.cases]:
            self._findings.fault(
                f"{self._exercise.document.origin('cases')}: one seed draws other cases each time",
                "A regrade could change a score. Draw from `rng`, not from a new generator.",
            )

    def _check_other_draws(self, suite: Suite) -> None:
        calls = tuple(replace(call, seed=call.seed + 1) for call in suite.task.calls)
        run = self._run("the reference", {}, replace(suite, task=replace(suite.task, calls=calls)))
        parts = self._exercise.parts
        fair = {part.name for part in parts if any(g.stable for g in part.spec.cases.values())}
        pairs = zip(suite.cases, run.outcomes, strict=False)
        if self._findings.sound and not all(
            judge(case, outcome).passed for case, outcome in pairs if case.contract.name in fair
        ):
            self._findings.fault(
                f"reference/{self._exercise.id}.py: its answers depend on its random draws",
                "Right code that draws in another order would fail. Compare the answer as a "
                "`distribution`, or judge it with a `check`. If the statement fixes the generator "
                "and the order of the draws, give every group `stable: false`.",
            )

    def _check_feedback_and_guesses(self, suite: Suite, seed: int) -> None:
        for fault in feedback_faults(suite):
            self._findings.fault(fault, seed=seed)
        others = prepare(self._exercise, validation_seeds(-1 - seed)).cases
        check_guesses(suite, others, seed, self._findings)
        loop = LOOP_SECONDS_A_NUMBER * sum(size for case in suite.cases for size in _sizes(case))
        self._check_time("a plain loop over the inputs and results", loop, seed)

    def _run(self, label: str, instead: Mapping[str, Any], suite: Suite) -> Run:
        exercise, seconds = self._exercise, PREPARATION_ALLOWANCE * max(1, suite.task.seconds)
        # `run_live` keeps the exercise's own limit, but cannot stop compiled code.
        last_resort = time_limit(f"reference/{exercise.id}.py, {label}", seconds)
        with exercise.beside_data(), MemoryLimit(exercise), last_resort:
            return run_live(suite.task, {**self._reference.solutions, **instead})

    def _try_right(self, label: str, instead: Mapping[str, Any], suite: Suite, seed: int) -> None:
        run = self._run(label, instead, suite)
        result = assess(suite, run, 100)
        if run.forbidden:
            self._findings.fault(f"{label} calls `{run.forbidden}`, which is forbidden")
        elif result.status != "passed":
            self._findings.fault(f"{label} does not earn full marks", feedback_text(result), seed)
        self._check_time(label, run.cpu_seconds, seed)

    def _check_time(self, label: str, seconds: float, seed: int) -> None:
        limit = self._exercise.spec.limits.seconds
        self._findings.peak("seconds", seconds)
        self.stalled |= seconds > limit
        if seconds * TIME_MARGIN > limit:
            self._findings.fault(
                f"{self._exercise.document.origin('limits')}: {limit:g} s leaves too little "
                f"room for {label}",
                f"It takes {seconds:.2g} s, and the limit should be {TIME_MARGIN} times that. "
                "Raise `limits: {seconds: ...}`, or draw smaller cases.",
                seed,
            )

    def _try_mistake(self, mistake: Substitute, suite: Suite, seed: int) -> bool:
        if not (is_caught := self._is_caught(mistake, suite)):
            self._findings.fault(
                f"mistake `{mistake.name}` passes every hidden case",
                "Add a group that it must fail, or `require` that of an existing one.",
                seed,
            )
        return is_caught

    def _is_caught(self, mistake: Substitute, suite: Suite) -> bool:
        cases = [
            c for c in suite.cases if mistake.instead.keys() & c.call.trial.uses and not c.public
        ]
        try:
            with solving(self._exercise, mistake.instead, f"mistake `{mistake.name}`") as solver:
                for together in _judged_together(cases):
                    outcomes = [solver.outcome(case.call) for case in together]
                    if not all(verdict.passed for verdict in judge_all(together, outcomes)):
                        return True
                return False
        except CourseError as error:
            if error.__cause__ or isinstance(error, Stuck):
                raise
            self._endless.add(mistake.name)
            return True

    def _check_hints(self, mistakes: Sequence[Substitute], suite: Suite, seed: int) -> None:
        runs = {m.name: self._run(f"mistake `{m.name}`", m.instead, suite) for m in mistakes}
        # Diagnosis runs each mistake again. Once is enough to show that it gives the same.
        suite = _knowing(suite, runs) if seed else suite
        for mistake in mistakes:
            self._check_hint(mistake, runs[mistake.name], suite, seed)

    def _check_hint(self, mistake: Substitute, run: Run, suite: Suite, seed: int) -> None:
        if run.stop:
            self._endless.add(mistake.name)
            return
        headline = assess(suite, run, 100).headline
        # Mistakes that share a hint are forms of one, and go by the name of the first.
        forms = {other.name for other in self._reference.mistakes if other.hint == mistake.hint}
        if headline is None or headline.mistake in forms:
            return
        told = f"It is told: {headline.text} {headline.advice}"
        if headline.kind == "mistake":
            self._findings.fault(
                f"mistake `{mistake.name}` is confused with another",
                f"{told}\nAdd a group on which the two differ, or keep only one of them.",
                seed,
            )
        else:
            self._findings.warn(f"mistake `{mistake.name}` is not given its hint", told, seed)


def _knowing(suite: Suite, runs: Mapping[str, Run]) -> Suite:
    """The suite with its mistakes' outcomes taken from their runs, by name."""

    def filled(mistake: KnownMistake) -> KnownMistake:
        run = runs.get(mistake.name) if mistake.kind == "mistake" else None
        if run is None or run.stop:
            return mistake
        return replace(mistake, outcomes={at: o for at, o in enumerate(run.outcomes) if o})

    return replace(suite, mistakes=tuple(map(filled, suite.mistakes)))


def _judged_together(cases: Sequence[Case]) -> Iterator[list[Case]]:
    for _, members in groupby(cases, key=lambda case: case.group):
        group = list(members)
        yield from [group] if group[0].group_check else ([case] for case in group)


def _sizes(case: Case) -> Iterator[int]:
    values: list[Any] = [*case.inputs.values(), *case.expected.values()]
    return (numbers.size for numbers in map(as_numbers, values) if numbers is not None)
