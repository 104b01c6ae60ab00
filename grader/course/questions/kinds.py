"""The kinds of thing that a question asks for. Each says how to answer it, and marks an answer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import TypeVar

from ...values import Rule, compare
from ...values.numbers import Array
from ..seeds import Seeds
from .notation import latex, typed
from .reading import read_letters, read_numbers
from .text import Text

ItemT = TypeVar("ItemT")
EXACTLY = "exactly"


@dataclass(frozen=True)
class Judgement:
    """`feedback` is Markdown, and never gives the answer away."""

    credit: float
    feedback: str = ""
    mistake: str | None = None


@dataclass(frozen=True)
class QuestionMistake:
    name: str
    value: Array
    hint: Text


@dataclass(frozen=True)
class Option:
    text: Text
    right: bool = False
    hint: Text | None = None
    mistake: str | None = None


@dataclass(frozen=True)
class Numbers:
    """A number, vector or matrix. `precision` states the rule's tolerance in words."""

    expected: Array
    rule: Rule
    precision: str
    unit: str = ""
    mistakes: tuple[QuestionMistake, ...] = ()
    options = ()

    @property
    def instruction(self) -> str:
        shape = self.expected.shape
        if len(shape) == 2:
            what = f"{shape[0]} rows of {shape[1]} numbers (separate the rows with semicolons)"
        else:
            what = f"{shape[0]} numbers separated by commas" if shape else "one number"
        unit = f", in {self.unit}" if self.unit else ""
        return f"Give {what}{unit}, {self.precision}.{self.freedom}"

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

    def written(self, value: Array) -> Text:
        return Text("{{ value }} {{ unit }}", names={"value": latex(value), "unit": self.unit})

    def as_options(self) -> tuple[Option, ...]:
        wrong = (Option(self.written(d.value), False, d.hint, d.name) for d in self.mistakes)
        return Option(self.written(self.expected), True), *wrong

    def read(self, text: str) -> Array:
        return read_numbers(text, self.expected.shape, self.unit, self.whole)

    def mark(self, text: str) -> Judgement:
        value = self.read(text)
        if compare(self.rule, value, self.expected) is None:
            return Judgement(1)
        for mistake in self.mistakes:
            if compare(self.rule, value, mistake.value) is None:
                return Judgement(0, mistake.hint.markdown, mistake.name)
        return Judgement(0)

    def confusable(self, value: Array, other: Array) -> bool:
        """Whether one typed answer could pass for both."""
        room, how = 2 * self.rule.atol, self.rule.compare
        if how == "close":
            return _within(value.ravel().tolist(), other.ravel().tolist(), room)
        # Most pairs differ in the sizes of their entries, which is much quicker to see.
        scaled = how == "up_to_scale"
        if not _within(self._sizes(value), self._sizes(other), room * (1 + scaled)):
            return False
        return compare(replace(self.rule, atol=room), value, other) is None

    def _sizes(self, value: Array) -> list[float]:
        """The entries' sorted magnitudes, which no change of sign, order or scale alters."""
        vectors = [value.ravel().tolist()]
        if self.rule.compare == "up_to_scale":
            if self.rule.each and value.ndim == 2:
                vectors = (value.T if self.rule.each == "column" else value).tolist()
            vectors = [[entry / (math.hypot(*each) or 1) for entry in each] for each in vectors]
        return sorted(abs(entry) for each in vectors for entry in each)


@dataclass(frozen=True)
class Choices:
    """One right option, or `several` with partial credit."""

    options: tuple[Option, ...]
    several: bool = False

    @property
    def instruction(self) -> str:
        if self.several:
            return "Choose all that apply. A wrong choice takes away credit."
        return "Choose one."

    @property
    def key(self) -> str:
        return letters([at for at, option in enumerate(self.options) if option.right])

    @property
    def counts(self) -> range:
        return range(1, len(self.options) + 1 if self.several else 2)

    @property
    def expectation(self) -> str:
        what = "one or more letters" if self.several else "one letter"
        return f"Expected {what} from A to {letters([len(self.options) - 1])}."

    def share(self, option: Option) -> float:
        """What choosing it adds to the credit. Choosing everything earns nothing."""
        alike = sum(other.right == option.right for other in self.options)
        return (1 if option.right else -1) / alike

    def read(self, text: str) -> list[int]:
        return read_letters(text, len(self.options), self.counts, self.expectation)

    def mark(self, text: str) -> Judgement:
        chosen = self.read(text)
        misjudged = [each for at, each in enumerate(self.options) if each.right != (at in chosen)]
        if not misjudged:
            return Judgement(1)
        credit = max(0.0, sum(self.share(self.options[at]) for at in chosen))
        hinted = [each for each in sorted(misjudged, key=lambda each: each.right) if each.hint]
        if not hinted or not hinted[0].hint:
            return Judgement(credit)
        return Judgement(credit, hinted[0].hint.markdown, hinted[0].mistake)


@dataclass(frozen=True)
class Ordering:
    """`order` lists the positions of the options, from the first step to the last."""

    options: tuple[Option, ...]
    order: tuple[int, ...]
    instruction = "Give every letter once, from first to last."

    @property
    def key(self) -> str:
        return letters(self.order)

    @property
    def counts(self) -> range:
        return range(len(self.options), len(self.options) + 1)

    @property
    def expectation(self) -> str:
        return f"Expected each letter from A to {letters([len(self.options) - 1])} once."

    def read(self, text: str) -> list[int]:
        return read_letters(text, len(self.options), self.counts, self.expectation)

    def mark(self, text: str) -> Judgement:
        return Judgement(float(tuple(self.read(text)) == self.order))


@dataclass(frozen=True)
class Written:
    """Marked by hand. The rubric's shares add up to 1."""

    rubric: tuple[tuple[Text, float], ...]
    instruction = "Answer in a few sentences."
    options = ()


MarkScheme = Numbers | Choices | Ordering | Written


def _within(entries: list[float], others: list[float], room: float) -> bool:
    return all(abs(entry - other) <= room for entry, other in zip(entries, others, strict=True))


def letters(positions: Sequence[int]) -> str:
    return ", ".join(ascii_uppercase[at] for at in positions)


def shuffled(items: Sequence[ItemT], seeds: Seeds) -> tuple[ItemT, ...]:
    return tuple(items[at] for at in sorted(range(len(items)), key=lambda at: seeds.key[2 * at :]))
