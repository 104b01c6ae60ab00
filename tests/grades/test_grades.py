from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.dates import read_moment, read_zone
from grader.course.policy_spec import DeadlineSpec
from grader.errors import CourseError
from grader.grades.adjustments import Adjustment
from grader.grades.deadlines import Deadline
from grader.grades.grades import Attempt, History, grade_attempt
from grader.grades.regrades import held_after
from grader.grading.results import ExerciseResult, QuestionResult, Result
from tests.courses import write_course

NEW_YORK = read_zone("america/new york")


def deadline(**keys):
    usual = {"timezone": "America/New_York", "due": "2030-03-04", "late_penalty": "10% a day"}
    return DeadlineSpec.model_validate(usual | keys)


def marked_late(spec, until=None):
    return Deadline(spec, until).lateness(None, called_late=True)


def graded(result, adjustments=(), held=(), days_late=0):
    arrived = deadline().due_at + timedelta(days=days_late)
    return grade_attempt(Attempt(result, arrived, adjustments, held), Deadline(deadline()))


def result(*scores, essay=False):
    exercises = tuple(
        ExerciseResult(id, id, score, 10, "grader_error" if score is None else "failed")
        for id, score in zip("abc", scores, strict=False)
    )
    questions = (QuestionResult("essay", "Essay", 0, 4, "needs_marking"),) if essay else ()
    return Result("s", "hw", 0, exercises, questions)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2030-03-04", "2030-03-04 23:59-05:00"),
        ("2030/07/04 9:30", "2030-07-04 09:30-04:00"),
        ("March 4, 2030 at 5pm", "2030-03-04 17:00-05:00"),
        ("Mon 4th March 2030 17.00", "2030-03-04 17:00-05:00"),
        ("25/03/2030 5:00 p.m.", "2030-03-25 17:00-04:00"),
        ("25.03.2030 noon", "2030-03-25 12:00-04:00"),
        ("3/25/30", "2030-03-25 23:59-04:00"),
        ("4-Mar-30", "2030-03-04 23:59-05:00"),
        ("2030-03-04 24:00", "2030-03-04 23:59-05:00"),
        ("2030-03-04T12:00:00Z", "2030-03-04 12:00+00:00"),
        ("2030-03-04 12:00 UTC+2", "2030-03-04 12:00+02:00"),
        ("2030-03-04 12:00 EST", "2030-03-04 12:00-05:00"),
        ("2030-11-03 01:30 EDT", "2030-11-03 01:30-04:00"),
        ("2030-03-04 AoE", "2030-03-04 23:59-12:00"),
    ],
)
def test_dates_as_people_type_them(text, moment):
    assert read_moment(text, NEW_YORK) == datetime.fromisoformat(moment)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2030", "could be 04 March 2030 or 03 April 2030"),
        ("25/03/30", "could be"),
        ("March 4", "needs a year"),
        ("March 2030", "needs a year, a month and a day"),
        ("4 March 2030 midnight", "start or end the day"),
        ("2030-03-10 02:30", "the clocks change"),
        ("2030-11-03 01:30", "the clocks change"),
        ("2030-07-04 12:00 EST", "EST is not the time in America/New_York then"),
        ("2030-03-04 -05:00", "a time before the offset"),
        ("2030-02-30", "expected a date"),
        ("soon", "expected a date"),
    ],
)
def test_a_doubtful_date_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_moment(text, NEW_YORK)


@given(st.text("0123456789-/:. +TZamp", max_size=30))
def test_any_text_is_a_usable_moment_or_a_value_error(text):
    try:
        moment = read_moment(text, NEW_YORK)
    except ValueError:
        return
    assert moment.astimezone(timezone.utc).year >= 1970


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("due: 2030-03-04", "hw.yaml:3: due: .* needs a time zone"),
        ("timezone: Paris", "hw.yaml:3: .*did you mean `Europe/Paris`"),
        ("late_penalty: 10% a day", "needs a `due` date"),
        ("due: 2030-03-04 12:00Z\nlate_penalty: 0.1", "hw.yaml:4: .*expected `10% a day`"),
        ("timezone: UTC\ndue: 2030-03-04\ncloses: 2030-03-03", "hw.yaml:5: .*after `due`"),
    ],
)
def test_a_fault_in_the_policy_names_its_line(tmp_path, yaml, message):
    with pytest.raises(CourseError, match=message):
        write_course(tmp_path, yaml).assignments["hw"]


