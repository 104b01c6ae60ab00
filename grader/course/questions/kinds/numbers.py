"""An answer that is a number, a vector or a matrix."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, cast

import numpy as np

from ....errors import CourseError
from ....values import Rule, as_numbers, compare
from ....values.numbers import Array, is_finite
from ....values.rule import Comparison
from ...documents import Key
from ...question_spec import MistakeSpec
from ...snippets import evaluate
from ..formulas.sample_points import samples_for
from ..formulas.trees import Tree, constant
from ..notation import SHOWN_FIGURES, Latex, decimals, latex, typed
from ..spelling import PERCENT, Spelling, Unclear, number_spelling, other_readings
from ..templates import Template
from ..typed_numbers import read_numbers, wrong_shape
from .scheme import (
    WRONG_SIGN,
    Built,
    Flaw,
    Judgement,
    MarkScheme,
    Option,
    QuestionMistake,
    SchemeSource,
)

EXACTLY = "exactly"
# An answer that is out by a larger factor is not carried forward, unless its mistake is known.
FARTHEST_SLIP = 100
_WITHOUT_PERCENT = "The percent sign is ambiguous here. Give the number alone."
DEFAULT_TOLERANCE = 0.01
# Allows for the rounding in `sqrt(2)^2`, where the answer is exact.
EXACT_TOLERANCE = 1e-6
LARGEST_ANSWER = 1e15
MOST_ENTRIES = 25
_DIMENSIONS = {"number": (0,), "vector": (1,), "matrix": (2,), "choice": (0, 1, 2)}


@dataclass(frozen=True)
class Numbers(MarkScheme):
    """A number, vector or matrix. `precision` states the rule's tolerance in words."""

    expected: Array
    rule: Rule
    precision: str
    unit: str = ""
    mistakes: tuple[QuestionMistake[Array], ...] = ()

    @property
    def demand(self) -> str:
        return self._asking("")

    @property
    def instruction(self) -> str:
        advice = ("", " separated by commas", " (separate the rows with semicolons)")
        return self._asking(advice[self.expected.ndim])

    def _asking(self, advice: str) -> str:
        what = f"{' rows of '.join(map(str, self.expected.shape))} numbers"
        unit = f", in {self.unit}" if self.unit else ""
        what = what if self.expected.ndim else "one number"
        return f"Give {what}{advice}{unit}, {self.precision}.{self.freedom}"

    @property
    def whole(self) -> bool:
        return self.precision == EXACTLY

    @property
    def freedom(self) -> str:
        moving = self.rule.each or ("row" if self.expected.ndim == 2 else "number")
        whose = f" of each {self.rule.each}" if self.rule.each else ""
        return {
            "up_to_sign": f" Either sign{whose} is accepted.",
            "up_to_scale": f" Any non-zero multiple{whose} is accepted.",
            "permutation": f" The {moving}s may come in any order.",
            "signed_permutation": f" The {moving}s may come in any order, and with either sign.",
        }.get(self.rule.compare, "")

    @property
    def key(self) -> str:
        return typed(self.expected)

    @property
    def places(self) -> int:
        """The fewest decimal places to which the answer can be rounded, and surely pass."""
        return math.ceil(-math.log10(2 * self.rule.atol))

    @property
    def shown_key(self) -> Template:
        """The answer, with a decimal beside a fraction, and a digit more than is asked for."""
        exact = latex(self.expected)
        decimal = decimals(self.expected, max(self.places + 1, 2))
        if self.whole or (r"\frac" not in exact and self.places < SHOWN_FIGURES):
            return self.written(self.expected)
        shown = Latex(rf"{exact} \approx {decimal}") if r"\frac" in exact else decimal
        return Template("{{ value }} {{ unit }}", names={"value": shown, "unit": self.unit})

    def written(self, value: Array) -> Template:
        return Template("{{ value }} {{ unit }}", names={"value": latex(value), "unit": self.unit})

    def as_options(self) -> tuple[Option, ...]:
        wrong = (Option(self.written(d.value), False, d.hint, d.name) for d in self.mistakes)
        return Option(self.written(self.expected), True), *wrong

    @property
    def spelling(self) -> Spelling:
        either_sign = self.rule.compare in ("up_to_sign", "up_to_scale", "signed_permutation")
        return number_spelling(self.expected.ndim, self.unit, self.whole, either_sign)

    def read(self, text: str) -> Array:
        return read_numbers(text, self.expected.shape, self.spelling, self.rule.atol)

    def mark(self, text: str) -> Judgement:
        value = self.read(text)
        if self._accepts(value):
            return Judgement(1)
        if not self.unit and re.search(PERCENT, text.lower()) and self._accepts(100 * value):
            raise Unclear(_WITHOUT_PERCENT)
        mistake = self._mistake_in(value)
        return mistake.judgement if mistake else Judgement(0)

    def may_be_right(self, text: str) -> bool:
        for reading in other_readings(text):
            with suppress(Unclear):
                if self._accepts(self.read(reading)):
                    return True
        return False

    def examples(self) -> Iterator[tuple[str, bool]]:
        yield self.key, True
        if self.rule.compare != "up_to_scale":
            yield typed(np.round(self.expected, self.places)), True
        yield from ((typed(each.value), False) for each in self.mistakes)

    def for_browser(self) -> dict[str, Any]:
        mistakes = [(each.value.tolist(), atol, each.hint.html()) for each, atol in self._known]
        return {
            "kind": "numbers",
            "spelling": self.spelling._asdict(),
            "expected": self.expected.tolist(),
            "tree": self.tree,
            "shape": self.expected.shape,
            "compare": self.rule.compare,
            "each": self.rule.each,
            "tolerance": self.rule.atol,
            "fractionTolerance": self._fraction_tolerance,
            "expectation": wrong_shape(self.expected.shape),
            "withoutPercent": "" if self.unit else _WITHOUT_PERCENT,
            "mistakes": mistakes,
        }

    @property
    def tree(self) -> Tree:
        return constant(self.expected)

    def carried_from(self, text: str) -> Tree | None:
        """The answer as later parts take it. None if it is wrong, and too simple or far out."""
        value = self.read(text)
        size, right = abs(value).max(), abs(self.expected).max()
        simple = bool(np.isin(value, (-1, 0, 1)).all())
        far_out = right and not right / FARTHEST_SLIP <= size <= right * FARTHEST_SLIP
        excused = self._accepts(value) or (size and self._mistake_in(value))
        return constant(value) if excused or not (simple or far_out) else None

    def with_answer(self, tree: Tree) -> "Numbers | None":
        """The scheme for another right answer. None if that is undefined, or has shrunk to zero."""
        row = samples_for(0.0, ()).values(tree).rows[0]
        if row.size != self.expected.size or not is_finite(row):
            return None
        whole = (abs(row - row.round()) <= EXACT_TOLERANCE).all()
        rule = self.rule if whole else replace(self.rule, atol=self._fraction_tolerance)
        if abs(row).max() <= rule.atol < abs(self.expected).max():
            return None
        return replace(self, expected=row.reshape(self.expected.shape), rule=rule, mistakes=())

    @property
    def _fraction_tolerance(self) -> float:
        """The tolerance where an earlier slip turns a whole answer into one that needs rounding."""
        return DEFAULT_TOLERANCE if self.whole else self.rule.atol

    def _accepts(self, value: Array) -> bool:
        return _matches(self.rule, value, self.expected)

    def _mistake_in(self, value: Array) -> QuestionMistake[Array] | None:
        for mistake, atol in self._known:
            if _matches(replace(self.rule, atol=atol), value, mistake.value):
                return mistake
        return None

    @cached_property
    def _known(self) -> list[tuple[QuestionMistake[Array], float]]:
        """The author's mistakes and then the common ones, each with its tolerance."""
        common = (
            (QuestionMistake(name, np.asarray(value), Template(hint)), tolerance)
            for name, value, tolerance, hint in self._common_mistakes()
        )
        return [*((each, self.rule.atol) for each in self.mistakes), *common]

    def _common_mistakes(self) -> Iterator[tuple[str, Array, float, str]]:
        right, atol, size = self.expected, self.rule.atol, float(abs(self.expected).max())
        if self.rule.compare == "up_to_scale" or not size:
            return
        yield "wrong_sign", -right, atol, WRONG_SIGN
        if self.unit in ("%", "percent"):
            hint = "That is a share of 1. Give it as a percentage."
            yield "share_for_percentage", right / 100, min(0.005, size / 1000) + atol / 100, hint
        elif not (self.unit or right.ndim) and size <= 100:
            hint = "That is 100 times too small. Did you give a share in place of a percentage?"
            yield "share_for_percentage", right / 100, atol / 100, hint
            hint = "That is 100 times too large. Did you give a percentage in place of a share?"
            yield "percentage_for_share", right * 100, min(atol * 100, size * 5), hint
        hint = f"That has too few digits. The answer is wanted {self.precision}."
        for places in range(-math.floor(math.log10(size)), self.places):
            for cut in np.round, np.trunc:
                rounded = cut(right * 10.0**places) / 10.0**places
                if atol < abs(rounded - right).max() <= size * (0.01 if self.whole else 0.101):
                    yield "too_few_digits", rounded, size * 1e-12, hint

    def confusable(self, value: Array, other: Array) -> bool:
        """Whether one typed answer could pass for both."""
        tolerance, how = 2 * self.rule.atol, self.rule.compare
        if how == "close":
            return _within(value.ravel().tolist(), other.ravel().tolist(), tolerance)
        # Most pairs differ in the sizes of their entries, which is much quicker to see.
        scaled = how == "up_to_scale"
        if not _within(self._sizes(value), self._sizes(other), tolerance * (1 + scaled)):
            return False
        return compare(replace(self.rule, atol=tolerance), value, other) is None

    def _sizes(self, value: Array) -> list[float]:
        """The entries' sorted magnitudes, which no change of sign, order or scale alters."""
        vectors = [value.ravel().tolist()]
        if self.rule.compare == "up_to_scale":
            if self.rule.each and value.ndim == 2:
                vectors = (value.T if self.rule.each == "column" else value).tolist()
            vectors = [[entry / (math.hypot(*each) or 1) for entry in each] for each in vectors]
        return sorted(abs(entry) for each in vectors for entry in each)


