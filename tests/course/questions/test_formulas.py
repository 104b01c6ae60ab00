import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.questions.paper import paper_for
from grader.course.questions.spelling import Unclear
from tests.course.questions.bank import credit, write_bank
from tests.course.questions.formula_cases import CASES
from tests.course.questions.fuzz_formulas import judge, mangled, schemes_in
from tests.course.questions.random_formulas import random_bank


@pytest.fixture(scope="module")
def schemes(tmp_path_factory):
    return schemes_in(tmp_path_factory.mktemp("course"))


@pytest.mark.parametrize("id", CASES)
def test_formulas_are_judged_as_people_write_them(schemes, id):
    credits = {**CASES[id][1], schemes[id].key: 1}
    assert {text: credit(schemes[id], text) for text in credits} == credits


def test_rewritten_formulas_are_accepted_and_perturbed_ones_refused(tmp_path):
    paper, tables = random_bank(tmp_path, 120)
    for item, credits in zip(paper.questions, tables, strict=True):
        scheme = item.variant.parts[0].scheme
        assert {text: credit(scheme, text) for text in credits} == credits, scheme.key
    everything = [each for credits in tables for each in credits.values()]
    assert everything.count(1) > 250 and everything.count(0) > 500


def test_mangled_formulas_get_a_verdict_or_are_asked_for_again(schemes):
    for id, text in mangled(1500):
        judge(schemes[id], text)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(list(CASES)), st.text())
def test_any_text_gets_a_verdict_or_is_asked_for_again(schemes, id, text):
    judge(schemes[id], text)


@pytest.mark.parametrize(
    ("id", "text", "words"),
    [
        ("gradient", "Xy", "multiplies a matrix of n × d and a column of length n"),
        ("gradient", "Xw", "is a column of length n, but the answer is a column of length d"),
        ("sine", "9^9^9^9", "tower of powers"),
        ("storage", "KN", "It may use `k`, `n`, `d`, in that letter case"),
        ("forbidden", "y", "without `y`"),
    ],
)
def test_the_cause_is_named(schemes, id, text, words):
    with pytest.raises(Unclear, match=words):
        schemes[id].read(text)


def test_the_preview_holds_nothing_of_the_answer(schemes):
    assert schemes["square"].for_preview() == schemes["far"].for_preview()


def test_drawn_values_are_filled_in_and_tidied(tmp_path):
    text = """
        kind: formula
        variables: {x: real}
        values: {a: 2, b: -3, f: "'sin'"}
        answer: a x^(a - 1) + b + {{ f }}(x {{ 1 / 3 }})
        """
    (item,) = paper_for(write_bank(tmp_path, q=text), "s").questions
    assert item.variant.parts[0].scheme.key == "2 * x - 3 + sin(x * (1 / 3))"
