"""Grading the reference's mutants, to see what the cases miss."""

import ast
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..course.exercise import Exercise
from ..course.reference import guarded, invoke
from ..course.suite import Suite
from ..course.suites import prepare
from ..course.verdicts import judge
from ..errors import ConfinementUnavailable, CourseError
from ..execution.loading import needed_source
from ..execution.protocol import Run, Runner
from ..execution.sandbox import ProcessRunner, open_runner
from ..execution.submission import read_submission
from ..grading.assess import assess
from ..report.text import feedback_text
from .changes import IsMatrix
from .findings import Findings
from .mutation import Mutant, mutants_of
from .trials import trial_seeds

MUTANT_SEEDS = 5
# A mutant this much slower than the reference is taken to loop for ever.
_PATIENCE, _LEAST_SECONDS = 30, 0.3


def try_mutants(exercise: Exercise, seeds: range, findings: Findings) -> None:
    suites = [prepare(exercise, trial_seeds(seed)) for seed in seeds[:MUTANT_SEEDS]]
    names = [part.name for part in exercise.parts]
    mutants = mutants_of(exercise.reference.source, names, _matrices_seen(exercise, suites[0]))
    with _open_runner(exercise) as runner:
        bench = _Bench(runner, exercise, suites)
        for mutant in mutants:
            _record(exercise, mutant, bench.survived(mutant), len(suites), findings)
    findings.counts["mutants"] += len(mutants)
    for id in exercise.spec.equivalent_mutants:
        if all(mutant.id != id for mutant in mutants):
            origin = exercise.document.origin("equivalent_mutants", id)
            findings.fault(f"{origin}: there is no longer a mutant `{id}`; remove its mark")


def _record(
    exercise: Exercise, mutant: Mutant, survived: int, seeds: int, findings: Findings
) -> None:
    marked = mutant.id in exercise.spec.equivalent_mutants
    diff = mutant.diff(exercise.reference.source)
    place = f"reference/{exercise.id}.py:{mutant.line}"
    if survived == (seeds if marked else 0):
        findings.counts["equivalent" if marked else "killed"] += 1
    elif marked:
        origin = exercise.document.origin("equivalent_mutants", mutant.id)
        findings.fault(f"{origin}: `{mutant.id}` is marked as equivalent, but fails a case", diff)
    elif survived < seeds:
        findings.fault(
            f"{place}: mutant `{mutant.id}` is caught only by luck",
            f"{diff}\nIt earns full marks at {survived} of {seeds} seeds. "
            "Add a group that it must fail.",
        )
    else:
        findings.fault(
            f"{place}: mutant `{mutant.id}` survives",
            f"{diff}\nAdd a group that it must fail or, if it is right, add under "
            f"`equivalent_mutants:`\n  {json.dumps(mutant.id, ensure_ascii=False)}: THE REASON",
        )


def _open_runner(exercise: Exercise) -> ProcessRunner:
    """Mutants may hang or crash. The confined runner is not needed, but is much the quicker."""
    try:
        return open_runner(packages=exercise.spec.packages)
    except ConfinementUnavailable:
        return open_runner(confined=False)


class _Bench:
    """Grades source as an upload is graded, once the reference itself has passed that way."""

    def __init__(self, runner: Runner, exercise: Exercise, suites: Sequence[Suite]) -> None:
        self._runner, self._suites = runner, suites
        self._names = [part.name for part in exercise.parts]
        self._seconds = exercise.spec.limits.seconds
        runs = self._run(exercise.reference.source, suites)
        for suite, run in zip(suites, runs, strict=True):
            if not _passes(suite, run):
                raise CourseError(
                    f"reference/{exercise.id}.py fails when graded as an upload, so it cannot "
                    f"be mutated:\n{feedback_text(assess(suite, run, 100))}"
                )
        patience = _PATIENCE * max(run.cpu_seconds for run in runs)
        self._seconds = min(self._seconds, max(_LEAST_SECONDS, patience))

    def survived(self, mutant: Mutant) -> int:
        """At how many seeds it earns full marks."""
        runs = self._run(mutant.source, self._suites[:1])
        if runs[0].stop:
            return 0
        runs += self._run(mutant.source, self._suites[1:])
        return sum(map(_passes, self._suites, runs))

    def _run(self, source: str, suites: Sequence[Suite]) -> list[Run]:
        upload = read_submission({"solution.py": needed_source(source, self._names).encode()})
        return self._runner.run(upload, [replace(s.task, seconds=self._seconds) for s in suites])


def _passes(suite: Suite, run: Run) -> bool:
    finished = len(run.outcomes) == len(suite.cases) and not run.forbidden
    return finished and all(verdict.passed for verdict in map(judge, suite.cases, run.outcomes))


def _matrices_seen(exercise: Exercise, suite: Suite) -> IsMatrix:
    """Run the reference and watch the operands of `@`: transposing a vector changes nothing."""
    matrices = set()

    def watch(span: tuple[int | None, ...], value: Any) -> Any:
        if np.ndim(value) > 1:
            matrices.add(span)
        return value

    def watched(operand: ast.expr) -> ast.expr:
        span = ast.parse(repr(_span(operand)), mode="eval").body
        return ast.Call(ast.Name("_watch", ast.Load()), [span, operand], [])

    tree = ast.parse(exercise.reference.source)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
            node.left, node.right = watched(node.left), watched(node.right)
    scope: dict[str, Any] = {**vars(exercise.reference.module), "_watch": watch}
    with exercise.beside_data(), guarded(exercise.id, 10 * exercise.spec.limits.seconds):
        exec(ast.unparse(tree), scope)
        for case in suite.cases:
            invoke(scope[case.contract.name], case.call)
    return lambda operand: _span(operand) in matrices


def _span(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset
