import numpy as np
import pytest

from grader.values.numbers import largest, largest_finite


@pytest.mark.parametrize("size", [3, 50_000])
@pytest.mark.parametrize("odd", [-7.0, 7.0, -np.inf, np.nan])
def test_the_largest_magnitude_is_found_in_arrays_of_any_size(size, odd):
    numbers = np.linspace(-1, 2, size)
    numbers[1] = odd
    np.testing.assert_equal(largest(numbers), abs(odd))
    assert largest_finite(numbers) == (7 if np.isfinite(odd) else 2)
