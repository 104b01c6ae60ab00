"""What a student has typed and not yet handed in, and what their form should therefore show.

A draft is kept field by field, so two tabs or devices can work on it at once. Where both write
one field, the later text stands and the other is kept beside it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from http import HTTPStatus

from sqlalchemy import select
from sqlalchemy.orm import Session

from . import submissions
from .errors import Refusal
from .storage.columns import now
from .storage.database import rows
from .storage.tables import Content, DraftField, DraftFile, StoredSubmission

CODE = "code"
PASTED_NAME = "pasted_code.py"
MAX_FIELDS = 1000


@dataclass(frozen=True)
class Edit:
    """New text for a field, from a `page` that was last brought up to date at `seen_at`."""

    field: str
    text: str
    page: str
    seen_at: datetime
    typed_at: datetime


@dataclass(frozen=True)
class Contents:
    """The draft over the submission `filled_from`. `other_texts` lost to another page's."""

    values: Mapping[str, str]
    other_texts: Mapping[str, str]
    filled_from: int | None
    is_edited: bool
    seen_at: datetime


class Draft:
    def __init__(self, db: Session, coursework_id: int, member_id: int) -> None:
        self._db = db
        self._key = {"coursework_id": coursework_id, "member_id": member_id}

    @cached_property
    def _history(self) -> Sequence[StoredSubmission]:
        return submissions.history(self._db, **self._key)

    def contents(self) -> Contents:
        seen_at = now()
        last = self._history[-1].id if self._history else None
        handed_in = self.handed_in(last)
        typed = {row.field: row.text for row in self._fields.values() if row.text is not None}
        return Contents(
            {**handed_in, **typed},
            self.other_texts(),
            last,
            any(text.strip() != handed_in.get(name, "").strip() for name, text in typed.items()),
            seen_at,
        )

    def other_texts(self) -> dict[str, str]:
        return {name: row.other_text for name, row in self._fields.items() if row.other_text}

    def handed_in(self, submission_id: int | None) -> dict[str, str]:
        """One of this student's submissions, as the fields of the form."""
        if not submission_id or all(each.id != submission_id for each in self._history):
            return {}
        query = select(Content.uploaded_answers).filter_by(submission_id=submission_id)
        values = {**(self._db.scalar(query) or {}), **self.typed_answers(submission_id)}
        if submissions.file_names(self._db, submission_id) == [PASTED_NAME]:
            pasted = submissions.files_of(self._db, submission_id)[PASTED_NAME]
            values[CODE] = pasted.decode(errors="replace")
        return values

    def typed_answers(self, submission_id: int) -> dict[str, str]:
        query = select(Content.answers).filter_by(submission_id=submission_id)
        return dict(self._db.scalars(query).one())

    def save(self, edits: Sequence[Edit]) -> None:
        fields = self._fields
        if len({*fields, *(edit.field for edit in edits)}) > MAX_FIELDS:
            message = f"A draft holds at most {MAX_FIELDS:,} fields."
            raise Refusal(message, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        for edit in edits:
            if edit.field not in fields:
                times = {"typed_at": edit.typed_at, "saved_at": now()}
                fields[edit.field] = DraftField(**self._key, field=edit.field, page="", **times)
            self._apply(fields[edit.field], edit)
        self._db.add_all(fields.values())

    def clear(self, values: Mapping[str, str], page: str, seen_at: datetime) -> None:
        """Forget what `page` has handed in, but not what another has typed since `seen_at`."""
        unseen = self.typed_elsewhere(page, seen_at)
        for name in list(self._fields):
            if name not in unseen or unseen[name].strip() == values.get(name, "").strip():
                self._db.delete(self._fields.pop(name))
        self.keep_files({})

    def typed_elsewhere(self, page: str, seen_at: datetime) -> dict[str, str]:
        return {
            name: row.text
            for name, row in self._fields.items()
            if row.text is not None and row.page != page and row.saved_at > seen_at
        }

    def keep_files(self, files: Mapping[str, bytes]) -> None:
        """Store a refused form's files, since a browser cannot refill a file field."""
        for file in rows(self._db, DraftFile, **self._key):
            self._db.delete(file)
        self._db.add_all(DraftFile(**self._key, name=n, data=data) for n, data in files.items())

    def kept_names(self) -> Sequence[str]:
        return [file.name for file in rows(self._db, DraftFile, **self._key)]

    def kept_files(self) -> dict[str, bytes]:
        query = select(DraftFile.name, DraftFile.data).filter_by(**self._key)
        return {file.name: file.data for file in self._db.execute(query.order_by(DraftFile.id))}

    @property
    def last_attempt(self) -> StoredSubmission | None:
        return next(reversed(submissions.gradable(self._history)), None)

    @cached_property
    def _fields(self) -> dict[str, DraftField]:
        return {row.field: row for row in rows(self._db, DraftField, **self._key)}

    def _apply(self, row: DraftField, edit: Edit) -> None:
        """Store an edit, which may come long after it was typed if the browser was offline."""
        is_elsewhere = row.text is not None and row.page != edit.page
        last = self._history[-1] if self._history else None
        if is_elsewhere and row.typed_at > edit.typed_at:
            _set_aside(row, edit.text, row.text)
        elif row.text is None and last and last.arrived_at > edit.typed_at:
            _set_aside(row, edit.text, self.handed_in(last.id).get(edit.field))
        else:
            if is_elsewhere and row.saved_at > edit.seen_at:
                _set_aside(row, row.text, edit.text)
            row.text, row.page = edit.text, edit.page
            row.typed_at, row.saved_at = edit.typed_at, now()


def _set_aside(row: DraftField, text: str | None, winner: str | None) -> None:
    """Keep the text that lost, unless the winner only goes on from it."""
    if text and not (winner or "").strip().startswith(text.strip()):
        row.other_text = text
