"""An assignment that has been read from another tool's files, and is not yet saved."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...course.notebooks.markers import Markers
from ...course.notebooks.outline import Test, cell_label
from ...course.notebooks.writing import new_cell

_HEADING = re.compile(r"^\s*(?:#{1,6} +(.+)|\*\*(.+?)\*\*)", re.MULTILINE)
_LONGEST_TITLE = 70


@dataclass
class ImportedExercise:
    """`where` is its place in the old files, for messages.

    The solution's last value decides whether it `may_give_credit`, as nbgrader's cells may.
    """

    id: str
    title: str
    points: float
    tests: list[Test]
    where: str
    all_or_nothing: bool = False
    may_give_credit: bool = False
    unsealed: dict[int, str] = field(default_factory=dict)


@dataclass
class ImportedQuestion:
    id: str
    title: str
    points: float
    prompt: str


@dataclass
class ImportedSource:
    """One notebook or module. `settings` are keys of its entry under the assignment's `sources`.

    `listed_files` are the files and folders that it names itself. Students get no `withheld_files`.
    """

    origin: Path
    name: str
    markers: Markers = "nbgrader"
    cells: list[dict[str, Any]] = field(default_factory=list)
    exercises: list[ImportedExercise] = field(default_factory=list)
    questions: list[ImportedQuestion] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    listed_files: list[str] = field(default_factory=list)
    withheld_files: list[str] = field(default_factory=list)

    @property
    def texts(self) -> list[str]:
        """Of its cells."""
        return [cell["source"] for cell in self.cells]

    @property
    def tests(self) -> list[Test]:
        return [test for exercise in self.exercises for test in exercise.tests]

    def add_cell(
        self,
        kind: str,
        text: str,
        label: str = "",
        tags: list[str] | None = None,
        attachments: Any = None,
    ) -> dict[str, Any]:
        taken = {cell["id"] for cell in self.cells}
        label = unused(cell_label(label) or f"c{len(self.cells) + 1}", taken)
        cell = new_cell(kind, text, label)
        if tags:
            cell["metadata"]["tags"] = tags
        if attachments and kind != "code":
            cell["attachments"] = attachments
        self.cells.append(cell)
        return cell

    def replace_text(self, changes: dict[str, str]) -> None:
        """In every cell and test."""
        for old, new in changes.items():
            for cell in self.cells:
                cell["source"] = cell["source"].replace(old, new)
            for each in self.exercises:
                each.tests = [replace(t, code=t.code.replace(old, new)) for t in each.tests]

    def new_id(self, prefix: str, name: str) -> str:
        """An id for an exercise or question, which must be unique in the whole course."""
        taken = {each.id.lower() for each in self._items}
        return unused(f"{prefix}-{as_id(name)}"[:120], taken)

    def text_above(self) -> str:
        """The nearest text that the author wrote for students."""
        texts = self._texts_above()
        return next((text for text in texts if "SOLUTION" not in text and text.strip()), "")

    def title_for(self, name: str) -> str:
        """The name, unless the other tool made it up. Then the nearest heading says more."""
        if not re.fullmatch(r"cell-[0-9a-f]{8,}\w*", name):
            return name
        texts = self._texts_above()
        found = next((found[-1] for text in texts if (found := _HEADING.findall(text))), ["Test"])
        title = re.sub(r"<[^>]*>|[*`#]", "", "".join(found)).strip()[:_LONGEST_TITLE] or "Test"
        taken = {each.title.lower() for each in self._items}
        return unused(title, taken, " ({})")

    @property
    def _items(self) -> list[ImportedExercise | ImportedQuestion]:
        return [*self.exercises, *self.questions]

    def _texts_above(self) -> Iterator[str]:
        """The Markdown cells that have no tags, the nearest first."""
        for cell in reversed(self.cells):
            if cell["cell_type"] == "markdown" and not cell["metadata"]:
                yield cell["source"]


@dataclass
class Imported:
    id: str
    title: str
    sources: list[ImportedSource]
    notes: list[str] = field(default_factory=list)


def as_id(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name).strip("_-")[:80] or "x"


def unused(name: str, taken: set[str], suffix: str = "-{}") -> str:
    names = (name + suffix.format(number) * (number > 1) for number in range(1, len(taken) + 2))
    return next(each for each in names if each not in taken and each.lower() not in taken)
