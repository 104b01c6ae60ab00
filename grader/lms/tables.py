"""Reading tables as people save them from a spreadsheet, and writing them back alike."""

import codecs
import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ..errors import GraderError
from ..grades.names import squashed

MAX_TABLE_BYTES = 100_000_000
_SEPARATORS = ",;\t|:"
_LINES_ABOVE_HEADER = 30
_END = "end"
# What Excel's plain "CSV" is in western Europe and the Americas.
EXCEL_ENCODING = "windows-1252"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DRESSED_NUMBER = re.compile(r'="(\d+)"|(\d+)[.,]0+')
_NUMBER = re.compile(r"[+-]?(\d{1,20}([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?")

# Whether a row is the header, given its cells and those of the row below.
HeaderTest = Callable[[list[str], list[str]], bool]


@dataclass(frozen=True)
class Row:
    """Indexing gives a cell's text without surrounding space, and "" for a missing cell."""

    line: int
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Style:
    """How a table was saved, so that it can be written back alike."""

    encoding: str
    separator: str
    newline: str
    quoted: bool


@dataclass(frozen=True)
class CsvTable:
    """`title` is the text above the header, as it was typed."""

    path: Path
    header: list[str]
    rows: list[Row]
    style: Style
    title: str

    def column(self, *headings: str) -> int | None:
        """The column under the first of these headings that the table has."""
        present = [squashed(heading) for heading in self.header]
        return next((present.index(h) for h in map(squashed, headings) if h in present), None)

    def content(self, *, titled: bool = False) -> bytes:
        """An LMS wants the header first, so the title is left out unless asked for."""
        style, text = self.style, io.StringIO()
        text.write(self.title if titled else "")
        writer = csv.writer(
            text,
            delimiter=style.separator,
            lineterminator=style.newline,
            quoting=csv.QUOTE_ALL if style.quoted else csv.QUOTE_MINIMAL,
        )
        writer.writerows([self.header, *(row.cells for row in self.rows)])
        return text.getvalue().encode(style.encoding, "replace")


def number_in(text: str) -> float | None:
    """A decimal comma counts as a point. Marks are too small for a thousands separator."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def id_in(cell: str) -> str:
    """Brightspace writes the id 7 as #7. Spreadsheets and their users write '7, ="7" and 7.0."""
    if match := _DRESSED_NUMBER.fullmatch(cell):
        return match[1] or match[2]
    return " ".join(cell.lstrip("#'").split())


def read_table(path: Path, headings: Collection[str]) -> CsvTable:
    """Read a table whose header is the first row that holds any of `headings`."""
    wanted = set(map(squashed, headings))
    table = find_table(path, lambda cells, _: any(squashed(cell) in wanted for cell in cells))
    if table is None:
        raise GraderError(f"{path} needs a header row with one of: {', '.join(headings)}.")
    return table


def find_table(path: Path, is_header: HeaderTest, data: bytes | None = None) -> CsvTable | None:
    """Title rows and empty rows are left out. With `data`, the path only names the file."""
    text, encoding = _decoded(path, _read(path) if data is None else data)
    lines = io.StringIO(text, newline="").readlines()
    found = (_find_header(lines, separator, is_header) for separator in _SEPARATORS)
    best = max(filter(None, found), key=lambda candidate: candidate[0], default=None)
    if best is None:
        return None
    _, start, separator = best
    header, *rows = _parse(path, lines, start, separator)
    first = lines[start].rstrip("\r\n")
    quoted = first.count('"') >= 2 * len(header.cells)
    style = Style(encoding, separator, lines[start][len(first) :] or "\n", quoted)
    return CsvTable(path, header.cells, rows, style, "".join(lines[:start]))


def _read(path: Path) -> bytes:
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise GraderError(f"{path} is larger than {MAX_TABLE_BYTES // 1_000_000} MB.")
    return path.read_bytes()


def _decoded(path: Path, data: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    if data.startswith(_WORKBOOK_STARTS):
        raise GraderError(f"{path} is a workbook or an archive. Save or export it as CSV.")
    if not data.strip(codecs.BOM_UTF8):
        return "", "utf-8"
    # Imported here, so that a command that reads no table does not pay for it.
    from bs4 import UnicodeDammit

    unicode = json.detect_encoding(data)
    decoded = UnicodeDammit(data, user_encodings=[unicode, EXCEL_ENCODING])
    encoding = EXCEL_ENCODING if decoded.original_encoding == EXCEL_ENCODING else unicode
    if not decoded.unicode_markup or len(decoded.tried_encodings) > (
        2 if unicode == "utf-8" else 1
    ):
        raise GraderError(f'{path} is in an unknown encoding. Save it as "CSV UTF-8".')
    return decoded.unicode_markup, encoding


def _find_header(
    lines: Sequence[str], separator: str, is_header: HeaderTest
) -> tuple[int, int, str] | None:
    """The row that is the header under this separator, as (width, line index, separator)."""
    top: list[Row] = []
    with suppress(csv.Error):
        top.extend(_rows(lines[:_LINES_ABOVE_HEADER], 0, separator))
    found = [
        (sum(map(bool, row.cells)), row.line - 1, separator)
        for row, below in pairwise([*top, Row(0, [])])
        if is_header(row.cells, below.cells)
    ]
    if separator == ":":
        # "Group: 3" is a title, and no header of two columns.
        found = [candidate for candidate in found if candidate[0] > 2]
    # A title may repeat a heading, but only as a single cell or as a label and its value.
    return max(found, key=lambda candidate: min(candidate[0], 3), default=None)


def _parse(path: Path, lines: Sequence[str], start: int, separator: str) -> list[Row]:
    rows: list[Row] = []
    try:
        # The added line shows whether a quotation mark is left open, and swallowed the rest.
        rows.extend(_rows([*lines, "\n", _END], start, separator))
    except csv.Error as error:
        line = rows[-1].line if rows else start
        raise GraderError(f"{path} cannot be read below line {line}: {error}.") from error
    if (last := rows.pop()).cells != [_END]:
        raise GraderError(f"{path}, line {last.line}: a quotation mark is never closed.")
    return rows


def _rows(lines: Sequence[str], start: int, separator: str) -> Iterator[Row]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    line = start + 1
    for cells in reader:
        if "".join(cells).strip():
            # Canvas indents its "Points Possible" row, which is to be written back alike.
            indent = lines[line - 1].removesuffix(lines[line - 1].lstrip(" "))
            yield Row(line, [indent + cells[0], *cells[1:]])
        line = start + reader.line_num + 1
