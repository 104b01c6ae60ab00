"""One draw of a question: its numbers, and the order of its options."""

import pickle
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile
from string import ascii_lowercase
from typing import Any

from ...errors import CourseError
from ..generators import random_names
from ..inputs import draw_values
from ..question import Question
from ..question_spec import PartSpec
from ..seeds import Seeds
from ..snippets import holds
from ..suite import Snippet
from .formulas.trees import Tree
from .kinds import BUILDERS, Choices, Flaw, MarkScheme, Ordering, SchemeSource, shuffled
from .kinds.formula import read_authored
from .templates import Template

MOST_DRAWS = 1000
MOST_PASSED_OVER = 30
CODE_LENGTH = 6
DRAW_SECONDS = 30
LARGEST_CACHED = 4096


@dataclass(frozen=True)
class Carried:
    """A part's answer in terms of earlier parts' names. `at` then gives variables their values."""

    tree: Tree
    at: Mapping[str, Tree]


@dataclass(frozen=True)
class QuestionPart:
    """One thing to answer. A question without `parts` has one, with no label and no prompt."""

    label: str
    prompt: Template
    scheme: MarkScheme
    share: float
    shuffle: bool
    name: str = ""
    carried: Carried | None = None


@dataclass(frozen=True)
class DrawnQuestion:
    """A question worked out for one draw of its values, before its options are shuffled."""

    prompt: Template
    parts: tuple[QuestionPart, ...]
    solution: Template
    flaws: tuple[Flaw, ...]


def labels(question: Question) -> list[str]:
    return list(ascii_lowercase[: len(question.spec.parts)]) or [""]


@dataclass(frozen=True)
class Variant:
    """A question as one person sees it."""

    question: Question
    seeds: Seeds
    prompt: Template
    parts: tuple[QuestionPart, ...]
    solution: Template

    @property
    def shown(self) -> tuple[str, ...]:
        """The numbers that a student sees, and the options in the order of their letters."""
        numbers = (self.prompt, *(part.prompt for part in self.parts))
        return (
            *(str(value) for prompt in numbers for value in prompt.values),
            *(option.text.markdown for part in self.parts for option in part.scheme.options),
        )

    @cached_property
    def code(self) -> str:
        """A hash of what was shown, keyed by the course's secret."""
        return self.seeds.branch("shown", *self.shown).key.hex()[:CODE_LENGTH]


def draw(question: Question, seeds: Seeds) -> Variant:
    """The first draw in which every known mistake gives a wrong answer of its own."""
    flaws: Counter[str] = Counter()
    with question.beside_data():
        for candidate in _candidates(question, seeds):
            if not candidate.flaws:
                return _variant(question, seeds, candidate)
            flaws[candidate.flaws[0].message] += 1
    if not flaws:
        raise CourseError(f"{question.origin('require')}: not true in any of {MOST_DRAWS} draws")
    raise CourseError(f"{flaws.most_common(1)[0][0]}, and no draw is free of such flaws")


@lru_cache(maxsize=256)
def find(question: Question, seeds: Seeds, code: str) -> Variant | None:
    """The draw that was handed out, even if the list of mistakes has changed since."""
    sound = 0
    with question.beside_data():
        for candidate in _candidates(question, seeds):
            variant = _variant(question, seeds, candidate)
            if all(flaw.markable for flaw in candidate.flaws) and variant.code == code:
                return variant
            sound += not candidate.flaws
            if sound == MOST_PASSED_OVER:
                break
    return None


def _candidates(question: Question, seeds: Seeds) -> Iterator[DrawnQuestion]:
    spec, functions = question.spec, question.functions
    if not spec.values:
        yield _candidate(question, {})
        return
    require = spec.require and Snippet(spec.require, question.origin("require"))
    drawing = {**random_names(seeds.rng()), **functions}
    for _ in range(MOST_DRAWS):
        values = draw_values(spec.values, drawing, lambda name: question.origin("values", name))
        if not require or holds(require, {**functions, **values}):
            yield _candidate(question, values)


def _candidate(question: Question, values: Mapping[str, Any]) -> DrawnQuestion:
    """Work a question out, with a cache: numbers that suit hand work recur often."""
    try:
        key = pickle.dumps(values)
    except (pickle.PicklingError, TypeError, AttributeError):
        return _worked_out(question, values)
    return _cached(question, key) if len(key) <= LARGEST_CACHED else _worked_out(question, values)


@lru_cache(maxsize=4096)
def _cached(question: Question, values: bytes) -> DrawnQuestion:
    return _worked_out(question, pickle.loads(values))


def _worked_out(question: Question, values: Mapping[str, Any]) -> DrawnQuestion:
    spec, names = question.spec, {**question.functions, **values}
    whole = SchemeSource(question, spec, (), names)
    sources = [
        SchemeSource(question, part, ("parts", at), names) for at, part in enumerate(spec.parts)
    ]
    built = (BUILDERS[source.spec.kind](source) for source in sources or [whole])
    schemes, answers, flaws = zip(*built, strict=True)
    if sources:
        parts = tuple(map(_part, labels(question), sources, spec.parts, schemes))
    else:
        parts = (QuestionPart("", Template(""), schemes[0], 1.0, spec.shuffle),)
    answer = answers if sources else answers[0]
    solution = Template(spec.solution, question.origin("solution"), {**names, "answer": answer})
    return DrawnQuestion(
        whole.text(spec.prompt, "prompt"), parts, solution, tuple(filter(None, flaws))
    )


def _part(label: str, source: SchemeSource, spec: PartSpec, scheme: MarkScheme) -> QuestionPart:
    parts, carried = source.question.spec.parts, None
    if spec.carried:
        earlier = {
            each.name: each.name for each in takewhile(lambda p: p is not spec, parts) if each.name
        }
        at = {name: read_authored(source, value, "at", name) for name, value in spec.at.items()}
        carried = Carried(read_authored(source, spec.carried, "carried", earlier=earlier), at)
    share = spec.weight / sum(part.weight for part in parts)
    prompt = source.text(spec.prompt, "prompt")
    return QuestionPart(label, prompt, scheme, share, spec.shuffle, spec.name or "", carried)


def _variant(question: Question, seeds: Seeds, candidate: DrawnQuestion) -> Variant:
    parts = tuple(_shuffled(part, seeds) for part in candidate.parts)
    return Variant(question, seeds, candidate.prompt, parts, candidate.solution)


def _shuffled(part: QuestionPart, seeds: Seeds) -> QuestionPart:
    scheme = part.scheme
    if not isinstance(scheme, Choices | Ordering) or not part.shuffle:
        return part
    written = tuple(range(len(scheme.options)))
    shown = shuffled(written, seeds.branch("options", part.label))
    if isinstance(scheme, Ordering) and shown == written:
        shown = (*shown[1:], shown[0])
    options = tuple(scheme.options[at] for at in shown)
    if isinstance(scheme, Choices):
        return replace(part, scheme=Choices(options, scheme.several))
    return replace(part, scheme=Ordering(options, tuple(map(shown.index, written))))
