"""Formulas and matrices in the server's form: previews, drafts and handing in."""

from playwright.sync_api import expect

from tests.course.questions.bank import FIXED, write_bank
from tests.server.harness import running_server
from tests.server.test_drafts_in_browser import Student, answer, come_back, hand_in, saved


def test_a_formula_is_shown_as_read_and_kept_with_a_matrix_on_several_lines(browser, tmp_path):
    course, data = tmp_path / "course", tmp_path / "data"
    write_bank(course, slope=FIXED["slope"], rows=FIXED["rows"], word=FIXED["word"])
    data.mkdir()
    with running_server(data, None, course) as server:
        ann = Student(browser, server, server.new_course())
        page, other = ann.device("hw"), ann.device("hw")
        faults = []
        page.on("console", lambda message: faults.append(message.text))
        answer(page, 1).fill("2(w-<b>y)/n")
        expect(page.locator(".reading")).to_contain_text("not known here")
        answer(page, 1).fill(r"\frac{2(w-y)}{n}")
        answer(page, 2).fill("1 2\n3 4")
        answer(page, 3).fill("Eigen vector")
        saved(page)
        come_back(other)
        page.reload()
        for each in page, other:
            expect(each.locator(".reading mfrac")).to_have_count(1)
            expect(answer(each, 2)).to_have_value("1 2\n3 4")
        assert faults == []
        hand_in(page).click()
        expect(page.locator(".total")).to_have_text("3 / 3")
