"""What an exercise's YAML file may say."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from ..values.rule import Comparison, Rule
from .documents import FaultAt, Key, Model, suggestion
from .fields import (
    Body,
    Difficulty,
    DottedName,
    Expression,
    Format,
    Input,
    Name,
    RuleSpec,
    Text,
    shorthand,
)
from .picture_spec import PictureSpec
from .signature import Signature, parse_signature
from .suite import EXAMPLES

InputType = Literal["float", "int", "bool", "complex", "uint8", "float32", "list", "tuple"]
Results = dict[Name, RuleSpec]


def _is_signature(text: str) -> str:
    parse_signature(text)
    return text.strip()


class ExampleSpec(Model):
    """A public example. Its other keys are the function's arguments."""

    model_config = ConfigDict(extra="allow")

    returns: Any = Field(None, description="The result, or the list of results.")
    raises: Name | None = Field(None, description="The exception that this call must raise.")
    explanation: str = Field("", description="How the result comes about, in Markdown.")

    @property
    def arguments(self) -> dict[str, Any]:
        return self.model_extra or {}

    @property
    def states_result(self) -> bool:
        return "returns" in self.model_fields_set


class GroupSpec(Model):
    """Hidden cases that test one thing."""

    inputs: dict[Name, Input] = Field(
        description="Values, or Python expressions over rng, np, index, generators, earlier names."
    )
    count: int = Field(1, ge=1, le=10_000, description="How many cases to draw.")
    weight: float = Field(1, gt=0, description="This group's share of the points.")
    require: Expression | None = Field(None, description="Draw again until this is true.")
    raises: Name | None = Field(None, description="The exception that these calls must raise.")
    stable: bool = Field(True, description="False keeps cases that sit on an edge on purpose.")


class StabilitySpec(Model):
    """A case is kept only if its answer survives a nudge to its inputs."""

    nudge: float = Field(1e-10, gt=0, lt=0.1, description="Relative to each input's magnitude.")
    inputs: list[Name] | None = Field(None, description="Default: the floating-point inputs.")


class PropertySpec(Model):
    """Something true of every right answer, used to explain a wrong one."""

    measure: Expression
    equals: Expression
    says: Text = Field(description="Shown where it does not hold; may use {value} and {target}.")
    mistake: Name | None = Field(
        None,
        description="A name to report. The property then counts only if most failures break it.",
    )


class FunctionSpec(Model):
    function: Annotated[str, AfterValidator(_is_signature)] = Field(description="Such as f(x, y).")
    aliases: list[Name] = Field([], description="Other names under which to find the function.")
    types: dict[Name, InputType] = Field({}, description="What to convert each argument to.")
    returns: Annotated[Results, shorthand("result", Comparison, Results)] = Field(
        {"result": Rule()}, min_length=1, description="Each result, and how it is compared."
    )
    check: Body | None = Field(None, description="Python that returns a credit from 0 to 1.")
    examples: list[ExampleSpec] = Field([], description="Public, and worth no points.")
    cases: dict[str, GroupSpec] = Field(min_length=1, description="Hidden, in named groups.")
    stability: StabilitySpec = Field(default_factory=StabilitySpec)
    properties: list[PropertySpec] = Field([], description="What every right answer satisfies.")
    conditions: dict[str, Expression] = Field(
        {}, description="Words that follow 'when', each with its test on the inputs."
    )
    pictures: list[PictureSpec] = Field([], description="Drawn for a failing case.")

    @property
    def signature(self) -> Signature:
        return parse_signature(self.function)

    @model_validator(mode="after")
    def _results_are_judged(self) -> "FunctionSpec":
        for name, rule in self.returns.items():
            if not rule.judges_value and self.check is None:
                raise FaultAt(f"`{rule.compare}` needs a `check` to judge it", "returns", name)
            for other in filter(None, (rule.ties, rule.centres)):
                if other == name or other not in self.returns:
                    raise FaultAt(f"expected `{other}` to be another result", "returns", name)
            explained = self.check or self.properties or self.pictures
            if explained and name in self.signature.parameters:
                raise FaultAt("expected a name that no parameter has", "returns", name)
        return self

    @model_validator(mode="after")
    def _arguments_fit_the_signature(self) -> "FunctionSpec":
        self._expect_parameters(list(self.types), "types")
        self._expect_parameters(self.stability.inputs or [], "stability", "inputs")
        for index, example in enumerate(self.examples):
            self._expect_parameters(list(example.arguments), "examples", index)
            self._expect_all_arguments(example.arguments, "examples", index)
        for name, group in self.cases.items():
            if name == EXAMPLES:
                raise FaultAt("this name is kept for the examples", "cases", name)
            self._expect_all_arguments(group.inputs, "cases", name, "inputs")
        return self

    def _expect_parameters(self, names: list[str], *path: Key) -> None:
        for name in names:
            if name not in self.signature.parameters:
                hint = suggestion(name, self.signature.parameters)
                raise FaultAt(f"expected a parameter of `{self.function}`{hint}", *path, name)

    def _expect_all_arguments(self, given: dict[str, Any], *path: Key) -> None:
        if lacking := self.signature.lacking(given):
            raise FaultAt(f"expected a value for `{'`, `'.join(lacking)}`", *path)


class LimitsSpec(Model):
    seconds: float = Field(2, gt=0, le=3600, description="CPU time for all the cases together.")
    memory_mb: int = Field(1024, ge=64, description="Memory, in MiB.")


class ExerciseSpec(Model):
    format: Format = 1
    title: Text
    statement: Text = Field(description="Markdown, with maths between dollar signs.")
    tags: list[str] = Field([], description="For pools in assignments.")
    difficulty: Difficulty = "medium"
    limits: LimitsSpec = Field(default_factory=LimitsSpec)
    forbidden: list[DottedName] = Field([], description="Functions or modules not to be called.")
    packages: list[DottedName] = Field([], description="Modules to load before student code.")
    data: list[str] = Field([], description="Files of the course's data/ folder to provide.")
    equivalent_mutants: dict[str, Text] = Field(
        {}, description="Mutants that are right answers, each with the reason."
    )


class OneFunctionSpec(FunctionSpec, ExerciseSpec):
    """An exercise with one function."""


class SeveralFunctionsSpec(ExerciseSpec):
    """An exercise with several functions."""

    functions: list[FunctionSpec] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_differ(self) -> "SeveralFunctionsSpec":
        names = [function.signature.name for function in self.functions]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise FaultAt(f"`{name}` is listed twice", "functions", index)
        return self