def build(source: SchemeSource) -> Built:
    spec = source.spec
    value = _evaluated(source, spec.answer, source.names, "answer")
    if value.ndim not in _DIMENSIONS[spec.kind] or not 0 < value.size <= MOST_ENTRIES:
        wanted = f"a {spec.kind} of at most {MOST_ENTRIES} entries"
        if spec.kind == "number":
            wanted = "one number, with a point for decimals and no comma"
        origin = source.origin("answer")
        raise CourseError(f"{origin}: expected {wanted}, but found shape {value.shape}")
    rule, precision = _rule(source, value)
    mistakes = (_mistake(source, each, at) for at, each in enumerate(spec.mistakes))
    scheme = Numbers(value.astype(float), rule, precision, spec.unit, tuple(mistakes))
    return Built(scheme, scheme.expected, _flaw(source, scheme))


def _evaluated(source: SchemeSource, given: Any, names: Mapping[str, Any], *path: Key) -> Array:
    if isinstance(given, str):
        given = evaluate(source.snippet(given, *path), names)
    value = as_numbers(given)
    if value is None or value.dtype.kind not in "iuf":
        raise CourseError(f"{source.origin(*path)}: expected real numbers, but found {given!r:.60}")
    return value


def _rule(source: SchemeSource, value: Array) -> tuple[Rule, str]:
    spec = source.spec
    tolerance, precision = spec.tolerance or DEFAULT_TOLERANCE, ""
    if spec.figures:
        largest = float(abs(value).max())
        power = math.floor(math.log10(largest)) if 0 < largest < math.inf else 0
        tolerance = 0.5 * 10.0 ** (power + 1 - spec.figures)
        precision = f"to at least {spec.figures} significant figures"
    elif not spec.tolerance and value.dtype.kind in "iu" and spec.compare != "up_to_scale":
        tolerance, precision = EXACT_TOLERANCE, EXACTLY
    # An answer exactly at the stated tolerance passes, whatever floating point makes of it.
    rule = Rule(cast(Comparison, spec.compare), 0, tolerance * (1 + 1e-6), spec.each)
    return rule, precision or _to_within(tolerance, spec.compare == "up_to_scale")


