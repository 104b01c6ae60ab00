"""A course's term settings, which are YAML kept in the database, and the term's log."""

from pathlib import Path

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ..course.term_spec import FILE_NAME, TermSpec, read_term_spec
from ..errors import CourseError
from .storage.tables import Member, TermChange

MOST_CHARACTERS = 20_000


def changes(course_id: int) -> "Select[TermChange]":
    return select(TermChange).filter_by(course_id=course_id).order_by(TermChange.id.desc())


def text_in_force(db: Session, course_id: int) -> str:
    newest = db.scalar(changes(course_id).where(TermChange.settings.is_not(None)).limit(1))
    return (newest and newest.settings) or ""


def text_in_file(course_root: Path) -> str:
    """The course's own file, for staff to apply. It has no effect until they do."""
    path = course_root / FILE_NAME
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return tidied(file.read(2 * MOST_CHARACTERS))


def tidied(text: str) -> str:
    return text.replace("\r\n", "\n").rstrip()


def parse(text: str) -> TermSpec:
    """Raises CourseError, with the line. No text means the defaults."""
    if len(text) > MOST_CHARACTERS:
        raise CourseError(f"The settings may have at most {MOST_CHARACTERS:,} characters.")
    spec = read_term_spec(text.encode(errors="replace"), "Settings") if text else TermSpec()
    if spec.excused:
        raise CourseError("On the server, leave out `excused` and excuse work on a student's page.")
    return spec


def log(db: Session, actor: Member, action: str, settings: str | None = None) -> None:
    db.add(
        TermChange(course_id=actor.course_id, actor=actor.label, action=action, settings=settings)
    )
