import ast
import io
import zipfile

import nbformat
import pytest

from grader import Course, Grader
from grader.cli import main
from grader.course.suites import prepare
from grader.execution.submission.folders import files_at
from grader.handout.build import Handouts, handout_zip
from grader.handout.kit import pickles
from grader.handout.statement import statement_html
from grader.handout.suites import call_key
from tests.courses import DOUBLE, write_course
from tests.handout.students import PROJECT, VARIED, build, python

REFERENCE = '''\
from grader import mistake

def double(x):
    twice = x + x
    return twice.copy()

@mistake
def squares(x):
    """You square."""
    return [entry * entry for entry in x]
'''


def refused(capsys, *words):
    assert main(["handout", *map(str, words)]) == 1
    return capsys.readouterr().err


def test_the_zip_holds_the_folder_and_is_the_same_each_time(handout):
    archive = (handout / "headline.zip").read_bytes()
    assert archive == handout_zip(Course().assignments["headline"])
    with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
        assert all(zipped.read(name) == (handout / name).read_bytes() for name in zipped.namelist())
        assert {name.partition("/")[0] for name in zipped.namelist()} == {
            *("headline.py", "headline.ipynb", "headline.html", "README.md"),
            *("check.py", "test_headline.py", "_checks"),
        }


def test_the_whole_folder_can_be_handed_in(handout):
    with (handout / "headline.py").open("a") as script:
        script.write(PROJECT)
    with Grader(Course().assignments["headline"]) as grader:
        assert grader.grade(files_at(handout), "one").score == 10


@pytest.mark.parametrize("id", list(Course().assignments))
def test_every_built_in_assignment_is_handed_out_and_solved(id, tmp_path):
    files = Handouts(Course().assignments[id]).files("one")
    ast.parse(files[f"{id}.py"])
    nbformat.validate(nbformat.reads(files[f"{id}.ipynb"].decode(), 4))
    done = python(build(id, tmp_path, "--solutions"), "check.py")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_statement_stays_text():
    assignment = Course(VARIED).assignments["all"]
    page = statement_html(assignment, fragment=True)
    assert "&lt;b&gt;tags&lt;/b&gt;" in page and "<math" in page and "<html" not in page
    stub = ast.parse(Handouts(assignment).files()["all.py"]).body[2]
    assert "'''these''', <b>tags</b> and a backslash \\ are" in ast.get_docstring(stub)


