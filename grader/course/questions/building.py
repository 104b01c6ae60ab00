"""From what a question's YAML asks, and one draw of its values, to a scheme."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...errors import CourseError
from ...values import Rule, as_numbers
from ...values.numbers import Array, is_finite
from ..documents import Key
from ..question import Question
from ..question_spec import AskingSpec, MistakeSpec
from ..snippets import evaluate, holds
from .kinds import (
    EXACTLY,
    Choices,
    MarkScheme,
    Numbers,
    Option,
    Ordering,
    QuestionMistake,
    Written,
)
from .notation import typed
from .text import Text

DEFAULT_TOLERANCE = 0.01
# Room for the rounding in `sqrt(2)^2`, where the answer is exact.
EXACT_TOLERANCE = 1e-6
LARGEST_ANSWER = 1e15
MOST_ENTRIES = 25
_DIMENSIONS = {"number": (0,), "vector": (1,), "matrix": (2,), "choice": (0, 1, 2)}


@dataclass(frozen=True)
class Flaw:
    """Why a draw is not to be handed out. It is `markable` if its key is sound all the same."""

    message: str
    markable: bool = False


@dataclass(frozen=True)
class SchemeBuilder:
    """`place` is the path of `spec` within the question's YAML."""

    question: Question
    spec: AskingSpec
    place: tuple[Key, ...]
    names: Mapping[str, Any]

    def scheme(self) -> tuple[MarkScheme, Any, Flaw | None]:
        """The scheme, its computed answer if it has one, and any flaw of this draw."""
        spec = self.spec
        if spec.rubric:
            return self._written(), None, None
        if spec.steps:
            ordering = self._ordering()
            return ordering, None, self._repeated(ordering.options, "steps")
        if spec.choices:
            choices = self._choices()
            return choices, None, self._miscounted(choices) or self._repeated(choices.options)
        numbers = self._numbers()
        coincidence = self._coincidence(numbers)
        if spec.kind != "choice":
            return numbers, numbers.expected, coincidence
        choices = Choices(numbers.as_options())
        return choices, numbers.expected, coincidence or self._repeated(choices.options)

    def text(self, template: str, *path: Key) -> Text:
        return Text(template, self._origin(*path), self.names)

    def _origin(self, *path: Key) -> str:
        return self.question.origin(*self.place, *path)

    def _written(self) -> Written:
        rubric, total = self.spec.rubric, sum(self.spec.rubric.values())
        return Written(tuple((self.text(t, "rubric", t), rubric[t] / total) for t in rubric))

    def _ordering(self) -> Ordering:
        steps = (self.text(step, "steps", at) for at, step in enumerate(self.spec.steps))
        return Ordering(tuple(map(Option, steps)), tuple(range(len(self.spec.steps))))

    def _choices(self) -> Choices:
        options = []
        for index, choice in enumerate(self.spec.choices):
            right = choice.right
            if isinstance(right, str):
                right = holds(
                    self.question.snippet(right, *self.place, "choices", index), self.names
                )
            hint = self.text(choice.hint, "choices", index) if choice.hint else None
            options.append(Option(self.text(choice.text, "choices", index), right, hint))
        return Choices(tuple(options), self.spec.kind == "multiple")

    def _miscounted(self, choices: Choices) -> Flaw | None:
        right = sum(option.right for option in choices.options)
        if right == 1 or (choices.several and 1 < right < len(choices.options)):
            return None
        wanted = "some right choices and some wrong" if choices.several else "one right choice"
        return Flaw(f"{self._origin('choices')}: expected {wanted}, but {right} are right")

    def _repeated(self, options: Sequence[Option], key: str = "choices") -> Flaw | None:
        if len({option.text.markdown for option in options}) == len(options):
            return None
        return Flaw(f"{self._origin(key)}: two of the {key} read the same")

    def _numbers(self) -> Numbers:
        spec = self.spec
        value = self._evaluated(spec.answer, self.names, "answer")
        if value.ndim not in _DIMENSIONS[spec.kind] or not 0 < value.size <= MOST_ENTRIES:
            raise CourseError(
                f"{self._origin('answer')}: expected a {spec.kind} of at most {MOST_ENTRIES} "
                f"entries, but found shape {value.shape}"
            )
        rule, precision = self._rule(value)
        mistakes = (self._mistake(each, at) for at, each in enumerate(spec.mistakes))
        return Numbers(value.astype(float), rule, precision, spec.unit, tuple(mistakes))

    def _evaluated(self, given: Any, names: Mapping[str, Any], *path: Key) -> Array:
        if isinstance(given, str):
            given = evaluate(self.question.snippet(given, *self.place, *path), names)
        value = as_numbers(given)
        if value is None or value.dtype.kind not in "iuf":
            raise CourseError(
                f"{self._origin(*path)}: expected real numbers, but found {given!r:.60}"
            )
        return value

    def _rule(self, value: Array) -> tuple[Rule, str]:
        spec = self.spec
        room, precision = spec.tolerance or DEFAULT_TOLERANCE, ""
        if spec.figures:
            largest = float(abs(value).max())
            power = math.floor(math.log10(largest)) if 0 < largest < math.inf else 0
            room = 0.5 * 10.0 ** (power + 1 - spec.figures)
            precision = f"to at least {spec.figures} significant figures"
        elif not spec.tolerance and value.dtype.kind in "iu" and spec.compare != "up_to_scale":
            room, precision = EXACT_TOLERANCE, EXACTLY
        rule, within = _rule_within(spec, room)
        return rule, precision or within

    def _mistake(self, mistake: MistakeSpec, index: int) -> QuestionMistake:
        path = ("mistakes", index)
        if mistake.answer is None:
            known = self.question.mistake(mistake.name, self._origin(*path))
            names = {**self.names, known.of: known.function}
            value, hint = self._evaluated(self.spec.answer, names, *path), Text(known.hint)
        else:
            value, hint = self._evaluated(mistake.answer, self.names, *path), Text("")
        if mistake.hint:
            hint = self.text(mistake.hint, *path)
        return QuestionMistake(mistake.name, value.astype(float), hint)

    def _coincidence(self, numbers: Numbers) -> Flaw | None:
        """A wrong method must never earn the marks, nor the hint of another."""
        if not (abs(numbers.expected) < LARGEST_ANSWER).all():
            return Flaw(f"{self._origin('answer')}: the answer is undefined, or 1e15 or more")
        seen = [("the right answer", numbers.expected)]
        for index, each in enumerate(numbers.mistakes):
            if each.value.shape == numbers.expected.shape and is_finite(each.value):
                alike = (name for name, value in seen if numbers.confusable(each.value, value))
                gives = next(alike, None)
            else:
                gives = "no finite numbers of the answer's shape"
            if gives:
                message = f"{self._origin('mistakes', index)}: `{each.name}` gives {gives}"
                return Flaw(message, markable=self.spec.kind != "choice")
            seen.append((f"the same as `{each.name}`", each.value))
        return None


def _rule_within(spec: AskingSpec, room: float) -> tuple[Rule, str]:
    # An answer exactly at the stated tolerance passes, whatever floating point makes of it.
    rule = Rule(spec.compare, rtol=0, atol=room * (1 + 1e-6), each=spec.each)
    return rule, _within(room, spec.compare == "up_to_scale")


@lru_cache
def _within(room: float, scaled: bool) -> str:
    return f"to within {typed(room)}{' once scaled to length 1' if scaled else ''}"
