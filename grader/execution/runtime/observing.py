"""What is judged of a call besides what it returns: gradients, figures, draws and steps."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...values import Opaque
from ...values.kinds.samples import Sample
from ..protocol import Observe
from .arguments import Arguments, pack, unpack
from .drawing import Drawing
from .steps import StepCounter

Invoke = Callable[[tuple[Any, ...], dict[str, Any]], Any]


def observed(observe: Observe, invoke: Invoke, arguments: Arguments) -> tuple[object, int]:
    """The results of the call, and how many steps it took, if they were counted."""
    call: Callable[[], object] = partial(_results, observe, invoke, arguments)
    if observe.draws:
        call = partial(_sample, observe.draws, invoke, arguments)
    if not observe.steps:
        return call(), 0
    counter = StepCounter()
    with counter.counting():
        value = call()
        # A generator does its work only when it is read.
        value = list(value) if isinstance(value, Iterator) else value
    return value, counter.steps


def _sample(draws: int, invoke: Invoke, arguments: Arguments) -> Sample:
    """The results of `draws` calls. Every call but the first gets copies of the arguments."""
    packed, results = pack(*arguments), []
    for index in range(draws):
        value = invoke(*unpack(packed) if index else arguments)
        # The next call may shuffle the very same list again.
        results.append(value.copy() if type(value) in (list, np.ndarray) else value)
    return Sample(results)


def _results(observe: Observe, invoke: Invoke, arguments: Arguments) -> object:
    args, kwargs = arguments
    inputs = [kwargs[name] if name in kwargs else args[at] for at, name in observe.gradients]
    for each in inputs:
        each.requires_grad_(True)
    drawing = Drawing()
    if observe.figure:
        with drawing.recording():
            value = invoke(args, kwargs)
    else:
        value = invoke(args, kwargs)
    if not inputs and not observe.figure:
        return value
    several = observe.returned > 1 and isinstance(value, tuple | list)
    results = list(value) if several else [value] * bool(observe.returned)
    output = results[0] if several and results else value
    results += [_gradient(output, each) for each in inputs]
    results += [_read(drawing)] if observe.figure else []
    return results[0] if len(results) == 1 else tuple(results)


def _read(drawing: Drawing) -> object:
    try:
        return drawing.plot()
    except MemoryError:
        raise
    except Exception as error:
        return Opaque("Figure", f"{type(error).__name__}: {error}"[:300])


def _gradient(output: Any, source: Any) -> Any:
    """The gradient of `output` by a tensor, or by each parameter of a module. None if it has none.

    An output with several entries is weighted by 1, 2, 3, ... scaled to end at 1, and summed: the
    plain sum of a softmax, say, would have no gradient.
    """
    torch = sys.modules["torch"]
    if not isinstance(output, torch.Tensor) or not output.requires_grad:
        return None
    is_module = isinstance(source, torch.nn.Module)
    leaves = dict(source.named_parameters()) if is_module else {"": source}
    weights = torch.arange(1, output.numel() + 1).reshape(output.shape) / output.numel()
    found = torch.autograd.grad(
        output,
        list(leaves.values()),
        weights.to(output.dtype),
        retain_graph=True,
        allow_unused=True,
    )
    if all(gradient is None for gradient in found):
        return None
    return dict(zip(leaves, found, strict=True)) if is_module else found[0]
