"""The result of grading one submission: raw scores and feedback, before any grade policy."""

from dataclasses import dataclass, replace
from typing import Literal

from ..execution.protocol import Raised
from ..execution.submission.outputs import Output

# Of a results folder, for the class run that writes it and the gradebook that reads it.
RESULTS_FORMAT = 1

Status = Literal["passed", "failed", "error", "timeout", "not_attempted", "grader_error"]
QuestionStatus = Literal[
    "passed", "failed", "not_attempted", "unclear", "needs_marking", "grader_error"
]


@dataclass(frozen=True)
class Headline:
    """The one thing to tell the student. `mistake` is its name, where it has one.

    Where `text` quotes the case or the student's process, `general` says it without quoting.
    Where it holds counts or numbers that vary among students with one fault, `cause` omits them.
    """

    kind: Literal["run", "interface", "mistake", "relation", "property", "pattern", "difference"]
    text: str
    advice: str = ""
    mistake: str | None = None
    general: str = ""
    cause: str = ""


@dataclass(frozen=True)
class GroupResult:
    name: str
    passed: int
    total: int
    score: float
    max_score: float
    public: bool = False
    stopped: int = 0
    not_run: int = 0


@dataclass(frozen=True)
class Figure:
    """A picture for a report. `markup` is SVG or HTML that the grader drew from numbers alone.

    `public` says that the case drawn is a public example.
    """

    markup: str
    caption: str
    public: bool = False


@dataclass(frozen=True)
class FailingCase:
    """The smallest failing case that displays the headline, with each value written as text.

    `wrong` names the results that differ. Unless `smallest`, a smaller case fails in another way.
    A `fixed` case is a hidden one that recurs in every draw, so students never see it.
    `repeat` holds lines that run the case again.
    """

    group: str
    public: bool
    call: str
    inputs: dict[str, str]
    expected: dict[str, str]
    actual: dict[str, str]
    difference: str = ""
    raised: Raised | None = None
    printed: str = ""
    wrong: tuple[str, ...] = ()
    smallest: bool = True
    fixed: bool = False
    repeat: str = ""


@dataclass(frozen=True)
class WrongOutputs:
    """A digest of wrong results, for staff. It is `usual` if the diagnosis knows the mistake.

    Unless they are of `recurring` cases, only work that met the same draw can match them.
    """

    digest: str
    recurring: bool
    usual: bool


@dataclass(frozen=True)
class ExerciseResult:
    """The score and feedback for one exercise.

    `score` is None after a grader error, whose cause is in `staff_message`.
    `missing_library` is the name to install, where the cause is a library that the answer needs.
    `drawn` is what the student's code draws for a public example, for whoever marks it by hand.
    """

    id: str
    title: str
    score: float | None
    max_score: float
    status: Status
    mistake: str | None = None
    headline: Headline | None = None
    groups: tuple[GroupResult, ...] = ()
    case: FailingCase | None = None
    load_error: Raised | None = None
    figures: tuple[Figure, ...] = ()
    file: str | None = None
    notes: tuple[str, ...] = ()
    staff_message: str | None = None
    missing_library: str | None = None
    drawn: tuple[Figure, ...] = ()
    wrong_outputs: WrongOutputs | None = None

    @property
    def failure_kind(self) -> str | None:
        """A sentence that is true of, and the same for, all the students who share this fault."""
        return (self.headline.cause or self.headline.text) if self.headline else None


@dataclass(frozen=True)
class Criterion:
    """One line of a rubric, in Markdown."""

    text: str
    points: float


@dataclass(frozen=True)
class QuestionResult:
    """The score and feedback for one question.

    `unclear` is an answer to ask for again, and `needs_marking` one to mark by hand.
    Until then, `score` is what its other parts earned. `feedback` is Markdown.
    With an `exercise`, this holds that exercise's rubric points, and `answer` is its code.
    `outputs` were saved in the student's notebook, and `images_digest` is of their images.
    """

    id: str
    title: str
    score: float | None
    max_score: float
    status: QuestionStatus
    mistake: str | None = None
    prompt_html: str = ""
    answer: str = ""
    feedback: str = ""
    solution_html: str = ""
    rubric: tuple[Criterion, ...] = ()
    staff_message: str | None = None
    exercise: str = ""
    outputs: tuple[Output, ...] = ()
    images_digest: str = ""

    def without_solution(self) -> "QuestionResult":
        """The result without its solution, and without a rubric that would give the answer away."""
        return replace(self, solution_html="", rubric=self.rubric if self.exercise else ())


Item = ExerciseResult | QuestionResult


@dataclass(frozen=True)
class Result:
    """The raw scores of one submission, before any penalty or adjustment.

    `unreadable` says why nothing could run.
    """

    student: str
    assignment: str
    seed: int
    exercises: tuple[ExerciseResult, ...]
    questions: tuple[QuestionResult, ...] = ()
    unreadable: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def items(self) -> tuple[Item, ...]:
        return (*self.exercises, *self.questions)

    @property
    def score(self) -> float | None:
        """None while a grader error leaves any item unscored."""
        scores = [item.score for item in self.items if item.score is not None]
        return round(sum(scores), 2) if len(scores) == len(self.items) else None

    @property
    def max_score(self) -> float:
        return round(sum(item.max_score for item in self.items), 2)

    def without_solutions(self) -> "Result":
        """The result without worked solutions, for a student who can still submit."""
        questions = tuple(each.without_solution() for each in self.questions)
        return replace(self, questions=questions)
