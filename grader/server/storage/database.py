"""Connections, transactions and migrations."""

import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import (
    URL,
    Connection,
    Dialect,
    Engine,
    Select,
    bindparam,
    create_engine,
    event,
    func,
    make_url,
    select,
)
from sqlalchemy.exc import ArgumentError, DBAPIError, DisconnectionError
from sqlalchemy.orm import Session, sessionmaker
from sqlalchemy.pool import ConnectionPoolEntry

from ...errors import GraderError
from .tables import Base

BATCH_SIZE = 25
_TRUSTED_SECONDS = 0.5
_SERVER_LOCK = 0x6569_6765
_TAKE_WRITE_LOCK = select(func.pg_advisory_xact_lock(_SERVER_LOCK + 1))

T = TypeVar("T")
Row = TypeVar("Row", bound=Base)


class Database:
    """Transactions that write run one at a time, so each can check and then change safely."""

    def __init__(self, url: str | URL) -> None:
        self.engine = for_reading = _engine(url)
        if self.engine.name == "postgresql":
            self.engine = for_reading.execution_options(isolation_level="READ COMMITTED")
        self._sessions = sessionmaker(self.engine, expire_on_commit=False)
        self._readers = sessionmaker(for_reading, autoflush=False)
        self._write_lock = threading.Lock()

    @property
    def files(self) -> list[Path]:
        """Where the data lies on this machine, as far as is known."""
        if self.engine.name != "sqlite":
            return []
        return [Path(f"{self.engine.url.database}{suffix}") for suffix in ("", "-wal", "-shm")]

    def reading(self) -> Session:
        return self._readers()

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction that no other writer overlaps. It is on disk once the block ends."""
        with self._write_lock, self._sessions.begin() as session:
            self._exclude_other_processes(session)
            yield session

    def write_each(self, items: Sequence[T], write: Callable[[Session, T], None]) -> None:
        """Call `write` for each item, in short transactions so that uploads get in between."""
        for start in range(0, len(items), BATCH_SIZE):
            with self.writing() as session:
                for item in items[start : start + BATCH_SIZE]:
                    write(session, item)
            # The lock is not fair: without a pause this thread would take it straight back.
            time.sleep(0.002)

    @contextmanager
    def owned(self) -> Iterator[None]:
        """Refuse a second server. The lock on the data folder does this for SQLite."""
        with self._connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            is_shared = self.engine.name == "postgresql"
            if is_shared and not connection.scalar(select(func.pg_try_advisory_lock(_SERVER_LOCK))):
                raise GraderError("Another grader server is using this database.")
            yield

    def migrate(self) -> None:
        with self._connect() as connection, connection.begin():
            if self.engine.name == "sqlite":
                # Python's driver would commit each change of schema on its own.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            self._exclude_other_processes(connection)
            config = _migration_config(connection)
            known = {each.revision for each in ScriptDirectory.from_config(config).walk_revisions()}
            if MigrationContext.configure(connection).get_current_revision() not in {None, *known}:
                raise GraderError("The database is from a newer eigen-grader. Upgrade to use it.")
            command.upgrade(config, "head")

    def close(self) -> None:
        self.engine.dispose()

    def _exclude_other_processes(self, transaction: Session | Connection) -> None:
        """Lock out other processes' writes, as `owned` cannot once PostgreSQL has restarted."""
        if self.engine.name == "postgresql":
            transaction.execute(_TAKE_WRITE_LOCK)

    def _connect(self) -> Connection:
        try:
            return self.engine.connect()
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise GraderError(f"Cannot open the database {self.engine.url}: {cause}") from error


def rows(db: Session, table: type[Row], **values: object) -> Sequence[Row]:
    """The rows that have these values, in the order of their keys."""
    return db.scalars(_rows_query(table, *values), values).all()


@cache
def _rows_query(table: type[Base], *columns: str) -> Select[Any]:
    """Kept, since building a query costs as much as running it."""
    query = select(table).filter_by(**{name: bindparam(name) for name in columns})
    return query.order_by(*table.__mapper__.primary_key)


def _migration_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection, "target_metadata": Base.metadata})
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


def _engine(address: str | URL) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError) as error:
        raise GraderError("DATABASE_URL should look like postgresql://USER@HOST/NAME.") from error
    # Last in, first out, since the connection that was just used has the warmest caches.
    pool = {"pool_size": 10, "max_overflow": 60, "pool_use_lifo": True}
    if url.get_backend_name() in ("postgres", "postgresql"):
        # A query sees the latest commit either way, and BEGIN and ROLLBACK are round trips.
        url = url.set(drivername="postgresql+psycopg")
        engine = create_engine(url, isolation_level="AUTOCOMMIT", **pool)
        event.listen(engine, "checkout", partial(_ping_if_unused, engine.dialect))
        return engine
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise GraderError("DATABASE_URL must name a PostgreSQL database or an SQLite file.")
    engine = create_engine(url, connect_args={"timeout": 30}, **pool)
    event.listen(engine, "connect", _make_durable)
    return engine


def _ping_if_unused(
    dialect: Dialect, connection: Any, entry: ConnectionPoolEntry, _: object
) -> None:
    """Replace a connection that the server has closed. One that was just used is not asked."""
    last_used, entry.info["used"] = entry.info.get("used", math.inf), time.monotonic()
    if time.monotonic() - last_used > _TRUSTED_SECONDS:
        try:
            dialect.do_ping(connection)
        except dialect.loaded_dbapi.Error as error:
            raise DisconnectionError from error


def _make_durable(connection: sqlite3.Connection, _record: object) -> None:
    for setting in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {setting}")
