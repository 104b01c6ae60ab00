"""The two tables in a results folder that staff write, by hand or with `grader adjust`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import GraderError
from ..files import write_atomically
from ..grades.spreadsheet import safe_cell
from ..lms.tables import Row, Table, read_table

_SYNONYMS = {
    "student": ("student id", "id", "sid", "username", "email", "name"),
    "item": ("exercise", "question"),
    "until": ("extension", "due", "deadline", "due date", "new deadline"),
    "set": ("score", "mark"),
    "add": ("adjustment", "bonus"),
    "comment": ("comments", "reason", "note"),
}
EXTENSION_COLUMNS = ("student", "until", "submitted", "comment")
ADJUSTMENT_COLUMNS = ("student", "item", "set", "add", "comment")


@dataclass(frozen=True)
class Ledger:
    path: Path
    columns: tuple[str, ...]

    def start(self) -> None:
        if not self.path.exists() or not self.path.read_bytes().strip(b"\xef\xbb\xbf\r\n\t ,;"):
            write_atomically(self.path, "\ufeff" + ",".join(self.columns) + "\r\n")

    def rows(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row's place, for messages, and its text under each column."""
        table = self._table()
        places = {name: _column(table, name) for name in self.columns}
        self._refuse_misspelt_headings(table, places)
        for row in table.rows:
            place = f"{self.path.name}, line {row.line}"
            if any(cell.strip() for cell in row.cells[len(table.header) :]):
                raise GraderError(
                    f"{place}: more cells than headings. Put quotation marks around text "
                    f"that holds {table.style.separator!r}."
                )
            yield place, {name: row[at].removeprefix("'") for name, at in places.items()}

    def append(self, entry: Mapping[str, str]) -> None:
        """The table keeps its own title, separator, encoding and columns."""
        table = self._table()
        missing = [name for name, text in entry.items() if text and _column(table, name) is None]
        table = replace(table, header=[*table.header, *missing])
        cells = {
            _column(table, name): text if name in ("set", "add") else safe_cell(text)
            for name, text in entry.items()
        }
        table.rows.append(Row(0, [cells.get(at, "") for at in range(len(table.header))]))
        table.write(self.path, titled=True)

    def _refuse_misspelt_headings(self, table: Table, places: Mapping[str, int | None]) -> None:
        """Under a heading that is not known, an item's mark would be taken for the total."""
        known = {table.column(word) for name in places for word in (name, *_SYNONYMS.get(name, ()))}
        unknown = [text for at, text in enumerate(table.header) if text.strip() and at not in known]
        if unknown and None in places.values():
            raise GraderError(
                f"{self.path}: the heading {unknown[0]!r} is not known. "
                f"Expected {', '.join(self.columns)}."
            )

    def _table(self) -> Table:
        self.start()
        return read_table(self.path, ("student", *_SYNONYMS["student"]))


def _column(table: Table, name: str) -> int | None:
    return table.column(name, *_SYNONYMS.get(name, ()))
