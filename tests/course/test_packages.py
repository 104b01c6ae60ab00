import importlib.util

import pytest

from grader.cli import main
from tests.courses import DOUBLE, DOUBLE_REFERENCE, write_course


@pytest.fixture
def course(tmp_path, monkeypatch):
    if importlib.util.find_spec("pyarrow") or importlib.util.find_spec("cv2"):
        pytest.skip("needs a machine without pyarrow and OpenCV")
    needy = DOUBLE.replace("double", "twice") + "packages: [pyarrow.compute, cv2]\n"
    reference = "import cv2\n" + DOUBLE_REFERENCE.replace("double", "twice")
    write_course(tmp_path, double=(DOUBLE, DOUBLE_REFERENCE), twice=(needy, reference))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_validate_says_what_it_left_out(course, capsys):
    assert main(["validate", "--seeds", "1", "--jobs", "1"]) == 0
    out = capsys.readouterr().out
    assert "Left out for want of libraries: twice." in out
    assert "pip install opencv-python pyarrow" in out
    assert "2 of 2 sound" in out
    assert main(["validate", "twice", "--jobs", "1"]) == 1


def test_grade_says_what_to_install_and_grades_nobody(course, capsys):
    (course / "ann.py").write_text(DOUBLE_REFERENCE)
    assert main(["grade", "hw", "ann.py", "--out", "out"]) != 0
    assert "twice needs opencv-python, pyarrow" in capsys.readouterr().err
    assert not (course / "out").exists()
