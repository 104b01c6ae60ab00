"""A database that version 0.1.0 wrote opens with everything in it.

`samples/database_0001.json` holds a course, the rows that the 0.1.0 server stored while it was
used through its pages, and what it then showed to each person. Never edit it to suit a migration.
"""

import base64
import json
from contextlib import closing
from datetime import datetime

import pytest
from alembic import command
from sqlalchemy import DateTime, LargeBinary, MetaData, func, null, select

from grader.course.seeds import SECRET_VARIABLE
from grader.server import grades
from grader.server.data_folder import DataFolder
from grader.server.storage.columns import now
from grader.server.storage.database import _migration_config
from grader.server.storage.tables import Coursework, GradeRecord
from tests.lms.lti.lms import Lms
from tests.server.harness import (
    HALF_RIGHT,
    SAMPLE_COURSE,
    eventually,
    field,
    rows,
    running_server,
    words,
)

TEXT = SAMPLE_COURSE.with_name("database_0001.json").read_text("utf-8")
OLD = json.loads(TEXT)
SHOWN = OLD["shown"]


def restore(connection, tables):
    """Build the first schema and fill it. Expiry dates move on, as if it were written just now."""
    command.upgrade(_migration_config(connection), "0001")
    age = now().replace(tzinfo=None) - datetime.fromisoformat(OLD["written_at"])
    schema = MetaData()
    schema.reflect(connection)

    def value(column, stored):
        if stored is None:
            return null()
        if isinstance(column.type, DateTime):
            moment = datetime.fromisoformat(stored)
            return moment + age if column.name == "expires_at" else moment
        return base64.b64decode(stored) if isinstance(column.type, LargeBinary) else stored

    for table in schema.sorted_tables:
        for row in tables.get(table.name, ()):
            values = {name: value(table.c[name], stored) for name, stored in row.items()}
            connection.execute(table.insert().values(values))
        if connection.dialect.name == "postgresql" and "id" in table.c:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            connection.execute(select(func.setval(sequence, func.max(table.c.id))))


@pytest.fixture(scope="module")
def old_lms(new_database):
    """One for each database, since it remembers the address of the server."""
    with closing(Lms()) as lms:
        for user in ("student-1", "student-2"):
            lms.enrol(user)
        yield lms


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory, new_database, old_lms):
    folder, url = tmp_path_factory.mktemp("upgrade"), new_database()
    for name, text in OLD["course"].items():
        (folder / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "course" / name).write_text(text)
    tables = json.loads(TEXT.replace("http://lms.invalid", old_lms.url))["tables"]
    for delivery in tables["deliveries"]:
        delivery["next_try_at"] = delivery["next_try_at"] and "2190-01-01 00:00:00"
    with closing(DataFolder(folder / "data").database(url)) as old, old.engine.begin() as database:
        restore(database, tables)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(SECRET_VARIABLE, OLD["secret"])
        with running_server(folder / "data", url, folder / "course") as server:
            patch.undo()
            old_lms.tool_url = server.url
            yield server


def with_old_session(server, name):
    user = server.stranger()
    user.http.cookies.update(SHOWN[name]["cookies"])
    return user.arrive(user.http.get(SHOWN[name]["home"]))


def check_grades(server):
    for name, shown in SHOWN.items():
        user = with_old_session(server, name)

        def api(path, user=user, token=shown["token"]):
            return user.get(f"/api/v1/{path}", headers={"Authorization": f"Bearer {token}"}).json()

        listed = {each["id"]: each for each in api("assignments")}
        for each in shown["assignments"]:
            assert each.items() <= listed[each["id"]].items(), name
        for each in shown["submissions"]:
            # An upload that used no attempt has no score now, where that version said 0.
            expected = each | {"score": None} if "unreadable" in each.values() else each
            assert expected.items() <= api(f"submissions/{each['id']}").items(), name
        for id, grade in shown["pages"].items():
            assert grade in user.read(f"assignments/{id}"), name
        for id, table in shown["csv"].items():
            exported = rows(user.get(f"assignments/{id}/grades.csv"))
            found = {row["student"]: {key: row[key] for key in table[0]} for row in exported}
            for row in table:
                assert found[row["student"]]["score"] == row["score"], (id, row)
                assert not row["score"] or found[row["student"]] == row


def test_old_sessions_and_tokens_show_the_grades_that_the_old_server_showed(upgraded):
    check_grades(upgraded)


def test_the_grades_are_the_same_when_worked_out_again(upgraded):
    with upgraded.backend.database.writing() as db:
        for record in db.scalars(select(GradeRecord)).all():
            rules = upgraded.backend.assignments.rules(db.get_one(Coursework, record.coursework_id))
            grades.refresh(db, rules, record.member_id, grades.Cause("Test", "Worked out again"))
    check_grades(upgraded)


def test_old_sign_in_links_work(upgraded):
    for shown in SHOWN.values():
        if shown["link"]:
            assert upgraded.signed_in(upgraded.backend.link(shown["link"])).home == shown["home"]


def test_every_upload_and_report_can_be_read(upgraded):
    teachers = [with_old_session(upgraded, name) for name in ("Teacher", "LMS teacher")]
    course_of = {each["id"]: each["cohort_id"] for each in OLD["tables"]["members"]}
    for submission in OLD["tables"]["submissions"]:
        home = f"/courses/{course_of[submission['member_id']]}"
        teacher = next(each for each in teachers if each.home == home)
        path = f"submissions/{submission['id']}"
        assert f"Seed {submission['seed']}" in teacher.read(path)
        for file in OLD["tables"]["files"]:
            if file["submission_id"] == submission["id"]:
                content = teacher.get(f"{path}/files/{file['id']}").content
                assert content == base64.b64decode(file["data"])


def test_marks_comments_and_the_log_are_kept(upgraded):
    teacher = with_old_session(upgraded, "Teacher")
    *_, quiz = (each["id"] for each in SHOWN["Ben"]["submissions"] if each["score"] == 2.5)
    assert teacher.get(f"assignments/quiz/marking/{quiz}/essay").text.count(" checked") == 2
    assert "Too vague. Half." in with_old_session(upgraded, "Ben").read(f"submissions/{quiz}")
    assert "Shown in class" in with_old_session(upgraded, "Dan").read("assignments/lab")
    assert "1 waiting" in teacher.read("assignments/quiz/marking")
    log = teacher.read("assignments/lab/log")
    assert "Teacher Applied a regrade, lowering no score" in log
    assert "Teacher Override: Shown in class Dan 10 → 12.5" in log


def test_a_regrade_with_the_same_files_moves_only_the_held_score(upgraded):
    teacher = with_old_session(upgraded, "Teacher")
    for id, changed in (("lab", 1), ("quiz", 0)):
        shown = teacher.preview(id)
        assert f"would change: {changed}," in words(shown)
        teacher.do(f"assignments/{id}/regrade/discard", batch=field(shown, "batch"))


def test_the_lms_link_and_its_deliveries_go_on(upgraded, old_lms):
    teacher = upgraded.launched(old_lms, user="teacher", role="staff", assignment=None)
    assert teacher.home == SHOWN["LMS teacher"]["home"]
    deliveries = teacher.read("assignments/lab/deliveries")
    assert "20 / 20 ✓ Delivered" in deliveries
    assert "10 / 20 … Waiting" in deliveries
    upgraded.launched(old_lms, user="student-3", assignment=None).submit(HALF_RIGHT)
    assert eventually(lambda: old_lms.grade("student-3")) == 0.5