def _mistake(source: SchemeSource, mistake: MistakeSpec, index: int) -> QuestionMistake[Array]:
    path = ("mistakes", index)
    if mistake.answer is None:
        known = source.question.mistake(mistake.name, source.origin(*path))
        names = {**source.names, known.of: known.function}
        value, hint = _evaluated(source, source.spec.answer, names, *path), Template(known.hint)
    else:
        value, hint = _evaluated(source, mistake.answer, source.names, *path), Template("")
    if mistake.hint:
        hint = source.text(mistake.hint, *path)
    return QuestionMistake(mistake.name, value.astype(float), hint)


def _flaw(source: SchemeSource, numbers: Numbers) -> Flaw | None:
    """A flaw if the answer is undefined, or a mistake could pass for it or another mistake."""
    if not (abs(numbers.expected) < LARGEST_ANSWER).all():
        return Flaw(f"{source.origin('answer')}: the answer is undefined, or 1e15 or more")
    seen = [("the right answer", numbers.expected)]
    for index, each in enumerate(numbers.mistakes):
        if each.value.shape == numbers.expected.shape and is_finite(each.value):
            alike = (name for name, value in seen if numbers.confusable(each.value, value))
            gives = next(alike, None)
        else:
            gives = "no finite numbers of the answer's shape"
        if gives:
            message = f"{source.origin('mistakes', index)}: `{each.name}` gives {gives}"
            return Flaw(message, markable=source.spec.kind != "choice")
        seen.append((f"the same as `{each.name}`", each.value))
    return None


