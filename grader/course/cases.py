"""Drawing one function's cases, and asking the reference for their answers."""

import pickle
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ..errors import CourseError
from ..execution.protocol import Call, Outcome
from ..execution.runtime.arguments import Packer, pack
from ..values.codec import plain
from .exercise import Exercise, Part
from .generators import random_names
from .inputs import draw_values, typed
from .reference import MODULE_PREFIX, explain, invoke, outcome_of
from .seeds import Seeds
from .snippets import holds
from .stability import has_nan, nudged_inputs
from .suite import EXAMPLES, Case
from .verdicts import judge, name_results

MOST_DRAWS = 200
# Examples state their results to a few decimals.
STATED_TOLERANCE = 1e-3


class _InputPacker(Packer):
    def reducer_override(self, value: Any) -> Any:
        # It would pickle by name, and then fail in the student's process as if by their fault.
        if str(getattr(value, "__module__", "")).startswith(MODULE_PREFIX):
            raise pickle.PicklingError
        return super().reducer_override(value)


def make_call(part: Part, inputs: Mapping[str, Any], seed: int) -> Call:
    try:
        arguments = pack(*part.spec.signature.bind(inputs), _InputPacker)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise CourseError(
            f"{part.origin('cases')}: expected each input to be plain data, or an object or "
            "function of a library. What the course itself defines cannot reach student code."
        ) from None
    return Call(part.name, arguments, seed)


class CaseDrawer:
    def __init__(self, exercise: Exercise, part: Part, seeds: Seeds) -> None:
        self._part = part
        self._seeds = seeds.branch(exercise.id, part.name)
        self._module = exercise.reference.module
        self._solution = exercise.reference.solutions[part.name]
        self._label = f"reference/{exercise.reference_path.name}"
        self._origin = cache(part.origin)

    def examples(self) -> Iterator[Case]:
        spec = self._part.spec
        for index, example in enumerate(spec.examples):
            origin = self._origin("examples", index)
            values = {
                name: typed(given, spec.types.get(name), origin, None)
                for name, given in example.arguments.items()
            }
            case = self._solve(EXAMPLES, values, example.raises, index, origin)
            if example.states_result:
                _confirm_stated(case, example.returns, origin)
            yield case

    def draw(self, group: str, index: int) -> tuple[Case, bool]:
        """A fair case, and whether chance had any part in it."""
        spec = self._part.spec.cases[group]
        origin, seeds = self._origin("cases", group), self._seeds.branch(group, index)
        rng = seeds.rng()
        # For authors who write `np.random.randn`. Students see the call's seed, so not that one.
        np.random.seed(seeds.branch("np.random").integer())
        start = rng.bit_generator.state
        names = {**random_names(rng), "index": index, "reference": self._module}
        input_origin = partial(self._origin, "cases", group, "inputs")
        required = spec.require and self._part.snippet(spec.require, "cases", group, "require")
        for _ in range(MOST_DRAWS):
            values = draw_values(spec.inputs, names, input_origin, self._part.spec.types)
            random = rng.bit_generator.state != start or _used_global_generator()
            if required and not holds(required, {**names, **values}):
                obstacle = "satisfies `require`"
            else:
                title = self._part.group_title(group)
                case = self._solve(title, values, spec.raises, seeds.integer(), origin)
                if spec.raises or not spec.stable or self._is_stable(case, rng):
                    return case, random
                obstacle = (
                    "has an answer that is free of NaN and survives a tiny nudge to its inputs; "
                    "if the edge is deliberate and the statement covers it, set `stable: false`"
                )
            if not random:
                break
        raise CourseError(f"{origin}: no draw of `{group}` {obstacle}")

    def _solve(
        self, group: str, values: dict[str, Any], raises: str | None, seed: int, origin: str
    ) -> Case:
        contract = self._part.contract
        inputs = {n: values[n] for n in self._part.spec.signature.parameters if n in values}
        drawn = {name: value for name, value in values.items() if name not in inputs}
        call = make_call(self._part, inputs, seed)
        outcome = invoke(self._solution, call)
        if outcome.raised and raises not in outcome.raised.types:
            raise CourseError(f"{explain(outcome.raised, self._label)} (on a case from {origin})")
        outcome = replace(outcome, value=plain(outcome.value))
        expected = {} if raises else name_results(contract, outcome.value)
        if expected is None:
            raise CourseError(
                f"{self._label}: expected `{contract.name}` to return {len(contract.results)} "
                f"results, as {self._origin('returns')} says"
            )
        case = Case(contract, group, call, inputs, drawn, expected, raises)
        if not (verdict := judge(case, outcome)).passed:
            raise CourseError(f"{origin}: the reference itself fails: {verdict.first_difference}")
        return case

    def _is_stable(self, case: Case, rng: Generator) -> bool:
        if has_nan(case.expected):
            return False
        rules = case.contract.results
        if not any(rule.judges_value for rule in rules.values()):
            return True
        # A check judges against the true inputs, which the nudged answer was not given.
        if case.contract.check:
            case = replace(case, contract=replace(case.contract, check=None))
        bind = self._part.spec.signature.bind
        return all(
            judge(case, outcome_of(self._solution, *bind(inputs))).passed
            for inputs in nudged_inputs(case.inputs, self._part.spec.stability, rng)
        )


def _used_global_generator() -> bool:
    """Freshly seeded, the Mersenne Twister stands at the end of its key."""
    twister = np.random.get_state(legacy=False)["state"]
    return bool(twister["pos"] != len(twister["key"]))


def _confirm_stated(case: Case, stated: Any, origin: str) -> None:
    rules = {
        name: replace(rule, rtol=max(rule.rtol, STATED_TOLERANCE), strict_shape=False)
        for name, rule in case.contract.results.items()
    }
    lenient = replace(case, contract=replace(case.contract, results=rules))
    if not (verdict := judge(lenient, Outcome(stated))).passed:
        raise CourseError(
            f"{origin}: the example and the reference disagree. "
            f"Taking the reference as right: {verdict.first_difference}"
        )
