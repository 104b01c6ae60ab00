import os
import pickle
import zipfile
from datetime import datetime, timezone

import pytest

from grader.errors import GraderError, UnreadableUpload
from grader.grades.people import Origin
from grader.lms import stored_files
from grader.lms.downloads import read_class
from tests.lms.builders import CODE, downloads, uploads_in, wrapped, write_folder, write_zip

IDS = {
    "canvas": ["4101", "4102"],
    "moodle": ["5207", "5208"],
    "blackboard": ["s_one", "s_two"],
    "brightspace": ["70412", "70413"],
    "gradescope": ["00101", "two@example.edu"],
}
PACKINGS = {
    "zip": lambda root, files: write_zip(root / "all.zip", files),
    "folder": lambda root, files: write_folder(root / "all", files),
    "wrapped zip": lambda root, files: write_zip(root / "all.zip", wrapped(files)),
    "wrapped folder": lambda root, files: write_folder(root / "all", wrapped(files)),
    "zip in a folder": lambda root, files: write_zip(root / "all" / "all.zip", files).parent,
}


def students(*paths, **options):
    return [upload.student for upload in read_class(paths, **options).uploads]


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("lms", IDS)
def test_each_lms_is_recognised_however_it_is_packed(tmp_path, lms, packing):
    extras = {"stray.py": CODE, "__MACOSX/._stray.py": "", ".DS_Store": ""}
    found = read_class([PACKINGS[packing](tmp_path, downloads("a", "b")[lms] | extras)])
    uploads = pickle.loads(pickle.dumps(found.uploads))
    assert [(upload.origin.lms, upload.student) for upload in uploads] == [
        (lms, id) for id in IDS[lms]
    ]
    assert [upload.read() for upload in uploads] == [{"hw.py": b"a"}, {"hw.py": b"b"}]
    assert [stray.path.rpartition("/")[2] for stray in found.unmatched] == ["stray.py"]
    assert all(Origin.from_json(one.origin.to_json()) == one.origin for one in uploads)


@pytest.mark.parametrize(
    ("name", "student", "late", "file"),
    [
        ("onestudent_LATE_4101_881_hw-2.py", "4101", True, "hw-2.py"),
        ("one--student_late_4101_881_hw.py", "4101", True, "hw.py"),
        ("team_1_4101_88231_hw.py", "4101", False, "hw.py"),
        ("onestudent_4101_881_2026_11_hw.py", "4101", False, "2026_11_hw.py"),
        ("onestudent_12_881_2026_hw.py", "12", False, "2026_hw.py"),
        ("onestudent_7_31_hw.py", "7", False, "hw.py"),
        ("学生_4101_881_LATE_hw.py", "4101", False, "LATE_hw.py"),
        ("LATE_anon_x7Kp2_881_hw.py", "x7Kp2", True, "hw.py"),
        ("onestudent_4101_text.html", "4101", False, "text.html"),
    ],
)
def test_canvas_names(tmp_path, name, student, late, file):
    upload = uploads_in(tmp_path, {name: CODE, "twostudent_4102_882_hw.py": CODE})[student]
    assert (upload.origin.late, list(upload.read())) == (late, [file])


@pytest.mark.parametrize("ending", ["2026_03_04", "2026_11_14", "229_1_hw", "101_2026_lab"])
def test_numbers_in_plain_names_are_not_canvas_ids(tmp_path, ending):
    folder = write_folder(tmp_path, {f"one_{ending}.py": CODE, f"two_{ending}.py": CODE})
    assert students(folder) == [f"one_{ending}", f"two_{ending}"]


def test_moodle_plugins_subfolders_and_flat_names_join(tmp_path):
    uploads = uploads_in(
        tmp_path,
        {
            "Student One_5207_assignsubmission_file/lib/tools.py": CODE,
            "Student One_5207_assignsubmission_onlinetext/onlinetext.html": "",
            "Participant_5208_assignsubmission_file_my_hw.py": CODE,
            "Default group_assignsubmission_file/hw.py": CODE,
        },
    )
    assert {student: list(upload.read()) for student, upload in uploads.items()} == {
        "5207": ["lib/tools.py", "onlinetext.html"],
        "5208": ["my_hw.py"],
        "Default group": ["hw.py"],
    }


