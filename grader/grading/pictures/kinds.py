"""The kinds of picture, and the things that each can show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ...values.numbers import Array
from . import grids, plane, shapes

MOST_PANELS = 4


@dataclass(frozen=True)
class Kind:
    """With no `slots`, the author names the panels. `needs` one name from each of its tuples."""

    draw: Callable[[Mapping[str, Array]], str]
    reader: Callable[[Any], Array]
    slots: tuple[str, ...] = ()
    needs: tuple[tuple[str, ...], ...] = ()

    def read(self, name: str, value: Any) -> Array:
        is_labels = name in self.slots and name.endswith("_labels")
        return shapes.labels(value) if is_labels else self.reader(value)


_YOURS = ("yours", "your_line", "your_arrow")
_EXPECTED = ("expected", "expected_line", "expected_arrow")
_YOUR_CLUSTERS = ("your_labels", "your_centres")
_EXPECTED_CLUSTERS = ("expected_labels", "expected_centres")

KINDS = {
    "plane": Kind(
        plane.draw_plane, shapes.points, ("data", "line", "origin", *_YOURS, *_EXPECTED), (_YOURS,)
    ),
    "clusters": Kind(
        plane.draw_clusters,
        shapes.points,
        ("data", *_YOUR_CLUSTERS, *_EXPECTED_CLUSTERS),
        (("data",), _YOUR_CLUSTERS),
    ),
    "difference": Kind(
        grids.draw_difference, shapes.matrix, ("yours", "expected"), (("yours",), ("expected",))
    ),
    "heatmap": Kind(grids.draw_heatmaps, shapes.matrix),
    "images": Kind(grids.draw_images, shapes.image),
}
