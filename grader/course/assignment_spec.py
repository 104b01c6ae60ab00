"""What an assignment's YAML file may say."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from .documents import FaultAt, Model
from .fields import Difficulty, Format, Text, shorthand
from .notebooks.spec import SourceSpec
from .policy_spec import DeadlineSpec
from .suite import Reveal


class ItemSpec(Model):
    """One exercise or question by `id`, or a pool from which to `pick` for each student."""

    id: str | None = None
    pick: int | None = Field(None, ge=1, description="How many to draw for each student.")
    tags: list[str] = Field([], description="The pool holds what has all of these tags.")
    difficulty: Difficulty | None = None
    points: float | None = Field(
        None, ge=0, description="For each. Default: 10 an exercise, 1 a question."
    )
    # Left out of dumps, so that results from before there were rubrics keep their fingerprint.
    rubric: dict[Text, Annotated[float, Field(ge=0.01, allow_inf_nan=False)]] = Field(
        {},
        exclude=True,
        description="For an exercise: further points that markers give for its code or figure.",
    )

    @model_validator(mode="after")
    def _is_one_kind(self) -> "ItemSpec":
        if (self.id is None) == (self.pick is None):
            raise ValueError("expected either `id` or `pick`")
        if self.id and (self.tags or self.difficulty):
            raise ValueError("`tags` and `difficulty` go with `pick`")
        return self


Entry = Annotated[ItemSpec, shorthand("id", str, ItemSpec)]


class AttemptsSpec(Model):
    """How the server treats repeated submissions."""

    limit: int | None = Field(None, ge=1, description="Default: no limit.")
    cooldown_minutes: float = Field(0, ge=0)
    keep: Literal["best", "latest"] = "best"


class AssignmentSpec(DeadlineSpec):
    format: Format = 1
    title: Text
    introduction: str = Field("", description="Markdown, shown above the exercises.")
    sources: list[Annotated[SourceSpec, shorthand("file", str, SourceSpec)]] = Field(
        [], description="Notebooks or modules of its own, for students to work in."
    )
    exercises: list[Entry] = Field([])
    questions: list[Entry] = Field([])
    cases: Literal["shared", "per_student"] = "shared"
    reveal: Reveal = Field("everything", description="How much a student's feedback shows.")
    attempts: AttemptsSpec = Field(default_factory=AttemptsSpec)

    @model_validator(mode="after")
    def _only_exercises_have_rubrics(self) -> "AssignmentSpec":
        for index, entry in enumerate(self.questions):
            if entry.rubric:
                message = "a question's rubric belongs in its own file, with `kind: written`"
                raise FaultAt(message, "questions", index, "rubric")
        return self

    @model_validator(mode="after")
    def _is_not_empty(self) -> "AssignmentSpec":
        if not self.exercises and not self.questions:
            raise ValueError("expected a list of `exercises` or `questions`")
        return self
