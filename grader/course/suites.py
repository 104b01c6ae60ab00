"""Making an exercise ready to grade."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..errors import CourseError
from ..execution.protocol import Task, Wanted
from ..values import Rule, as_numbers
from ..values.distributions import MOST_COMPARISONS
from ..values.kind import Record
from .cases import CaseDrawer
from .course import Assignment
from .earlier import RightVersions
from .exercise import Exercise, Part
from .mistakes import MistakeRunner, known_mistakes
from .reference import guarded
from .seeds import Seeds
from .suite import Case, Contract, Snippet, Suite

# Each case runs the reference three times, and some are drawn more than once.
PREPARATION_ALLOWANCE = 10


def prepare(exercise: Exercise, seeds: Seeds, *, practice: bool = False) -> Suite:
    """Draw the cases and their answers. Any fault is a CourseError.

    Practice cases are one from each random group, drawn apart from the hidden ones. A group
    that is judged as a whole is drawn whole.
    """
    spec, cases = exercise.spec, _draw_cases(exercise, seeds, practice)
    if sum(bool(case.call.trial.observe.draws) for case in cases) > MOST_COMPARISONS:
        raise CourseError(
            f"{exercise.document.name}: expected at most {MOST_COMPARISONS} cases that compare a "
            "`distribution`, so that chance fails right code at most once in a million"
        )
    task = Task(
        wanted_by(exercise),
        tuple(case.call for case in cases),
        spec.limits.seconds,
        spec.limits.memory_mb,
        tuple(spec.forbidden),
        tuple(spec.packages),
        exercise.data,
    )
    weights = {
        part.group_title(name): group.weight
        for part in exercise.parts
        for name, group in part.spec.cases.items()
    }
    runner = MistakeRunner(exercise)
    mistakes = tuple(
        each for part in exercise.parts for each in known_mistakes(exercise, part, cases, runner)
    )
    assisted = replace(task, answer=RightVersions(exercise, cases)) if spec.builds_on else None
    return Suite(
        exercise.id, spec.title, tuple(cases), weights, task, mistakes, assisted, runner.together
    )


def practice_cases(assignment: Assignment, exercise: Exercise) -> Suite:
    """The same for every student, so that a class cannot pool its handouts for more cases."""
    return prepare(exercise, assignment.course.seeds.branch(assignment.id), practice=True)


def wanted_by(exercise: Exercise) -> tuple[Wanted, ...]:
    """The names that the exercise looks for in an upload."""
    return tuple(map(exercise.wanted, exercise.definitions))


def _draw_cases(exercise: Exercise, seeds: Seeds, practice: bool) -> list[Case]:
    seeds = seeds.branch("practice" if practice else "hidden")
    drawers = [(part, CaseDrawer(exercise, part, seeds)) for part in exercise.parts]
    allowance = PREPARATION_ALLOWANCE * max(1, exercise.spec.limits.seconds)
    with exercise.beside_data(), guarded(f"reference/{exercise.id}.py", allowance, seeds.key.hex()):
        cases = [case for _, drawer in drawers for case in drawer.examples()]
        return cases + [case for part, drawer in drawers for case in _drawn(part, drawer, practice)]


def _drawn(part: Part, drawer: CaseDrawer, practice: bool) -> Iterator[Case]:
    for name, group in part.spec.cases.items():
        is_whole = group.across or group.cost
        count = group.count if is_whole or not practice else 1
        cases = [drawer.draw(name, index) for index in range(count)]
        if is_whole:
            drawer.confirm_group(cases)
        for case in cases:
            if not (practice and case.fixed):
                yield case
            elif part.spec.variables and not part.spec.examples and not case.inputs:
                yield _form_only(case)


def _form_only(case: Case) -> Case:
    """A fixed answer must stay out of the handout, whose check sees only its kind and shape."""
    rules, blanks = {}, {}
    for name, value in case.expected.items():
        numbers = None if isinstance(value, Record) else as_numbers(value)
        rule = case.contract.results[name]
        is_checked = numbers is not None and rule.weight > 0
        rules[name] = rule.of_form() if is_checked else Rule(weight=0)
        blanks[name] = None if numbers is None else np.zeros(numbers.shape, numbers.dtype)
    old = case.contract
    contract = Contract(
        old.name, old.signature, rules, Snippet("return 1"), variables=old.variables
    )
    return replace(case, contract=contract, expected=blanks, drawn={})
