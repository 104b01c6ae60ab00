"""Making an exercise ready to grade."""

from collections.abc import Iterator

from ..errors import CourseError
from ..execution.protocol import Task, Wanted
from ..values.distributions import MOST_COMPARISONS
from .cases import CaseDrawer
from .exercise import Exercise, Part
from .mistakes import known_mistakes
from .reference import guarded
from .seeds import Seeds
from .suite import Case, Suite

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
    mistakes = tuple(
        mistake for part in exercise.parts for mistake in known_mistakes(exercise, part, cases)
    )
    return Suite(exercise.id, spec.title, tuple(cases), weights, task, mistakes)


def wanted_by(exercise: Exercise) -> tuple[Wanted, ...]:
    """The names that the exercise looks for in an upload."""
    return tuple(_wanted(exercise, name) for name in exercise.definitions)


def _wanted(exercise: Exercise, name: str) -> Wanted:
    parts = [part for part in exercise.parts if name in part.trial.uses]
    return Wanted(name, tuple(alias for part in parts for alias in part.spec.aliases))


def _draw_cases(exercise: Exercise, seeds: Seeds, practice: bool) -> list[Case]:
    seeds = seeds.branch("practice" if practice else "hidden")
    drawers = [(part, CaseDrawer(exercise, part, seeds)) for part in exercise.parts]
    allowance = PREPARATION_ALLOWANCE * max(1, exercise.spec.limits.seconds)
    with exercise.beside_data(), guarded(f"reference/{exercise.id}.py", allowance):
        cases = [case for _, drawer in drawers for case in drawer.examples()]
        return cases + [case for part, drawer in drawers for case in _drawn(part, drawer, practice)]


def _drawn(part: Part, drawer: CaseDrawer, practice: bool) -> Iterator[Case]:
    for name, group in part.spec.cases.items():
        is_whole = group.across or group.cost
        count = group.count if is_whole or not practice else 1
        cases = [drawer.draw(name, index) for index in range(count)]
        if is_whole:
            drawer.confirm_group(cases)
        yield from (case for case in cases if not (practice and case.fixed))
