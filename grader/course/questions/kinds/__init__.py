"""The kinds of answer that a question can ask for. Each has a mark scheme, and builds it.

To add one, write a module with a subclass of `MarkScheme` and a `build` function, and list it here
and in `question_spec.py`. "Add a kind of question" in docs/architecture.md has the other steps.
"""

from collections.abc import Callable

from . import choices, formula, numbers, phrase, written
from .choices import Choices, Ordering, letters, shuffled
from .formula import Formula
from .numbers import Numbers
from .phrase import Phrase
from .scheme import Built, Flaw, Judgement, MarkScheme, Option, QuestionMistake, SchemeSource
from .written import Written

__all__ = [
    "BUILDERS",
    "Choices",
    "Flaw",
    "Formula",
    "Judgement",
    "MarkScheme",
    "Numbers",
    "Option",
    "Ordering",
    "Phrase",
    "QuestionMistake",
    "SchemeSource",
    "Written",
    "letters",
    "shuffled",
]

BUILDERS: dict[str, Callable[[SchemeSource], Built]] = {
    **dict.fromkeys(("number", "vector", "matrix"), numbers.build),
    **dict.fromkeys(("choice", "multiple"), choices.build),
    "order": choices.build_ordering,
    "formula": formula.build,
    "text": phrase.build,
    "written": written.build,
}
