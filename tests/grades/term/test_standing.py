"""The term's rules, over plain records."""

from datetime import datetime, timezone
from itertools import product

import pytest

from grader.course.policy_spec import DeadlineSpec
from grader.course.term_spec import TermSpec, read_term_spec
from grader.errors import CourseError
from grader.grades.adjustments import Adjustment
from grader.grades.deadlines import Deadline
from grader.grades.grades import Attempt, History
from grader.grades.term.standing import Term, TermAssignment
from grader.grades.term.work import Work, work_of
from grader.grading.results import QuestionResult, Result

NOW = datetime(2030, 6, 1, tzinfo=timezone.utc)
PAST = DeadlineSpec(timezone="Europe/Paris", due="2030-03-30 17:00", late_penalty="10% a day")
FUTURE = DeadlineSpec(timezone="UTC", due="2030-07-01")


def term(settings="", **assignments):
    spec = read_term_spec(settings.encode()) if settings else TermSpec()
    return Term(spec, (TermAssignment(id, id, *each) for id, each in assignments.items()), NOW)


def standing_in(term, works):
    return term.standings([works])[0]


def graded(score, out_of=10, *late):
    return Work("graded", score, out_of, late)


def attempt(score, arrived=None, status="failed", **options):
    result = Result("s", "hw", 0, (), (QuestionResult("q", "Q", score, 10, status),))
    return Attempt(result, arrived and datetime.fromisoformat(f"2030-{arrived}"), **options)


def work(*attempts, **options):
    return work_of(History(attempts, Deadline(PAST), 10, **options))


def test_without_settings_every_point_counts_alike():
    plain = term(a=(10, PAST), b=(30, PAST), c=(20, PAST))
    assert standing_in(plain, {"a": graded(10), "b": graded(15, 30)}).percent == 41.67


@pytest.mark.parametrize(
    ("dates", "other", "state"),
    [
        (FUTURE, Work(), "not_due"),
        (FUTURE, graded(0), "not_due"),
        (DeadlineSpec(), Work(), "no_due_date"),
        (PAST, Work(extension=datetime(2030, 6, 2, tzinfo=timezone.utc)), "not_due"),
        (PAST, Work(waived=True), "no_due_date"),
        (DeadlineSpec(timezone="UTC", due="2030-05-31 23:30", grace_minutes=60), Work(), "not_due"),
        (PAST, Work("excused"), "excused"),
        (PAST, work(attempt(0, status="needs_marking")), "unmarked"),
        (PAST, work(attempt(0), attempt(0, status="needs_marking")), "unmarked"),
        (PAST, work(attempt(None, status="grader_error")), "ungraded"),
    ],
)
def test_work_that_is_not_due_not_marked_or_excused_is_no_zero(dates, other, state):
    standing = standing_in(term(a=(10, PAST), b=(10, dates)), {"a": graded(8), "b": other})
    assert standing.percent == 80
    assert {line.assignment.id: line.state for line in standing.lines}["b"] == state


def test_a_closing_date_an_override_or_the_end_of_term_makes_a_zero_count():
    closed = DeadlineSpec(timezone="UTC", closes="2030-05-01")
    assert standing_in(term(a=(10, closed)), {}).percent == 0
    assert standing_in(term(a=(10, FUTURE)), {"a": work(override=Adjustment(0))}).percent == 0
    assert standing_in(term("final: true", a=(10, DeadlineSpec())), {}).percent == 0
    assert standing_in(term("final: true", a=(10, FUTURE)), {}).percent is None


def test_an_empty_category_gives_its_weight_to_the_others():
    settings = """categories:
      Labs: {weight: 30%, assignments: lab*, equal: true}
      Exam: {weight: 50, assignments: [LAB_exam]}
      Rest: {weight: 20}"""
    spring = term(settings, lab1=(10, PAST), lab2=(90, PAST), lab_exam=(10, FUTURE), q=(10, PAST))
    standing = standing_in(spring, {"lab1": graded(10), "lab2": graded(45, 90), "q": graded(5)})
    assert [each.percent for each in standing.categories] == [75, None, 50]
    assert standing.percent == 65
    assert list(spring.doubts()) == []


def test_excused_work_uses_no_drop_and_one_assignment_always_stays():
    spring = term("drop: 5", a=(10, PAST), b=(10, PAST), c=(10, PAST))
    standing = standing_in(spring, {"a": Work("excused"), "b": graded(7)})
    assert (standing.percent, [line.dropped for line in standing.lines]) == (70, [0, 0, 1])


