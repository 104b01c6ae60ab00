"""`grader term`, with slips in what it is given."""

import csv

import pytest

from grader import Results
from grader.cli import main
from tests.batch.harness import RIGHT


@pytest.fixture
def term(room, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    room.set_course("timezone: UTC\ndue: 2020-03-04\n")
    room.hand_in({"ada.py": RIGHT})
    (tmp_path / "class.csv").write_text("Username,Name\nada,Ada Quill\nbo,=Bo\ncy,Cy Oh\n")
    room.grade("--roster", "class.csv")

    def term(*words, code=0):
        assert main(["term", *words]) == code
        return "".join(capsys.readouterr())

    return term


def test_an_absent_student_with_an_extension_has_no_zero(room, term, tmp_path):
    Results(room.out).extend("bo", until="2190-01-01")
    term("out", "out/results.json")
    lines = (tmp_path / "term" / "term.csv").read_text("utf-8-sig").splitlines()
    found = {row["name"]: row["hw (/10)"] for row in csv.DictReader(lines)}
    assert found == {"Ada Quill": "10", "'=Bo": "Not due", "Cy Oh": "0"}


def test_a_moodle_export_keeps_each_row_that_any_column_fills(term, tmp_path):
    head = "First name,Last name,Assignment: First (Real),Manual item: Term (Real)\n"
    (tmp_path / "lms.csv").write_text(head + "Ada,Quill,-,-\nCy,Oh,-,-\nDi,No,-,-\n")
    settings = "columns: {hw: First}\nout_of: {hw: 50}\ntotal_column: Term\nexcused: {zed: hw}\n"
    (tmp_path / "term.yaml").write_text(settings)
    assert "`excused` names zed, who is not in the class" in term("out", "--into", "lms.csv")
    filled = (tmp_path / "term" / "filled-lms.csv").read_text()
    assert filled == head + "Ada,Quill,50,100\nCy,Oh,-,0\n"


def test_a_wrong_folder_is_refused_and_nothing_is_replaced(term, tmp_path):
    assert "is not a results folder" in term("class", code=1)
    assert "belongs to a results folder" in term("out", "--out", "out/reports", code=1)
    (tmp_path / "term.csv").write_text("mine")
    assert "has a term.csv of its own" in term("out", "--out", ".", code=1)
    assert (tmp_path / "term.csv").read_text() == "mine"
