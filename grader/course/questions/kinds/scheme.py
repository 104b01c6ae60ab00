"""What every kind of answer has: a mark scheme, built from the YAML for one draw of its values."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from ...documents import Key
from ...question import Question
from ...question_spec import PLACEHOLDER, AskingSpec
from ...snippets import evaluate
from ...suite import Snippet
from ..templates import Template

ValueT = TypeVar("ValueT")
WRONG_SIGN = "The sign is wrong: that is the negative of the answer."


@dataclass(frozen=True)
class Judgement:
    """What a typed answer earns. `feedback` is Markdown, and never gives the answer away."""

    credit: float
    feedback: str = ""
    mistake: str | None = None


@dataclass(frozen=True)
class QuestionMistake(Generic[ValueT]):
    """A known wrong answer."""

    name: str
    value: ValueT
    hint: Template

    @property
    def judgement(self) -> Judgement:
        return Judgement(0, self.hint.markdown, self.name)


@dataclass(frozen=True)
class Option:
    text: Template
    right: bool = False
    hint: Template | None = None
    mistake: str | None = None


class MarkScheme(ABC):
    """How one answer is asked for and marked. `options` are what it picks from by letter."""

    options: tuple[Option, ...] = ()
    mistakes: tuple[QuestionMistake[Any], ...] = ()

    @property
    @abstractmethod
    def demand(self) -> str:
        """The sentence that says what to give, as Markdown that also suits a printed exam."""

    @property
    def instruction(self) -> str:
        """The demand, with any advice on typing."""
        return self.demand

    @property
    @abstractmethod
    def key(self) -> str:
        """A right answer, as a student would type it."""

    @property
    def shown_key(self) -> Template:
        """The right answer, for keys and solutions."""
        return Template("{{ key }}", names={"key": self.key})

    @property
    def hints(self) -> Sequence[Template]:
        """The author's texts besides the prompt and the options, for validation to render."""
        return [each.hint for each in self.mistakes]

    @abstractmethod
    def read(self, text: str) -> object:
        """What the text stands for. Raises Unclear if the student should be asked again."""

    @abstractmethod
    def mark(self, text: str) -> Judgement:
        """Judge a typed answer. Raises Unclear as `read` does, and if it is ambiguous."""

    def may_be_right(self, text: str) -> bool:
        """Whether an unclear answer is right under one of its readings."""
        return False

    def examples(self) -> Iterator[tuple[str, bool]]:
        """Typed answers for validation to mark, and whether each is right."""
        yield self.key, True

    @abstractmethod
    def for_browser(self) -> dict[str, Any]:
        """What `marking.js` needs to mark as `mark` does. Its `kind` picks the function there."""


@dataclass(frozen=True)
class Flaw:
    """Why a draw must not be handed out. One that already was is `markable` if its key is sound."""

    message: str
    markable: bool = False


class Built(NamedTuple):
    """What a kind's `build` gives. `answer` is the value of that name in the worked solution."""

    scheme: MarkScheme
    answer: Any = None
    flaw: Flaw | None = None


@dataclass(frozen=True)
class SchemeSource:
    """What a scheme is built from. `place` is the path of `spec` within the question's YAML."""

    question: Question
    spec: AskingSpec
    place: tuple[Key, ...]
    names: Mapping[str, Any]

    def text(self, template: str, *path: Key) -> Template:
        return Template(template, self.origin(*path), self.names)

    def origin(self, *path: Key) -> str:
        return self.question.origin(*self.place, *path)

    def snippet(self, expression: str, *path: Key) -> Snippet:
        return Snippet(expression, self.origin(*path))

    def filled(self, given: object, write: Callable[[Any], str], *path: Key) -> str:
        """An answer that is written out, with the value of each `{{ expression }}` put in."""
        return PLACEHOLDER.sub(
            lambda found: write(evaluate(self.snippet(found[1], *path), self.names)), str(given)
        )

    def mistakes(self, read: Callable[..., ValueT]) -> tuple[QuestionMistake[ValueT], ...]:
        """The mistakes that are written out. `read` takes this source, an answer and its path."""
        return tuple(
            QuestionMistake(
                each.name,
                read(self, each.answer, "mistakes", at),
                self.text(each.hint or "", "mistakes", at),
            )
            for at, each in enumerate(self.spec.mistakes)
        )
