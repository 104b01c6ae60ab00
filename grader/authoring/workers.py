"""What validation and exports ask of a pool of workers, which the command hands to them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

from ..course.course import Course
from ..execution.protocol import Runner

T = TypeVar("T")
R = TypeVar("R")


class Worker(Protocol):
    @property
    def course(self) -> Course: ...

    @property
    def runner(self) -> Runner: ...


class Workers(Protocol):
    def map(
        self, function: Callable[[Worker, T], R], items: Iterable[T], if_lost: R | None = None
    ) -> Iterator[R]:
        """`function(worker, item)` for each item, in order. Both must be picklable.

        `if_lost` stands in for the result of an item whose process died.
        """


@dataclass(frozen=True)
class ThisProcess:
    """Does the work where it is asked for."""

    course: Course
    runner: Runner

    def map(
        self, function: Callable[[Worker, T], R], items: Iterable[T], if_lost: R | None = None
    ) -> Iterator[R]:
        return (function(self, item) for item in items)
