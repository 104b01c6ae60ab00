import gzip
import os
import stat
import zipfile
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UnreadableUpload
from grader.execution.submission import read_path, read_submission, reading
from grader.execution.submission.archives import safe_path, unpack
from grader.execution.submission.limits import MAX_FILES, MAX_NESTING, MAX_UPLOAD_BYTES, MB, Budget
from tests.execution.submission.packing import CODE, paths, tarred, zipped

WORK = {"hw 1/hw.py": CODE, "hw 1/data/k.csv": b"1,2"}
IGNORED = dict.fromkeys(
    [
        "__MACOSX/hw 1/._hw.py",
        "hw 1/.DS_Store",
        "hw 1/hw.py~",
        "hw 1/.git/hooks/a.py",
        "hw 1/.ipynb_checkpoints/hw-checkpoint.py",
        "hw 1/__pycache__/hw.pyc",
        "hw 1/my env/pyvenv.cfg",
        "hw 1/my env/bin/activate_this.py",
        "hw 1/_checks/loading/program.py",
    ],
    CODE,
) | dict.fromkeys(["hw 1/check.py", "hw 1/test_hw.py"], b"from _checks import run\n")


@pytest.mark.parametrize(
    "pack",
    [
        lambda files: files,
        lambda files: {"a.zip": zipped(files)},
        lambda files: {"a.zip": zipped({n.replace("/", "\\"): d for n, d in files.items()})},
        lambda files: {"a.zip": zipped({"inner/b.ZIP": zipped(files)})},
        lambda files: {"a.tar.gz": tarred(files)},
        lambda files: {"a.tar": tarred(files, "w")},
    ],
)
def test_packing_and_ignored_files_make_no_difference(pack):
    submission = read_submission(pack(WORK | IGNORED))
    assert (paths(submission), submission.notes) == (["hw.py"], ())
    assert submission.files == {"hw.py": CODE, "data/k.csv": b"1,2"}


def test_a_folder_reads_like_its_zip(tmp_path):
    for name, data in (WORK | IGNORED).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    assert read_path(tmp_path) == read_submission({"a.zip": zipped(WORK)})


def test_a_students_own_check_py_is_kept():
    assert paths(read_submission({"check.py": b"def run_checks(): pass"})) == ["check.py"]


def test_archives_with_the_same_names_lose_nothing():
    files = {"hw.py": CODE, "a.zip": zipped({"hw.py": CODE}), "b.zip": zipped({"hw.py": CODE})}
    assert paths(read_submission(files)) == ["a.zip/hw.py", "b.zip/hw.py", "hw.py"]


def test_data_files_stay_as_they_are():
    data = {
        "g.json": b'{"cells": [1]}',
        "w.npz": zipped({"a.npy": b"1"}),
        "d.csv.gz": gzip.compress(b"1"),
    }
    assert read_submission({"hw.py": CODE, **data}).files == {"hw.py": CODE, **data}


def test_a_file_and_a_folder_of_one_name():
    assert set(read_submission({"a": b"1", "a/hw.py": CODE}).files) == {"a/hw.py"}


@settings(derandomize=True)
@given(
    st.lists(st.sampled_from(["..", ".", "/", "\\", "C:", "a", " ", "\0", "é" * 200])).map("".join)
)
def test_a_safe_path_stays_inside(name):
    path = safe_path(name)
    for flavour in (PurePosixPath, PureWindowsPath):
        assert not flavour(path).anchor
        assert all(part.strip(". ") and len(part.encode()) < 255 for part in flavour(path).parts)
    assert safe_path(path) == path


def test_links_in_archives_are_dropped():
    link = zipfile.ZipInfo("link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    for data in (
        zipped({link: b"../x.py", "../hw.py": CODE}),
        tarred({"l.py": "x", "/hw.py": CODE}),
    ):
        assert unpack("a", data, Budget(), []) == {"hw.py": CODE}


def test_links_and_pipes_in_folders_are_not_read(tmp_path):
    inside, outside = tmp_path / "inside", tmp_path / "outside"
    for folder in (inside, outside):
        folder.mkdir()
        (folder / f"{folder.name}.py").write_bytes(CODE)
    (inside / "link.py").symlink_to(outside / "outside.py")
    (inside / "linked").symlink_to(outside)
    os.mkfifo(inside / "pipe.py")
    assert paths(read_path(inside)) == ["inside.py"]


def test_a_missing_path(tmp_path):
    with pytest.raises(UnreadableUpload, match="cannot be opened"):
        read_path(tmp_path / "hw.py")


def test_a_password_is_named():
    data = bytearray(zipped({"hw.py": CODE}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(UnreadableUpload, match="password"):
        read_submission({"a.zip": bytes(data)})


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: gzip.compress(files["a"])])
def test_the_limit_on_unpacked_size(pack):
    with pytest.raises(UnreadableUpload, match="limit of 1 MB"):
        unpack("a.gz", pack({"a": bytes(2 * MB)}), Budget(size=MB), [])


def test_a_zip_that_understates_its_size():
    data = bytearray(zipped({"a": bytes(2 * MB)}))
    at = data.index(b"PK\x01\x02") + 24
    data[at : at + 4] = (10).to_bytes(4, "little")
    with pytest.raises(UnreadableUpload, match="damaged"):
        read_submission({"a.zip": bytes(data)})


def test_one_bad_member_spares_the_others():
    odd = zipfile.ZipInfo("data.csv")
    odd.compress_type = zipfile.ZIP_BZIP2
    submission = read_submission({"a.zip": zipped({odd: b"1", "hw.py": CODE})})
    assert paths(submission) == ["hw.py"]
    assert "data.csv is compressed in an unusual way" in submission.notes[0]


def test_the_limit_on_upload_size(tmp_path):
    with (tmp_path / "hw.py").open("wb") as file:
        file.truncate(MAX_UPLOAD_BYTES + 1)
    with pytest.raises(UnreadableUpload, match="limit of 100 MB"):
        read_path(tmp_path)


def test_the_limit_on_files_does_not_count_ignored_ones():
    many = range(MAX_FILES + 1)
    assert read_submission({"a.zip": zipped({"hw.py": CODE} | {f".git/{n}": b"" for n in many})})
    with pytest.raises(UnreadableUpload, match="5,000 files"):
        read_submission({"a.zip": zipped({f"{n}.txt": b"" for n in many})})


def test_the_limit_on_nesting():
    files = {"hw.py": CODE}
    for _ in range(MAX_NESTING):
        files = {"a.zip": zipped(files)}
    assert paths(read_submission(files)) == ["hw.py"]
    with pytest.raises(UnreadableUpload, match="limit of 4 archives"):
        read_submission({"a.zip": zipped(files)})


def test_the_largest_data_is_left_out_with_a_note(monkeypatch):
    monkeypatch.setattr(reading, "MAX_KEPT_BYTES", MB)
    submission = read_submission({"hw.py": CODE, "big.npy": bytes(MB), "small.npy": b"1"})
    assert set(submission.files) == {"hw.py", "small.npy"}
    assert "big.npy was left out" in submission.notes[0]
