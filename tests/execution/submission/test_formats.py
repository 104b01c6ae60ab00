import json
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UnreadableUpload
from grader.execution.loading import Program
from grader.execution.protocol import Wanted
from grader.execution.submission import Cell, read_submission
from grader.execution.submission.limits import MAX_CELLS, MAX_CODE_BYTES
from tests.execution.submission.packing import CODE, paths, zipped

TEXT = CODE.decode()
CELL = {"cell_type": "code", "source": TEXT.splitlines(keepends=True)}


def notebook(*cells, **more):
    return json.dumps({"cells": cells, **more}, indent=1).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_script_as_editors_save_it(encoding, line_end):
    text = f"# coding: {encoding}\n# Größe\nlänge = 42\ndef f():\n    return länge\n"
    submission = read_submission({"hw.py": text.replace("\n", line_end).encode(encoding)})
    with closing(Program(submission)) as program:
        [(function, _)] = program.load_together([Wanted("f")])
    assert function() == 42


@pytest.mark.parametrize(
    "name", ["hw", "HW.PY", "hw.py.py", "hw.txt", "hw.ipynb", "hw.ipynb.txt", "hw.json", "hw.pdf"]
)
def test_contents_count_and_names_do_not(name):
    assert read_submission({name: CODE}).sources[0].code == (Cell(TEXT),)
    assert read_submission({name: notebook(CELL)}).sources[0].code == (Cell(TEXT, 1),)
    assert paths(read_submission({name: zipped({"a.py": CODE})})) == ["a.py"]


@pytest.mark.parametrize(
    "content",
    [
        {"nbformat": 1, "cells": [{"cell_type": "code", "code": TEXT}]},
        {
            "nbformat": 2,
            "worksheets": [{"cells": [{"cell_type": "code", "input": TEXT.split("\n")}]}],
        },
        {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": [TEXT]}]}]},
        {"nbformat": 9, "metadata": {"colab": {}, "kernelspec": None}, "cells": [CELL]},
        {"metadata": 3, "cells": [{"source": TEXT.replace("\n", "\r\n")}, None, {"source": 1}]},
    ],
)
def test_any_version_of_notebook(content):
    assert read_submission({"hw.ipynb": json.dumps(content).encode()}).sources[0].code == (
        Cell(TEXT, 1),
    )


def test_cells_are_numbered_among_all_cells():
    data = notebook({"cell_type": "markdown", "source": "Title"}, {**CELL, "source": []}, CELL)
    (source,) = read_submission({"hw.ipynb": data}).sources
    assert (source.code, source.prose) == ((Cell(TEXT, 3),), (Cell("Title", 1),))


@pytest.mark.parametrize("name", ["hw.ipynb", "hw"])
def test_large_outputs_are_dropped(name):
    data = notebook({"outputs": [{"data": {"image/png": "A" * 20_000_000}}], **CELL})
    submission = read_submission({name: data, "k.txt": b"1"})
    assert (submission.sources[0].code, submission.files) == ((Cell(TEXT, 1),), {"k.txt": b"1"})


def test_a_report_that_quotes_code_is_not_code():
    files = {"hw.py": CODE, "README.md": b"Write:\n" + CODE, "report.tex": CODE, "hw.html": CODE}
    assert paths(read_submission(files)) == ["hw.py"]


UNREADABLE = [
    ("hw.py", b"", "is empty"),
    ("hw.py", b"\xef\xbb\xbf\r\n", "is empty"),
    ("hw.py", b"%PDF-1.7\n" + CODE, "PDF"),
    ("hw.py", b"{\\rtf1\\ansi " + CODE, "RTF"),
    ("hw.py", bytes(5000), "binary"),
    ("hw.py", b"#" * (MAX_CODE_BYTES + 1), "limit of 2 MB of code"),
    ("hw.ipynb", b"\n<!DOCTYPE html>\n" + CODE, "web page"),
    ("hw.ipynb", notebook(CELL)[:-30], "cut off"),
    ("hw.ipynb", notebook(CELL).replace(b'"code",', b'"code"'), "damaged at line 5"),
    ("hw.ipynb", notebook(CELL).replace(b"[\n", b"[\n<<<<<<< HEAD\n"), "Git merge"),
    ("hw.ipynb", b'{"cells": ' + b"[" * 100_000, "damaged"),
    ("hw.ipynb", notebook(), "no cells"),
    ("hw.ipynb", notebook(*[{}] * (MAX_CELLS + 1)), "10,000 cells"),
    ("hw.ipynb", b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
    ("hw.docx", zipped({"[Content_Types].xml": b"<a/>", "word/document.xml": CODE}), "Word"),
    ("hw.zip", zipped({"a.py": CODE})[:-30], "cut off"),
]


@pytest.mark.parametrize(("name", "data", "cause"), UNREADABLE, ids=[c for _, _, c in UNREADABLE])
def test_the_cause_is_named(name, data, cause):
    with pytest.raises(UnreadableUpload, match=f"{name} .*{cause}"):
        read_submission({name: data})


def test_a_bad_file_beside_a_good_one_is_a_note():
    files = {"a.py": CODE, "b.ipynb": b'{"cells": [', "c.pdf": b"%PDF-1.4", "__init__.py": b""}
    submission = read_submission(files)
    assert paths(submission) == ["a.py"]
    assert ["b.ipynb" in note for note in submission.notes] == [True]


def test_nothing_at_all():
    with pytest.raises(UnreadableUpload, match="no files"):
        read_submission({".DS_Store": b"x"})


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from([notebook(CELL), zipped({"d/a.py": CODE, "b.py": CODE})]), st.data())
def test_damage_is_refused_or_read_but_never_a_crash(sound, data):
    damaged = bytearray(sound)
    for position in data.draw(st.lists(st.integers(0, len(sound) - 1), max_size=4)):
        damaged[position] = data.draw(st.integers(0, 255))
    try:
        assert read_submission({"hw.ipynb": bytes(damaged)}).sources
    except UnreadableUpload as error:
        assert "Hand in" in str(error) or "limit" in str(error)
