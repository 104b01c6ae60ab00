"""Handing in an imported notebook, and marking its cells by hand."""

import re
import shutil

import httpx
import pytest
import yaml

from grader import Course, WorkerSettings, grade_class
from grader.execution.sandbox import open_runner
from grader.handout.build import Handouts
from tests.authoring.importing.notebooks import Imported, cell, notebook, prose
from tests.server.harness import SAMPLE_COURSE, answers, running_server, words
from tests.server.reviewed_class import PIXEL, answer_links, reviewing

SCHEME = "\n=== BEGIN MARK SCHEME ===\nOne for a title.\n=== END MARK SCHEME ==="
PICTURE = {"grade_id": "picture", "grade": True, "solution": True, "points": 3}
TASK = {"grade_id": "tidy", "task": True, "locked": True, "points": 1}


def work(code, *added, outputs=()):
    return [
        prose("Draw it."),
        cell(code, outputs=outputs, **PICTURE),
        prose("Be tidy.", **TASK),
        *added,
    ]


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    cells = [*work("drawn = 'the model'")[:2], prose("Be tidy." + SCHEME, **TASK)]
    with open_runner() as runner:
        yield Imported(tmp_path_factory.mktemp("imported"), runner, cells)


def test_a_marker_sees_the_work_its_figure_and_the_model_answer(imported, tmp_path):
    saved = [{"data": {"image/png": PIXEL}}]
    uploads = {"ada": work("bars = 1", prose("My notes."), outputs=saved), "bo": work("bars = 2")}
    for name, cells in uploads.items():
        (tmp_path / f"{name}.ipynb").write_bytes(notebook(cells))
    out = tmp_path / "out"
    grade_class(
        "hw", tmp_path.glob("*.ipynb"), out, course=imported.root, workers=WorkerSettings(1)
    )
    with reviewing(out) as url, httpx.Client(base_url=url.rsplit("/", 2)[0]) as client:
        pictures, tasks = (
            {
                name: client.get(link)
                for name, link in answer_links(client.get(f"{url}/{id}")).items()
            }
            for id in ("hw-picture", "hw-tidy")
        )
    assert PIXEL in pictures["ada"].text
    assert "no saved output" in words(pictures["bo"])
    assert "the model" in words(pictures["bo"])
    for text in ("bars = 1", "My notes.", "One for a title."):
        assert text in words(tasks["ada"])
    assert "Draw it." not in words(tasks["ada"])
    assert "Also mark" not in words(tasks["ada"])
    report = (out / "reports" / "ada.html").read_text()
    assert "bars = 1" in report
    assert not any(text in report for text in ("```", "the model", "One for a title."))


def test_a_task_s_answer_changes_with_cells_that_are_too_long_to_show(imported):
    long = prose("word " * 5000)
    results = (imported.grade(work("bars = 1", long, prose(end))) for end in ("One", "Two"))
    first, second = (result.questions[1].answer for result in results)
    assert "More cells are in the notebook itself" in first
    assert first != second


def test_the_handout_s_own_cells_are_no_part_of_a_task_s_answer(imported):
    task = imported.grade(Handouts(imported.assignment).files()).questions[1]
    assert task.status == "needs_marking"
    assert task.answer.endswith("cells follow.")


def test_the_server_asks_for_the_notebook_and_takes_each_change_to_it(imported, tmp_path):
    saved = [{"data": {"image/png": PIXEL}}]
    uploads = [work("bars = 1"), work("bars = 2"), work("bars = 2", outputs=saved)]
    uploads += [work("bars = 2", prose("Why."), outputs=saved)] * 2
    with running_server(tmp_path / "data", None, imported.root) as server:
        ada = server.new_course().member("Ada")
        page = ada.get("assignments/hw")
        reports = [ada.submit(notebook(cells), "hw", "hw.ipynb") for cells in uploads]
    assert "A script, a notebook or a zip" in words(page)
    assert 'name="answer_' not in page.text
    assert [report.url.path.rpartition("/")[2] for report in reports] == [*"12344"]
    assert "a few sentences" not in words(reports[0])


def test_only_the_questions_that_no_cell_answers_have_a_box_or_a_slot(imported, tmp_path):
    root = shutil.copytree(imported.root, tmp_path / "course")
    shutil.copy(SAMPLE_COURSE / "question_bank" / "sum.yaml", root / "question_bank")
    spec = root / "assignments" / "hw.yaml"
    fields = yaml.safe_load(spec.read_text())
    spec.write_text(yaml.safe_dump(fields | {"questions": [*fields["questions"], "sum"]}))
    with running_server(tmp_path / "data", None, root) as server:
        ada = server.new_course().member("Ada")
        page = ada.get("assignments/hw")
        typed = answers(ada, "hw", sum="12345")
        report = ada.submit(notebook(work("bars = 1")), "hw", "hw.ipynb", **typed)
    assert re.findall('name="answer_([a-z]+)', page.text) == ["sum"]
    assert "12345" in words(report) and "bars = 1" in words(report)
    handout = Handouts(Course(root).assignments["hw"]).files()["hw.ipynb"].decode()
    assert re.findall("answer_([a-z]+)", handout) == ["sum"]
