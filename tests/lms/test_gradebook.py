import csv
import io
import json
import sys
from functools import partial
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.cli import main
from grader.lms.columns import is_numbered_otherwise
from grader.lms.filling import scaled_points
from tests.lms.builders import CODE, EXPORTS, downloads, write_results

WORKSHEET = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed\n"
    "Participant 31,Student One,Submitted,Team Blue,,50.00,Yes\n"
    "Participant 32,Student Two,Submitted,Team Red,,50.00,Yes\n"
    "Participant 33,Student Three,Submitted,Team Red,,50.00,Yes\n"
)


@pytest.fixture
def run(tmp_path, capsys):
    """Returns the filled file's text, or None if none was written, and what was printed."""

    def run(files, scores, export, *options, encoding="utf-8"):
        results = write_results(tmp_path, files, scores) if files else tmp_path / "results"
        source, out = tmp_path / "export.csv", tmp_path / "filled.csv"
        source.write_bytes(export.encode(encoding))
        words = ["gradebook", results, "--into", source, "--out", out, *options]
        code = main(list(map(str, words)))
        assert out.exists() == (code == 0)
        return None if code else out.read_bytes().decode(encoding), "".join(capsys.readouterr())

    return run


def column(text, heading):
    return [row[heading] for row in csv.DictReader(io.StringIO(text))]


def blank(lms):
    return EXPORTS[lms].format(A="", B="")


@pytest.mark.parametrize("lms", EXPORTS)
def test_only_the_graded_cells_change(run, lms):
    filled, printed = run(downloads()[lms], [50, 32.5], blank(lms))
    assert filled == EXPORTS[lms].format(A="10", B="6.5")
    assert "out of 50 are scaled to the column's 10" in printed
    assert "Three" in printed.partition("no submission")[2]


@pytest.mark.parametrize("lms", EXPORTS)
def test_plain_files_match_by_username_address_or_number(run, lms):
    names = ["one", "two@EXAMPLE.edu"] if lms == "moodle" else ["101", "S_two"]
    filled, _ = run({f"{name}.py": CODE for name in names}, [50, 0], blank(lms))
    assert filled == EXPORTS[lms].format(A="10", B="0")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8-sig", "cp1252"])
def test_separator_and_encoding_are_kept(run, encoding):
    export = EXPORTS["blackboard"].replace(",", "\t").replace("Three", "Thrée")
    fill = partial(export.format, B="0")
    filled, _ = run(downloads()["blackboard"], [25, 0], fill(A="Needs Grading"), encoding=encoding)
    assert filled == fill(A="5")


def test_a_translated_worksheet_with_decimal_commas(run):
    export = (
        "識別子;フルネーム;ステータス;評点;最大評点;変更可;最終更新 (評点)\n"
        "参加者5207;Student One;済;{};10,00;Yes;-\n"
        "参加者5208;Student Two;済;{};10,00;Yes;-\n"
    )
    filled, _ = run(downloads()["moodle"], [32.5, 49.99], export.format("10,00", "10,00"))
    assert filled == export.format("6,5", "9,99")


def test_a_translated_grade_export(run):
    export = (
        "Etunimi,Sukunimi,Laitos,Sähköposti,Tehtävä: Lab 1 (Pisteet),Tehtävä: Lab 2 (Pisteet)\n"
        "Student,One,,one@example.edu,{},-\nStudent,Two,,two@example.edu,{},3.00\n"
    )
    options = ["--column", "lab 1", "--out-of", "100"]
    filled, _ = run(downloads()["moodle"], [50, 10], export.format("-", "-"), *options)
    assert filled == export.format("100", "20")


def test_a_participant_id_is_never_a_user_id(run):
    export = (
        "First name,Last name,ID number,ID,Assignment: Lab 1 (Real),Course total (Real)\n"
        "Student,One,5208,5208,-,-\nStudent,Nine,5207,5207,-,-\n"
    )
    filled, printed = run(downloads()["moodle"], [50, 10], export)
    assert column(filled, "Assignment: Lab 1 (Real)") == ["50"]
    assert "Student Two" in printed.partition("match no row")[2]
    assert "no maximum" in printed