@lru_cache
def _to_within(tolerance: float, scaled: bool) -> str:
    return f"to within {typed(tolerance)}{' once scaled to length 1' if scaled else ''}"


def _within(entries: list[float], others: list[float], atol: float) -> bool:
    return all(abs(entry - other) <= atol for entry, other in zip(entries, others, strict=True))


def _matches(rule: Rule, value: Array, target: Array) -> bool:
    if not rule.compare.endswith("permutation") or value.shape != target.shape:
        return compare(rule, value, target) is None
    # `compare` pairs each row with its nearest, which can miss a pairing within a wide tolerance.
    mine, right = (
        (each.T if rule.each == "column" else each).reshape(
            each.shape[-(rule.each == "column")], -1
        )
        for each in (value, target)
    )
    gaps = abs(mine[:, None] - right).max(axis=2)
    if rule.compare == "signed_permutation":
        gaps = np.minimum(gaps, abs(mine[:, None] + right).max(axis=2))
    return _can_be_paired((gaps <= rule.atol).tolist())


def _can_be_paired(fits: list[list[bool]]) -> bool:
    """Whether each row can have a column of its own that it fits, by augmenting paths."""
    holders: dict[int, int] = {}

    def place(row: int, tried: set[int]) -> bool:
        for column, fit in enumerate(fits[row]):
            if fit and column not in tried:
                tried.add(column)
                if column not in holders or place(holders[column], tried):
                    holders[column] = row
                    return True
        return False

    return all(place(row, set()) for row in range(len(fits)))
