"""Marking code, figures and written answers, on the server and in a results folder."""

import json
import shutil
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from grader import grade_class
from grader.batch.adjusting import Results
from grader.batch.folder import ResultsFolder
from grader.batch.publishing import is_current
from grader.cli import main
from tests.server.harness import SAMPLE_COURSE, running_server, words
from tests.server.reviewed_class import ASSIGNMENT, CODE, answer_links, notebook, reviewing

expect.set_options(timeout=30_000)


@pytest.fixture
def files(tmp_path):
    root = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    (root / "assignments" / "hw.yaml").write_text(ASSIGNMENT)
    return root


@pytest.fixture
def graded(tmp_path, files):
    """A results folder whose download has been moved to `moved`."""
    (tmp_path / "class").mkdir()
    for name in CODE:
        (tmp_path / "class" / f"{name}.ipynb").write_text(notebook(name))
    grade_class("hw", tmp_path / "class", tmp_path / "out", course=files)
    (tmp_path / "class").rename(tmp_path / "moved")
    return tmp_path / "out"


@pytest.fixture(params=["server", "folder"])
def route(request, tmp_path, files, browser):
    """A way to open the marking pages as another person, and one to read a student's report."""

    def opened(*addresses):
        page = browser.new_context().new_page()
        page.goto(addresses[0])
        if addresses[1:]:
            page.wait_for_url("**/courses/*")
            page.goto(page.url + addresses[1])
        return page

    if request.param == "folder":
        out = request.getfixturevalue("graded")
        with reviewing(out) as url:
            yield lambda _: opened(url), lambda name: (out / f"reports/{name}.html").read_text()
        return
    with running_server(tmp_path / "data", None, files) as server:
        course = server.new_course()
        students = {name: course.member(name) for name in CODE}
        paths = {n: s.submit(notebook(n), "hw", "a.ipynb").url.path for n, s in students.items()}
        yield (
            lambda name: opened(course.link(name, "staff")[1], "/assignments/hw/marking"),
            lambda name: students[name].get(paths[name]).text,
        )


def text_of(report):
    return words(httpx.Response(200, text=report))


def scores(out):
    submissions = json.loads((out / "results.json").read_bytes())["submissions"]
    return {each["student"]: each["score"] for each in submissions}


def open_answer(page, item, student):
    page.get_by_role("link", name=item, exact=True).click()
    page.get_by_role("link", name=student, exact=True).click()
    expect(page.locator("output")).to_contain_text("/")


def test_two_markers_mark_code_by_keyboard_and_in_groups(route, tmp_path):
    enter, report = route
    first, second = enter("First"), enter("Second")
    start = first.url
    for page in (first, second):
        page.get_by_role("link", name="Mark double-review").click()
        expect(page.get_by_text("Answer by")).to_be_visible()
    assert first.url != second.url
    second.goto(start)
    open_answer(second, "Double a number: review", "dan")
    first.goto(start)
    open_answer(first, "Double a number: review", "ann")
    anns = first.url
    expect(first.locator("[data-lines] .k").first).to_have_text("def")
    assert first.locator("img.output").first.evaluate("image => image.naturalWidth") == 1
    for key in ("1", "s", "l", "2", "Tab"):
        first.keyboard.press(key)
    first.keyboard.type("Return it at once.")
    first.locator("[data-lines] [data-line='3']").click()
    first.keyboard.type("Fine <b>here</b>.")
    expect(first.locator("output")).to_have_text("1 / 3")
    first.screenshot(path=tmp_path / "wide.png", full_page=True)
    second.goto(anns)
    expect(second.get_by_text("has this answer open")).to_be_visible()
    first.keyboard.press("Enter")
    expect(first.get_by_text("1 of the group's 1 other answer got that mark")).to_be_visible()
    first.go_back()
    first.reload()
    expect(first.get_by_label("Clear names")).to_be_checked()
    assert "2 twice = x + x Return it at once." in " ".join(
        first.locator(".source").first.inner_text().split()
    )
    assert "2 3 y = v + v Return it at once. 4 return y Fine <b>here</b>." in text_of(report("bob"))
    assert "✓ Clear names 1 / 1 ✗ No needless work 0 / 2" in text_of(report("ann"))

    second.get_by_label("No needless work").check()
    second.get_by_role("button", name="Save and go").click()
    expect(second.get_by_role("alert")).to_contain_text("Nothing was saved.")
    second.get_by_role("button", name="Save and go").dblclick()
    expect(second.get_by_text("✓ Saved.")).to_be_visible()
    assert "✗ Clear names 0 / 1 ✓ No needless work 2 / 2" in text_of(report("ann"))

    first.set_viewport_size({"width": 375, "height": 700})
    first.goto(start)
    open_answer(first, "Double a number: review", "cleo")
    expect(first.get_by_label("that fails in the same way")).to_be_visible()
    first.get_by_role("link", name="Hide names").click()
    expect(first.locator(".source").first).to_contain_text("by [name] <script>")
    assert "cleo" not in first.content()
    assert first.evaluate("document.documentElement.scrollWidth") <= 375
    first.screenshot(path=tmp_path / "narrow.png", full_page=True)

    first.goto(start)
    first.get_by_role("link", name="Mark essay").click()
    written = first.locator(".written").first
    expect(written.locator("strong")).to_have_text("mean")
    expect(written.locator("math msup, math msubsup").first).to_be_visible()
    expect(written.locator("script, img, a")).to_have_count(0)
    assert first.title() != "ran"


