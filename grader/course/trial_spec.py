"""The keys of an exercise that say what the student defines, and how it is tried."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ..values.rule import Comparison, Rule
from .documents import FaultAt, Model
from .fields import Body, DottedName, Expression, Name, RuleSpec, Text
from .requirements import after
from .signature import Signature, parse_signature
from .snippets import names_read
from .trial_lines import PRINTED, parameters_called, trial_lines

InputType = Literal[
    "float",
    "int",
    "bool",
    "complex",
    "uint8",
    "float32",
    "list",
    "tuple",
    "tensor",
    "table",
    "function",
    "iterator",
    "endless",
]
Rules = dict[Name, RuleSpec]


def _is_signature(text: str) -> str:
    parse_signature(text)
    return text.strip()


def _with_rules(names: Any) -> Any:
    names = [names] if isinstance(names, str) else names
    return {str(name): "close" for name in names} if isinstance(names, list) else names


def _with_rule_or_names(returns: Any) -> Any:
    if isinstance(returns, list):
        for name in returns:
            # Taken as a name, it would silently be compared as `close`.
            if not isinstance(name, str) or name in get_args(Comparison):
                raise ValueError(f"expected a list of names, or `name: comparison`, not {name!r}")
    return {"result": returns} if isinstance(returns, str) else _with_rules(returns)


def _rejoined(items: Any) -> Any:
    """YAML splits `[step(w, g)]` at the comma, into `step(w` and `g)`."""
    if not isinstance(items, list):
        return items
    whole: list[Any] = []
    for item in items:
        if whole and str(whole[-1]).count("(") > str(whole[-1]).count(")"):
            item = f"{whole.pop()}, {item}"
        whole.append(item)
    return whole


SignatureText = Annotated[str, AfterValidator(_is_signature)]
Signatures = Annotated[list[SignatureText], BeforeValidator(_rejoined)]
Returns = Annotated[
    Rules,
    BeforeValidator(_with_rule_or_names, json_schema_input_type=Comparison | list[Name] | Rules),
]
Changes = Annotated[
    Rules, BeforeValidator(_with_rules, json_schema_input_type=Name | list[Name] | Rules)
]


class TrialSpec(Model):
    function: SignatureText | None = Field(None, description="Such as f(x, y).")
    defines: Signatures = Field([], description="Several functions, for `run` to use.")
    variable: Name | list[Name] = Field([], description="Top-level variables to judge.")
    class_: SignatureText | None = Field(None, alias="class", description="Such as Stack(size).")
    methods: Signatures = Field([], description="The class's methods, without `self`.")
    base: DottedName | None = Field(None, description="The base class, for the stub.")
    run: Body | None = Field(
        None, description="Python that uses the student's names and returns the results."
    )
    name: Text | None = Field(None, description="Under `functions`, what reports call this entry.")
    aliases: list[Name] = Field([], description="Other names under which to find the function.")
    types: dict[Name, InputType] = Field({}, description="What to convert each argument to.")
    returns: Returns = Field(
        {"result": Rule()}, min_length=1, description="Each result, and how it is compared."
    )
    changes: Changes = Field({}, description="Arguments that are judged as the call leaves them.")
    unchanged: bool | list[Name] = Field(False, description="Arguments to be left as they are.")
    prints: RuleSpec | None = Field(None, description="How to compare what is printed.")
    yields: Expression | None = Field(None, description="How many items of an iterator to take.")
    most_calls: dict[Name, Expression] = Field({}, description="For inputs that are functions.")
    must_call: list[Name] = Field([], description="Functions that the answer has to call.")

    @cached_property
    def given(self) -> list[str]:
        """The names to which the cases give values."""
        return []

    @cached_property
    def signatures(self) -> list[str]:
        return [*filter(None, (self.class_, self.function)), *self.defines]

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return (self.variable,) if isinstance(self.variable, str) else tuple(self.variable)

    @cached_property
    def definitions(self) -> dict[str, str]:
        """Each name that the student defines, with its signature if it has one."""
        called = {parse_signature(text).name: text for text in self.signatures}
        return {**called, **{name: name for name in self.variables}}

    @cached_property
    def returned(self) -> dict[str, Rule]:
        """The results that are given back, and not printed, drawn or left in an argument."""
        if self.variables and not self.run:
            usual = self.returns.get("result", Rule())
            return {name: self.returns.get(name, usual) for name in self.variables}
        is_implied = "returns" not in self.model_fields_set and not self.yields
        named = {} if is_implied and (self.changes or self.prints) else self.returns
        return {name: rule for name, rule in named.items() if not rule.is_observed}

    @cached_property
    def results(self) -> dict[str, Rule]:
        changed = {after(name): rule for name, rule in self.changes.items()}
        printed = {PRINTED: self.prints} if self.prints else {}
        observed = {name: rule for name, rule in self.returns.items() if rule.is_observed}
        return {**self.returned, **changed, **printed, **observed}

    @cached_property
    def input_types(self) -> dict[str, str]:
        return {**dict.fromkeys(self.most_calls, "function"), **self.types}

    @cached_property
    def left_unchanged(self) -> tuple[str, ...]:
        if self.unchanged is True:
            return tuple(name for name in self.signature.parameters if name not in self.changes)
        return tuple(self.unchanged or ())

    @cached_property
    def lines(self) -> str | None:
        return trial_lines(self)

    @cached_property
    def signature(self) -> Signature:
        """The trial's name and parameters. Those of `run` are the inputs that it reads."""
        name = self.name or " and ".join(self.definitions)
        if self.lines is None:
            return replace(parse_signature(*self.signatures), name=name)
        read = [key for key in self.given if key in names_read(self.lines)]
        parameters = read if self.run else dict.fromkeys([*parameters_called(self), *read])
        return Signature(name, (), tuple(parameters), frozenset())

    @model_validator(mode="after")
    def _says_what_to_run(self) -> "TrialSpec":
        if not self.definitions or (self.function and self.defines):
            raise FaultAt(
                "expected either `function` or `defines`, or a `class` or a `variable`", "defines"
            )
        if len(self.definitions) < len(self.signatures) + len(self.variables):
            raise FaultAt("expected each name once", "defines")
        if len(self.definitions) > 1 and self.signatures and self.run is None:
            raise FaultAt("expected `run`, to say how these are used together", "defines")
        if len(self.definitions) > 1 and self.aliases:
            raise FaultAt("`aliases` goes with one function", "aliases")
        for name in self.definitions if self.run else ():
            if name not in names_read(self.run or ""):
                raise FaultAt(f"expected it to use `{name}`", "run")
        for name in self.definitions if self.lines else ():
            if name in self.signature.parameters:
                raise FaultAt(f"an input would hide the student's `{name}`; rename it", "cases")
        return self

    @model_validator(mode="after")
    def _keys_go_together(self) -> "TrialSpec":
        for key in ("methods", "base"):
            if getattr(self, key) and not self.class_:
                raise FaultAt(f"`{key}` goes with `class`", key)
        for key in ("changes", "prints", "yields"):
            if getattr(self, key) and (self.run or self.variables):
                raise FaultAt(f"`{key}` goes with neither `run` nor `variable`", key)
        if self.yields and (self.class_ or len(self.returns) > 1):
            raise FaultAt("`yields` goes with a function, and one result", "yields")
        if both := [name for name in self.left_unchanged if name in self.changes]:
            raise FaultAt(f"`{both[0]}` is also under `changes`", "unchanged")
        if self.class_ and not self.run and "result" in self.returned:
            raise FaultAt("expected `run`, or results named after methods or attributes", "class")
        if self.variables and not self.run:
            for name in self.returns.keys() - {"result", *self.variables}:
                raise FaultAt("expected the name of a variable", "returns", name)
        if self.variables and self.must_call:
            raise FaultAt("`must_call` goes with a function or a class", "must_call")
        return self