def test_late_days_go_where_the_weight_is_and_within_each_limit():
    settings = """
    late_days: 2
    categories:
      Small: {weight: 10, assignments: a}
      Large: {weight: 50, assignments: b, most_late_days: 1}
      Exam: {weight: 40, assignments: c, most_late_days: 0}"""
    late = graded(8, 10, (1, 9), (2, 10))
    spring = term(settings, a=(10, PAST), b=(10, PAST), c=(10, PAST))
    standing = standing_in(spring, dict.fromkeys("abc", late))
    assert (standing.percent, [line.days for line in standing.lines]) == (86, [1, 1, 0])


def test_a_late_day_ends_at_the_deadline_s_hour_when_the_clocks_change():
    assert work(attempt(10, "03-31T17:00")).late == ((1, 10),)
    assert work(attempt(10, "03-31T17:01")).late == ((1, 9), (2, 10))


def test_late_days_can_make_a_later_attempt_count():
    found = work(attempt(8, "03-29T12:00"), attempt(10, "04-02T12:00"))
    assert (found.score, found.late) == (8, ((2, 9), (3, 10)))


def test_work_that_the_lms_only_calls_late_takes_one_day():
    assert work(attempt(10, called_late=True))[:4] == ("graded", 9, 10, ((1, 10),))


def test_a_score_keeps_its_share_and_is_never_rounded_up_to_full_marks():
    assert standing_in(term(a=(20, PAST)), {"a": graded(5)}).lines[0].score == 10
    assert standing_in(term(a=(1000, PAST)), {"a": graded(999.99, 1000)}).percent == 99.99


def test_two_low_scores_in_a_row_show_before_the_total_does():
    spring = term("drop: 1", a=(100, PAST), b=(10, PAST), c=(10, PAST))
    works = {"a": graded(100, 100), "b": graded(5)}
    assert spring.why_behind(standing_in(spring, works)) == "Below 60% in b and c"
    assert spring.why_behind(standing_in(spring, works | {"b": graded(6)})) == ""
    assert spring.why_behind(standing_in(spring, {})) == "The total is below 60%"


def test_slips_in_the_settings_are_doubts():
    spring = term("categories: {Labs: {weight: 90, assignments: [lab_1]}}", lab1=(10, PAST))
    assert list(spring.doubts()) == [
        "`lab1` is in no category, so it does not count.",
        "Labs lists `lab_1`, which is not among the assignments; did you mean `lab1`?",
        "The weights add up to 90, so each counts as its share of that.",
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("late_day: 2", "term.yaml:1: late_day: unknown key; did you mean `late_days`?"),
        ("late_days: 31", "less than or equal to 30"),
        ("categories: {A: {weight: 0}}", "a weight above zero"),
        ("categories: {A: {weight: 1}}\ndrop: 1", "term.yaml:2: drop: with categories"),
        ("categories: {A: {weight: 1}, B: {weight: 1}}", "all the rest are already in A"),
        ("categories: {A: {weight: 1, assignments: x}, B: {weight: 1, assignments: X}}", "in A"),
    ],
)
def test_bad_settings_are_refused_with_their_line(settings, message):
    with pytest.raises(CourseError) as caught:
        read_term_spec(settings.encode())
    assert message in str(caught.value)


@pytest.mark.parametrize("equal", ["true", "false"])
def test_an_assignment_that_is_worth_nothing_does_not_count(equal):
    settings = f"categories: {{labs: {{weight: 1, assignments: ['*'], equal: {equal}}}}}"
    standing = standing_in(
        term(settings, a=(10, PAST), b=(0, PAST)), {"a": graded(5), "b": graded(0, 0)}
    )
    assert standing.percent == 50
    assert [line.assignment.id for line in standing.categories[0].kept] == ["a"]


def test_a_limit_on_one_assignment_s_late_days_does_not_limit_their_sum():
    settings = "late_days: 3\ncategories: {Labs: {weight: 1, most_late_days: 1}}"
    spring = term(settings, a=(10, PAST), b=(10, PAST), c=(10, PAST))
    standing = standing_in(spring, dict.fromkeys("abc", graded(8, 10, (1, 9), (2, 10))))
    assert [line.days for line in standing.lines] == [1, 1, 1]


def test_a_student_s_standing_is_the_same_alone_and_in_a_class():
    settings = "late_days: 2\ncategories: {A: {weight: 1, drop: 1}, B: {weight: 2, assignments: c}}"
    spring = term(settings, a=(10, PAST), b=(30, PAST), c=(10, PAST))
    works = (Work(), Work("excused"), graded(5), graded(8, 10, (1, 9), (2, 10)))
    students = [dict(zip("abc", each, strict=True)) for each in product(works, repeat=3)]
    assert spring.standings(students) == [standing_in(spring, each) for each in students]
    assert spring.standings([]) == []
    assert standing_in(term(), {}).percent is None
