"""Long lists of people or their work, searched and shown a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Query
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session
from typing_extensions import Unpack

from ...grades.names import folded
from ..storage.tables import Member

PAGE_SIZE = 100


@dataclass(frozen=True)
class Page:
    rows: Sequence[Any]
    total: int
    number: int
    search: str

    @property
    def last(self) -> int:
        return max(1, -(-self.total // PAGE_SIZE))


@dataclass(frozen=True)
class Listing:
    search: Annotated[str, Query(max_length=200)] = ""
    page: Annotated[int, Query(ge=1, le=1_000_000)] = 1

    @property
    def words(self) -> list[str]:
        return folded(self.search).replace(",", " ").split()

    def page_of(self, rows: Sequence[Any], text_of: Callable[[Any], str]) -> Page:
        """The requested page of the `rows` whose text has every word of the search."""
        for word in self.words:
            rows = [row for row in rows if word in folded(text_of(row))]
        shown = rows[(self.page - 1) * PAGE_SIZE :][:PAGE_SIZE]
        return Page(shown, len(rows), self.page, self.search.strip())

    def read(self, db: Session, query: "Select[Unpack[tuple[Any, ...]]]") -> Page:
        """The requested page of `query`, which must be ordered and must include `Member`."""
        for word in self.words:
            query = query.where(Member.sort_key.contains(word, autoescape=True))
        total = db.scalar(select(func.count()).select_from(query.order_by(None).subquery()))
        rows = db.execute(query.limit(PAGE_SIZE).offset((self.page - 1) * PAGE_SIZE)).all()
        return Page(rows, total or 0, self.page, self.search.strip())


RequestedListing = Annotated[Listing, Depends()]
