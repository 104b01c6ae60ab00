"""What a question's YAML file may say."""

import ast
import re
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from .documents import FaultAt, Key, Model
from .domains import domain
from .fields import Difficulty, Expression, Format, Input, Name, Text, shorthand
from .snippets import compile_expression

# Of three opening braces the first is LaTeX's, as in `\frac{{{ a }}}{2}`.
PLACEHOLDER = re.compile(r"\{\{(?!\{)(.+?)\}\}", re.DOTALL)
MOST_CHOICES = 10

QuestionKind = Literal[
    "number", "vector", "matrix", "choice", "multiple", "order", "formula", "text", "written"
]
Equivalence = Literal[
    "close",
    "up_to_sign",
    "up_to_scale",
    "permutation",
    "signed_permutation",
    "up_to_constant",
    "set",
]
_OF_FORMULAS = ("close", "up_to_sign", "up_to_scale", "up_to_constant", "set")

_COMPUTED = {"answer", "mistakes", "tolerance", "figures", "unit", "compare", "each"}
_CARRYING = {"name", "carried", "at"}
# For each kind: the keys of which it needs exactly one, and the keys that it may have.
_KEYS = {
    "number": ({"answer"}, _COMPUTED - {"each"} | _CARRYING),
    "vector": ({"answer"}, _COMPUTED - {"each", "unit"} | _CARRYING),
    "matrix": ({"answer"}, _COMPUTED - {"unit"} | _CARRYING),
    "choice": ({"answer", "choices"}, _COMPUTED | {"shuffle"}),
    "multiple": ({"choices"}, {"shuffle"}),
    "order": ({"steps"}, set()),
    "formula": ({"answer"}, {"variables", "mistakes", "compare", "varying", "forbid", *_CARRYING}),
    "text": ({"answer"}, {"accept", "mistakes"}),
    "written": ({"rubric"}, set()),
    "parts": ({"parts"}, {"variables"}),
}
_KEYS_OF_SOME_KIND = {key for needs, may in _KEYS.values() for key in needs | may}


def _placeholders_compile(text: str) -> str:
    for source in PLACEHOLDER.findall(text):
        try:
            compile_expression(source)
        except SyntaxError as error:
            raise ValueError(f"expected Python in `{{{{{source}}}}}`, but: {error.msg}") from None
    return text


def _has_no_caret(source: Any) -> Any:
    # On integers `n ^ 2` runs, and the wrong key that it gives would pass validation.
    if isinstance(source, str) and "^" in source:
        nodes = ast.walk(ast.parse(f"({source}\n)"))
        if any(isinstance(node, ast.BitXor) for node in nodes):
            raise ValueError("`^` is not a power in Python; write `**`, or else `np.bitwise_xor`")
    return source


def _is_domain(text: str) -> str:
    domain(text)
    return text


def _is_variable(name: str) -> str:
    if not re.fullmatch(r"[^\W\d_]\w*'*", name):
        raise ValueError(
            f"expected a name, but found {name!r}. Write sizes without commas: `matrix n x d`"
        )
    return name


def _yes_or_no(given: Any) -> Any:
    """As text, either word would be taken for a test on the values."""
    return {"yes": True, "no": False}.get(str(given).lower(), given)


def _is_written_out(given: Any) -> Any:
    if not isinstance(given, str) or not given.strip():
        raise ValueError("expected text; put quotes around it if it starts with a bracket or `{{`")
    return _TEMPLATE.validate_python(given)


TemplateText = Annotated[Text, AfterValidator(_placeholders_compile)]
Calculation = Annotated[Input, AfterValidator(_has_no_caret)]
Variable = Annotated[str, AfterValidator(_is_variable)]
WrittenOut = Annotated[Any, AfterValidator(_is_written_out)]
_TEMPLATE: TypeAdapter[str] = TypeAdapter(TemplateText)
_EXPRESSION: TypeAdapter[Any] = TypeAdapter(Calculation)


class MistakeSpec(Model):
    """A wrong answer: that of a reference's mistake by `name`, or an `answer` of its own."""

    name: Name
    answer: Any = Field(None, description="Default: the reference's mistake of this name.")
    hint: TemplateText | None = Field(None, description="Default: that mistake's own hint.")

    @model_validator(mode="after")
    def _has_a_hint(self) -> "MistakeSpec":
        if self.answer is not None and self.hint is None:
            raise ValueError("expected a `hint` beside this `answer`")
        return self


class ChoiceSpec(Model):
    text: TemplateText
    right: Annotated[bool | Expression, BeforeValidator(_yes_or_no)] = Field(
        False, description="True, or a test on the values."
    )
    hint: TemplateText | None = Field(None, description="Shown to whoever judges it wrongly.")


