"""Finding the student's notebook or module in an upload, and laying it out as the author's was."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace

from ...course.notebooks.outline import Outline
from ...execution.loading.finding import is_set_aside
from ...execution.loading.magics import module_name
from ...execution.submission.records import Cell, Source, Submission
from .matching import AuthorCells, Match

_MOST_CANDIDATES = 50


def find_work(outline: Outline, handout: AuthorCells, upload: Submission) -> Match | None:
    """Of the files that are much like the handout, the one with the most answers."""
    own = [s for s in upload.sources if posixpath.basename(s.path) not in outline.files]
    matches = [Match(handout, source) for source in own[:_MOST_CANDIDATES]]
    most = max((match.sure for match in matches), default=0)
    wanted = {name for cell in outline.cells for name in _names(cell.solved) if cell.is_answer}

    def rank(match: Match) -> tuple[object, ...]:
        source = match.source
        is_named = module_name(source.path).lower() == module_name(outline.name).lower()
        text = "\n".join(cell.text for cell in source.code)
        is_work = text.split() != outline.cells[0].handed.split()
        defined = len(wanted & _names(text))
        lead = (is_work and is_named, is_work * defined) if outline.is_module else ()
        likely = 2 * match.sure >= most
        return *lead, likely, len(match.answered), not is_set_aside(source), is_named, defined

    return max(matches, key=rank, default=None)


def laid_out(
    outline: Outline, upload: Submission, work: Source, cells: Sequence[Cell]
) -> Submission:
    """The work at the top, as the first source, with the student's other files around it.

    The course's own files take the place of the student's copies.
    """
    folder = posixpath.dirname(work.path) + "/"
    others = (replace(s, path=s.path.removeprefix(folder)) for s in upload.sources if s is not work)
    helpers = [
        s for s in others if s.path not in (*outline.files, outline.name) and not s.is_notebook
    ]
    files = {name.removeprefix(folder): content for name, content in upload.files.items()}
    files = {name: content for name, content in files.items() if name not in outline.files}
    if outline.is_module:
        return Submission(
            (Source("<tests>", (Cell(""),)), Source(outline.name, work.code), *helpers), files
        )
    for old, new in outline.moved.items():
        cells = [replace(cell, text=cell.text.replace(old, new)) for cell in cells]
    return Submission((Source(posixpath.basename(work.path), tuple(cells)), *helpers), files)


def _names(text: str) -> set[str]:
    return set(re.findall(r"^(?:def|class) +(\w+)", text, re.MULTILINE))
