"""An assignment that has been read from another tool's files, and is not yet saved."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...course.notebooks.markers import Markers
from ...course.notebooks.outline import Test, cell_label
from ...course.notebooks.sources import text_of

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
    """One notebook or module. `settings` are keys of its entry under the assignment's `sources`."""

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
        cell: dict[str, Any] = {
            "cell_type": kind,
            "id": label,
            "metadata": {"tags": tags} if tags else {},
            "source": text,
        }
        if kind == "code":
            cell |= {"execution_count": None, "outputs": []}
        elif attachments:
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
        taken = {each.id.lower() for each in self.exercises} | {
            q.id.lower() for q in self.questions
        }
        return unused(f"{prefix}-{as_id(name)}"[:120], taken)

    def text_above(self) -> str:
        """The nearest text that the author wrote for students."""
        texts = (
            c for c in reversed(self.cells) if c["cell_type"] == "markdown" and not c["metadata"]
        )
        return next(
            (text for cell in texts if "SOLUTION" not in (text := text_of(cell)) and text.strip()),
            "",
        )

    def title_for(self, name: str) -> str:
        """The name, unless the other tool made it up. Then the nearest heading says more."""
        if not re.fullmatch(r"cell-[0-9a-f]{8,}\w*", name):
            return name
        texts = (
            text_of(c)
            for c in reversed(self.cells)
            if c["cell_type"] == "markdown" and not c["metadata"]
        )
        found = next((found[-1] for text in texts if (found := _HEADING.findall(text))), ["Test"])
        title = re.sub(r"<[^>]*>|[*`#]", "", "".join(found)).strip()[:_LONGEST_TITLE] or "Test"
        taken = {each.title.lower() for each in self.exercises} | {
            q.title.lower() for q in self.questions
        }
        return unused(title, taken, " ({})")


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
