"""Whatever comes back, the quick comparison agrees with the full one and diagnosis gets through."""

from functools import cache

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from grader import Course
from grader.execution.protocol import Located, Outcome, Run
from grader.grading.assess import assess
from grader.report.html import feedback_html
from grader.values import Opaque, Rule, Target, compare
from tests.grading.diagnosis.running import suite_of

QUICK = settings(derandomize=True, deadline=None, max_examples=300)
ENTRIES = st.sampled_from([0.0, 1.0, -1.0, 2.0, 1 + 5e-6, 1 + 1e-4, 1e300, np.nan, np.inf])
RULES = [
    Rule(),
    Rule("up_to_sign"),
    Rule("up_to_sign", each="column"),
    Rule("permutation"),
    Rule("signed_permutation", each="column"),
]
CHANGES = [
    lambda v: v,
    lambda v: -v,
    lambda v: v * 1e300,
    lambda v: v * np.nan,
    lambda v: v + 1j,
    lambda v: v > 0,
    lambda v: np.array(v).T,
    lambda v: np.ravel(v)[:0],
    lambda v: np.ravel(v)[1:].tolist(),
    lambda v: np.array(v).astype(np.uint8),
    lambda v: np.array([[v]]),
    lambda v: [v, [v, v]],
    lambda v: {"a": v},
    lambda v: None,
    lambda v: "text",
    lambda v: 10**5000,
    lambda v: Opaque("Thing"),
]


@cache
def suite(name):
    return suite_of(Course(), name)


@QUICK
@given(st.sampled_from(RULES), st.sampled_from([(), (3,), (2, 2)]), st.data())
def test_a_target_agrees_with_compare(rule, shape, data):
    expected = data.draw(arrays(float, shape, elements=ENTRIES))
    near = st.sampled_from([expected, -expected, np.flip(expected), expected * (1 + 9e-6)])
    actual = data.draw(near | arrays(float, shape, elements=ENTRIES))
    with np.errstate(all="ignore"):
        accepted = Target(rule, expected[()]).accepts(actual[()])
    assert accepted == (compare(rule, actual, expected) is None)


@settings(QUICK, max_examples=1000)
@given(
    st.sampled_from([*RULES, Rule("exact"), Rule("shape"), Rule("any"), Rule(strict_shape=True)]),
    st.sampled_from([(), (1,), (3,), (3, 1), (2, 2), (0,)]),
    st.sampled_from([float, int, bool, np.uint8]),
    st.data(),
)
def test_a_target_agrees_with_compare_on_any_form(rule, shape, kind, data):
    whole = data.draw(arrays(int, shape, elements=st.integers(0, 2)))
    expected = whole.astype(kind)[()]
    wrappings = [np.copy, np.transpose, np.ravel, np.ndarray.tolist, lambda v: v[..., None]]
    changes = st.sampled_from(wrappings) | st.sampled_from(CHANGES)
    actual = data.draw(changes)(whole.astype(data.draw(st.sampled_from([float, int, np.uint8]))))
    if data.draw(st.booleans()):
        actual = whole.astype(kind)
    with np.errstate(all="ignore"):
        accepted = Target(rule, expected).accepts(actual)
    assert accepted == (compare(rule, actual, expected) is None)


@QUICK
@given(
    arrays(int, 4, elements=st.integers(0, 2)),
    arrays(int, 4, elements=st.integers(-1, 3)),
    st.permutations(range(3)),
    st.booleans(),
)
def test_a_target_agrees_with_compare_on_clusterings(expected, other, order, same):
    rule, centres = Rule("clustering", centres="c"), np.eye(3)
    siblings = {"c": (centres[order], centres)}
    for actual in (other, expected if same else np.argsort(order)[expected]):
        accepted = Target(rule, expected).accepts(actual, siblings)
        assert accepted == (compare(rule, actual, expected, siblings) is None)


@QUICK
@given(
    st.sampled_from(["storage_counts", "projection", "power_iteration", "msp", "kmeans_vq"]),
    st.lists(st.sampled_from(CHANGES), min_size=1, max_size=3),
    st.booleans(),
)
def test_every_failure_gets_a_headline(name, changes, whole):
    outcomes = []
    for index, case in enumerate(suite(name).cases):
        with np.errstate(all="ignore"):
            values = [
                changes[(index * whole + place) % len(changes)](value)
                for place, value in enumerate(case.expected.values())
            ]
        outcomes.append(Outcome(values[0] if len(values) == 1 or index % 7 < whole else values))
    result = assess(suite(name), Run((Located(name, "found"),), tuple(outcomes)), 10)
    assert result.status == "passed" or result.headline.text
    assert feedback_html(result) and result.staff_message is None
