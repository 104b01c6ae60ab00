"""An answer in sentences, which is marked by hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..templates import Template
from .scheme import Built, Judgement, MarkScheme, SchemeSource


@dataclass(frozen=True)
class Written(MarkScheme):
    """The rubric's shares add up to 1."""

    rubric: tuple[tuple[Template, float], ...]
    demand = "Answer in a few sentences."
    key = ""

    @property
    def hints(self) -> list[Template]:
        return [text for text, _ in self.rubric]

    def read(self, text: str) -> str:
        return text

    def mark(self, text: str) -> Judgement:
        """Nothing is earned until a person has marked it."""
        return Judgement(0)

    def examples(self) -> Iterator[tuple[str, bool]]:
        return iter(())

    def for_browser(self) -> dict[str, Any]:
        return {"kind": "written"}


def build(source: SchemeSource) -> Built:
    rubric, total = source.spec.rubric, sum(source.spec.rubric.values())
    return Built(Written(tuple((source.text(t, "rubric", t), rubric[t] / total) for t in rubric)))
