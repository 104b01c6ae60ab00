"""Telling fair cases from ill-conditioned ones, on which right solutions may disagree."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from ..values import as_numbers
from ..values.numbers import Array, largest_finite
from .exercise_spec import StabilitySpec

# Round numbers can tie in several places at once, which one direction may not reveal.
DIRECTIONS_FOR_ROUND_NUMBERS = 4
MOST_ROUND_NUMBERS = 100


def nudged_inputs(
    inputs: Mapping[str, Any], spec: StabilitySpec, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """The inputs moved a tiny step, and the same step back: one of the two breaks any tie.

    Each set is a copy, which the reference is free to change.
    """
    movable = {
        name: numbers
        for name, value in inputs.items()
        if (numbers := as_numbers(value)) is not None
        and numbers.size
        and (numbers.dtype.kind in "fc" if spec.inputs is None else name in spec.inputs)
    }
    if not movable:
        return
    are_round = all(
        numbers.size <= MOST_ROUND_NUMBERS and not np.count_nonzero(numbers.real % 1)
        for numbers in movable.values()
    )
    for _ in range(DIRECTIONS_FOR_ROUND_NUMBERS if are_round else 1):
        steps = {name: _step(numbers, spec.nudge, rng) for name, numbers in movable.items()}
        for move in (np.add, np.subtract):
            yield {
                name: _moved(value, steps[name], move) if name in steps else deepcopy(value)
                for name, value in inputs.items()
            }


def has_nan(results: Mapping[str, Any]) -> bool:
    arrays = (as_numbers(value) for value in results.values())
    return any(array is not None and np.count_nonzero(np.isnan(array)) for array in arrays)


def _step(numbers: Array, nudge: float, rng: np.random.Generator) -> Array:
    step = rng.uniform(-1, 1, numbers.shape)
    step *= nudge * (largest_finite(numbers) or 1)
    return step


def _moved(value: Any, step: Array, move: np.ufunc) -> Any:
    moved = np.asarray(move(value, step))
    return moved if isinstance(value, np.ndarray) else moved.tolist()
