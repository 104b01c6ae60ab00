"""How an exercise declares a picture."""

from typing import Literal

from pydantic import Field, model_validator

from .documents import FaultAt, Model, suggestion
from .fields import Expression, Name, Text

MOST_PANELS = 4
_YOURS = ("yours", "your_line", "your_arrow")
_YOUR_CLUSTERS = ("your_labels", "your_centres")
# What each kind can show. In the others, the author names the panels.
_SLOTS = {
    "plane": ("data", "line", "origin", *_YOURS, "expected", "expected_line", "expected_arrow"),
    "clusters": ("data", *_YOUR_CLUSTERS, "expected_labels", "expected_centres"),
    "difference": ("yours", "expected"),
}
# One name from each tuple must be given.
_NEEDS: dict[str, list[tuple[str, ...]]] = {
    "plane": [_YOURS],
    "clusters": [("data",), _YOUR_CLUSTERS],
    "difference": [("yours",), ("expected",)],
}


class PictureSpec(Model):
    kind: Literal["plane", "clusters", "difference", "heatmap", "images"]
    caption: Text = Field(description="Also the picture's alt text.")
    shows: dict[Name, Expression] = Field(
        min_length=1, description="An expression for each thing drawn."
    )

    @model_validator(mode="after")
    def _shows_what_the_kind_draws(self) -> "PictureSpec":
        slots = _SLOTS.get(self.kind, ())
        if not slots and len(self.shows) > MOST_PANELS:
            raise FaultAt(f"expected at most {MOST_PANELS} panels", "shows")
        for name in self.shows if slots else ():
            if name not in slots:
                known = f"expected one of `{'`, `'.join(slots)}`"
                raise FaultAt(known + suggestion(name, slots), "shows", name)
        for choices in _NEEDS.get(self.kind, []):
            if self.shows.keys().isdisjoint(choices):
                raise FaultAt(f"expected `{'` or `'.join(choices)}`", "shows")
        return self
