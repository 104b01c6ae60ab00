"""Reading any LMS's gradebook export, or a plain list of students."""

from pathlib import Path

from ...errors import GraderError
from ..tables import find_table
from .model import Column, Gradebook, SubmissionStatus, is_email, is_person_heading
from .moodle import PARTICIPANT, read_export, read_worksheet
from .vendors import BLACKBOARD_COLUMN, read_blackboard, read_brightspace, read_canvas

__all__ = ["Column", "Gradebook", "SubmissionStatus", "read_gradebook"]


def read_gradebook(path: Path, data: bytes | None = None) -> Gradebook:
    """With `data`, the path only names the file."""
    table = find_table(path, _is_header, data)
    if table is None:
        raise GraderError(
            f"{path} has no header row that says who its students are. It needs a column such as "
            "ID, Username, Email or Name."
        )
    readers = (read_canvas, read_blackboard, read_brightspace, read_worksheet)
    gradebook = next(filter(None, (read(table) for read in readers)), None) or read_export(table)
    if not gradebook.students:
        raise GraderError(f"{path} lists no students.")
    return gradebook


def _is_header(cells: list[str], below: list[str]) -> bool:
    if any(is_person_heading(cell) or BLACKBOARD_COLUMN.fullmatch(cell.strip()) for cell in cells):
        return True
    # In another language, the header is the full row above the first student.
    return len(cells) > 2 and all(cells[:3]) and _is_student(below) and not _is_student(cells)


def _is_student(cells: list[str]) -> bool:
    return any(map(is_email, cells)) or bool(cells and PARTICIPANT.fullmatch(cells[0].strip()))
