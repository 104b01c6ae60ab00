import numpy as np
import pytest

from grader.grades.outcomes import outcome_text
from grader.grades.statistics import ClassStatistics, Mention
from grader.grading.results import ExerciseResult, GroupResult, Headline, QuestionResult, Result
from grader.report.staff import render_staff_page


def exercise(id, score, mistake=None):
    group = GroupResult("all", int(score == 10), 1, score, 10)
    headline = mistake and Headline("mistake", f"You {mistake}.", mistake=mistake)
    status = "passed" if score == 10 else "failed"
    return ExerciseResult(id, id, score, 10, status, mistake, headline, (group,))


def row(name, *exercises, questions=()):
    return Result(name, "hw", 0, exercises, questions)


def statistics_of(results=()):
    statistics = ClassStatistics()
    for each in results:
        student = Mention(each.student, f"reports/{each.student}.html")
        statistics.add(student, each.score, each.max_score, outcome_text(each))
    return statistics


def test_discrimination_leaves_the_item_out_of_the_total():
    first, second = [10, 10, 4, 0, 10, 2], [9, 10, 5, 1, 3, 0]
    pairs = zip(first, second, strict=True)
    tally = statistics_of(row("s", exercise("a", a), exercise("b", b)) for a, b in pairs).items["a"]
    assert tally.pass_rate == 0.5
    assert tally.discrimination == pytest.approx(np.corrcoef(first, second)[0, 1])
    passes = np.equal(first, 10)
    assert tally.groups["all"].discrimination == pytest.approx(np.corrcoef(passes, second)[0, 1])


def test_an_item_counts_only_those_who_were_given_it_and_have_a_score():
    fault = ExerciseResult("a", "a", None, 10, "grader_error", staff_message="a.py:1: broken")
    essay = QuestionResult("q", "q", 0, 1, "needs_marking")
    rows = [row("x", exercise("a", 10)), row("y", exercise("b", 0), questions=(essay,))]
    statistics = statistics_of([*rows, row("z", fault)])
    assert [(tally.passed, tally.students) for tally in statistics.items.values()] == [
        (1, 1),
        (0, 1),
        (0, 0),
    ]
    assert statistics.items["a"].discrimination is None
    assert [cause for cause, _ in statistics.concerns()] == [
        "Grader error: a.py:1: broken",
        "Awaits marking: q",
    ]
    assert "Awaits marking" in render_staff_page(statistics, "Homework")


def test_bands_and_commonest_failures():
    answers = [(10, None), (9.99, "slip"), (3, "flip"), (0, "flip")]
    statistics = statistics_of(row("s", exercise("a", *answer)) for answer in answers)
    bands = {label: count for label, count in statistics.bands() if count}
    assert bands == {"0–9%": 1, "30–39%": 1, "90–99%": 1, "100%": 1}
    failures = statistics.items["a"].commonest_failures
    assert [(each.text, each.count) for each in failures] == [("You flip.", 2), ("You slip.", 1)]


def failed(name, text, mistake=None):
    headline = Headline("relation" if mistake else "run", text, mistake=mistake)
    return row(name, ExerciseResult("a", "a", 0, 10, "failed", mistake, headline))


def test_failures_are_counted_together_only_if_one_sentence_is_true_of_them_all():
    rows = [failed("s", f"Yours is {n} times too large.", "scaled") for n in (2, 3, 4, 10)]
    rows += [failed("s", f"`{name}` is not defined.", "name_error") for name in ("x1", "x2", "np")]
    rows += [failed("s", "You flip.", "flip")] * 2
    statistics = statistics_of(rows)
    failures = statistics.items["a"].commonest_failures
    assert (failures[0].text, [each.count for each in failures]) == ("You flip.", [2] + [1] * 7)
    page = render_staff_page(statistics, "Homework")
    assert "3 more, by 3 students" in page
    assert "<code>np</code>" in page


def test_students_are_listed_as_people_would_sort_them():
    statistics = statistics_of(failed(name, "No.") for name in ("s1", "S10", "s2", "Élan", "Zed"))
    assert [who.name for who, _ in statistics.students] == ["Élan", "s1", "s2", "S10", "Zed"]


def test_the_fragment_of_an_empty_class():
    fragment = render_staff_page(statistics_of(), "Homework", fragment=True)
    assert "0 of 0" in fragment
    assert "<html" not in fragment


def test_in_a_browser_names_are_text_and_links_lead_to_reports(room, browser):
    name = "<img src=x> #1 100%"
    room.fill(3)
    room.hand_in({f"{name}.py": "pass"})
    room.grade("--jobs", 1)
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.goto((room.out / "staff.html").as_uri())
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator(".mentions").get_by_role("link", name=name).click()
    assert f"Feedback for {name}" in page.inner_text("header")
