"""One draw of a question: its numbers, and the order of its options."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ...errors import CourseError
from ..generators import random_names
from ..inputs import draw_values
from ..question import Question
from ..seeds import Seeds
from ..snippets import holds
from .drafts import Draft, Part, draft_of
from .kinds import Choices, Ordering, shuffled
from .text import Text

MOST_DRAWS = 1000
MOST_PASSED_OVER = 30
CODE_LENGTH = 6
DRAW_SECONDS = 30


@dataclass(frozen=True)
class Variant:
    question: Question
    seeds: Seeds
    prompt: Text
    parts: tuple[Part, ...]
    solution: Text

    @property
    def shown(self) -> tuple[str, ...]:
        """The numbers that a student sees, and the options in the order of their letters."""
        numbers = (self.prompt, *(part.prompt for part in self.parts))
        return (
            *(str(value) for prompt in numbers for value in prompt.values),
            *(option.text.markdown for part in self.parts for option in part.task.options),
        )

    @cached_property
    def code(self) -> str:
        """Names what was shown. Only the course's secret can make it."""
        return self.seeds.branch("shown", *self.shown).key.hex()[:CODE_LENGTH]


def draw(question: Question, seeds: Seeds) -> Variant:
    """The first draw in which every known mistake gives a wrong answer of its own."""
    flaws: Counter[str] = Counter()
    with question.beside_data():
        for draft in _drafts(question, seeds):
            if not draft.flaws:
                return _variant(question, seeds, draft)
            flaws[draft.flaws[0].message] += 1
    if not flaws:
        raise CourseError(f"{question.origin('require')}: not true in any of {MOST_DRAWS} draws")
    raise CourseError(f"{flaws.most_common(1)[0][0]}, and no draw is free of such flaws")


@lru_cache(maxsize=256)
def find(question: Question, seeds: Seeds, code: str) -> Variant | None:
    """The draw that was handed out, even if the list of mistakes has changed since."""
    sound = 0
    with question.beside_data():
        for draft in _drafts(question, seeds):
            variant = _variant(question, seeds, draft)
            if all(flaw.markable for flaw in draft.flaws) and variant.code == code:
                return variant
            sound += not draft.flaws
            if sound == MOST_PASSED_OVER:
                break
    return None


def _drafts(question: Question, seeds: Seeds) -> Iterator[Draft]:
    spec, functions = question.spec, question.functions
    if not spec.values:
        yield draft_of(question, {})
        return
    require = spec.require and question.snippet(spec.require, "require")
    drawing = {**random_names(seeds.rng()), **functions}
    for _ in range(MOST_DRAWS):
        values = draw_values(spec.values, drawing, lambda name: question.origin("values", name))
        if not require or holds(require, {**functions, **values}):
            yield draft_of(question, values)


def _variant(question: Question, seeds: Seeds, draft: Draft) -> Variant:
    parts = tuple(_shuffled(part, seeds) for part in draft.parts)
    return Variant(question, seeds, draft.prompt, parts, draft.solution)


def _shuffled(part: Part, seeds: Seeds) -> Part:
    task = part.task
    if not isinstance(task, Choices | Ordering) or not part.shuffle:
        return part
    written = tuple(range(len(task.options)))
    shown = shuffled(written, seeds.branch("options", part.label))
    if isinstance(task, Ordering) and shown == written:
        shown = (*shown[1:], shown[0])
    options = tuple(task.options[at] for at in shown)
    if isinstance(task, Choices):
        return replace(part, task=Choices(options, task.several))
    return replace(part, task=Ordering(options, tuple(map(shown.index, written))))
