"""What Gradescope says about a submission, in `submission_metadata.json`."""

from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel

from ...grades.people import Person


class _Dates(BaseModel):
    due_date: AwareDatetime | None = None


class _User(BaseModel):
    id: int | str | None = None
    sid: int | str | None = None
    email: str | None = None
    # This student's own dates, which include any extension.
    assignment: _Dates | None = None


class Metadata(BaseModel):
    id: int = 0
    created_at: AwareDatetime | None = None
    assignment: _Dates | None = None
    users: list[_User] = []

    @classmethod
    def read(cls, path: Path) -> "Metadata":
        """The file is absent when staff run the autograder by hand."""
        return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()

    @property
    def student(self) -> str:
        """As `grader grade` names them, and whichever member of a group submitted."""
        return min((str(user.sid or user.email or user.id) for user in self.users), default="staff")

    @property
    def other_ids(self) -> list[str]:
        """What else a handout may have been drawn for."""
        people = (Person(sid=str(user.sid or ""), email=user.email or "") for user in self.users)
        return [id for person in people for id in person.aliases]

    @property
    def due(self) -> datetime | None:
        """Gradescope's latest deadline for these students, which may be an extension."""
        given = (self.assignment, *(user.assignment for user in self.users))
        return max((each.due_date for each in given if each and each.due_date), default=None)