def test_blackboard_grades_the_latest_attempt_under_its_original_names(tmp_path):
    old, new = (f"Lab 1_s1_Versuch_2026-03-0{day}-17-05-09" for day in (3, 4))
    other = "Lab 1_s2_Versuch_2026-03-04-10-00-00_hw.py"
    receipt = (
        f"Name: Student One (s1)\n\nComments:\nOriginal filename: x.py\nFilename: {other}\n\n"
        f"Files:\n\tOriginal filename: my hw.py\n\tFilename: {new}_my20hw.py\n\n"
        "\tOriginal filename: tools.py\n\tFilename: mangled.py\n"
    )
    files = {
        f"{old}_hw.py": "old",
        f"{new}.txt": receipt,
        f"{new}_my20hw.py": "new",
        other: "theirs",
    }
    uploads = uploads_in(tmp_path, files | {"mangled.py": "tools"})
    assert uploads["s1"].read() == {"my hw.py": b"new", "tools.py": b"tools"}
    assert uploads["s2"].read() == {"hw.py": b"theirs"}
    origin = uploads["s1"].origin
    assert (origin.person.name, origin.submitted) == ("Student One", datetime(2026, 3, 4, 17, 5, 9))
    assert origin.earlier == ("2026-03-03 17:05: hw.py",)


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("Mar 4, 2026 505 PM", datetime(2026, 3, 4, 17, 5)),
        ("Mar 4, 2026 1205 AM", datetime(2026, 3, 4, 0, 5)),
        ("March 4, 2026 12_05\u202fp.m.", datetime(2026, 3, 4, 12, 5)),
        ("4 août 2026 17h05", datetime(2026, 8, 4, 17, 5)),
        ("04 mrt 2026 2026", datetime(2026, 3, 4, 20, 26)),
        ("2026-03-04 1705", datetime(2026, 3, 4, 17, 5)),
        ("14-03-2026 905", datetime(2026, 3, 14, 9, 5)),
        ("04-03-2026 905", None),
    ],
)
def test_brightspace_dates(tmp_path, date, expected):
    upload = uploads_in(tmp_path, {f"70412-9033 - Student One-Two - {date} - a - b.py": CODE})[
        "70412"
    ]
    assert (upload.origin.submitted, list(upload.read())) == (expected, ["a - b.py"])
    assert upload.origin.person.name == "Student One-Two"


def test_attempts_go_by_time_and_a_lone_report_does_not_replace_code(tmp_path):
    prefix = "70412-9033 - Student One - "
    upload = uploads_in(
        tmp_path,
        {
            f"{prefix}Mar 9, 2026 905 AM/hw.py": "old",
            f"{prefix}Mar 10, 2026 105 PM/hw.py": "new",
            f"{prefix}Mar 11, 2026 105 PM/report.pdf": "",
        },
    )["70412"]
    assert upload.read() == {"hw.py": b"new"}
    assert upload.origin.earlier == ("2026-03-09 09:05: hw.py", "2026-03-11 13:05: report.pdf")


def test_gradescope_gives_groups_zoned_times_and_history(tmp_path):
    one, group = (
        upload.origin for upload in uploads_in(tmp_path, downloads()["gradescope"]).values()
    )
    assert one.submitted == datetime(2026, 3, 5, 1, 5, 9, 123456, timezone.utc)
    assert group.submitted == datetime(2026, 3, 5, 1, tzinfo=timezone.utc)
    assert one.earlier == ("2026-03-03 10:00",)
    assert [member.email for member in group.members] == ["two@example.edu", "three@example.edu"]


