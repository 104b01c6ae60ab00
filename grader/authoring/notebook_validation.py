"""Proving an assignment's tests on its own solution, and on its blank handout."""

from collections.abc import Mapping, Sequence

from ..course.course import Assignment
from ..course.notebooks.outline import Outline
from ..course.notebooks.plan import TestKey
from ..execution.protocol import Runner
from ..execution.submission.records import Cell, Source, Submission
from ..grading.notebooks.grading import NotebookGrader
from ..grading.notebooks.verdicts import TestVerdict
from .findings import Findings


def check_tests(runner: Runner, assignment: Assignment, findings: Findings) -> None:
    outlines = [source.outline for source in assignment.sources]
    points = {exercise.id: worth for exercise, worth in assignment.exercises_for("")}
    for outline in (each for each in outlines if each.exercises):
        solved = own_verdicts(runner, outline, outlines, points=points)
        blank = own_verdicts(runner, outline, outlines, points=points, solved=False)
        for (id, index), verdict in solved.items():
            origin = assignment.course.exercises[id].document.origin("tests", index)
            test = outline.exercises[id].tests[index]
            findings.counts["tests"] += 1
            if not verdict.passed:
                findings.fault(f"{origin}: the solution fails this test", why_it_fails(verdict))
            elif test.solution_fails:
                findings.fault(f"{origin}: the solution passes now, so take out `solution_fails`")
            elif verdict.split.unsealed and test.sealed:
                findings.warn(f"{origin}: this test is not sealed, as {verdict.split.unsealed}")
        for id, exercise in outline.exercises.items():
            if all(blank[id, index].passed for index in range(len(exercise.tests))):
                findings.warn(f"the blank handout passes `{id}`")


def own_verdicts(
    runner: Runner,
    outline: Outline,
    all_sources: Sequence[Outline],
    *,
    points: Mapping[str, float] = {},
    solved: bool = True,
) -> dict[TestKey, TestVerdict]:
    """The verdicts on the author's own file, with its solutions or without."""
    grader, work = NotebookGrader(outline), _as_handed_in(outline, solved)
    modules = (
        _as_handed_in(o, solved) for o in all_sources if o.is_module and o.name != outline.name
    )
    return grader.verdicts(runner, Submission((work, *modules)), grader.match(work), points)


def why_it_fails(verdict: TestVerdict) -> str:
    reply = verdict.reply
    if verdict.failed:
        return f"`{verdict.failed.text[:200]}` does not hold"
    if reply.stop or reply.raised is None:
        return reply.stop.message if reply.stop else "it earns only part of the points"
    if library := reply.raised.missing_library:
        return f"it needs {library}, which is not installed"
    above = (
        f", after {reply.earlier.types[0]}: {reply.earlier.message[:200]}" if reply.earlier else ""
    )
    return f"{reply.raised.types[0]}: {reply.raised.message[:200]}{above}"


def _as_handed_in(outline: Outline, solved: bool) -> Source:
    code, prose = list[Cell](), list[Cell]()
    for number, cell in enumerate(outline.cells, 1):
        text = cell.solved if solved else cell.handed
        handed_in = Cell(text, None if outline.is_module else number, cell.label)
        (code if cell.is_code else prose).append(handed_in)
    return Source(outline.name, tuple(code), tuple(prose))
