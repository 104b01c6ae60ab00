"""Reading an nbgrader source notebook, whose cells say what they are in `metadata.nbgrader`."""

from typing import Any

from ...course.notebooks import markers
from ...course.notebooks.outline import Test
from ...course.notebooks.sources import ANSWER_TAG, LOCKED_TAG
from ...errors import GraderError
from ...execution.submission.notebooks import cell_text
from .imported import ImportedExercise, ImportedQuestion, ImportedSource


def is_nbgrader(notebook: Any) -> bool:
    return any(
        _flags(cell).get("grade") or _flags(cell).get("task") or _flags(cell).get("solution")
        for cell in notebook["cells"]
    )


def read_nbgrader(notebook: Any, source: ImportedSource, prefix: str) -> None:
    waiting: list[str] = []
    for number, cell in enumerate(notebook["cells"], 1):
        where = f"{source.origin.name}, cell {number}"
        try:
            _read_cell(cell, source, prefix, where, waiting)
        except ValueError as error:
            raise GraderError(f"{where}: {error}. Nothing was imported.") from None
    text = "\n".join(map(cell_text, notebook["cells"]))
    if markers.CODE_STUB.partition("\n")[0] in text and "BEGIN SOLUTION" not in text:
        source.notes.append(
            f"{source.origin.name}: it looks like a released copy, which has no solutions and no "
            "hidden tests. Import the one in source/."
        )


def _flags(cell: Any) -> dict[str, Any]:
    flags = cell.get("metadata", {}).get("nbgrader")
    return flags if isinstance(flags, dict) else {}


def _read_cell(
    cell: Any, source: ImportedSource, prefix: str, where: str, waiting: list[str]
) -> None:
    """`waiting` holds the hidden lines of locked cells, which run with the next test."""
    flags, kind, text = _flags(cell), cell.get("cell_type", "code"), cell_text(cell)
    name = str(flags.get("grade_id") or "")
    is_code, points = kind == "code", float(flags.get("points") or 0)
    handed = markers.as_handed(text, is_code, "nbgrader")
    if flags.get("grade") and is_code and not flags.get("solution") and not flags.get("task"):
        id = source.new_id(prefix, name or "test")
        title = source.title_for(name or "cell-00000000")
        tests = [Test("\n".join([*waiting, text]).strip("\n") or "pass")]
        waiting.clear()
        source.exercises.append(
            ImportedExercise(id, title, points, tests, where, may_give_credit=True)
        )
        source.add_cell("code", f'check("{id}")', name)
        return
    if flags.get("solution") and "BEGIN SOLUTION" not in text:
        lead = "###" if is_code else "==="
        text = f"{lead} BEGIN SOLUTION\n{text}\n{lead} END SOLUTION"
    tags = [LOCKED_TAG] if flags.get("locked") and is_code and not flags.get("solution") else []
    if flags.get("grade") or flags.get("task"):
        id = source.new_id(prefix, name or "answer")
        prompt = source.text_above() if flags.get("solution") else handed
        title = source.title_for(name or "cell-00000000")
        source.questions.append(ImportedQuestion(id, title, points, prompt))
        tags = [ANSWER_TAG + id, *[LOCKED_TAG] * (not flags.get("solution"))]
    elif LOCKED_TAG in tags:
        waiting += [line for line, place in markers.regions(text, "HIDDEN TESTS") if place != "out"]
    elif markers.hidden_lines(text) and is_code:
        source.notes.append(
            f"{where}: its hidden lines are not in a test cell, so they are not run."
        )
    source.add_cell(kind, text, name or cell.get("id", ""), tags, cell.get("attachments"))
