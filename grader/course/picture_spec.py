"""How an exercise declares a picture."""

from typing import Literal

from pydantic import Field, model_validator

from ..grading.pictures.kinds import KINDS, MOST_PANELS
from .documents import FaultAt, Model, suggestion
from .fields import Expression, Name, Text


class PictureSpec(Model):
    kind: Literal["plane", "clusters", "difference", "heatmap", "images"]
    caption: Text = Field(description="Also the picture's alt text.")
    shows: dict[Name, Expression] = Field(
        min_length=1, description="An expression for each thing drawn."
    )

    @model_validator(mode="after")
    def _shows_what_the_kind_draws(self) -> "PictureSpec":
        kind = KINDS[self.kind]
        if not kind.slots and len(self.shows) > MOST_PANELS:
            raise FaultAt(f"expected at most {MOST_PANELS} panels", "shows")
        for name in self.shows if kind.slots else ():
            if name not in kind.slots:
                known = f"expected one of `{'`, `'.join(kind.slots)}`"
                raise FaultAt(known + suggestion(name, kind.slots), "shows", name)
        for choices in kind.needs:
            if self.shows.keys().isdisjoint(choices):
                raise FaultAt(f"expected `{'` or `'.join(choices)}`", "shows")
        return self
