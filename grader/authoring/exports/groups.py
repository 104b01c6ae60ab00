"""An assignment as an LMS draws it: groups of variants, from each of which a student gets one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from typing import Generic, TypeVar

from ...course.course import Assignment
from ...course.question import Question
from ...course.questions.variants import DRAW_SECONDS, Variant, draw
from ...course.reference import guarded
from ...course.seeds import Seeds
from ..workers import Worker, Workers

ItemT = TypeVar("ItemT")


@dataclass(frozen=True)
class Group(Generic[ItemT]):
    """The variants of which a student gets one. `items` pairs each with its name."""

    title: str
    points: float
    items: list[tuple[str, ItemT]]


@dataclass(frozen=True)
class Export:
    """An exported file, with notes on what was converted or left out."""

    content: bytes
    notes: list[str]


def groups(
    assignment: Assignment,
    seeds: Seeds,
    count: int,
    convert: Callable[[Variant], tuple[ItemT, str]],
    notes: list[str],
    workers: Workers,
) -> Iterator[Group[ItemT]]:
    """Groups of `count` variants. `convert` gives an item, and what it changed for the `notes`."""
    build = partial(_group, assignment.id, seeds, count, convert)
    for group, remarks in workers.map(build, range(1, len(_dealt(assignment, seeds)) + 1)):
        notes += remarks
        if group:
            yield group


def _group(
    assignment_id: str,
    seeds: Seeds,
    count: int,
    convert: Callable[[Variant], tuple[ItemT, str]],
    worker: Worker,
    number: int,
) -> tuple[Group[ItemT] | None, list[str]]:
    assignment = worker.course.assignments[assignment_id]
    (dealt, points), remarks = _dealt(assignment, seeds)[number - 1], list[str]()
    questions = _exportable(dealt, count, remarks)
    if not questions:
        return None, remarks
    items = []
    changes: dict[str, str] = {}
    with guarded(assignment.document.name, DRAW_SECONDS * count):
        for index, question in zip(range(1, count + 1), cycle(questions)):
            item, change = convert(draw(question, seeds.branch(question.id, index)))
            items.append((f"{question.spec.title} ({index})", item))
            changes[question.id] = changes.get(question.id) or change
    remarks += (f"Converted {id}: {change}." for id, change in changes.items() if change)
    others = f" or {len(questions) - 1} more" if questions[1:] else ""
    return Group(f"{number:02} {questions[0].spec.title}{others}", points, items), remarks


def _exportable(questions: list[Question], count: int, notes: list[str]) -> list[Question]:
    kept = []
    for question in questions:
        if any(part.kind == "written" for part in question.spec.parts):
            notes.append(f"Left out {question.id}: a written part cannot share a question.")
        elif any(part.kind == "text" and not part.mistakes for part in question.spec.parts):
            notes.append(f"Left out {question.id}: a text part needs `mistakes` to be a dropdown.")
        else:
            kept.append(question)
            if any(part.carried for part in question.spec.parts):
                notes.append(f"Converted {question.id}: errors are not carried forward.")
    notes += (f"Left out {each.id}: its group is full; raise --variants." for each in kept[count:])
    return kept[:count]


def _dealt(assignment: Assignment, seeds: Seeds) -> list[tuple[list[Question], float]]:
    """Share each pool's questions among its picks, so that nobody meets a question twice."""
    selection = assignment.questions
    first = selection.draw(seeds)
    hands = [[question] for question, _ in first]
    pools = [pool for pool in selection.pools for _ in range(pool.pick)]
    taken = {question.id for question, _ in first}
    for id, question in selection.candidates.items():
        if id not in taken:
            fitting = (hand for hand, pool in zip(hands, pools, strict=True) if id in pool.ids)
            min(fitting, key=len).append(question)
    return [(hand, pool.points) for hand, pool in zip(hands, pools, strict=True)]
