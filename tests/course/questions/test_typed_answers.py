import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.questions.notation import typed
from grader.course.questions.paper import paper_for
from grader.course.questions.spelling import Unclear
from grader.course.questions.typed_numbers import read_numbers
from tests.course.questions.bank import FIXED, credit, write_bank
from tests.course.questions.typed_cases import CREDITS, NAMED, READINGS, UNCLEAR


@pytest.fixture(scope="module")
def schemes(tmp_path_factory):
    paper = paper_for(write_bank(tmp_path_factory.mktemp("course"), **FIXED), "s")
    return {item.variant.question.id: item.variant.parts[0].scheme for item in paper.questions}


@pytest.mark.parametrize(("shape", "text", "value"), READINGS, ids=lambda x: ascii(x)[:30])
def test_what_people_type_is_read_or_asked_for_again(shape, text, value):
    if value is UNCLEAR:
        with pytest.raises(Unclear):
            read_numbers(text, shape)
    else:
        np.testing.assert_allclose(read_numbers(text, shape), value, rtol=1e-14)


@pytest.mark.parametrize("question", CREDITS)
def test_credit(schemes, question):
    assert {t: credit(schemes[question], t) for t in CREDITS[question]} == CREDITS[question]


def test_an_ambiguous_comma_is_named_as_the_cause():
    with pytest.raises(Unclear, match="comma is ambiguous"):
        read_numbers("1,050", ())


def test_only_the_whole_order_earns_credit(schemes):
    steps = schemes["steps"]
    assert [steps.options[at].text.markdown for at in steps.order][:2] == ["first", "second"]
    assert steps.mark(steps.key.replace(", ", " -> ").lower()).credit == 1
    assert steps.mark("ABCD").credit == 0
    with pytest.raises(Unclear):
        steps.mark("ABC")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("count", "one number, in numbers, exactly."),
        ("third", "to within 0.01."),
        ("figures", "3 significant figures."),
        ("sign", "Either sign is accepted."),
        ("columns", "Either sign of each column is accepted."),
    ],
)
def test_the_tolerance_is_stated(schemes, question, words):
    assert schemes[question].instruction.endswith(words)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e14, 1e14), min_size=4, max_size=4), st.sampled_from([(4,), (2, 2)]))
def test_written_values_read_back(entries, shape):
    value = np.reshape(entries, shape)
    np.testing.assert_allclose(read_numbers(typed(value), shape), value, rtol=1e-13, atol=1e-12)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.text("0123456789.,;()[]e^*/+- \n%√x\\'") | st.text(), st.sampled_from([(), (2,), (2, 2)]))
def test_any_text_gives_finite_numbers_or_is_unclear(text, shape):
    with contextlib.suppress(Unclear):
        value = read_numbers(text, shape)
        assert value.shape == shape and np.isfinite(value).all()


@pytest.mark.parametrize(("question", "text", "name"), NAMED)
def test_common_mistakes_are_named_unaided(schemes, question, text, name):
    judgement = schemes[question].mark(text)
    assert (judgement.credit, judgement.mistake, bool(judgement.feedback)) == (0, name, bool(name))


def test_a_key_gives_the_decimal_that_is_asked_for(schemes):
    keys = [schemes[id].shown_key.markdown.strip() for id in ("third", "figures", "bits")]
    assert keys == [r"$\frac{1}{3} \approx 0.333$", "$0.001234$", "6960 bits"]
