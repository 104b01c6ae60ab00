import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from grader import Course
from grader.authoring.layout import folders_by_noun
from grader.authoring.schemas import schema_files
from grader.cli import main

REPOSITORY = Path(__file__).parents[2]
QUICKLY = ["--seeds", "2", "--jobs", "1"]


@pytest.fixture
def course(tmp_path, monkeypatch):
    assert main(["init", str(tmp_path / "course"), "--empty"]) == 0
    monkeypatch.chdir(tmp_path / "course")
    return Path.cwd()


def listing(capsys, *options):
    capsys.readouterr()
    assert main(["list", "--json", *options]) == 0
    return json.loads(capsys.readouterr().out)


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "-q", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_new_course_is_a_copy_of_the_built_in_one(tmp_path, capsys):
    assert main(["init", str(tmp_path)]) == 0
    copied = listing(capsys, "--course", str(tmp_path))
    assert copied == listing(capsys)
    assert "headline" in [entry["id"] for entry in copied["assignments"]]
    first_line = (tmp_path / "exercises/msp.yaml").read_text().splitlines()[0]
    assert (tmp_path / "exercises" / first_line.partition("$schema=")[2]).is_file()


def test_an_empty_course_lists_nothing(course, capsys):
    assert listing(capsys) == {"exercises": [], "questions": [], "assignments": []}


@pytest.mark.parametrize("id", ["mean_square", "week-1", "2024", "len", "lambda", "null", "größe"])
def test_whatever_is_new_already_validates(course, capsys, id):
    for noun in ("exercise", "question", "assignment"):
        assert main(["new", noun, id]) == 0
    assert main(["validate", *QUICKLY, *["--mutants"] * (id == "mean_square")]) == 0
    out = capsys.readouterr().out
    assert "3 of 3 sound" in out and "warning" not in out


def test_an_assignment_in_an_empty_course_brings_an_exercise(course):
    assert main(["new", "assignment", "first"]) == 0
    assert main(["validate", *QUICKLY]) == 0


def test_an_assignment_of_chosen_items(course, capsys):
    for words in ("exercise a", "exercise b", "question q", "assignment hw q b"):
        assert main(["new", *words.split()]) == 0
    assert listing(capsys)["assignments"] == [
        {"id": "hw", "title": "Hw", "points": 11, "exercises": ["b"], "questions": ["q"]}
    ]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["new", "exercise", "MINE"], "already has the exercise `mine`"),
        (["new", "exercise", "draft"], "draft.py is already there"),
        (["new", "exercise", "../out"], "cannot be an id"),
        (["new", "exercise", "two", "words"], "one id"),
        (["new", "assignment", "hw", "mien"], "did you mean `mine`?"),
        (["init", "."], "already a course"),
    ],
)
def test_a_refusal_changes_nothing(course, capsys, words, told):
    def contents():
        return {path: path.read_bytes() for path in course.parent.rglob("*") if path.is_file()}

    main(["new", "exercise", "mine"])
    (course / "reference/draft.py").write_text("# my notes")
    before = contents()
    assert main(words) == 1
    assert told in capsys.readouterr().err
    assert contents() == before


def test_init_keeps_what_is_in_the_folder(tmp_path):
    (tmp_path / "README.md").write_text("Mine")
    assert main(["init", str(tmp_path), "--empty"]) == 0
    assert (tmp_path / "README.md").read_text() == "Mine"


def test_new_never_writes_into_the_built_in_course(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["new", "exercise", "stray"]) == 1
    assert "grader init" in capsys.readouterr().err


def test_a_broken_file_is_listed_with_its_error(course, capsys):
    (course / "exercises/bad.yaml").write_text("title: [")
    [entry] = listing(capsys)["exercises"]
    assert entry["id"] == "bad" and entry["error"].startswith("exercises/bad.yaml:")
    assert main(["list"]) == 0
    assert "bad  BROKEN" in capsys.readouterr().out


def test_the_published_schemas_are_those_of_the_models():
    stale = [
        name for name, new in schema_files().items() if (REPOSITORY / name).read_bytes() != new
    ]
    assert not stale, "run: python -m grader.authoring.schemas"


@pytest.mark.parametrize("root", [REPOSITORY, Path(__file__).with_name("samples") / "varied"])
def test_the_schemas_accept_sound_files_and_refuse_a_typo(root):
    for noun, folder in folders_by_noun(Course(root)).items():
        schema = json.loads(schema_files()[f"schemas/{noun}.json"])
        validator = jsonschema.Draft202012Validator(schema)
        for item in folder.values():
            validator.validate(item.document.data)
            assert not validator.is_valid({**item.document.data, "titel": "A typo"})


def test_pytest_validates_a_course(course):
    for words in ("exercise good", "exercise bad", "question q", "assignment hw good"):
        main(["new", *words.split()])
    main(["handout", "hw", "--out", "handout"])
    spec = course / "exercises/bad.yaml"
    spec.write_text(spec.read_text().replace("returns: 5", "returns: 6"))
    done = run_pytest(course, "--grader-seeds", "2", "--grader-mutants")
    assert "1 failed, 3 passed" in done.stdout
    assert "the example and the reference disagree" in done.stdout


def test_pytest_leaves_other_projects_alone(tmp_path):
    for folder in ("exercises", "assignments"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "one.yaml").write_text("a: 1")
    (tmp_path / "test_own.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    assert 'grader.authoring.pytest_plugin' in sys.modules\n"
        "    assert 'grader.course' not in sys.modules\n"
    )
    assert run_pytest(tmp_path).stdout.splitlines()[-1].startswith("1 passed")