@pytest.mark.parametrize(
    ("keys", "arrived", "percent"),
    [
        ({}, "2030-03-04 23:59:59", 0),
        ({}, "2030-03-05 04:59:59+00:00", 0),
        ({}, "2030-03-05 00:00", 10),
        ({}, "2030-03-05 23:59:59", 10),
        ({}, "2030-03-06 00:00", 20),
        ({}, "2031-01-01 00:00", 100),
        ({"grace_minutes": 15}, "2030-03-05 00:14:30", 0),
        ({"grace_minutes": 15}, "2030-03-05 00:15", 10),
        ({"late_penalty": "2% an hour up to 5%"}, "2030-03-05 01:30", 4),
        ({"late_penalty": {"percent": "2%", "per": "hour", "cap": 5}}, "2030-03-05 09:00", 5),
        ({"late_penalty": "20%"}, "2030-04-01 00:00", 20),
        ({"due": "2030-11-02"}, "2030-11-03 23:30", 10),
    ],
)
def test_penalties(keys, arrived, percent):
    late = Deadline(deadline(**keys)).lateness(datetime.fromisoformat(arrived))
    assert (late.late, late.percent) == (percent > 0, percent)


def test_an_extension_never_shortens_the_time():
    spec = deadline()
    early, later = spec.due_at - timedelta(days=2), spec.due_at + timedelta(days=2)
    assert not Deadline(spec, early).lateness(spec.due_at).late
    assert not Deadline(spec, later).lateness(later).late
    assert "6 Mar 2030, 23:59 EST, with your extension" in Deadline(spec, later).describe()[0]


def test_a_late_mark_without_a_time_costs_only_what_is_certain():
    assert marked_late(deadline()).percent == 10
    assert marked_late(deadline()).doubt
    assert not marked_late(deadline(late_penalty="20%")).doubt
    for late in (marked_late(deadline(grace_minutes=5)), marked_late(deadline(), datetime.max)):
        assert late.percent == 0
        assert "may be within" in late.doubt


def test_marks_come_before_the_penalty_and_adjustments_of_the_total_after():
    adjustments = [Adjustment(1, adds=True), Adjustment(10, item="a"), Adjustment(3, item="essay")]
    grade = graded(result(2, 7, essay=True), adjustments, days_late=5)
    assert (grade.result.score, grade.penalty, grade.adjustment, grade.score) == (20, 10, 1, 11)
    assert [item.status for item in grade.result.items] == ["passed", "failed", "failed"]


def test_there_is_no_total_until_every_item_has_a_score():
    bonus, override = Adjustment(1, adds=True), Adjustment(8)
    assert graded(result(5, essay=True), [bonus]).pending
    assert graded(result(5, None), [bonus]).score is None
    assert graded(result(5, None), [Adjustment(4, item="b")]).score == 9
    assert graded(result(5, essay=True), [override]).score == 8


def test_a_held_score_does_not_undo_a_mark_by_hand():
    floor = {"a": (10, 10), "b": (10, 10)}
    assert graded(result(10, 6), held=[floor]).score == 20
    assert graded(result(10, 6), [Adjustment(0, item="a")], [floor]).score == 10


def scaled(result, factor):
    exercises = (
        replace(e, score=e.score * factor, max_score=10 * factor) for e in result.exercises
    )
    return replace(result, exercises=tuple(exercises))


results = st.builds(result, st.integers(0, 10), st.integers(0, 10))
adjustments = st.lists(
    st.builds(
        lambda points, adds, item: Adjustment(points, adds, item, out_of=10 if item else 20),
        st.integers(0, 10),
        st.booleans(),
        st.sampled_from(["", "a", "b"]),
    ),
    max_size=3,
)


@given(results, results, adjustments, st.integers(0, 3), st.sampled_from([0.5, 2, 3]))
def test_a_grade_adds_up_and_keeps_its_share_when_all_points_change(now, old, given, days, factor):
    held = held_after(old, [])
    before, after = (graded(each, given, held, days) for each in (now, scaled(now, factor)))
    assert after.score == pytest.approx(before.score * factor, abs=0.03)
    parts = after.result.score + after.held - after.penalty + after.adjustment
    assert after.score == pytest.approx(parts)


@given(st.lists(results, min_size=2, max_size=5), adjustments)
def test_no_run_of_regrades_lowers_a_held_score(gradings, given):
    held, best = [], 0
    for each in gradings:
        score = graded(each, given, held).score
        assert score >= best
        held, best = held_after(each, held), score


def test_the_best_attempt_is_the_best_share_of_its_own_points():
    attempts = [Attempt(result(9), id=1), Attempt(scaled(result(6), 2), id=2)]
    assert History(attempts, Deadline(deadline()), 20).counted.attempt.id == 1


def test_the_stated_closing_time_allows_for_an_extension_and_its_grace():
    spec = deadline(grace_minutes=30, closes="2030-03-05")
    extended = Deadline(spec, spec.due_at + timedelta(days=3))
    assert extended.describe()[-1] == "No work is taken after 8 Mar 2030, 00:29 EST."
    assert not extended.lateness(extended.closes).late