class _AskingSpec(Model):
    kind: str
    prompt: TemplateText = Field(description="Markdown with maths, and {{ expressions }}.")
    answer: Any = Field(
        None, description="An expression over the values and references, a formula, or text."
    )
    variables: dict[Variable, Annotated[str, AfterValidator(_is_domain)]] = Field(
        {}, description="For formulas: real, positive, integer, vector d, matrix n x d, and more."
    )
    varying: list[Variable] = Field([], description="What a free constant or factor may not use.")
    forbid: list[str] = Field([], description="Functions and variables that a formula may not use.")
    accept: list[WrittenOut] = Field([], description="Other spellings of a text.")
    compare: Equivalence = "close"
    each: Literal["row", "column"] | None = Field(None, description="What may flip or move.")
    tolerance: float | None = Field(None, gt=0, description="Default: 0.01, or 0 for integers.")
    figures: int | None = Field(None, ge=1, le=12, description="Significant figures.")
    unit: str = Field("", description="Such as bits or %. Students may type it or leave it out.")
    mistakes: list[Annotated[MistakeSpec, shorthand("name", str, MistakeSpec)]] = Field(
        [], max_length=MOST_CHOICES - 1
    )
    choices: list[Annotated[ChoiceSpec, shorthand("text", str, ChoiceSpec)]] = Field(
        [], min_length=2, max_length=MOST_CHOICES
    )
    shuffle: bool = Field(True, description="False keeps the choices in the order written.")
    steps: list[TemplateText] = Field(
        [], min_length=2, max_length=MOST_CHOICES, description="In their right order."
    )
    rubric: dict[TemplateText, Annotated[float, Field(gt=0)]] = Field(
        {}, min_length=1, description="What earns marks, each with its weight."
    )

    @model_validator(mode="after")
    def _keys_fit_the_kind(self) -> "_AskingSpec":
        needs, may = _KEYS[self.kind]
        given = self.model_fields_set & _KEYS_OF_SOME_KIND
        if "choices" in given:
            may = may - _COMPUTED
        for key in sorted(given - needs - may):
            raise FaultAt(f"this key does not go with `kind: {self.kind}` here", key)
        if len(given & needs) != 1:
            raise FaultAt(f"`{self.kind}` needs `{'` or `'.join(sorted(needs))}`", "kind")
        if self.kind == "choice" and not self.choices and not self.mistakes:
            raise FaultAt("expected `mistakes`, which become the other choices", "answer")
        if self.tolerance and self.figures:
            raise FaultAt("expected `tolerance` or `figures`, but not both", "figures")
        if self.each and self.compare == "close":
            raise FaultAt("expected a `compare` that lets rows or columns differ", "each")
        if self.kind == "number" and self.compare not in ("close", "up_to_sign"):
            raise FaultAt("expected `close` or `up_to_sign` for a number", "compare")
        if self.kind == "formula" and self.compare not in _OF_FORMULAS:
            raise FaultAt(f"expected one of {', '.join(_OF_FORMULAS)} for a formula", "compare")
        if self.kind != "formula" and self.compare in ("up_to_constant", "set"):
            raise FaultAt("this comparison is for `kind: formula`", "compare")
        if self.varying and self.compare not in ("up_to_constant", "up_to_scale"):
            raise FaultAt("expected `compare: up_to_constant` or `up_to_scale`", "varying")
        return self

    @model_validator(mode="after")
    def _answers_fit_the_kind(self) -> "_AskingSpec":
        """A formula or a text is written out. Any other answer is Python."""
        check = _is_written_out if self.kind in ("formula", "text") else _EXPRESSION.validate_python
        listed = self.kind == "text" and isinstance(self.answer, list) and self.answer
        answers: list[tuple[Any, tuple[Key, ...]]] = [
            (each, ("answer",)) for each in listed or [self.answer]
        ]
        for at, mistake in enumerate(self.mistakes):
            if mistake.answer is None and check is _is_written_out:
                raise FaultAt("expected an `answer` and a `hint`", "mistakes", at)
            answers.append((mistake.answer, ("mistakes", at, "answer")))
        for answer, path in answers:
            try:
                check(answer)
            except ValidationError as error:
                raise FaultAt(
                    error.errors()[0]["msg"].removeprefix("Value error, "), *path
                ) from None
            except ValueError as error:
                raise FaultAt(str(error), *path) from None
        return self


class PartSpec(_AskingSpec):
    """One part of a question in several."""

    kind: QuestionKind
    weight: float = Field(1, gt=0, description="This part's share of the points.")
    name: Name | None = Field(None, description="What later parts call the student's answer.")
    carried: WrittenOut = Field(None, description="The answer, as a formula in earlier names.")
    at: dict[Variable, WrittenOut] = Field({}, description="Values for variables in `carried`.")


class QuestionSpec(_AskingSpec):
    format: Format = 1
    title: Text
    kind: Literal[QuestionKind, "parts"]
    tags: list[str] = Field([], description="For pools in assignments.")
    difficulty: Difficulty = "medium"
    uses: list[str] = Field([], description="Exercises whose references and mistakes to use.")
    values: dict[Name, Calculation] = Field(
        {}, description="Values, or Python expressions over rng, np, generators, earlier names."
    )
    require: Expression | None = Field(None, description="Draw again until this is true.")
    parts: list[PartSpec] = Field([], min_length=2, max_length=26)
    solution: TemplateText = Field(description="The worked solution. It may also use `answer`.")

    @model_validator(mode="after")
    def _carries_from_earlier_parts(self) -> "QuestionSpec":
        earlier: set[str] = set()
        for at, part in enumerate(self.parts):
            if part.carried and not earlier:
                raise FaultAt("expected a `name` on an earlier part", "parts", at, "carried")
            if part.at and not part.carried:
                raise FaultAt("expected `carried` beside this", "parts", at, "at")
            if part.name in {
                *earlier,
                *self.variables,
                *(v for p in self.parts for v in p.variables),
            }:
                raise FaultAt("another part or a variable has this name", "parts", at, "name")
            earlier |= {part.name} if part.name else set()
        return self


AskingSpec = PartSpec | QuestionSpec
