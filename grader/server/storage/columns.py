"""Column types that behave alike on SQLite and PostgreSQL."""

from datetime import datetime, timezone

from sqlalchemy import DateTime, Dialect, Text, TypeDecorator

from ...grades.names import folded, sort_key


def now() -> datetime:
    return datetime.now(timezone.utc)


class UtcDateTime(TypeDecorator[datetime]):
    """Stored as UTC with no zone, since SQLite keeps none."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(timezone.utc).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=timezone.utc)


class AnyText(TypeDecorator[str]):
    """Text in which NUL and lone surrogates are replaced, since databases refuse them."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd").encode(errors="replace").decode()


# Ordered by code point, as in SQLite, whatever the locale of a PostgreSQL database.
SORTED_TEXT = AnyText().with_variant(AnyText(collation="C"), "postgresql")


def sort_key_of(*texts: str | None) -> str:
    """A key that sorts by the first of these texts, and can be searched for any of them."""
    given = [text for text in texts if text]
    return "\n".join([*map(sort_key, given[:1]), *map(folded, given)])
