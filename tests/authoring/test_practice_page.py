import random

import numpy as np
import pytest

from grader import Course
from grader.authoring.exports.pages import practice_page
from grader.cli import main
from grader.course.questions.kinds import Choices, Numbers, Written
from grader.course.questions.notation import typed
from grader.course.questions.paper import paper_for
from grader.course.questions.reading import read_numbers
from grader.course.questions.spelling import Unclear
from tests.course.questions.bank import DRAWN, FIXED, write_bank
from tests.course.questions.typed_cases import CREDITS, READINGS, UNCLEAR

OR_UNCLEAR = (
    "(f) => { try { return f(); } catch (e) { if (e instanceof Unclear) return null; throw e; } }"
)
READ = f"""cases => cases.map(([shape, text]) =>
    ({OR_UNCLEAR})(() => readNumbers(text, {{shape, unit: "", expectation: ""}})))"""
MARK = f"""cases => cases.map(([card, part, text]) => ({OR_UNCLEAR})(() =>
    mark(text, JSON.parse(document.forms[card].dataset.parts)[part]).credit))"""


def opened(browser, path):
    page = browser.new_page()
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("console", lambda message: page.faults.append(message.text))
    page.on("request", lambda sent: sent.url == path.as_uri() or page.faults.append(sent.url))
    page.goto(path.as_uri())
    return page


def page_of(browser, paper, folder):
    (folder / "page.html").write_text(practice_page(paper.assignment, {1: paper}), "utf-8")
    return opened(browser, folder / "page.html")


@pytest.fixture
def page(browser, tmp_path):
    return page_of(browser, paper_for(write_bank(tmp_path, **FIXED), "s"), tmp_path)


def assert_reads(page, cases):
    read = page.evaluate(READ, [[list(shape), text] for shape, text, _ in cases])
    for (_, text, value), found in zip(cases, read, strict=True):
        assert (found is None) == (value is UNCLEAR), text
        if found:
            np.testing.assert_allclose(
                np.array(found, float), np.ravel(value), 1e-9, 1e-12, err_msg=text
            )


def test_the_page_reads_the_shared_table(page):
    assert_reads(page, READINGS)


def test_the_page_gives_the_credit_of_the_shared_table(page):
    cases = [[list(FIXED).index(id), 0, text] for id in CREDITS for text in CREDITS[id]]
    assert page.evaluate(MARK, cases) == [v for table in CREDITS.values() for v in table.values()]


def test_the_page_reads_mangled_answers_as_the_grader_does(page):
    rng, cases = random.Random(0), []
    for shape, text, _ in rng.choices([case for case in READINGS if len(case[1]) < 60], k=4000):
        at = rng.randrange(len(text) + 1)
        text = (
            text[:at] + rng.choice([*"012.,;()[]e^*/+- %√²\n", ""]) + text[at + rng.randrange(2) :]
        )
        try:
            cases.append((shape, text, read_numbers(text, shape)))
        except Unclear:
            cases.append((shape, text, UNCLEAR))
    assert sum(value is not UNCLEAR for *_, value in cases) > 500
    assert_reads(page, cases)


def test_the_page_marks_the_built_in_questions_as_the_grader_does(browser, tmp_path):
    rng = np.random.default_rng(0)
    for student in "abc":
        paper = paper_for(Course().assignments["concepts"], student)
        cases, credits = [], []
        for card, item in enumerate(paper.questions):
            for at, part in enumerate(item.variant.parts):
                for text in attempts(part.scheme, rng):
                    cases.append([card, at, text])
                    credits.append(part.scheme.mark(text).credit)
        assert page_of(browser, paper, tmp_path).evaluate(MARK, cases) == pytest.approx(credits)


def attempts(scheme, rng):
    if isinstance(scheme, Written):
        return []
    if isinstance(scheme, Numbers):
        right = scheme.expected
        near = (right + rng.normal(0, scheme.rule.atol, right.shape) for _ in range(5))
        wrong = (each.value for each in scheme.mistakes)
        return map(typed, [right, -right, 3 * right, np.flip(right), *near, *wrong])
    shuffled = "".join(rng.permutation(list("ABCDEFGHIJ"[: len(scheme.options)])))
    return [scheme.key, shuffled[: 1 + scheme.several] if isinstance(scheme, Choices) else shuffled]


def test_a_student_works_through_the_page(browser, tmp_path):
    write_bank(tmp_path, doubled=DRAWN["doubled"], several=FIXED["several"], essay=FIXED["essay"])
    out = tmp_path / "practice.html"
    assert main(["quiz", "hw", "--course", str(tmp_path), "--practice", "--out", str(out)]) == 0
    page = opened(browser, out)
    first, second, third = (page.locator("form").nth(at) for at in range(3))
    a, b = map(int, first.locator("p").first.locator("mn").all_text_contents())

    for text, words in {
        "1,050": "ambiguous",
        "<img src=x>": "could not be read",
        f"{a * a} {b * b}": "You square x.",
        f"(2*{a}, {b} + {b})": "Right.",
    }.items():
        first.get_by_role("textbox").fill(text)
        first.get_by_role("textbox").press("Enter")
        assert words in first.get_by_role("status").inner_text()
    second.get_by_label("A. w").check()
    second.get_by_role("button").click()
    assert "Partly right: 50%" in second.inner_text()
    assert page.locator("#score").inner_text() == "1 of 2 right"
    assert "Says why" not in third.inner_text()
    third.get_by_text("Worked solution").click()
    assert "Says why (75%)" in third.inner_text()

    page.get_by_role("button", name="Try another set").click()
    assert first.locator("p").first.locator("mn").all_text_contents() != [str(a), str(b)]
    assert page.locator("#score").inner_text() == "0 of 2 right"
    assert page.faults == []
