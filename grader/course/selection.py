"""Which exercises or questions of an assignment a student gets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from ..errors import CourseError
from .assignment_spec import ItemSpec
from .documents import Document, suggestion
from .seeds import Seeds
from .yaml_folder import YamlFolder

if TYPE_CHECKING:
    from .exercise import Exercise
    from .question import Question

ItemT = TypeVar("ItemT", bound="Exercise | Question")


@dataclass(frozen=True)
class ItemPool:
    ids: tuple[str, ...]
    pick: int
    points: float


class Selection(Generic[ItemT]):
    """An assignment's exercises or questions, as pools to draw from.

    An item named outright is a pool of one. Nobody gets the same item twice.
    """

    def __init__(
        self,
        folder: YamlFolder[ItemT],
        entries: Sequence[ItemSpec],
        default_points: float,
        document: Document,
    ) -> None:
        self._folder = folder
        self.pools: list[ItemPool] = []
        named = [entry.id for entry in entries]
        for index, entry in enumerate(entries):
            origin = document.origin(f"{folder.noun}s", index)
            if entry.id is None:
                ids = tuple(id for id in folder if id not in named and _fits(folder[id], entry))
            elif entry.id not in folder:
                hint = suggestion(entry.id, list(folder))
                raise CourseError(f"{origin}: the course has no {folder.noun} `{entry.id}`{hint}")
            elif entry.id in named[:index]:
                raise CourseError(f"{origin}: `{entry.id}` is listed twice")
            else:
                ids = (entry.id,)
            points = default_points if entry.points is None else entry.points
            pool = ItemPool(ids, entry.pick or 1, points)
            if not ids:
                tags = ", ".join(
                    sorted({tag for item in folder.values() for tag in item.spec.tags})
                )
                raise CourseError(
                    f"{origin}: cannot pick {pool.pick}: no other {folder.noun} has these tags and "
                    f"this difficulty. The tags in use are: {tags or 'none'}"
                )
            if (sure := self._always_left(pool)) < pool.pick:
                raise CourseError(
                    f"{origin}: cannot pick {pool.pick}: only {sure} matching {folder.noun}s "
                    "are sure to be left by the other entries"
                )
            self.pools.append(pool)
        self.candidates = {id: folder[id] for pool in self.pools for id in pool.ids}

    @property
    def varies(self) -> bool:
        return any(len(pool.ids) > pool.pick for pool in self.pools)

    @property
    def points(self) -> float:
        return sum(pool.pick * pool.points for pool in self.pools)

    def draw(self, seeds: Seeds) -> list[tuple[ItemT, float]]:
        """One student's items and points. Ranking by hash keeps most picks when a pool grows."""
        points: dict[str, float] = {}
        for pool in self.pools:
            left = [id for id in pool.ids if id not in points]
            if len(left) > pool.pick:
                left = sorted(sorted(left, key=lambda id: seeds.branch(id).key)[: pool.pick])
            points.update(dict.fromkeys(left, pool.points))
        return [(self._folder[id], worth) for id, worth in points.items()]

    def _always_left(self, pool: ItemPool) -> int:
        taken = sum(min(other.pick, len({*other.ids} & {*pool.ids})) for other in self.pools)
        return max(0, len(pool.ids) - taken)


def _fits(item: "Exercise | Question", entry: ItemSpec) -> bool:
    return {*entry.tags} <= {*item.spec.tags} and entry.difficulty in (None, item.spec.difficulty)
