"""Drawing one trial's cases, and asking the reference for their answers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ..errors import CourseError
from ..execution.protocol import Outcome, Raised
from ..execution.runtime.seeding import seed_torch, torch_generator
from ..execution.runtime.trials import TRIAL_FILE
from ..values import as_stated, has_nan, nudged_inputs
from .case_files import file_content
from .exercise import Exercise, Part
from .generators import random_names
from .inputs import draw_values, example_values
from .reference import explain
from .seeds import Seeds
from .snippets import evaluate, holds
from .solver import Solver, make_call, open_solver
from .suite import EXAMPLES, Case
from .verdicts import judge, judge_all, name_results

MOST_DRAWS = 200
# Examples state their results to a few decimals.
STATED_TOLERANCE = 1e-3


class _NoFairDraw(CourseError):
    pass


class CaseDrawer:
    def __init__(self, exercise: Exercise, part: Part, seeds: Seeds) -> None:
        self._exercise, self._part = exercise, part
        self._seeds = seeds.branch(exercise.id, part.name)
        self._module = exercise.reference.module
        self._label = f"reference/{exercise.reference_path.name}"
        self._origin = cache(part.origin)
        self._answers_depend_on_seed = False

    def examples(self) -> Iterator[Case]:
        spec = self._part.spec
        for index, example in enumerate(spec.examples):
            origin = self._origin("examples", index)
            values = example_values(example.arguments, spec.input_types, origin, self._part.prelude)
            with open_solver(self._exercise) as solver:
                case = self._solve(solver, EXAMPLES, values, example.raises, index, origin)
            if example.states_result:
                _confirm_stated(case, example.returns, origin)
            yield case

    def draw(self, group: str, index: int) -> Case:
        """A fair case: its answer survives a nudge to its inputs and, if any can, another seed."""
        try:
            return self._draw(group, index)
        except _NoFairDraw:
            if self._answers_depend_on_seed:
                raise
        self._answers_depend_on_seed = True
        return self._draw(group, index)

    def _draw(self, group: str, index: int) -> Case:
        spec = self._part.spec.cases[group]
        origin, seeds = self._origin("cases", group), self._seeds.branch(group, index)
        same, is_same_fixed = self._draw_same(group)
        rng = _seed_generators(seeds)
        start = _state_of(rng)
        names = {**random_names(rng), "index": index, "reference": self._module}
        input_origin = partial(self._origin, "cases", group, "inputs")
        required = spec.require and self._part.snippet(spec.require, "cases", group, "require")
        title, types = self._part.group_title(group), self._part.spec.input_types
        for _ in range(MOST_DRAWS):
            values = draw_values(spec.inputs, names, input_origin, types, self._part.prelude, same)
            files = self._files(group, {**names, **values})
            is_redrawn = _state_of(rng) != start or _used_global_generator()
            if required and not holds(required, {**names, **values}):
                obstacle = "satisfies `require`"
            else:
                with open_solver(self._exercise) as solver:
                    case = self._solve(
                        solver, title, values, spec.raises, seeds.integer(), origin, files
                    )
                    case = self._part.with_group_check(case, group)
                    if spec.raises or not spec.stable or self._is_stable(solver, case, rng):
                        return replace(case, fixed=is_same_fixed and not is_redrawn)
                obstacle = (
                    "has an answer that is free of NaN and survives a tiny nudge to its inputs; "
                    "if the edge is deliberate and the statement covers it, set `stable: false`"
                )
            if not is_redrawn:
                break
        raise _NoFairDraw(f"{origin}: no draw of `{group}` {obstacle}")

    def _draw_same(self, group: str) -> tuple[dict[str, Any], bool]:
        """The inputs that all cases of the group share, and whether chance had no part in them."""
        spec = self._part.spec
        if not spec.cases[group].same:
            return {}, True
        rng = _seed_generators(self._seeds.branch(group, "same"))
        start, origin = _state_of(rng), partial(self._origin, "cases", group, "same")
        names = {**random_names(rng), "reference": self._module}
        values = draw_values(
            spec.cases[group].same, names, origin, spec.input_types, self._part.prelude
        )
        return values, _state_of(rng) == start and not _used_global_generator()

    def confirm_group(self, cases: list[Case]) -> None:
        """Raise CourseError unless the reference passes what is judged over the whole group."""
        with open_solver(self._exercise) as solver:
            verdicts = judge_all(cases, [solver.outcome(case.call) for case in cases])
        if failed := [verdict.first_difference for verdict in verdicts if not verdict.passed]:
            origin = self._origin("cases")
            raise CourseError(
                f"{origin}: the reference itself fails `{cases[0].group}`: {failed[0]}"
            )

    def _files(self, group: str, names: Mapping[str, Any]) -> dict[str, bytes]:
        files = {}
        for name, source in self._part.spec.cases[group].files.items():
            snippet = self._part.snippet(source, "cases", group, "files", name)
            if name not in self._exercise.data:
                raise CourseError(f"{snippet.origin}: expected `{name}` to be listed under `data`")
            files[name] = file_content(name, evaluate(snippet, names), snippet.origin)
        return files

    def _most_calls(self, values: Mapping[str, Any]) -> dict[str, int]:
        return {
            name: int(evaluate(self._part.snippet(f"int({most}\n)", "most_calls", name), values))
            for name, most in self._part.spec.most_calls.items()
            if name in values
        }

    def _solve(
        self,
        solver: Solver,
        group: str,
        values: dict[str, Any],
        raises: str | None,
        seed: int,
        origin: str,
        files: Mapping[str, bytes] = {},
    ) -> Case:
        contract = self._part.contract
        inputs = {n: values[n] for n in self._part.spec.signature.parameters if n in values}
        drawn = {name: value for name, value in values.items() if name not in inputs}
        call = make_call(self._part, inputs, seed, group, files)
        # A sample is tested against an independent one, so the two must not share a seed.
        is_sample = call.trial.observe.draws
        own_seed = self._seeds.branch("sample", seed).integer() if is_sample else seed
        outcome = solver.outcome(replace(call, seed=own_seed))
        if outcome.raised and raises not in outcome.raised.types:
            raise CourseError(f"{self._explain(outcome.raised)} (on a case from {origin})")
        expected = {} if raises else name_results(contract, outcome.value)
        if expected is None:
            culprit = "`run`" if call.trial.body else f"`{contract.name}`"
            raise CourseError(
                f"{self._label}: expected {culprit} to return {len(contract.results)} "
                f"results, as {self._origin('returns')} says"
            )
        case = Case(contract, group, call, inputs, drawn, expected, raises)
        case = replace(case, most_calls=self._most_calls(values), changed=outcome.changed)
        if not (verdict := judge(case, outcome)).passed:
            raise CourseError(f"{origin}: the reference itself fails: {verdict.first_difference}")
        return case

    def _explain(self, raised: Raised) -> str:
        if raised.frames and (frame := raised.frames[-1]).file == TRIAL_FILE:
            place = f"{self._origin('run')}: in `{frame.text}`"
            return f"{place}: {raised.types[0]}: {raised.message}"
        return explain(raised, self._label)

    def _is_stable(self, solver: Solver, case: Case, rng: Generator) -> bool:
        rules = case.contract.results
        if any(has_nan(value) for name, value in case.expected.items() if rules[name].weight):
            return False
        if case.call.trial.observe.draws or not any(rule.judges_value for rule in rules.values()):
            return True
        # A check judges against the true inputs, which the nudged answer was not given.
        if case.contract.check:
            case = replace(case, contract=replace(case.contract, check=None))
        bind, stability, call = self._part.spec.signature.bind, self._part.spec.stability, case.call
        for inputs in nudged_inputs(case.inputs, stability.nudge, stability.inputs, rng):
            if not self._answers_depend_on_seed:
                call = replace(call, seed=call.seed + 1)
            if not judge(case, solver.outcome(call, bind(inputs))).passed:
                return False
        return True


def _seed_generators(seeds: Seeds) -> Generator:
    """`rng`, after seeding the global generators for authors who write `np.random.randn`."""
    # Students see the call's seed, so not that one.
    global_seed = seeds.branch("np.random").integer()
    np.random.seed(global_seed)
    seed_torch(global_seed)
    return seeds.rng()


def _state_of(rng: Generator) -> object:
    torch = torch_generator()
    return rng.bit_generator.state, None if torch is None else torch.get_state().numpy().tobytes()


def _used_global_generator() -> bool:
    """Whether NumPy's global generator has drawn since it was seeded."""
    # Freshly seeded, the Mersenne Twister stands at the end of its key.
    twister = np.random.get_state(legacy=False)["state"]
    return bool(twister["pos"] != len(twister["key"]))


def _confirm_stated(case: Case, stated: Any, origin: str) -> None:
    rules = {
        name: replace(rule, rtol=max(rule.rtol, STATED_TOLERANCE), strict_shape=False)
        for name, rule in case.contract.results.items()
    }
    lenient = replace(case, contract=replace(case.contract, results=rules, must_call=()))
    if results := name_results(case.contract, stated):
        meant = [as_stated(value, case.expected.get(name)) for name, value in results.items()]
        stated = meant if len(meant) > 1 else meant[0]
    if not (verdict := judge(lenient, Outcome(stated))).passed:
        raise CourseError(
            f"{origin}: the example and the reference disagree. "
            f"Taking the reference as right: {verdict.first_difference}"
        )
