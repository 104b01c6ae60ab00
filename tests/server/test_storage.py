import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from grader.errors import GraderError
from grader.server import submissions, tokens
from grader.server.data_folder import DataFolder
from grader.server.storage.database import Database
from grader.server.storage.tables import Base, CourseInstance, Token
from tests.server.harness import running_server


@pytest.fixture
def database(tmp_path, new_database):
    with closing(DataFolder(tmp_path).database(new_database())) as database:
        database.migrate()
        yield database


def test_the_migrations_build_exactly_the_tables(database):
    database.migrate()
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_newer_database_is_refused(database):
    with database.writing() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(GraderError, match="newer eigen-grader"):
        database.migrate()


def test_a_token_is_stored_as_a_digest_and_expires_in_any_zone(database):
    with database.writing() as db:
        secret = tokens.issue(db, "session", None)
    with database.writing() as db:
        token = tokens.find(db, secret, "session")
        assert db.get(Token, secret) is None
        token.expires_at = datetime.now(timezone(timedelta(hours=9))) - timedelta(seconds=1)
    with database.reading() as db:
        assert tokens.find(db, secret, "session") is None


def test_writers_at_once_lose_no_update(database):
    with database.writing() as db:
        db.add(CourseInstance(id=1, title=""))

    def append(writer):
        with writer.writing() as db:
            course = db.get_one(CourseInstance, 1)
            time.sleep(0.01)
            course.title += "x"

    # A second `Database` is what another process has. Only PostgreSQL can be shared with one.
    with closing(Database(database.engine.url)) as other, ThreadPoolExecutor(8) as threads:
        list(threads.map(append, [database, other if other.engine.url.host else database] * 8))
    with database.reading() as db:
        assert db.get_one(CourseInstance, 1).title == "x" * 16


def test_a_second_server_is_refused(server, tmp_path):
    url = server.backend.database.engine.url
    folder = tmp_path if url.host else server.folder
    with (
        pytest.raises(GraderError, match="Another grader server"),
        running_server(folder, url),
    ):
        pass


@pytest.mark.parametrize("url", ["nonsense", "mysql://host.invalid/name", "sqlite://"])
def test_an_unusable_database_url_is_explained(url):
    with pytest.raises(GraderError, match="DATABASE_URL"):
        Database(url)


@pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)
def test_a_connection_that_postgresql_has_closed_is_replaced(database, monkeypatch):
    monkeypatch.setattr("grader.server.storage.database._TRUSTED_SECONDS", 0)
    with database.reading() as db:
        before = db.scalar(text("SELECT pg_backend_pid()"))
    with closing(Database(database.engine.url)) as other, other.reading() as db:
        assert db.scalar(text("SELECT pg_terminate_backend(:pid, 10000)"), {"pid": before})
    with database.reading() as db:
        assert db.scalar(text("SELECT pg_backend_pid()")) != before


def test_a_failed_write_leaves_nothing_though_readers_have_used_its_connection(database):
    with database.reading() as db:
        assert db.scalar(text("SELECT count(*) FROM cohorts")) == 0
    with pytest.raises(ZeroDivisionError), database.writing() as db:
        db.add(CourseInstance(title="Half done"))
        db.flush()
        raise ZeroDivisionError
    with database.reading() as db:
        assert db.scalar(text("SELECT count(*) FROM cohorts")) == 0


@pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("query", "step"),
    [(submissions._HISTORY, 0), (submissions._EARLIER, 0), (submissions._TO_GRADE, -1)],
)
def test_a_members_attempts_are_found_without_reading_everyones(database, query, step):
    query = query.params(coursework=1, member=1, id=1)
    sql = query.compile(compile_kwargs={"literal_binds": True})
    with database.reading() as db:
        plan = db.execute(text(f"EXPLAIN QUERY PLAN {sql}")).all()
    assert "member_id=?" in plan[step].detail
