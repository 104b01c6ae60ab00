import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from grader.execution.sandbox import shared_data
from grader.execution.sandbox.scratch import SCRATCH_BYTES
from grader.execution.sandbox.shared_data import LARGE_BYTES, SharedData
from grader.execution.submission import read_submission
from tests.execution.sandbox.tasks import run, task, values

DATA = {"sets/large.bin": b"x" * LARGE_BYTES, "small.txt": b"small"}
READ = """
import os
def f():
    with open("sets/large.bin", "rb") as file:
        return file.read(3), os.path.getsize(file.name), os.path.realpath(file.name)
"""


def read(runner, data=DATA):
    return values(run(runner, READ, data=data))[0]


def test_a_large_file_is_written_once_for_all_students(sealed):
    look = "import os\ndef f(): return os.stat('sets/large.bin').st_mtime_ns"
    assert values(run(sealed, look, data=DATA)) == values(run(sealed, look, data=DATA))
    assert read(sealed)[:2] == (b"xxx", LARGE_BYTES)


def test_no_student_can_change_the_shared_file(sealed):
    change = """
    import os
    def f(path):
        refused = []
        os.chmod(path, 0o666)
        for deed in (
            lambda: open(path, "ab").close(),
            lambda: os.open(path, os.O_RDONLY | os.O_TRUNC),
            lambda: os.unlink(path),
            lambda: os.rename(path, "mine"),
            lambda: open(path + ".new", "w").close(),
        ):
            try:
                deed()
            except OSError:
                refused.append(True)
        return len(refused)
    """
    assert values(run(sealed, change, read(sealed)[2], data=DATA)) == [5]
    assert read(sealed)[:2] == (b"xxx", LARGE_BYTES)


def test_a_later_run_cannot_read_data_that_is_not_its_own(sealed):
    look = """
    import os
    def f(path):
        store = os.path.normpath(path + "/../../../..")
        for each in (path, *(f"{store}/data-{number}" for number in range(9))):
            try:
                return open(each, "rb").read(3)
            except OSError:
                pass
    """
    assert values(run(sealed, look, read(sealed)[2])) == [None]


def test_code_that_saves_over_its_data_changes_only_its_own(sealed):
    save = """
    import os
    def f(mode):
        os.rename("sets/large.bin", "moved.bin")
        with open("moved.bin", mode) as file:
            file.write(b"ab")
        return open("moved.bin", "rb").read(3)
    """
    seen = [values(run(sealed, save, mode, data=DATA))[0] for mode in ("wb", "r+b", "ab")]
    assert seen == [b"ab", b"abx", b"xxx"]
    assert read(sealed)[:2] == (b"xxx", LARGE_BYTES)


def test_other_content_under_the_same_name_is_not_mistaken_for_it(confined):
    other = {"sets/large.bin": b"y" * LARGE_BYTES}
    assert [read(confined, data)[0] for data in (DATA, other, DATA)] == [b"xxx", b"yyy", b"xxx"]


@pytest.mark.parametrize("size", [LARGE_BYTES, SCRATCH_BYTES + 1])
def test_a_case_can_replace_a_large_file(confined, size):
    plain = task("f", calls=2, data={"sets/large.bin": b"x" * size})
    calls = (replace(plain.calls[0], files={"sets/large.bin": b"own"}), plain.calls[1])
    for files in ({"a.py": READ}, {"hw/a.py": READ, "hw/sets/large.bin": "old", "b.txt": ""}):
        upload = read_submission({name: text.encode() for name, text in files.items()})
        (result,) = confined.run(upload, [replace(plain, calls=calls * 2)])
        assert [start for start, *_ in values(result)] == [b"own", b"xxx"] * 2


def database(path, size, journal):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            f"pragma journal_mode = {journal}; create table t as select 7 x, zeroblob({size}) y"
        )
    return {"course.db": path.read_bytes()}


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_database_too_large_to_copy_can_be_queried(sealed, tmp_path, journal):
    query = """
    import sqlite3
    def f():
        db = sqlite3.connect("course.db")
        db.execute("create temp table mine as select x from t")
        return db.execute("select x from mine").fetchall()
    """
    data = database(tmp_path / "db", SCRATCH_BYTES, journal)
    assert values(run(sealed, query, data=data)) == [[(7,)]]


def test_code_that_writes_to_a_large_database_changes_only_its_own(sealed, tmp_path):
    insert = """
    import sqlite3
    def f():
        with sqlite3.connect("course.db") as db:
            db.execute("insert into t values (1, '')")
        return db.execute("select sum(x) from t").fetchone()[0]
    """
    data = database(tmp_path / "db", LARGE_BYTES, "wal")
    assert [values(run(sealed, insert, data=data)) for _ in range(2)] == [[8], [8]]


def test_the_store_drops_the_files_unused_for_longest(tmp_path, monkeypatch):
    monkeypatch.setattr(shared_data, "_KEPT_BYTES", 2 * LARGE_BYTES)
    shared = SharedData(tmp_path, tmp_path / "scratch", is_jailed=False)
    for letter in (b"a", b"b", b"a", b"c"):
        with shared.shown_to([task("f", data={"x": letter * LARGE_BYTES})]):
            pass
    assert {path.read_bytes()[:1] for path in tmp_path.glob("data-*")} == {b"a", b"c"}
