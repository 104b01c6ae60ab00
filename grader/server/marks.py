"""Reading a member's marks by hand from the database."""

from sqlalchemy.orm import Session

from ..grades.hand_marks import Given, HandMark, by_key
from .storage.database import rows
from .storage.tables import Mark


def given_to(db: Session, coursework_id: int, member_id: int) -> Given:
    marks = rows(db, Mark, coursework_id=coursework_id, member_id=member_id)
    return by_key(HandMark.model_validate(each) for each in marks if holds(each))


def holds(mark: Mark) -> bool:
    """A mark that had lapsed before revision 0002 is out of 0, and is from before `ticks`."""
    return bool(mark.out_of) or "ticks" in mark.sheet
