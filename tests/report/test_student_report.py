import pytest

from grader import Grader, render_report
from tests.courses import DOUBLE, upload, write_course

REFERENCE = "def double(x):\n    return 2 * x  # marker of the reference\n"
HOSTILE = """
def double(x):
    if len(x) > 2:
        print("</pre><img src=x onerror=alert(1)>", x)
        raise ValueError("<script>alert(1)</script> {{ 7 * 7 }} \\x1b[2J \\ud800")
    return 2 * x
"""


def report_on(folder, code, settings="", reference=REFERENCE, **options):
    hw = write_course(folder, settings, double=(DOUBLE, reference)).assignments["hw"]
    with Grader(hw) as grader:
        return render_report(grader.grade(upload(code), "<b>s</b>"), hw, **options)


def test_a_report_is_self_contained_and_keeps_text_as_text(tmp_path, browser):
    page = browser.new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.set_content(report_on(tmp_path, HOSTILE))
    text = page.text_content("main")
    assert "<script>alert(1)</script> {{ 7 * 7 }} \\x1b[2J" in text
    assert "answers.py, line 5, in double" in text
    assert "Feedback for <b>s</b>" in text
    assert page.locator("script, img, b").count() == 0
    assert page.locator("math").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert requests == []


def test_no_reference_code_or_grader_frame_appears(tmp_path):
    report = report_on(tmp_path, HOSTILE)
    assert "marker of the reference" not in report
    assert "grader/" not in report


@pytest.mark.parametrize(
    ("level", "shown"),
    [
        ("everything", {"alert(1)", "Smallest failing case", 'class="headline"', "3 of 3"}),
        ("hints", {'class="headline"', "3 of 3"}),
        ("groups", {"3 of 3"}),
        ("score", set()),
    ],
)
def test_reveal_levels(tmp_path, level, shown):
    report = report_on(tmp_path, HOSTILE, f"reveal: {level}")
    parts = ("alert(1)", "Smallest failing case", 'class="headline"', "3 of 3")
    assert {part for part in parts if part in report} == shown
    assert "2.5 / 10" in report


def test_the_cause_of_a_grader_error_is_for_staff_alone(tmp_path):
    broken = "def double(x):\n    raise KeyError('private detail')\n"
    report = report_on(tmp_path, HOSTILE, reference=broken)
    assert "no fault of yours" in report
    assert "private detail" not in report
    assert "private detail" in report_on(tmp_path, HOSTILE, reference=broken, staff=True)
