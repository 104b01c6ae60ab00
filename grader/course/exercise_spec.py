"""What an exercise's YAML file may say."""

from functools import cached_property
from typing import Any

from pydantic import ConfigDict, Field, model_validator

from .documents import FaultAt, Key, Model, suggestion
from .fields import (
    Body,
    Difficulty,
    DottedName,
    Expression,
    Format,
    Input,
    Name,
    Statements,
    Text,
)
from .picture_spec import PictureSpec
from .signature import parse_signature
from .suite import EXAMPLES
from .trial_spec import TrialSpec


class ExampleSpec(Model):
    """A public example. Its other keys are the inputs."""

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
        {}, description="Values, or expressions over rng, np, index, generators, earlier names."
    )
    files: dict[str, Expression] = Field({}, description="Other contents for the `data` files.")
    count: int = Field(1, ge=1, le=10_000, description="How many cases to draw.")
    weight: float = Field(1, gt=0, description="This group's share of the points.")
    require: Expression | None = Field(None, description="Draw again until this is true.")
    raises: Name | None = Field(None, description="The exception that these calls must raise.")
    stable: bool = Field(True, description="False keeps cases that sit on an edge on purpose.")
    same: dict[Name, Input] = Field({}, description="Inputs drawn once for all of these cases.")
    across: Body | None = Field(None, description="A check that sees all of these cases at once.")
    cost: Expression | None = Field(
        None, description="`vectorised`, or what the steps may grow as, such as n * np.log(n)."
    )

    @property
    def all_inputs(self) -> dict[str, Any]:
        return {**self.same, **self.inputs}

    @model_validator(mode="after")
    def _can_be_judged_whole(self) -> "GroupSpec":
        for key in ("across", "cost"):
            if getattr(self, key) and (self.count < 2 or self.raises):
                raise FaultAt("expected a `count` of 2 or more, and no `raises`, here", key)
        if twice := self.same.keys() & self.inputs.keys():
            raise FaultAt("this is under `same` too", "inputs", min(twice))
        return self


class StabilitySpec(Model):
    """How inputs are nudged, to find cases on which right solutions could disagree."""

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


class FunctionSpec(TrialSpec):
    """A trial with its cases, and with what judges and explains its results."""

    check: Body | None = Field(None, description="Python that returns a credit from 0 to 1.")
    examples: list[ExampleSpec] = Field([], description="Public, and worth no points.")
    cases: dict[str, GroupSpec] = Field(min_length=1, description="Hidden, in named groups.")
    stability: StabilitySpec = Field(default_factory=StabilitySpec)
    properties: list[PropertySpec] = Field([], description="What every right answer satisfies.")
    conditions: dict[str, Expression] = Field(
        {}, description="Words that follow 'when', each with its test on the inputs."
    )
    pictures: list[PictureSpec] = Field([], description="Drawn for a failing case.")

    @cached_property
    def given(self) -> list[str]:
        return list(dict.fromkeys(key for group in self.cases.values() for key in group.all_inputs))

    @model_validator(mode="before")
    @classmethod
    def _variables_need_no_cases(cls, data: Any) -> Any:
        """A fixed answer has one case. The data that students have makes a public example."""
        if not isinstance(data, dict) or not data.get("variable"):
            return data
        cases = data.get("cases", {"value": {}})
        groups = cases.values() if isinstance(cases, dict) else ()
        reruns = all(isinstance(group, dict) and group.get("files") for group in groups)
        return {"cases": cases, "examples": [{}] * (reruns and not data.get("run")), **data}

    @model_validator(mode="after")
    def _observed_results_come_last(self) -> "FunctionSpec":
        parameters, rules = self.signature.parameters, list(self.returns.values())
        for place, (name, rule) in enumerate(self.returns.items()):
            if rule.gradient is not None and rule.gradient not in parameters:
                hint = suggestion(rule.gradient, parameters)
                raise FaultAt(f"expected `gradient` to name an input{hint}", "returns", name)
            if rule.compare == "distribution" and (len(rules) > 1 or rule.is_observed):
                message = "expected a `distribution` to be the only result; it may be a tuple"
                raise FaultAt(message, "returns", name)
            if rule.compare == "figure" and place < len(rules) - 1:
                raise FaultAt("expected the figure to be the last result", "returns", name)
            if rule.is_observed and not all(later.is_observed for later in rules[place:]):
                raise FaultAt("expected a gradient to follow what is returned", "returns", name)
        return self

    @model_validator(mode="after")
    def _results_are_judged(self) -> "FunctionSpec":
        is_checked = self.check or all(group.across for group in self.cases.values())
        for name, rule in self.results.items():
            if rule.weight and not rule.judges_value and not is_checked:
                raise FaultAt(f"`{rule.compare}` needs a `check` to judge it", "returns", name)
            for other in filter(None, (rule.ties, rule.centres)):
                if other == name or other not in self.results:
                    raise FaultAt(f"expected `{other}` to be another result", "returns", name)
            explained = self.check or self.properties or self.pictures
            if explained and name in self.signature.parameters:
                raise FaultAt("expected a name that no parameter has", "returns", name)
        if not self.check and not any(rule.weight for rule in self.results.values()):
            raise FaultAt("expected some result to have a weight", "returns")
        return self

    @model_validator(mode="after")
    def _arguments_fit_the_signature(self) -> "FunctionSpec":
        self._expect_parameters(list(self.types), "types")
        self._expect_parameters(list(self.changes), "changes")
        self._expect_parameters(list(self.left_unchanged), "unchanged")
        self._expect_parameters(list(self.most_calls), "most_calls")
        self._expect_parameters(self.stability.inputs or [], "stability", "inputs")
        for index, example in enumerate(self.examples):
            self._expect_parameters(list(example.arguments), "examples", index)
            self._expect_all_arguments(example.arguments, "examples", index)
        for name, group in self.cases.items():
            if name == EXAMPLES:
                raise FaultAt("this name is kept for the examples", "cases", name)
            self._expect_all_arguments(group.all_inputs, "cases", name, "inputs")
        return self

    def _expect_parameters(self, names: list[str], *path: Key) -> None:
        for name in names:
            if name not in self.signature.parameters:
                hint = suggestion(name, self.signature.parameters)
                call = ", ".join(self.definitions.values())
                wanted = "an input that `run` reads" if self.run else f"a parameter of `{call}`"
                raise FaultAt(f"expected {wanted}{hint}", *path, name)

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
    helpers: Statements | None = Field(
        None, description="Python for expressions, `run` and checks."
    )
    builds_on: list[str] = Field([], description="Exercises whose functions this one may call.")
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
        signatures: dict[str, str] = {}
        for index, function in enumerate(self.functions):
            if names[index] in names[:index]:
                advice = "; give one a `name`" if function.run else ""
                raise FaultAt(f"`{names[index]}` is listed twice{advice}", "functions", index)
            for name, text in function.definitions.items():
                first = signatures.setdefault(name, text)
                if parse_signature(first) != parse_signature(text):
                    raise FaultAt(f"expected `{first}`, as above", "functions", index)
        return self