def test_a_plain_folder_has_a_student_for_each_entry(tmp_path):
    names = [
        "a.py.py",
        "b.IPYNB.txt",
        "c.d@example.edu.zip",
        "e/x/hw.py",
        "f.pdf",
        "a.pdf",
        "list.csv",
    ]
    folder = write_folder(tmp_path, dict.fromkeys([*names, "out/results.json"], CODE))
    (folder / "g").mkdir()
    found = read_class([folder], skip=folder / "out")
    assert {upload.student: list(upload.read()) for upload in found.uploads} == {
        "a": ["a.py.py", "a.pdf"],
        "b": ["b.IPYNB.txt"],
        "c.d@example.edu": ["c.d@example.edu.zip"],
        "e": ["x/hw.py"],
        "f": ["f.pdf"],
        "g": [],
    }
    assert [stray.path for stray in found.unmatched] == [str(folder / "list.csv")]


def test_colliding_ids_lose_nothing(tmp_path):
    files = {"a/S1.py": "1", "a/s1.ipynb": "2", "a/s1.py": "3", "a/s1-2.py": "4", "b/s1.py": "5"}
    write_folder(tmp_path, files)
    uploads = read_class([tmp_path / "a", tmp_path / "b" / "s1.py", tmp_path / "a"]).uploads
    assert {upload.student: b"".join(upload.read().values()) for upload in uploads} == {
        "S1": b"1",
        "s1-2": b"4",
        "s1-3": b"2",
        "s1-4": b"3",
        "s1-5": b"5",
    }


def test_a_download_given_zipped_and_unpacked_counts_once(tmp_path):
    files = downloads()["canvas"]
    paths = write_zip(tmp_path / "all.zip", files), write_folder(tmp_path / "all", files)
    assert students(*paths) == IDS["canvas"]


@pytest.mark.parametrize(
    "names",
    [
        ["hw.py", "helpers.py", "plots.py"],
        ["pca.py", "pca.ipynb", "pca 2.py", "pca_mine.py"],
        ["ex1/a.py", "ex2/a.py", "ex3/a.py"],
        ["work/a.py", "backup/a.py"],
        ["mine.py", "fig_101_202_a.png", "fig_102_203_a.png"],
        ["ex_1_2_a.py"],
    ],
)
def test_a_students_own_zip_is_one_student(tmp_path, names):
    assert list(uploads_in(tmp_path, wrapped(dict.fromkeys(names, CODE)))) == ["download"]


def test_modules_with_different_functions_are_one_students(tmp_path):
    files = {f"{name}.py": f"def {name}(): pass" for name in ("pca", "kmeans", "gmm")}
    assert list(uploads_in(tmp_path, files)) == ["download"]


@pytest.mark.parametrize("packing", ["zip", "wrapped zip", "wrapped folder"])
@pytest.mark.parametrize("names", [["s1.py", "s2.py", "s3.py"], ["s1/a.py", "s2/b.py", "s3.zip"]])
def test_a_packed_plain_class(tmp_path, packing, names):
    assert students(PACKINGS[packing](tmp_path, dict.fromkeys(names, CODE))) == ["s1", "s2", "s3"]


def test_a_zip_among_other_work_cannot_pose_as_other_students(tmp_path):
    write_zip(tmp_path / "s1.zip", downloads()["canvas"])
    assert students(write_folder(tmp_path, {"s2.py": CODE})) == ["s1", "s2"]


def test_a_damaged_member_costs_only_its_student(tmp_path):
    path = write_zip(tmp_path / "all.zip", downloads("AAAA", "b")["canvas"], zipfile.ZIP_STORED)
    path.write_bytes(path.read_bytes().replace(b"AAAA", b"AAAB"))
    damaged, whole = read_class([path]).uploads
    with pytest.raises(GraderError, match="Download it again") as caught:
        damaged.read()
    assert not isinstance(caught.value, UnreadableUpload)
    assert whole.read() == {"hw.py": b"b"}


def test_limits_are_checked_before_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(stored_files, "MAX_UPLOAD_BYTES", 10)
    upload = uploads_in(tmp_path, downloads()["canvas"])["4101"]
    (tmp_path / "download.zip").unlink()
    with pytest.raises(UnreadableUpload, match="limit"):
        upload.read()


