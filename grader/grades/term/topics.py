"""How well a class has mastered each topic. The topics are the tags of exercises and questions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...course.course import Assignment
from ...grading.results import Result


def shares_of(result: Result) -> dict[str, float]:
    """The share of its points that each marked item earned, before any late penalty."""
    return {
        item.id: round(item.score / item.max_score, 3)
        for item in result.items
        if item.max_score
        if item.score is not None and item.status != "needs_marking" and not result.unreadable
    }


class ItemMastery(NamedTuple):
    percent: float
    title: str
    assignment: str
    answers: int


@dataclass
class Topic:
    name: str
    items: list[ItemMastery] = field(default_factory=list)

    @property
    def answers(self) -> int:
        return sum(item.answers for item in self.items)

    @property
    def percent(self) -> float:
        return round(sum(item.percent * item.answers for item in self.items) / self.answers, 1)


class Mastery:
    def __init__(self) -> None:
        self._topics: dict[tuple[str, str], Topic] = {}

    def add(
        self, assignment: Assignment, shares: Iterable[tuple[Mapping[str, float], int]]
    ) -> None:
        """Each of `shares` is from `shares_of`, with the number of students who have it."""
        earned: dict[str, float] = defaultdict(float)
        answers: dict[str, int] = defaultdict(int)
        for by_item, count in shares:
            for id, share in by_item.items():
                earned[id] += share * count
                answers[id] += count
        for id, title, tags in _items(assignment):
            if count := answers[id]:
                item = ItemMastery(100 * earned[id] / count, title, assignment.spec.title, count)
                # An item without tags is a topic of its own, though another may have its title.
                for name, own in dict.fromkeys((tag, "") for tag in tags) or [(title, id)]:
                    self._topics.setdefault((name, own), Topic(name)).items.append(item)

    @property
    def topics(self) -> list[Topic]:
        """The weakest first."""
        return sorted(self._topics.values(), key=lambda topic: (topic.percent, topic.name))


def _items(assignment: Assignment) -> Iterator[tuple[str, str, list[str]]]:
    for id, exercise in assignment.exercises.candidates.items():
        yield id, exercise.spec.title, exercise.spec.tags
    for id, question in assignment.questions.candidates.items():
        yield id, question.spec.title, question.spec.tags