def test_namesakes_are_left_unfilled(run):
    export = blank("brightspace").replace("Three,Student", "One,Student")
    filled, printed = run(downloads()["brightspace"], [50, 25], export)
    assert [row[4] for row in csv.reader(io.StringIO(filled))][1:] == ["", "5", "7"]
    assert "lines 2, 4" in printed


def test_a_namesake_with_another_id_is_not_the_student(run):
    filled, printed = run(downloads()["canvas"], [50, 25], blank("canvas").replace("4101", "4999"))
    assert column(filled, "Headline (12)")[2:] == ["", "5", "7.00"]
    assert "4101" in printed.partition("match no row")[2]


def test_brightspace_ids_serve_where_they_are_the_student_numbers(run):
    export = "OrgDefinedId,Lab Points Grade,End-of-Line Indicator\n#70413,,#\n#70412,,#\n"
    filled, _ = run(downloads()["brightspace"], [50, 25], export)
    assert column(filled, "Lab Points Grade") == ["25", "50"]


@pytest.mark.parametrize(("old", "score"), [("EX", 50), ("N/A", 50), ("8.00", None)])
def test_excused_and_unscored_students_keep_what_they_have(run, old, score):
    filled, printed = run(
        downloads()["canvas"], [score, 25], EXPORTS["canvas"].format(A=old, B="9")
    )
    assert filled == EXPORTS["canvas"].format(A=old, B="5")
    assert "4101" in printed.partition("Left unfilled")[2]
    assert "9 -> 5" in printed


def test_pending_hand_marks_are_left_unfilled(run, tmp_path):
    path = write_results(tmp_path, downloads()["canvas"], [10, 25]) / "results.json"
    results = json.loads(path.read_text())
    results["submissions"][0]["pending"] = True
    path.write_text(json.dumps(results))
    filled, printed = run(None, None, blank("canvas"))
    assert column(filled, "ID")[2:] == ["4101", "4102", "4103"]
    assert "marked by hand" in printed
    filled, _ = run(None, None, EXPORTS["canvas"].format(A="3", B=""))
    assert filled == EXPORTS["canvas"].format(A="3", B="5")


def test_two_scores_for_one_row_fill_neither(run):
    filled, printed = run({"s_one.py": "", "s_one.ipynb": ""}, [50, 25], blank("blackboard"))
    assert filled == blank("blackboard")
    assert "s_one, s_one-2" in printed


def test_moodle_gets_only_grades_that_it_will_take(run):
    export = EXPORTS["moodle"].replace("{B},10.00,Yes", "{B},10.00,No")
    filled, printed = run(downloads()["moodle"], [55, 25], export.format(A="", B="1.00"))
    assert filled == export.format(A="10", B="1.00")
    assert "locked" in printed


def test_a_moodle_groups_number_is_not_a_participants(run):
    files = {"Team Red_31_assignsubmission_file/hw.py": CODE}
    assert column(run(files, [40], WORKSHEET)[0], "Grade") == ["", "40", "40"]


def test_a_translated_worksheet_gives_groups(run):
    header = "Tunnus,Koko nimi,Tila,Tiimi,Arvosana,Enintään,Muutettavissa,Muokattu (arvosana)\n"
    export = header + WORKSHEET.partition("\n")[2].replace("Participant", "Osallistuja")
    files = {"Team Red_31_assignsubmission_file/hw.py": CODE}
    assert column(run(files, [40], export)[0], "Arvosana") == ["", "40", "40"]


def test_nothing_is_written_when_nobody_matches(run):
    files = {"Team Green_31_assignsubmission_file/hw.py": CODE}
    filled, printed = run(files, [40], WORKSHEET)
    assert filled is None
    assert "Team Green" in printed


