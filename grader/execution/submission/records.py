"""A student's upload, once unpacked and read."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Cell:
    """A notebook cell, numbered from 1 among all cells, or a whole script with no number.

    `label` is its id in the notebook, which says what cell of a handout it may have come from.
    """

    text: str
    number: int | None = None
    label: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Source:
    """A script or notebook. `path` is relative to the upload, with forward slashes."""

    path: str
    code: tuple[Cell, ...]
    prose: tuple[Cell, ...] = ()

    @property
    def is_notebook(self) -> bool:
        return not self.code or self.code[0].number is not None


@dataclass(frozen=True)
class Submission:
    """`files` holds what the student's code may open or import, by relative path.

    `notebooks` holds the notebooks as they were saved, for their outputs.
    """

    sources: tuple[Source, ...]
    files: Mapping[str, bytes] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    notebooks: Mapping[str, bytes] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of_script(cls, text: str, path: str = "answers.py") -> "Submission":
        return cls((Source(path, (Cell(text),)),))
