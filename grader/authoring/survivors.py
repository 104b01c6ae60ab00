"""Grading the reference's mutants, to see what the cases miss."""

import ast
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..course.exercise import Exercise
from ..course.reference import guarded
from ..course.solver import open_solver
from ..course.suite import Suite
from ..course.suites import prepare
from ..course.verdicts import judge_all
from ..execution.protocol import Run, Runner, Task
from .changes import IsMatrix
from .exercise_validation import run_as_upload, validation_seeds
from .findings import Findings
from .mutation import Mutant, mutants_of
from .workers import Worker

MUTANT_SEEDS = 5
# A mutant this much slower than the reference is taken to loop for ever.
_PATIENCE, _LEAST_SECONDS = 30, 0.3


def try_mutants(worker: Worker, exercise: Exercise, seeds: range, findings: Findings) -> None:
    suites = [prepare(exercise, validation_seeds(seed)) for seed in seeds[:MUTANT_SEEDS]]
    source, names = exercise.reference.source, list(exercise.definitions)
    runs = run_as_upload(worker.runner, exercise, source, list(map(_task, suites)))
    if not all(map(_passes, suites, runs)):
        findings.fault(f"reference/{exercise.id}.py fails as an upload, so it cannot be mutated")
        return
    patience = max(_LEAST_SECONDS, _PATIENCE * max(run.cpu_seconds for run in runs))
    seconds = min(exercise.spec.limits.seconds, patience)
    mutants = mutants_of(source, names, _matrices_seen(exercise, suites[0]))
    for mutant in mutants:
        survived = _seeds_survived(worker.runner, exercise, mutant, suites, seconds)
        _record(exercise, mutant, survived, len(suites), findings)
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


def _seeds_survived(
    runner: Runner, exercise: Exercise, mutant: Mutant, suites: Sequence[Suite], seconds: float
) -> int:
    # One stop kills a mutant, so its calls are made one group, after which nothing is resumed.
    tasks = [
        replace(task, seconds=seconds, calls=tuple(replace(call, group="") for call in task.calls))
        for task in map(_task, suites)
    ]
    runs = run_as_upload(runner, exercise, mutant.source, tasks[:1])
    if runs[0].stop:
        return 0
    runs += run_as_upload(runner, exercise, mutant.source, tasks[1:])
    return sum(map(_passes, suites, runs))


def _task(suite: Suite) -> Task:
    return suite.assisted or suite.task


def _passes(suite: Suite, run: Run) -> bool:
    finished = not run.stop and not run.forbidden
    return finished and all(verdict.passed for verdict in judge_all(suite.cases, run.outcomes))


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
    seconds = 10 * exercise.spec.limits.seconds
    with exercise.beside_data(), guarded(f"reference/{exercise.id}.py", seconds):
        exec(ast.unparse(tree), scope)
        with open_solver(exercise, scope) as solver:
            for case in suite.cases:
                solver.outcome(case.call)
    return lambda operand: _span(operand) in matrices


def _span(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset
