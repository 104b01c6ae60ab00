"""An answer that is a word or a short phrase: `kind: text`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...documents import Key
from ..spelling import PHRASE, Unclear, rewritten
from ..templates import Template, literal
from .scheme import Built, Flaw, Judgement, MarkScheme, Option, QuestionMistake, SchemeSource

_EMPTY = "Expected a word or a short phrase."


@dataclass(frozen=True)
class Phrase(MarkScheme):
    """The first of the accepted `spellings` is the one that keys show."""

    spellings: tuple[str, ...]
    mistakes: tuple[QuestionMistake[str], ...] = ()
    demand = "Answer in a word or a short phrase."

    @property
    def key(self) -> str:
        return self.spellings[0]

    @property
    def shown_key(self) -> Template:
        first, *others = self.spellings
        return literal(f"{first} (also {', '.join(others)})" if others else first)

    def as_options(self) -> tuple[Option, ...]:
        wrong = (Option(literal(each.value), False, each.hint, each.name) for each in self.mistakes)
        return Option(literal(self.key), True), *wrong

    def read(self, text: str) -> str:
        if plain := _plain(text):
            return plain
        raise Unclear(_EMPTY)

    def mark(self, text: str) -> Judgement:
        plain = self.read(text)
        if plain in map(_plain, self.spellings):
            return Judgement(1)
        return next((m.judgement for m in self.mistakes if _plain(m.value) == plain), Judgement(0))

    def examples(self) -> Iterator[tuple[str, bool]]:
        yield from ((each, True) for each in self.spellings)
        yield from ((each.value, False) for each in self.mistakes)

    def for_browser(self) -> dict[str, Any]:
        return {
            "kind": "phrase",
            "spelling": PHRASE._asdict(),
            "accepted": [_plain(each) for each in self.spellings],
            "mistakes": [(_plain(each.value), each.hint.html()) for each in self.mistakes],
            "expectation": _EMPTY,
        }


def build(source: SchemeSource) -> Built:
    spec = source.spec
    given = [*(spec.answer if isinstance(spec.answer, list) else [spec.answer]), *spec.accept]
    spellings = tuple(_filled(source, each, "answer") for each in given)
    mistakes = source.mistakes(_filled)
    flaws = (
        Flaw(f"{source.origin('mistakes', at)}: `{each.name}` gives the right answer", True)
        for at, each in enumerate(mistakes)
        if _plain(each.value) in map(_plain, spellings)
    )
    return Built(Phrase(spellings, mistakes), spellings[0], next(flaws, None))


def _filled(source: SchemeSource, template: object, *path: Key) -> str:
    return source.filled(template, str, *path)


def _plain(text: str) -> str:
    return rewritten(text, PHRASE)
