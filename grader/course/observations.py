"""What an exercise's YAML asks to have observed of a call, and judged over a whole group."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..execution.protocol import Observe
from ..values.rule import DEFAULT_DRAWS
from .documents import FaultAt, suggestion
from .suite import Case, GroupCheck

if TYPE_CHECKING:
    from .exercise import Part
    from .exercise_spec import FunctionSpec


def check_observed(spec: "FunctionSpec") -> None:
    """Raise FaultAt unless the gradients, figure and distribution in `returns` can be had."""
    parameters, rules = spec.signature.parameters, list(spec.returns.values())
    for place, (name, rule) in enumerate(spec.returns.items()):
        if rule.gradient is not None and rule.gradient not in parameters:
            hint = suggestion(rule.gradient, parameters)
            raise FaultAt(f"expected `gradient` to name an input{hint}", "returns", name)
        if rule.compare == "distribution" and (len(rules) > 1 or rule.is_observed):
            raise FaultAt(
                "expected a `distribution` to be the only result; it may be a tuple",
                "returns",
                name,
            )
        if rule.compare == "figure" and place < len(rules) - 1:
            raise FaultAt("expected the figure to be the last result", "returns", name)
        if rule.is_observed and not all(later.is_observed for later in rules[place:]):
            raise FaultAt("expected a gradient to come after what is returned", "returns", name)


def check_whole_groups(spec: "FunctionSpec") -> None:
    for name, group in spec.cases.items():
        for key in ("across", "cost"):
            if getattr(group, key) and (group.count < 2 or group.raises):
                message = "expected a `count` of 2 or more, and no `raises`, in this group"
                raise FaultAt(message, "cases", name, key)
        if twice := group.same.keys() & group.inputs.keys():
            raise FaultAt("this is under `same` too", "cases", name, "inputs", min(twice))


def observe_for(spec: "FunctionSpec") -> Observe:
    rules, parameters = spec.results.values(), spec.signature.parameters
    return Observe(
        sum(not rule.is_observed for rule in rules),
        tuple((parameters.index(r.gradient), r.gradient) for r in rules if r.gradient),
        any(rule.compare == "figure" for rule in rules),
        sum(rule.draws or DEFAULT_DRAWS for rule in rules if rule.compare == "distribution"),
    )


def for_group(case: Case, part: "Part", name: str) -> Case:
    """The case with what its group has judged as a whole, and with its steps counted if need be."""
    group = part.spec.cases[name]
    if not (group.across or group.cost):
        return case
    across, cost = (
        part.snippet(source, "cases", name, key) if source else None
        for key, source in (("across", group.across), ("cost", group.cost and group.cost.strip()))
    )
    trial = replace(case.call.trial, observe=replace(case.call.trial.observe, steps=bool(cost)))
    check = GroupCheck(group.count, tuple(group.same), across, cost)
    return replace(case, call=replace(case.call, trial=trial), group_check=check)
