"""Answers that are given by letter: one choice, several, or an order of steps."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, TypeVar

from ...seeds import Seeds
from ...snippets import holds
from ..spelling import LETTERS, Unclear, rewritten
from ..templates import Template
from . import numbers
from .scheme import Built, Flaw, Judgement, MarkScheme, Option, SchemeSource

ItemT = TypeVar("ItemT")


@dataclass(frozen=True)
class _Lettered(MarkScheme):
    options: tuple[Option, ...] = field()

    @property
    @abstractmethod
    def counts(self) -> range:
        """How many letters an answer may have."""

    @property
    @abstractmethod
    def expectation(self) -> str:
        """The message for an answer that has other letters, or too many or too few."""

    def read(self, text: str) -> list[int]:
        """The positions of the options that the letters name."""
        chosen = [ascii_uppercase.find(letter) for letter in rewritten(text, LETTERS).upper()]
        known = {at for at in chosen if 0 <= at < len(self.options)}
        if len(known) < len(chosen) or len(chosen) not in self.counts:
            raise Unclear(self.expectation)
        return chosen

    def for_browser(self) -> dict[str, Any]:
        return {
            "spelling": LETTERS._asdict(),
            "letters": len(self.options),
            "counts": list(self.counts),
            "expectation": self.expectation,
        }


@dataclass(frozen=True)
class Choices(_Lettered):
    """A choice of one right option or, with partial credit, of `several`."""

    several: bool = False

    @property
    def demand(self) -> str:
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

    @property
    def shown_key(self) -> Template:
        if self.several:
            return Template(self.key)
        text = next(option.text for option in self.options if option.right)
        return text.prefixed(f"{self.key}. ")

    def examples(self) -> Iterator[tuple[str, bool]]:
        yield self.key, True
        yield from (
            (letters([at]), False) for at, each in enumerate(self.options) if not each.right
        )

    def for_browser(self) -> dict[str, Any]:
        options = [
            {"share": self.share(each), "hint": each.hint.html() if each.hint else ""}
            for each in self.options
        ]
        return {**super().for_browser(), "kind": "choices", "options": options}

    def share(self, option: Option) -> float:
        """What choosing it adds to the credit. Choosing everything earns nothing."""
        alike = sum(other.right == option.right for other in self.options)
        return (1 if option.right else -1) / alike

    def mark(self, text: str) -> Judgement:
        chosen = self.read(text)
        misjudged = [each for at, each in enumerate(self.options) if each.right != (at in chosen)]
        if not misjudged:
            return Judgement(1)
        credit = max(0.0, sum(self.share(self.options[at]) for at in chosen))
        for option in sorted(misjudged, key=lambda each: each.right):
            if option.hint:
                return Judgement(credit, option.hint.markdown, option.mistake)
        return Judgement(credit)


@dataclass(frozen=True)
class Ordering(_Lettered):
    """`order` lists the positions of the options, from the first step to the last."""

    order: tuple[int, ...]
    demand = "Give every letter once, from first to last."

    @property
    def key(self) -> str:
        return letters(self.order)

    @property
    def counts(self) -> range:
        return range(len(self.options), len(self.options) + 1)

    @property
    def expectation(self) -> str:
        return f"Expected each letter from A to {letters([len(self.options) - 1])} once."

    def mark(self, text: str) -> Judgement:
        return Judgement(float(tuple(self.read(text)) == self.order))

    def for_browser(self) -> dict[str, Any]:
        return {**super().for_browser(), "kind": "ordering", "order": self.order}


def build(source: SchemeSource) -> Built:
    if source.spec.choices:
        choices = _choices(source)
        answer, flaw = None, _miscounted(source, choices)
    else:
        scheme, answer, flaw = numbers.build(source)
        assert isinstance(scheme, numbers.Numbers)
        choices = Choices(scheme.as_options())
    return Built(choices, answer, flaw or _repeated(source, choices.options))


def build_ordering(source: SchemeSource) -> Built:
    steps = source.spec.steps
    options = tuple(Option(source.text(step, "steps", at)) for at, step in enumerate(steps))
    ordering = Ordering(options, tuple(range(len(steps))))
    return Built(ordering, flaw=_repeated(source, options, "steps"))


def _choices(source: SchemeSource) -> Choices:
    options = []
    for index, choice in enumerate(source.spec.choices):
        right = choice.right
        if isinstance(right, str):
            right = holds(source.snippet(right, "choices", index), source.names)
        hint = source.text(choice.hint, "choices", index) if choice.hint else None
        options.append(Option(source.text(choice.text, "choices", index), right, hint))
    return Choices(tuple(options), source.spec.kind == "multiple")


def _miscounted(source: SchemeSource, choices: Choices) -> Flaw | None:
    right = sum(option.right for option in choices.options)
    if right == 1 or (choices.several and 1 < right < len(choices.options)):
        return None
    wanted = "some right choices and some wrong" if choices.several else "one right choice"
    return Flaw(f"{source.origin('choices')}: expected {wanted}, but {right} are right")


def _repeated(source: SchemeSource, options: Sequence[Option], key: str = "choices") -> Flaw | None:
    if len({option.text.markdown for option in options}) == len(options):
        return None
    return Flaw(f"{source.origin(key)}: two of the {key} read the same")


def letters(positions: Sequence[int]) -> str:
    return ", ".join(ascii_uppercase[at] for at in positions)


def shuffled(items: Sequence[ItemT], seeds: Seeds) -> tuple[ItemT, ...]:
    return tuple(items[at] for at in sorted(range(len(items)), key=lambda at: seeds.key[2 * at :]))
