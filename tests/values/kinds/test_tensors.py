import io
import pickle

import numpy as np
import pytest

from grader.execution.runtime.arguments import pack, unpack
from grader.handout.kit import pickles
from grader.values import Opaque, Rule, compare, nudged_inputs, reduce_input
from grader.values.codec import plain
from grader.values.description import write_value
from grader.values.kinds import tensors

torch = pytest.importorskip("torch")


class Packer(pickle.Pickler):
    reducer_override = staticmethod(reduce_input)


def packed(value):
    file = io.BytesIO()
    Packer(file, 5).dump(value)
    return file.getvalue()


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.requires_grad_() * 1,
        torch.nn.Parameter,
        lambda t: t.bfloat16(),
        lambda t: t.to_sparse(),
        lambda t: t.cfloat().conj(),
        lambda t: list(t.requires_grad_()),
    ],
)
def test_any_tensor_arrives_as_its_values(change):
    assert np.array_equal(plain(change(torch.tensor([1.0, 0.0, 2.0]))), [1, 0, 2])


def test_equal_tensors_pack_alike_and_arrive_as_they_were():
    first, second = (torch.ones(2, 3, dtype=torch.bfloat16, requires_grad=True) for _ in "ab")
    assert packed(first) == packed(second)
    assert pickles.dumps(first, canonical=True) == pickles.dumps(second, canonical=True)
    arrived = pickle.loads(packed(first))
    assert (arrived.dtype, arrived.requires_grad) == (torch.bfloat16, True)
    assert torch.equal(arrived, first)


def test_a_nudge_moves_single_precision_and_leaves_labels_alone():
    inputs = {"x": torch.tensor([0.5, 0.0, 3.0], requires_grad=True), "y": torch.tensor([1, 0])}
    up, down = nudged_inputs(inputs, 1e-10, None, np.random.default_rng(0))
    assert ((up["x"] - inputs["x"]).sign() * (down["x"] - inputs["x"]).sign() == -1).all()
    assert torch.allclose(up["x"], inputs["x"]) and up["x"].requires_grad and up["x"].is_leaf
    assert torch.equal(up["y"], inputs["y"])


def test_an_input_is_shown_as_a_tensor():
    shown = write_value(torch.tensor([0.5, 2], requires_grad=True))
    assert shown == "[0.5, 2]\ntensor of torch.float32, requires grad"


def test_our_error_in_converting_is_marked_as_ours(monkeypatch):
    monkeypatch.setattr(tensors, "_as_array", lambda _: 1 / 0)
    assert plain([torch.ones(1)]) == Opaque("Tensor", "ZeroDivisionError: division by zero")


def test_an_error_in_the_students_own_class_is_theirs():
    class Mine(torch.Tensor):
        def detach(self):
            raise KeyError

    with pytest.raises(KeyError):
        plain(torch.ones(1).as_subclass(Mine))


def test_single_precision_gets_wider_tolerances_unless_the_author_chose_them():
    single, near = plain(torch.ones(2)), [1.00005, 1]
    assert compare(Rule(), near, single) is None
    assert compare(Rule(), [1.0005, 1], single)
    assert compare(Rule(rtol=1e-6), near, single)
    assert compare(Rule(), near, plain(torch.ones(2).double()))


def test_a_module_is_its_parameters_and_pickles_the_same_each_time():
    layer = torch.nn.Linear(2, 1)
    copy = unpack(pack((layer,), {}))[0][0]
    assert list(plain(layer)) == ["weight", "bias"]
    assert compare(Rule(), plain(copy), plain(layer)) is None
    assert pack((copy.weight,), {}) == pack((layer.weight,), {})
