import numpy as np

from tests.grading.diagnosis.running import assessed, small_suite, told

VECTOR = {"x": "rng.normal(size=2 + index)"}


def declaring(tmp_path, **bodies):
    mistakes = "".join(
        f'@mistake\ndef {name}(x):\n    """Hint of {name}. Its advice."""\n    return {body}\n'
        for name, body in bodies.items()
    )
    return small_suite(tmp_path, "lambda x: x.cumsum()", VECTOR, mistakes=mistakes)


def test_a_hint_is_a_headline_and_its_advice(tmp_path):
    headline = assessed(declaring(tmp_path, product="x.cumprod()"), np.cumprod).headline
    assert (headline.text, headline.advice) == ("Hint of product.", "Its advice.")


def test_a_mistake_that_explains_a_shape_beats_the_bare_shape(tmp_path):
    suite = declaring(tmp_path, total="x.sum()")
    assert assessed(suite, sum).mistake == "total"
    assert assessed(suite, max).mistake == "wrong_shape"


def test_a_mistake_is_not_named_for_a_student_who_passes_where_it_fails(tmp_path):
    suite = declaring(tmp_path, product="x.cumprod()")
    assert assessed(suite, lambda x: x.cumprod() if len(x) < 13 else x.cumsum()).mistake is None


def test_two_mistakes_that_both_match_are_both_offered_and_neither_is_named(tmp_path):
    suite = declaring(tmp_path, one="x.cumprod()", other="np.multiply.accumulate(x)")
    result = assessed(suite, np.cumprod)
    assert result.mistake is None
    assert "Hint of one." in told(result)
    assert "Hint of other." in told(result)


def test_breaking_down_everywhere_is_no_evidence_of_one_cause(tmp_path):
    suite = declaring(tmp_path, spoilt="x * np.nan", beyond="x[99]", silent="None")
    assert assessed(suite, lambda x: x * np.nan).mistake == "not_finite"
    assert assessed(suite, lambda x: x[99]).mistake == "index_out_of_range"
    assert assessed(suite, lambda x: None).mistake == "missing_return"


def test_breaking_down_on_the_same_cases_is(tmp_path):
    suite = declaring(tmp_path, needs_five="x.cumsum() + 0 * x[4]")
    assert assessed(suite, lambda x: x.cumsum() + 0 * list(x)[4]).mistake == "needs_five"
    assert assessed(suite, lambda x: x.cumsum() + 0 // (len(x) > 4)).mistake == "division_by_zero"


def test_a_mistake_that_never_ends_matches_nobody(tmp_path):
    endless = '@mistake\ndef endless(x):\n    """Hint."""\n    for _ in range(10**8): pass\n'
    suite = small_suite(tmp_path, "lambda x: x", VECTOR, "limits: {seconds: 0.1}", endless)
    assert assessed(suite, lambda x: -x).mistake == "negated"


def test_iterations_are_counted_from_the_reference(tmp_path):
    inputs = {"x": "rng.normal()", "steps": "2 + index"}
    suite = small_suite(tmp_path, "lambda x, steps: x + 0.1 * steps**2", inputs)
    for count, name in [
        (lambda steps: steps + 1, "one_iteration_more"),
        (lambda steps: steps - 1, "one_iteration_fewer"),
        (lambda steps: 3, "fixed_iterations"),
    ]:
        assert assessed(suite, lambda x, steps, c=count: x + 0.1 * c(steps) ** 2).mistake == name


def test_a_list_far_too_long_is_judged_by_its_form_alone(tmp_path):
    suite = declaring(tmp_path, product="x.cumprod()")
    assert assessed(suite, lambda x: [[0.5] * 20_000]).mistake == "wrong_shape"
