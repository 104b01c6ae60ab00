"""Results that are off by a factor or an amount: a constant, or a size of the input."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ...course.suite import Case
from ...values.description import write_number
from ...values.numbers import is_finite
from .transforms import Relation, ResultPair

_AXES = {1: ("entries",), 2: ("rows", "columns")}
_FORMS: dict[str, Callable[[float], float]] = {
    "multiplied by {n}": lambda n: n,
    "divided by {n}": lambda n: 1 / n,
    "multiplied by {n}/({n} − 1)": lambda n: n / (n - 1),
    "multiplied by ({n} − 1)/{n}": lambda n: (n - 1) / n,
    "multiplied by {n} − 1": lambda n: n - 1,
    "divided by {n} − 1": lambda n: 1 / (n - 1),
    "multiplied by the square of {n}": lambda n: n * n,
    "divided by the square of {n}": lambda n: 1 / (n * n),
    "multiplied by the square root of {n}": math.sqrt,
    "divided by the square root of {n}": lambda n: 1 / math.sqrt(n),
    "multiplied by the square root of {n}/({n} − 1)": lambda n: math.sqrt(n / (n - 1)),
    "multiplied by the square root of ({n} − 1)/{n}": lambda n: math.sqrt((n - 1) / n),
}
_CONSTANT_ADVICE = "Look for a constant factor that is missing, or that does not belong."
_AMOUNT_ADVICE = "Look for a term that is missing, or that does not belong."
_NEAR = 1e-3
# Where this much of a correction would do as well, the tolerance is too wide to tell its size.
_MOST_OF = 0.8


def guessed_relations(pair: ResultPair) -> Iterator[Relation]:
    """The relations that one case suggests. Each has yet to be tried on the other cases."""
    if pair.fits and pair.rule.compare != "clustering" and is_finite(pair.mine):
        yield from _factors(pair)
        yield from _amounts(pair)


def _factors(pair: ResultPair) -> Iterator[Relation]:
    mine, right = float(np.abs(pair.mine).sum()), float(np.abs(pair.right).sum())
    if not (mine and right):
        return
    size = mine / right
    factor = next((f for f in (size, -size) if pair.is_right(pair.mine / f)), None)
    if factor is None or (factor > 0 and pair.is_right(pair.mine / factor**_MOST_OF)):
        return
    yield Relation(
        "scaled",
        f"is {_times(factor)} the expected one",
        _CONSTANT_ADVICE,
        lambda other: other.is_right(other.mine / factor),
        "is a constant multiple of the expected one",
    )
    for words, size in _sizes(pair.answer.case).items():
        for form, formula in _FORMS.items():
            if math.isclose(_applied(formula, size), factor, rel_tol=_NEAR):
                says = f"is the expected one {_filled(form, words)}"
                advice = _size_advice(form, words)
                yield Relation("scaled", says, advice, partial(_is_scaled, words, formula))


def _size_advice(form: str, size: str) -> str:
    n = size if size.startswith("`") else "N"
    if "/" in form:
        return f"Look for {n} − 1 where the task has {n}, or the other way round."
    advice = "Check what you multiply and divide by."
    is_count = size.startswith("the number of") and form.endswith(" by {n}")
    return f"{advice} A sum and a mean differ in this way." if is_count else advice


def _amounts(pair: ResultPair) -> Iterator[Relation]:
    amount = float((pair.mine - pair.right).mean())
    if not pair.is_right(pair.mine - amount) or pair.is_right(pair.mine - _MOST_OF * amount):
        return
    too = "too large" if amount > 0 else "too small"
    yield Relation(
        "shifted",
        f"is {too} by {write_number(abs(amount), 4)}",
        _AMOUNT_ADVICE,
        lambda other: other.is_right(other.mine - amount),
        f"is {too} by a constant",
    )
    for words, size in _sizes(pair.answer.case).items():
        if math.isclose(size, abs(amount), rel_tol=_NEAR):
            test = partial(_is_shifted, words, math.copysign(1, amount))
            yield Relation("shifted", f"is {too} by {words}", _AMOUNT_ADVICE, test)


def _is_scaled(words: str, formula: Callable[[float], float], pair: ResultPair) -> bool:
    factor = _applied(formula, _sizes(pair.answer.case).get(words, math.nan))
    return pair.is_like(pair.right * factor)


def _is_shifted(words: str, sign: float, pair: ResultPair) -> bool:
    return pair.is_right(pair.mine - sign * _sizes(pair.answer.case).get(words, math.nan))


def _applied(formula: Callable[[float], float], size: float) -> float:
    try:
        return formula(size)
    except (ArithmeticError, ValueError):
        return math.nan


def _filled(form: str, size: str) -> str:
    if size.startswith("`") or "−" not in form:
        return form.format(n=size)
    return f"{form.format(n='N')}, where N is {size}"


def _times(factor: float) -> str:
    if 1e-5 < factor < 0.6 and math.isclose(1 / factor, round(1 / factor, 0), rel_tol=1e-6):
        return "half" if round(1 / factor) == 2 else f"1/{write_number(round(1 / factor, 0))} of"
    written = write_number(factor, 4 if abs(abs(factor) - 1) > 0.01 else 7)
    return "twice" if written == "2" else f"{written} times"


def _sizes(case: Case) -> dict[str, float]:
    return case.once("sizes", lambda: dict(_measured(case)))


def _measured(case: Case) -> Iterator[tuple[str, float]]:
    for name, value in case.inputs.items():
        if isinstance(value, int | float) and abs(value) < 1e300:
            yield f"`{name}`", float(value)
        elif isinstance(value, list | tuple):
            yield f"the number of items in `{name}`", len(value)
        elif hasattr(value, "ndim") and hasattr(value, "shape"):
            for axis, length in zip(_AXES.get(value.ndim, ()), value.shape, strict=False):
                yield f"the number of {axis} of `{name}`", length
            if value.ndim > 1:
                yield f"the number of entries of `{name}`", math.prod(value.shape)
            elif isinstance(value, np.ndarray) and value.dtype.kind == "f":
                yield f"the Euclidean length of `{name}`", float(np.linalg.norm(value))