@pytest.mark.parametrize(
    ("extra", "told"),
    [
        ("statement: |\n  Like:\n\n      twice = x+x\n      return twice.copy()\n", "`double`"),
        ("statement: Avoid `return [entry * entry for entry in x]`.\n", "`squares`"),
        (
            "statement: A\ncheck: |\n  twice = x + x\n  return twice.copy() is not None\n",
            "`double`",
        ),
        ("statement: A\ndata: [copy.py]\n", "copy.py would hold the source of `double`"),
        ("statement: A\ndata: [settings.txt]\n", "settings.txt would hold the course secret"),
        ("statement: A\ndata: [check.py]\n", "has a `check.py` of its own"),
    ],
)
def test_a_leak_stops_the_build(tmp_path, capsys, extra, told):
    spec = DOUBLE.replace("statement: Return $2x$.\n", extra)
    course = write_course(tmp_path, double=(spec, REFERENCE))
    (tmp_path / "data").mkdir()
    for name, text in {"copy.py": REFERENCE, "settings.txt": course.secret, "check.py": ""}.items():
        (tmp_path / "data" / name).write_text(text)
    assert told in refused(capsys, "hw", "--course", tmp_path, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_check_that_calls_the_reference_cannot_be_handed_out(tmp_path, capsys):
    spec = DOUBLE.replace('{x: "rng', '{f: reference.double, x: "rng')
    write_course(tmp_path, double=(spec + "conditions: {it is so: f(x).any()}\n", REFERENCE))
    told = refused(capsys, "hw", "--course", tmp_path, "--out", tmp_path / "out")
    assert "a handout cannot carry" in told


@pytest.mark.parametrize("cases", ["shared", "per_student"])
def test_no_practice_case_is_one_that_the_grader_hides(tmp_path, cases):
    groups = "".join(f"  g{n}: {{inputs: {{x: '{n}9. + rng.integers(2)'}}}}\n" for n in range(30))
    course = write_course(tmp_path, f"cases: {cases}", double=(DOUBLE + groups, "double = abs"))
    spec = tmp_path / "exercises/double.yaml"
    spec.write_text(spec.read_text().replace("[2, 4]", "[1, 2]"))
    assignment, graded = course.assignments["hw"], []

    def spy(*arguments):
        graded.append(prepare(*arguments))
        return graded[-1]

    with Grader(assignment, draw=spy) as grader:
        grader.grade({"a.py": b"def double(x): return x"}, "one")
    [suite] = pickles.loads(Handouts(assignment).files("one")["_checks/hw.practice"]).suites
    practice = {call_key(case) for case in suite.cases if not case.public}
    assert 5 < len(practice) < 30
    assert practice.isdisjoint(map(call_key, graded[0].cases))


def test_rebuilding_keeps_edited_work_unless_forced(tmp_path, capsys):
    write_course(tmp_path)
    where = ["--course", tmp_path]
    out = build("hw", tmp_path / "out", *where, "--zip")
    (tmp_path / "exercises/double.yaml").write_text(DOUBLE.replace("Return", "Give back"))
    build("hw", out, *where)
    assert b"Give back" in zipfile.ZipFile(out / "hw.zip").read("hw.py")

    (out / "hw.py").write_text("# my work")
    (tmp_path / "exercises/double.yaml").write_text(DOUBLE)
    assert str(out / "hw.py") in refused(capsys, "hw", *where, "--out", out)
    assert (out / "hw.py").read_text() == "# my work"
    assert "Give back" in (out / "hw.html").read_text()
    build("hw", out, *where, "--force")
    assert "NotImplementedError" in (out / "hw.py").read_text()


def test_a_file_from_elsewhere_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "README.md").write_text("Mine")
    assert "README.md" in refused(capsys, "headline", "--out", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["README.md"]


def test_solutions_never_share_a_folder_with_a_handout(handout, solved, capsys):
    assert "apart" in refused(capsys, "headline", "--out", handout, "--solutions", "--force")
    assert "apart" in refused(capsys, "headline", "--out", solved)


def test_each_student_of_a_roster_gets_their_own_draw(tmp_path):
    students = [f"s{number}" for number in range(8)] + [".x", "a/b"]
    (tmp_path / "roster.csv").write_text("\n".join(["Username", *students]))
    out = build("pool", tmp_path / "out", "--course", VARIED, "--roster", tmp_path / "roster.csv")
    assignment, titles = Course(VARIED).assignments["pool"], set()
    for student, folder in zip(students, [*students[:8], "%2Ex", "a%2Fb"], strict=True):
        [(exercise, _)] = assignment.exercises_for(student)
        script = (out / folder / "pool.py").read_text()
        assert f"# 1. {exercise.spec.title}" in script and "# 2." not in script
        titles.add(exercise.spec.title)
    assert len(titles) == 2


def test_the_common_handout_of_a_pool_says_so(tmp_path, capsys):
    script = (build("pool", tmp_path, "--course", VARIED) / "pool.py").read_text()
    assert "graded on 1 of these" in script and "# 2." in script
    assert "--roster" in capsys.readouterr().err


def test_questions_get_slots_that_the_grader_reads(tmp_path):
    main(["init", str(tmp_path), "--empty"])
    for words in ("exercise e", "question q", "assignment hw e q"):
        assert main(["new", *words.split(), "--course", str(tmp_path)]) == 0
    assignment = Course(tmp_path).assignments["hw"]
    files = Handouts(assignment).files("one")
    assert b"Question 1." in files["hw.html"]
    with Grader(assignment) as grader:
        for name, blank in (("hw.py", b'= ""'), ("hw.ipynb", b'= \\"\\"')):
            assert grader.grade({name: files[name]}, "one").questions[0].status == "not_attempted"
            answered = files[name].replace(blank, b"= '-12345'")
            assert grader.grade({name: answered}, "one").questions[0].status == "failed"
