import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.grades.spreadsheet import safe_cell
from grader.lms.tables import number_in, read_table


def table_of(tmp_path, data):
    path = tmp_path / "marks.csv"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_table(path, ["student"])


@pytest.mark.parametrize(
    "data",
    [
        "student,extra points\n007,1.5\n",
        "\ufeffSTUDENT ; Extra_Points\r\n 007 ;1,5\r\n;\r\n",
        "Student\tExtra points\r007\t1,50".encode("utf-16"),
        'Student marks, week 1\n\n,\nstudent,extra points\n\n007,"1,5"\n',
        "sep=;\nStudent;\nStudent;Extra points\n007;+1,5\n",
        'student, extra points\n007, "1,5"\n',
        'student,"extra\npoints"\n007,1.5\n',
    ],
)
def test_every_way_of_saving_reads_alike(tmp_path, data):
    table = table_of(tmp_path, data)
    student, points = table.column("student"), table.column("points", "extra points")
    assert [(row[student], number_in(row[points])) for row in table.rows] == [("007", 1.5)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "header row"),
        (b"PK\x03\x04", "as CSV"),
        ('student,points\n"s1,1\ns2,2\n', "line 2: a quotation mark"),
    ],
)
def test_bad_tables_name_the_cause(tmp_path, data, cause):
    with pytest.raises(GraderError, match=cause):
        table_of(tmp_path, data)


@settings(derandomize=True)
@given(st.text("=+-@;\t\r\n\" a'"), st.sampled_from(";\t"))
def test_no_cell_starts_a_formula_under_any_separator(text, separator):
    rows = csv.reader(io.StringIO(safe_cell(text), newline=""), delimiter=separator)
    assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row)


def test_ordinary_text_is_unchanged():
    assert safe_cell("One-Two, Student <a@example.edu>") == "One-Two, Student <a@example.edu>"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_accents_are_read_and_written_back(tmp_path, encoding):
    data = "student,comment\r\nJosé Núñez,Très bien – 5 €\r\n".encode(encoding)
    table = table_of(tmp_path, data)
    assert table.rows[0].cells == ["José Núñez", "Très bien – 5 €"]
    assert table.content() == data


@pytest.mark.parametrize("data", [b"student\n\x81\x8d\n", b"\xef\xbb\xbfstudent\nJos\xe9\n"])
def test_another_encoding_is_refused(tmp_path, data):
    with pytest.raises(GraderError, match="CSV UTF-8"):
        table_of(tmp_path, data)


def test_a_title_with_a_colon_is_no_header(tmp_path):
    assert table_of(tmp_path, "Student: list\nstudent\ns1\n").header == ["student"]