def test_a_roster_gives_a_canvas_groups_score_to_its_members(run, tmp_path):
    roster = tmp_path / "groups.csv"
    roster.write_text("canvas_user_id,group_name\n4101,Team Red\n4102,Team Red\n4103,Team Blue\n")
    files = {"teamred_4101_881_hw.py": CODE}
    assert "--roster" in run(files, [25], blank("canvas"))[1]
    filled, _ = run(files, [25], blank("canvas"), "--roster", roster)
    assert filled == EXPORTS["canvas"].format(A="5", B="5")


def test_a_gradescope_group_fills_each_members_row(run):
    filled, _ = run(downloads()["gradescope"], [50, 25], blank("moodle"), "--column", "Grade")
    assert column(filled, "Grade") == ["10", "5", "5"]


LABS = "Student,ID,Section,Lab 1.1 (1),Lab 11 (2),Lab 2 (3),Lab 2 (4)\nA,4101,,,,,\n"


@pytest.mark.parametrize(("name", "heading"), [("lab11", "Lab 11 (2)"), ("4", "Lab 2 (4)")])
def test_a_column_is_chosen_by_title_or_id(run, name, heading):
    assert column(run(downloads()["canvas"], [50, 0], LABS, "--column", name)[0], heading) == ["50"]


@pytest.mark.parametrize("options", [[], ["--column", "Lab 2"], ["--column", "Lab 1"]])
def test_an_unclear_column_is_an_error_that_lists_the_choices(run, options):
    filled, printed = run(downloads()["canvas"], [50, 0], LABS, *options)
    assert filled is None
    assert "Lab 2 (3)\n  Lab 2 (4)" in printed


def test_a_terminal_is_asked_for_the_column(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("9\n2\n"))
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    assert column(run(downloads()["canvas"], [50, 0], LABS)[0], "Lab 11 (2)") == ["50"]


@pytest.mark.parametrize(("text", "cause"), [("[", "damaged"), ('{"format": 2}', "newer")])
def test_bad_results_are_refused(run, tmp_path, text, cause):
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "results.json").write_text(text)
    assert cause in run(None, None, blank("canvas"))[1]


@settings(derandomize=True)
@given(st.integers(1, 50_000), st.integers(0, 3), st.integers(1, 1000))
def test_only_full_marks_scale_to_full_marks(hundredths, missing, target):
    points, full = max(hundredths - missing, 0) / 100, hundredths / 100
    scaled = float(scaled_points(points, full, target))
    assert (scaled == target) == (missing == 0)
    assert scaled == pytest.approx(points / full * target, abs=0.0101)


@pytest.mark.parametrize("out", ["export.csv", "results", "results/results.json"])
def test_the_copy_replaces_neither_the_export_nor_a_folder(tmp_path, capsys, out):
    results = write_results(tmp_path, downloads()["canvas"], [50, 50])
    export = tmp_path / "export.csv"
    export.write_bytes(blank("canvas").encode())
    words = ["gradebook", results, "--into", export, "--out", tmp_path / out]
    assert main(list(map(str, words))) != 0
    assert "Give --out" in capsys.readouterr().err
    assert export.read_bytes() == blank("canvas").encode()


def test_a_submission_without_a_row_is_named_once(run):
    files = downloads()["canvas"] | {"ninestudent_4109_889_hw.py": CODE}
    _, printed = run(files, [50, 50, 50], blank("canvas"))
    assert "match no row (1):\n  ninestudent (4109)\n" in printed


MIDTERM = "Student,ID,Section,Midterm (7)\nOne,4101,,{}\nTwo,4102,,{}\n"


