"""The folder that `grader term` writes: the table, the staff's page and each student's page."""

from pathlib import Path

from ..errors import GraderError
from ..files import replacing, write_atomically
from ..grades.people import label_of
from ..grades.spreadsheet import write_csv
from ..grades.term.table import term_table
from ..report.term import TermRow, render_standing, render_term
from .folder import ResultsFolder, file_stem
from .term import TermResults


class TermFolder:
    def __init__(self, root: Path) -> None:
        """Refuses a folder in which writing would replace anything but an earlier run's files."""
        self.root = root
        self.table, self.page = root / "term.csv", root / "term.html"
        self.standings = root / "standings"
        self._marker = self.standings / ".eigen-grader"
        if root.exists() and not root.is_dir():
            raise GraderError(f"{root} is a file. Give --out a folder.")
        if any(ResultsFolder(each).exists for each in (root, *root.resolve().parents)):
            raise GraderError(f"{root} belongs to a results folder. Give --out another.")
        clashes = [path.name for path in (self.table, self.page, self.standings) if path.exists()]
        if clashes and not self._marker.exists():
            raise GraderError(f"{root} has a {clashes[0]} of its own. Give --out a new folder.")

    def filled(self, export: Path) -> Path:
        return self.root / f"filled-{export.name}"

    def write(self, results: TermResults) -> None:
        term = results.term
        self.standings.mkdir(parents=True, exist_ok=True)
        self._marker.touch()
        rows, outdated = [], set(self.standings.glob("*.html"))
        for id, person, standing in results.standings:
            label = label_of(person.name, id)
            path = self.standings / f"{file_stem(id).lower()}.html"
            write_atomically(path, render_standing(term, label, standing))
            rows.append(TermRow(label, f"{self.standings.name}/{path.name}", standing))
            outdated.discard(path)
        for path in outdated:
            path.unlink()
        with replacing(self.table) as file:
            write_csv(file, term_table(term, results.standings))
        write_atomically(self.page, render_term(term, rows, results.mastery, results.doubts))
