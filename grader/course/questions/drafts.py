"""A question worked out for one set of values, with its options still in the order written."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

from ..question import Question
from .kinds import QuestionTask
from .tasks import Builder, Flaw
from .text import Text

LARGEST_REMEMBERED = 4096


@dataclass(frozen=True)
class Part:
    """A question that is not in parts has one, with no label and no prompt of its own."""

    label: str
    prompt: Text
    task: QuestionTask
    share: float
    shuffle: bool


@dataclass(frozen=True)
class Draft:
    prompt: Text
    parts: tuple[Part, ...]
    solution: Text
    flaws: tuple[Flaw, ...]


def labels(question: Question) -> list[str]:
    return list(ascii_lowercase[: len(question.spec.parts)]) or [""]


def draft_of(question: Question, values: Mapping[str, Any]) -> Draft:
    """Numbers that can be worked by hand recur often, so their drafts are remembered."""
    try:
        key = pickle.dumps(values)
    except (pickle.PicklingError, TypeError, AttributeError):
        return _draft(question, values)
    return (
        _remembered(question, key) if len(key) <= LARGEST_REMEMBERED else _draft(question, values)
    )


@lru_cache(maxsize=4096)
def _remembered(question: Question, values: bytes) -> Draft:
    return _draft(question, pickle.loads(values))


def _draft(question: Question, values: Mapping[str, Any]) -> Draft:
    spec, names = question.spec, {**question.functions, **values}
    whole = Builder(question, spec, (), names)
    builders = [Builder(question, part, ("parts", at), names) for at, part in enumerate(spec.parts)]
    tasks, answers, flaws = zip(*(each.task() for each in builders or [whole]), strict=True)
    if builders:
        total = sum(part.weight for part in spec.parts)
        parts = tuple(
            Part(label, each.text(part.prompt, "prompt"), task, part.weight / total, part.shuffle)
            for label, each, part, task in zip(
                labels(question), builders, spec.parts, tasks, strict=True
            )
        )
    else:
        parts = (Part("", Text(""), tasks[0], 1.0, spec.shuffle),)
    answer = answers if builders else answers[0]
    solution = Text(spec.solution, question.origin("solution"), {**names, "answer": answer})
    return Draft(whole.text(spec.prompt, "prompt"), parts, solution, tuple(filter(None, flaws)))