def test_the_only_column_keeps_its_grades_unless_it_is_named(run):
    filled, printed = run(downloads()["canvas"], [50, 25], MIDTERM.format(88, 91))
    assert filled is None
    assert '--column "Midterm"' in printed
    filled, _ = run(None, None, MIDTERM.format(88, 91), "--column", "Midterm")
    assert filled == MIDTERM.format(50, 25)


@pytest.mark.parametrize(
    ("title", "is_other"),
    [("Lab 2", True), ("Lab 1.1", True), ("Lab 11", True), ("HW 01 (2030)", False), ("HW", False)],
)
def test_a_column_with_another_number_is_another_assignments(title, is_other):
    assert is_numbered_otherwise(SimpleNamespace(title=title), ["lab1", "Lines"]) == is_other


def test_an_empty_only_column_with_another_number_is_filled_only_if_it_is_named(run, tmp_path):
    results = write_results(tmp_path, downloads()["canvas"], [50, 25]) / "results.json"
    results.write_text(results.read_text().replace('"headline"', '"lab1"'))
    export = MIDTERM.replace("Midterm", "Lab 2")
    filled, printed = run(None, None, export.format("", ""))
    assert filled is None
    assert "has another number" in printed
    assert run(None, None, export.format("", ""), "--column", "Lab 2")[0] == export.format(50, 25)


def test_a_worksheet_with_other_participant_numbers_is_called_another_assignments(run):
    filled, printed = run(downloads()["moodle"], [50, 25], WORKSHEET)
    assert filled is None
    assert "another assignment's worksheet" in printed


def test_another_assignments_worksheet_keeps_its_grades(run):
    assert run({"one.py": CODE}, [50], EXPORTS["moodle"].format(A="3.00", B=""))[0] is None


def test_two_canvas_fills_can_be_chained(run):
    export = "Student,ID,Section,Lab 1 (1),Lab 2 (2)\nOne,4101,,{},{}\nTwo,4102,,{},{}\n"
    first, _ = run(downloads()["canvas"], [50, None], export.format(*[""] * 4), "--column", "1")
    second, _ = run(downloads()["canvas"], [None, 25], first, "--column", "2")
    assert second == export.format(50, "", "", 25)


def test_a_canvas_file_for_one_assignment_has_no_blank_that_could_clear_a_grade(run):
    filled, _ = run(downloads()["canvas"], [None, 25], MIDTERM.format("", ""))
    assert column(filled, "ID") == ["4102"]


@pytest.mark.parametrize("separator", ",:;\t")
def test_moodles_grade_export_keeps_only_the_filled_rows(run, separator):
    header = '"First name"|"Last name"|Department|"Email address"|"Assignment: Lab (Real)"\n'
    rows = "Student|One||one@example.edu|-\nStudent|Two||two@example.edu|-\nA|B||c@example.edu|4\n"
    filled, _ = run(downloads()["moodle"], [50, None], (header + rows).replace("|", separator))
    assert filled.splitlines()[1:] == ["Student|One||one@example.edu|50".replace("|", separator)]


@pytest.mark.parametrize(
    ("group", "folder"), [("R&D", "Ramp;D"), ("Salt & Oil", "Salt amp; Oil"), ("A<B", "Alt;B")]
)
def test_a_moodle_group_is_found_under_its_escaped_name(run, group, folder):
    files = {f"{folder}_31_assignsubmission_file/hw.py": CODE}
    filled, _ = run(files, [40], WORKSHEET.replace("Team Red", group))
    assert column(filled, "Grade") == ["", "40", "40"]


@pytest.mark.parametrize("fields", ["00102 - Ann Other-", "Cher - 00102 -", "00102 - Cher-"])
def test_a_student_number_in_a_brightspace_name_finds_its_row(run, fields):
    files = {f"70412-9033 - {fields} 4 March 2026 1705 - hw.py": CODE}
    filled, _ = run(files, [25], blank("brightspace").replace("Two,Student", "Other,Ann"))
    assert [row[4] for row in csv.reader(io.StringIO(filled))][1:] == ["", "5", "7"]
