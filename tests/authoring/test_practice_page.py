import json
import random

import numpy as np
import pytest

from grader import Course
from grader.authoring.exports.practice import practice_page
from grader.cli import main
from grader.course.markdown import markdown_html
from grader.course.questions.kinds import Choices, Numbers, Written
from grader.course.questions.notation import typed
from grader.course.questions.paper import paper_for
from grader.course.questions.spelling import Unclear, number_spelling
from grader.course.questions.typed_numbers import read_numbers
from tests.course.questions.bank import CARRYING, DRAWN, FIXED, write_bank
from tests.course.questions.formula_cases import CASES
from tests.course.questions.fuzz_formulas import formula_paper, mangled
from tests.course.questions.random_formulas import random_bank
from tests.course.questions.typed_cases import CARRIED, CREDITS, NAMED, READINGS, UNCLEAR

READ = """([spellings, cases]) => cases.map(([shape, text]) =>
    unlessUnclear(() =>
        readNumbers(text, {shape, spelling: spellings[shape.length], tolerance: 0})))"""
MARK = """cases => cases.map(([card, part, text]) =>
    unlessUnclear(() => mark(text, cards[card].parts[part]).credit))"""
JUDGE = """cases => cases.map(([card, text]) => unlessUnclear(() => {
    const { credit, hint } = mark(text, cards[card].parts[0]);
    return [credit, hint ?? ""];
}, (error) => error.message))"""
CARRY = """all => all.map((texts) =>
    texts.map((_, at) => unlessUnclear(() => markPart(at, cards[0].parts, texts).credit)))"""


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
    spellings = [number_spelling(n, "", False, False)._asdict() for n in range(3)]
    read = page.evaluate(READ, json.loads(json.dumps([spellings, [case[:2] for case in cases]])))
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
            text[:at]
            + rng.choice([*"012.,;()[]e^*/+- %√²\n=±", " m", ""])
            + text[at + rng.randrange(2) :]
        )
        try:
            cases.append((shape, text, read_numbers(text, shape)))
        except Unclear:
            cases.append((shape, text, UNCLEAR))
    assert sum(value is not UNCLEAR for *_, value in cases) > 500
    assert_reads(page, cases)


def test_the_page_marks_the_built_in_questions_as_the_grader_does(browser, tmp_path):
    rng = np.random.default_rng(0)
    for student, quiz in zip("abcde", ["concepts"] * 3 + ["derivations"] * 2, strict=True):
        paper = paper_for(Course().assignments[quiz], student)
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
    if not scheme.options:
        return [text for text, _ in scheme.examples()]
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


def assert_judges_alike(page, paper, cases):
    """The same credit and hint, or the same request to answer again."""
    cards = {item.variant.question.id: at for at, item in enumerate(paper.questions)}
    found = page.evaluate(JUDGE, [[cards[id], text] for id, text in cases])
    differing = []
    for (id, text), theirs in zip(cases, found, strict=True):
        try:
            judgement = paper.questions[cards[id]].variant.parts[0].scheme.mark(text)
            ours = [judgement.credit, markdown_html(judgement.feedback)]
        except Unclear as reason:
            ours = str(reason)
        differing += [(id, text, ours, theirs)] * (theirs != ours)
    assert not differing, "\n".join(map(repr, differing))


def test_the_page_names_the_mistakes_that_the_grader_names(browser, tmp_path):
    paper = paper_for(write_bank(tmp_path, **FIXED), "s")
    assert_judges_alike(page_of(browser, paper, tmp_path), paper, [case[:2] for case in NAMED])


def test_the_page_judges_typed_and_mangled_formulas_as_the_grader_does(browser, tmp_path):
    paper = formula_paper(tmp_path)
    typed = [(id, text) for id, (_, credits) in CASES.items() for text in credits]
    assert_judges_alike(page_of(browser, paper, tmp_path), paper, [*typed, *mangled(1500, 1)])


def test_the_page_accepts_rewritten_formulas_and_refuses_perturbed_ones(browser, tmp_path):
    paper, tables = random_bank(tmp_path, 60)
    cases = [[card, 0, text] for card, credits in enumerate(tables) for text in credits]
    found = page_of(browser, paper, tmp_path).evaluate(MARK, cases)
    assert found == [credit for credits in tables for credit in credits.values()]


def test_the_page_carries_errors_forward(browser, tmp_path):
    page = page_of(browser, paper_for(write_bank(tmp_path, q=CARRYING), "s"), tmp_path)
    texts, credits = map(list, zip(*CARRIED, strict=True))
    assert page.evaluate(CARRY, texts) == credits


def test_practice_is_remembered_and_what_was_missed_comes_back(browser, tmp_path):
    write_bank(tmp_path, doubled=DRAWN["doubled"], slope=FIXED["slope"])
    out = tmp_path / "practice.html"
    words = ["--course", str(tmp_path), "--practice", "--variants", "2", "--out", str(out)]
    assert main(["quiz", "hw", *words]) == 0
    page = opened(browser, out)
    first, second = (page.locator("form").nth(at) for at in range(2))

    def answer(form, text):
        form.get_by_role("textbox").fill(text)
        form.get_by_role("textbox").press("Enter")

    def numbers():
        return first.locator("math").first.locator("mn").all_text_contents()

    met = [numbers()]
    page.get_by_role("button", name="Try another set").click()
    assert page.locator(":focus").inner_text() == "Set 2 of 2"
    met.append(numbers())
    answer(first, "1 1")
    answer(second, "2(w-y)/n")
    page.reload()
    assert page.locator("#set").inner_text() == "Set 2 of 2"
    assert page.locator("#score").inner_text() == "1 of 2 right"
    assert second.locator(".reading mfrac").count() == 1
    second.get_by_role("textbox").press("2")
    assert second.locator(".verdict").inner_text() == ""
    assert page.locator("#score").inner_text() == "0 of 2 right"

    page.get_by_role("button", name="Review what you missed").click()
    assert page.locator("form").count() == 1 and numbers() not in met
    assert "You missed this last time" in first.inner_text()
    answer(first, " ".join(f"2*{each}" for each in numbers()))
    assert page.locator("#next").is_hidden() and "last set" in page.locator("#coming").inner_text()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Start again").click()
    assert numbers() == met[0] and page.faults == []


def test_brackets_grow_with_a_matrix(browser, tmp_path):
    text = "kind: number\nanswer: 1\nprompt: '{{ np.eye(3) }}'"
    page = page_of(browser, paper_for(write_bank(tmp_path, q=text), "s"), tmp_path)
    page.evaluate("document.fonts.ready")
    bracket, table = (page.locator(tag).first.bounding_box() for tag in ("mo", "mtable"))
    assert bracket["height"] > 0.9 * table["height"]
