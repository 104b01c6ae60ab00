"""An assignment's own notebooks and modules, as students get them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..course.course import Assignment
from ..course.notebooks.outline import Outline, OutlineCell
from ..course.notebooks.sources import SOLUTION_TAG, SourceFile
from ..course.notebooks.writing import new_cell, notebook_text
from ..execution.loading.libraries import KNOWN_LIBRARIES
from .sheet import HandoutCell, Sheet
from .workbook import IMPORTS, problem_cells, script


def own_files(
    assignment: Assignment,
    sheet: Sheet,
    questions: Sequence[HandoutCell],
    solutions: Mapping[str, str] | None,
    setup: str,
) -> dict[str, bytes]:
    """`setup` brings in `check`. Questions, and exercises that no source names, go at the end."""
    sources, files = assignment.sources, {}
    words = {
        w for source in sources for cell in source.cells for w in re.findall(r"\w+", cell.handed)
    }
    left = tuple(each for each in sheet.problems if not words.issuperset(each.exercise.definitions))
    imports: list[HandoutCell] = [("code", IMPORTS)] if left else []
    further = [*imports, *problem_cells(left, solutions or {}), *questions]
    for source in sources:
        outline = source.outline
        files.update({name: outline.files[name] for name in outline.public_part().files})
        own = further if source is sources[0] else []
        if outline.is_module:
            text = outline.cells[0].handed if solutions is None else outline.cells[0].solved
            if own:
                text += "\n\n" + script(replace(sheet, problems=left), questions, solutions or {})
        else:
            text = _notebook(source, setup, own, solutions is not None)
        files[outline.name] = text.encode(errors="replace")
    return files


def imported_libraries(assignment: Assignment) -> set[str]:
    """The well-known libraries that the sources import, by the names to install them by."""
    modules = {name for source in assignment.sources for name in source.imported}
    return {KNOWN_LIBRARIES[name] for name in modules & KNOWN_LIBRARIES.keys()}


def _notebook(
    source: SourceFile, setup: str, further: Sequence[HandoutCell], solutions: bool
) -> str:
    """Outputs and metadata are left behind, as they may show a solution."""
    cells = []
    for original, cell in zip(source.notebook["cells"], source.outline.cells, strict=True):
        if solutions or SOLUTION_TAG not in original.get("metadata", {}).get("tags", ()):
            text = (cell.solved if solutions else cell.handed) + _public_tests(cell, source.outline)
            cells.append(new_cell(original["cell_type"], text, cell.label))
            shown = {n: each for n, each in original.get("attachments", {}).items() if n in text}
            cells[-1] |= {"attachments": shown} if shown else {}
    first_code = next((at for at, cell in enumerate(cells) if cell["cell_type"] == "code"), 0)
    cells.insert(first_code, new_cell("code", setup, "the-checks"))
    cells += [new_cell(kind, text, f"further-{at}") for at, (kind, text) in enumerate(further)]
    return notebook_text(cells)


def _public_tests(cell: OutlineCell, outline: Outline) -> str:
    """For students to read, as comments below the check that runs them."""
    tests = (test.public_part() for id in cell.checks for test in outline.exercises[id].tests)
    code = "\n".join(test.code.strip("\n") for test in tests if test.code.strip())
    lines = ["It runs:", *code.split("\n")] if code else []
    return "".join(f"\n# {line}".rstrip(" ") for line in lines)
