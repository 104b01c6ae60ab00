"""Advice fits what the exercise asks for."""

import numpy as np
import pytest

from tests.courses import write_course
from tests.grading.diagnosis.running import assessed, small_suite, suite_of, told

VECTOR = {"x": "rng.normal(size=3)"}


def class_suite(root, run, reference):
    spec = (
        f"title: T\nstatement: S\nclass: Net()\nrun: {run!r}\n"
        "cases: {all: {count: 2, inputs: {x: rng.normal()}}}"
    )
    return suite_of(write_course(root, net=(spec, reference)), "net")


def test_work_on_a_copy_is_told_to_be_in_place(tmp_path):
    suite = small_suite(tmp_path, "lambda x: x.__imul__(2)", VECTOR, "changes: [x]")
    result = assessed(suite, lambda x: 2 * x)
    assert result.headline.mistake == "not_in_place"


def test_every_step_in_place_of_the_last_gets_no_advice_on_axes(tmp_path):
    words = told(assessed(small_suite(tmp_path, "lambda x: x.sum()", VECTOR), np.cumsum))
    assert "only the last" in words
    assert "axis" not in words


def test_a_wide_tolerance_suggests_no_constant_factor_or_term(tmp_path):
    inputs, wide = {"x": "rng.uniform(9, 11)", "n": 70}, "returns: {y: {atol: 0.1}}"
    suite = small_suite(tmp_path, "lambda x, n: x + 1", inputs, wide)
    near = assessed(suite, lambda x, n: x + 1.15 + 0.02 * np.sin(99 * x))
    assert near.headline.mistake not in ("scaled", "shifted")
    assert assessed(suite, lambda x, n: 2 * x + 2).headline.mistake == "scaled"


def test_a_random_array_is_explained_by_one_entry_where_that_will_do(tmp_path):
    drop = "lambda x: x * (np.random.rand(3) > 0.2)"
    more = "returns: {y: {compare: distribution, draws: 300}}"
    suite = small_suite(tmp_path, drop, VECTOR, more, count=1)
    result = assessed(suite, lambda x: x * (np.random.rand(3) < 0.2))
    assert result.headline.text.startswith("Your `y[")
    assert "minus" not in result.headline.text


def test_a_method_under_another_name_is_named(tmp_path):
    suite = class_suite(tmp_path, "return Net().step(x)", "class Net:\n def step(_, x): return x")
    result = assessed(suite, type("Net", (), {}))
    assert result.headline.text == "The test uses `.step`, which your answer does not have."


@pytest.mark.parametrize(
    ("layer", "size", "named"), [("l1", 1, "layer_names"), ("fc", 2, "layer_sizes")]
)
def test_layers_that_cannot_take_the_test_s_weights_are_explained(tmp_path, layer, size, named):
    nn = pytest.importorskip("torch.nn")
    run = "import torch; Net().load_state_dict({'fc.weight': torch.ones(1, 1)}); return x"
    right = "from torch import nn\nNet = lambda: nn.ModuleDict({'fc': nn.Linear(1, 1, False)})"
    suite = class_suite(tmp_path, run, right)
    result = assessed(suite, lambda: nn.ModuleDict({layer: nn.Linear(size, 1, False)}))
    assert result.headline.mistake == named
