"""Moving inputs by a tiny step, to find the cases on which right answers could disagree."""

from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from .kind import kind_of
from .numbers import Array, largest_finite

# Round numbers can tie in several places at once, which one direction may not reveal.
DIRECTIONS_FOR_ROUND_NUMBERS = 4
MOST_ROUND_NUMBERS = 100


def nudged_inputs(
    inputs: Mapping[str, Any], size: float, only: Collection[str] | None, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """Copies of the inputs moved a tiny step, and the same step back: one of them breaks any tie.

    Floats move by `size` times their magnitude. With `only`, all numbers of those inputs do.
    """
    numbers = {name: kind_of(value).numbers(value) for name, value in inputs.items()}
    movable = {
        (name, place): array
        for name, arrays in numbers.items()
        for place, array in enumerate(arrays)
        if array.size and (array.dtype.kind in "fc" if only is None else name in only)
    }
    if not movable:
        return

    def moved(name: str, steps: Mapping[tuple[str, int], Array], sign: int) -> Any:
        value = inputs[name]
        if not any(name == owner for owner, _ in steps):
            return deepcopy(value)
        arrays = [
            np.asarray(array + sign * steps[name, place]) if (name, place) in steps else array
            for place, array in enumerate(numbers[name])
        ]
        return kind_of(value).with_numbers(value, arrays)

    for _ in range(DIRECTIONS_FOR_ROUND_NUMBERS if all(map(_is_round, movable.values())) else 1):
        steps = {key: _step(array, size, rng) for key, array in movable.items()}
        for sign in (1, -1):
            yield {name: moved(name, steps, sign) for name in inputs}


def _is_round(numbers: Array) -> bool:
    return numbers.size <= MOST_ROUND_NUMBERS and not np.count_nonzero(numbers.real % 1)


def _step(numbers: Array, size: float, rng: np.random.Generator) -> Array:
    step = rng.uniform(-1, 1, numbers.shape)
    step *= size * (largest_finite(numbers) or 1)
    return step