def test_links_are_listed_and_paths_stay_inside(tmp_path):
    folder = write_folder(tmp_path / "class", {"s1/hw.py": CODE})
    (folder / "s1" / "link.py").symlink_to(write_folder(tmp_path, {"secret.py": ""}) / "secret.py")
    found = read_class([folder])
    assert list(found.uploads[0].read()) == ["hw.py"]
    assert [stray.path for stray in found.unmatched] == [str(folder / "s1" / "link.py")]
    escaping = uploads_in(tmp_path, {"../A_5207_assignsubmission_file\\..\\..\\hw.py": CODE})
    assert list(escaping["5207"].read()) == ["hw.py"]


def test_fingerprints_follow_content_alone(tmp_path):
    def fingerprint(path):
        return read_class([path]).uploads[0].fingerprint()

    folder = write_folder(tmp_path / "all", downloads("a")["canvas"])
    before = fingerprint(folder)
    assert before == fingerprint(write_zip(tmp_path / "all.zip", downloads("a")["canvas"]))
    file = folder / "onestudent_4101_881_hw.py"
    status = file.stat()
    file.write_text("b")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert fingerprint(folder) != before


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(GraderError, match="nowhere"):
        read_class([tmp_path / "nowhere"])


def test_a_folder_may_hold_a_download_beside_its_unpacked_copy(tmp_path):
    files = downloads()["blackboard"]
    write_zip(write_folder(tmp_path, wrapped(files) | {"grades.csv": ""}) / "all.zip", files)
    found = read_class([tmp_path])
    assert [(one.student, one.origin.earlier) for one in found.uploads] == [
        ("s_one", ()),
        ("s_two", ()),
    ]
    assert [stray.path for stray in found.unmatched] == [str(tmp_path / "grades.csv")]


@pytest.mark.parametrize(
    "metadata", ["a: [", "[" * 100_000, b"\xff\x00"], ids=["cut", "deep", "binary"]
)
def test_damaged_gradescope_metadata_loses_only_the_names(tmp_path, metadata):
    files = downloads()["gradescope"] | {"submission_metadata.yml": metadata}
    found = read_class([write_folder(tmp_path, files)])
    assert [upload.student for upload in found.uploads] == ["901", "902"]
    assert "damaged" in found.notes[0]


def test_brightspace_files_added_one_by_one_are_graded_together(tmp_path):
    prefix = "70412-9033 - Student One - Mar 4, 2026 {} PM - {}".format
    files = {
        prefix(401, "first try.py"): CODE,
        prefix(402, "util.py"): "K = 1",
        prefix(505, "main.py"): CODE,
        prefix(506, "util.py"): "K = 2",
    }
    (upload,) = read_class([write_zip(tmp_path / "all.zip", files)]).uploads
    assert upload.read() == {"main.py": CODE.encode(), "util.py": b"K = 2"}
    assert upload.origin.submitted == datetime(2026, 3, 4, 17, 6)
    assert "from earlier attempts: main.py." in upload.origin.notes[-1]


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_gradescope_folder_that_is_missing_is_listed_and_not_scored(tmp_path, packing):
    files = downloads()["gradescope"]
    del files["submission_902/hw.py"]
    found = read_class([PACKINGS[packing](tmp_path, files)])
    assert [upload.student for upload in found.uploads] == ["00101"]
    (missing,) = found.unmatched
    assert "Student Two" in missing.reason and "Student Three" in missing.reason


def test_a_handout_folder_is_one_student_unless_a_class_lies_in_it(tmp_path):
    names = ["_checks/a.py", "check.py", "test_week.py", "week.py", "week.ipynb", "utils.py"]
    folder = write_folder(tmp_path / "s1", dict.fromkeys(names, CODE))
    assert students(folder) == ["s1"]
    write_folder(folder, {"s2.py": CODE})
    assert "s2" in students(folder)
