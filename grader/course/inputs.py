"""From the values and expressions under `inputs` to the arguments of a call."""

from collections.abc import Callable, Mapping
from importlib import import_module
from types import FunctionType
from typing import Any

import numpy as np

from ..errors import CourseError
from ..execution.runtime.given_functions import GivenFunction
from ..values import as_numbers
from .prelude import needed_for
from .snippets import evaluate, free_names
from .suite import Snippet

# A trial's own lines make these, from a list or an array.
_MADE_BY_THE_TRIAL = ("iterator", "endless")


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
    """A tensor in single precision, unless the value is a tensor, or holds integers or bools."""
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
    prelude: str = "",
    earlier: Mapping[str, Any] = {},
) -> dict[str, Any]:
    """Add `inputs` to `earlier` in order. Each expression sees `names` and the values before it."""
    values = dict(earlier)
    for name, given in inputs.items():
        declared, known = (types or {}).get(name), {**names, **values}
        value = typed(given, declared, origin(name), known, prelude)
        values[name] = _portable(name, given, value, declared, values, names, prelude)
    return values


def example_values(
    given: Mapping[str, Any], types: Mapping[str, str], origin: str, prelude: str
) -> dict[str, Any]:
    """An example's inputs. Text is not evaluated, unless it is a lambda or has type `function`."""
    values: dict[str, Any] = {}
    for name, each in given.items():
        declared = types.get(name)
        is_code = declared == "function" or str(each).startswith(("lambda ", "lambda:"))
        value = typed(each, declared, origin, values if is_code else None, prelude)
        values[name] = _portable(name, each, value, declared, values, {}, prelude)
    return values


def _portable(
    name: str,
    source: Any,
    value: Any,
    declared: str | None,
    values: Mapping[str, Any],
    names: Mapping[str, Any],
    prelude: str,
) -> Any:
    """A function as its expression, with the values that it reads. Anything else as it is.

    One that needs the reference or a random generator stays as it is, and cannot be an argument.
    """
    is_function = isinstance(value, FunctionType | GivenFunction) or declared == "function"
    if not is_function or not isinstance(source, str):
        return value
    free = free_names(source)
    read = {key: each for key, each in {**names, **values}.items() if key in free}
    if read.keys() - values.keys() - {"index"}:
        return value
    return GivenFunction(name, source.strip(), needed_for(prelude, source, read), read)


def typed(
    given: Any,
    declared: str | None,
    origin: str,
    names: Mapping[str, Any] | None,
    prelude: str = "",
) -> Any:
    """Evaluate and convert one input. A string is an expression unless `names` is None."""
    convert = literal
    if declared == "table" and isinstance(given, dict) and names is not None:
        given = {
            column: typed(cells, None, origin, names, prelude) if isinstance(cells, str) else cells
            for column, cells in given.items()
        }
    if isinstance(given, str) and names is not None:
        snippet = Snippet(given, origin, needed_for(prelude, given))
        given, convert = evaluate(snippet, names), converted
    if declared == "function" and not callable(given):
        raise CourseError(f"{origin}: expected a function, such as `lambda x: 2 * x`")
    declared = None if declared in (*_MADE_BY_THE_TRIAL, "function") else declared
    try:
        return convert(given, declared)
    except ModuleNotFoundError as error:
        raise CourseError(f"{origin}: a {declared} needs {error.name}. Install it.") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise CourseError(f"{origin}: expected a value of type {declared}: {error}") from None