def test_a_folder_s_marks_reach_its_tables_and_outlast_grading_again(graded, files, tmp_path):
    with reviewing(graded) as url, httpx.Client(base_url=url.rpartition("/")[0]) as http:
        for item, form in (("double-review", {"criteria": [1]}), ("essay", {"criteria": [0]})):
            links = answer_links(http.get(f"/marking/{item}"))
            others = " ".join(each.split("/")[-2] for each in links.values())
            saved = {"remark": "Say more.", "points": -0.5, "reuse": "true", "group": others}
            http.post(http.base_url.join(links["ann"]), data=form | saved)
        assert scores(graded) == {"ann": 12, "bob": 12, "cleo": 2, "dan": 2}
        http.post("/comments/1", data={"text": "Say less.", "points": 0})
        Results(graded).adjust("dan", item="essay", score=3, comment="On appeal.")
        dans = http.base_url.join(links["dan"])
        assert "adjustments.csv has a row for this item" in words(http.get(dans))
    assert is_current(ResultsFolder(graded))
    (files / "assignments" / "hw.yaml").write_text(ASSIGNMENT.replace("points: 3", "points: 6"))
    changed = notebook("bob").replace("y=v+v", "y=2*v")
    (tmp_path / "moved" / "bob.ipynb").write_text(changed)
    grade_class("hw", tmp_path / "moved", graded)
    assert scores(graded) == {"ann": 13, "bob": None, "cleo": 3, "dan": 8}
    assert "Say less." in (graded / "reports" / "ann.html").read_text()


def test_items_that_are_worth_nothing_can_be_marked(tmp_path, files):
    free = ASSIGNMENT.replace("points: 3", "points: 0").replace("double,", "double, points: 0,")
    (files / "assignments" / "hw.yaml").write_text(free)
    with running_server(tmp_path / "data", None, files) as server:
        course = server.new_course()
        ann, staff = course.member("ann"), course.member("Teacher", "staff")
        id = ann.submit(notebook("ann"), "hw", "a.ipynb").url.path.rpartition("/")[2]
        for item in ("double-review", "essay"):
            staff.do(f"assignments/hw/marking/{id}/{item}", criteria=[1], remark="Read.")
        assert "Grade 2 / 3 Attempts" in ann.read("assignments/hw")


def test_a_folder_is_closed_to_whoever_lacks_its_address(graded):
    with reviewing(graded) as url, httpx.Client() as http:
        home = httpx.URL(url)
        answer = home.join(answer_links(http.get(f"{url}/essay"))["ann"])
        guessed = home.join("/guess/" + answer.path.split("/", 2)[2])
        form = {"data": {"criteria": [0]}}
        refused = [
            http.get(home.join("/")),
            http.get(guessed),
            http.post(guessed, **form),
            http.get(url, headers={"Host": "rebound.invalid"}),
            http.post(answer, **form, headers={"Origin": "http://127.0.0.1:1"}),
        ]
        assert {each.status_code for each in refused} == {403}
        assert home.path.split("/")[1] not in str(dict(http.cookies))
        assert "frame-ancestors 'none'" in http.get(url).headers["Content-Security-Policy"]
        assert "Mark essay 4 waiting" in words(http.get(url))
        assert http.get(f"{url}/5/essay").status_code == 404


def test_a_folder_without_code_says_how_to_add_it_and_can_be_marked(graded):
    shutil.rmtree(ResultsFolder(graded).sources_file("ann").parent)
    with reviewing(graded) as url, httpx.Client() as http:
        answer = httpx.URL(url).join(answer_links(http.get(f"{url}/double"))["dan"])
        assert "Run grader grade again with the same download" in words(http.get(answer))
        http.post(answer, data={"points": 4, "remark": "Nearly."})
    assert "marked by hand: 4 / 10. Nearly." in (graded / "reports" / "dan.html").read_text()


def test_the_command_refuses_what_is_not_a_results_folder(tmp_path, capsys):
    assert main(["review", str(tmp_path)]) == 1
    assert "is not a results folder" in capsys.readouterr().err
    assert not any(Path(tmp_path).iterdir())


def test_a_folder_s_list_is_paged_and_searched_and_a_refused_mark_is_kept(graded, monkeypatch):
    monkeypatch.setattr("grader.server.web.listing.PAGE_SIZE", 3)
    with reviewing(graded) as url, httpx.Client(base_url=url.rsplit("/", 2)[0]) as client:
        hidden = client.get(f"{url}/essay", params={"names": "hidden"})
        assert "4 in all, page 1 of 2" in words(hidden)
        assert "names=hidden&amp;search=&amp;page=2" in hidden.text
        found = answer_links(client.get(f"{url}/essay", params={"search": "CLE"}))
        assert list(found) == ["cleo"]
        refused = client.post(found["cleo"], data={"points": "many", "remark": "Keep this."})
    assert refused.status_code == 422
    assert "Points: expected a number" in words(refused)
    assert 'value="Keep this."' in refused.text
