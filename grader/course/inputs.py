"""From the values and expressions under `inputs` to the arguments of a call."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

import numpy as np

from ..errors import CourseError
from ..values import as_numbers
from .snippets import evaluate
from .suite import Snippet


def literal(value: Any, declared: str | None = None) -> Any:
    """Convert a YAML value. A list of numbers is a float array, unless a type is declared."""
    if declared is None and isinstance(value, list) and (numbers := as_numbers(value)) is not None:
        return numbers if numbers.dtype == bool else numbers.astype(float)
    return converted(value, declared)


def converted(value: Any, declared: str | None = None) -> Any:
    """Convert to the declared type. NumPy scalars become Python's, which cannot wrap around."""
    if declared in ("list", "tuple"):
        items = value.tolist() if isinstance(value, np.ndarray) else value
        return (list if declared == "list" else tuple)(map(converted, items))
    if declared == "tensor":
        return _as_tensor(value)
    if declared == "table":
        return import_module("pandas").DataFrame(value)
    if declared is not None:
        value = np.asarray(value, dtype=declared)
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        return value.item()
    return value


def _as_tensor(value: Any) -> Any:
    """In single precision, unless it is a tensor already, or an array of integers or bools."""
    torch = import_module("torch")
    if isinstance(value, torch.Tensor):
        return value
    is_discrete = isinstance(value, np.ndarray) and value.dtype.kind in "biu"
    return torch.tensor(np.array(value, dtype=None if is_discrete else np.float32))


def draw_values(
    inputs: Mapping[str, Any],
    names: Mapping[str, Any],
    origin: Callable[[str], str],
    types: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Evaluate `inputs` in order. Each expression sees `names` and the values before it."""
    values: dict[str, Any] = {}
    for name, given in inputs.items():
        values[name] = typed(given, (types or {}).get(name), origin(name), {**names, **values})
    return values


def typed(given: Any, declared: str | None, origin: str, names: Mapping[str, Any] | None) -> Any:
    """Evaluate and convert one input. A string is an expression unless `names` is None."""
    convert = literal
    if isinstance(given, str) and names is not None:
        given, convert = evaluate(Snippet(given, origin), names), converted
    try:
        return convert(given, declared)
    except (TypeError, ValueError, OverflowError) as error:
        raise CourseError(f"{origin}: expected a value of type {declared}: {error}") from None
