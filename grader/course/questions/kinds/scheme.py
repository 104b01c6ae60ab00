"""What every kind of answer has: a mark scheme, built from the YAML for one draw of its values."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from ...documents import Key
from ...question import Question
from ...question_spec import AskingSpec
from ..text import Text

ValueT = TypeVar("ValueT")
WRONG_SIGN = "The sign is wrong: that is the negative of the answer."


@dataclass(frozen=True)
class Judgement:
    """`feedback` is Markdown, and never gives the answer away."""

    credit: float
    feedback: str = ""
    mistake: str | None = None


@dataclass(frozen=True)
class QuestionMistake(Generic[ValueT]):
    """A known wrong answer."""

    name: str
    value: ValueT
    hint: Text

    @property
    def judgement(self) -> Judgement:
        return Judgement(0, self.hint.markdown, self.name)


@dataclass(frozen=True)
class Option:
    text: Text
    right: bool = False
    hint: Text | None = None
    mistake: str | None = None


class MarkScheme(ABC):
    """How one answer is asked for and marked."""

    @property
    def options(self) -> tuple[Option, ...]:
        """What the answer picks from by letter, if anything."""
        return ()

    @property
    @abstractmethod
    def demand(self) -> str:
        """What to give, as Markdown that holds on paper too."""

    @property
    def instruction(self) -> str:
        """The demand, with any advice on typing."""
        return self.demand

    @property
    @abstractmethod
    def key(self) -> str:
        """A right answer, as a student would type it."""

    @property
    def shown_key(self) -> Text:
        """The right answer, for keys and solutions."""
        return Text("{{ key }}", names={"key": self.key})

    @property
    def hints(self) -> Sequence[Text]:
        """The author's texts besides the prompt and the options, for validation to render."""
        return ()

    @abstractmethod
    def read(self, text: str) -> object:
        """Raises Unclear if the answer should be asked for again, be it right or wrong."""

    @abstractmethod
    def mark(self, text: str) -> Judgement:
        """Raises Unclear as `read` does, and if the verdict hangs on how the text is read."""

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
    """Why a draw is not to be handed out. It is `markable` if its key is sound all the same."""

    message: str
    markable: bool = False


class Built(NamedTuple):
    """`answer` is what a solution's template knows by that name."""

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

    def text(self, template: str, *path: Key) -> Text:
        return Text(template, self.origin(*path), self.names)

    def origin(self, *path: Key) -> str:
        return self.question.origin(*self.place, *path)
