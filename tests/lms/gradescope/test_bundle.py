import os
import shutil
import subprocess
import zipfile

import pytest

from grader.cli import main


def build(course, out, assignment="week"):
    return main(["gradescope", assignment, "--course", str(course), "--out", str(out)])


@pytest.fixture
def own_course(course, tmp_path):
    return shutil.copytree(course, tmp_path / "course")


def test_the_scripts_are_executable_and_at_the_root(bundle):
    with zipfile.ZipFile(bundle) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111 == 0o111
            assert archive.read(script).startswith(b"#!/usr/bin/env bash\n")
    assert bundle.stat().st_mode & 0o077 == 0


def test_it_holds_only_what_the_assignment_needs(bundle):
    names = zipfile.ZipFile(bundle).namelist()
    assert sorted(name for name in names if name.startswith("course/")) == [
        "course/assignments/week.yaml",
        "course/exercises/double.yaml",
        "course/exercises/triple.yaml",
        "course/reference/double.py",
        "course/reference/triple.py",
    ]
    assert not [name for name in names if name.endswith(".pyc") or "/builtin/" in name]


def test_packages_are_required_by_the_name_that_pip_knows(own_course, tmp_path):
    with (own_course / "reference/double.py").open("a") as reference:
        reference.write("from PIL import Image\nimport math\n")
    with (own_course / "exercises/triple.yaml").open("a") as exercise:
        exercise.write("packages: [hypothesis.strategies]\n")
    assert build(own_course, tmp_path / "a.zip") == 0
    lines = zipfile.ZipFile(tmp_path / "a.zip").read("requirements.txt").decode().splitlines()
    assert lines[-2:] == ["hypothesis", "pillow"]
    assert not [line for line in lines if line.startswith(("sqlalchemy", "eigen"))]


def test_a_broken_reference_stops_the_build(own_course, tmp_path, capsys):
    (own_course / "reference/double.py").write_text("def double(x):\n    return 1 / 0\n")
    assert build(own_course, tmp_path / "a.zip") == 1
    assert "double.py" in capsys.readouterr().err
    assert not (tmp_path / "a.zip").exists()


def test_only_a_zip_is_overwritten(course, tmp_path, capsys):
    assert build(course, tmp_path / "grades.csv") == 1
    assert ".zip" in capsys.readouterr().err


@pytest.mark.parametrize("package", ["pandas", "torch", "torchvision==0.24.1"])
def test_pytorch_is_installed_in_its_cpu_build(bundle, tmp_path, package):
    (tmp_path / "source/package").mkdir(parents=True)
    zipfile.ZipFile(bundle).extract("setup.sh", tmp_path / "source")
    (tmp_path / "source/requirements.txt").write_text(f"numpy\n{package}\n")
    (programs := tmp_path / "venv/bin").mkdir(parents=True)
    for name in ("python", "python3"):
        (programs / name).write_text('#!/bin/sh\necho "$@"\n')
        (programs / name).chmod(0o755)
    env = {"PATH": f"{programs}{os.pathsep}{os.defpath}"}
    calls = subprocess.check_output(["bash", tmp_path / "source/setup.sh"], env=env, text=True)
    (install,) = [line for line in calls.splitlines() if "requirements.txt" in line]
    assert ("--torch-backend cpu" in install) == (package != "pandas")
