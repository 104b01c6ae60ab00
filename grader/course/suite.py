"""An exercise made ready to grade: plain data, with no reference code in it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np

from ..execution.protocol import Call, Outcome, Run, Task
from ..values import Rule, Target, as_numbers
from .time_limit import judging_limit

EXAMPLES = "Public examples"
# How much of a result an assignment shows to its student.
Reveal = Literal["everything", "hints", "groups", "score"]

T = TypeVar("T")


@dataclass(frozen=True)
class Snippet:
    """Python from the course's YAML, and where it stands there, as `file:line`.

    `prelude` holds the imports and helpers that it needs.
    """

    source: str
    origin: str = ""
    prelude: str = ""


@dataclass(frozen=True)
class Property:
    """Something true of every right answer, which can explain a wrong one.

    `measure` equals `equals` for every right answer. `says` may hold `{value}`, `{target}`.
    """

    measure: Snippet
    equals: Snippet
    says: str
    mistake: str | None = None


@dataclass(frozen=True)
class Picture:
    """A figure of a general kind, with an expression for each of the things that it draws."""

    kind: str
    caption: str
    shows: Mapping[str, Snippet]


@dataclass(frozen=True)
class Contract:
    """How the results of one trial are judged and explained. `signature` is the student's.

    `variables` are the wanted names that are not called. The inputs in `unchanged` must be left as
    they are, and the functions in `must_call` must be called.
    """

    name: str
    signature: str
    results: Mapping[str, Rule]
    check: Snippet | None = None
    properties: tuple[Property, ...] = ()
    conditions: Mapping[str, Snippet] = field(default_factory=dict)
    pictures: tuple[Picture, ...] = ()
    variables: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()
    must_call: tuple[str, ...] = ()

    @cached_property
    def weights(self) -> tuple[float, ...]:
        """Of each compared result, and then of any check."""
        compared = (rule.weight for rule in self.results.values() if rule.judges_value)
        return (*compared, *[1.0] * bool(self.check))


@dataclass(frozen=True)
class GroupCheck:
    """What is judged over the `size` cases of a group. `same` names the inputs that they share."""

    size: int
    same: tuple[str, ...]
    across: Snippet | None
    cost: Snippet | None


@dataclass(frozen=True)
class Case:
    """One set of inputs with its right answer.

    `inputs` are the arguments, `drawn` the other values named on the way to them.
    `expected` holds the reference's results by name, and is empty where it `raises`.
    A `fixed` case is a hidden one that chance had no part in, so it recurs in every draw.
    `most_calls` limits the calls of functions among the inputs. `changed` has the places of the
    inputs that the reference changes.
    """

    contract: Contract
    group: str
    call: Call
    inputs: Mapping[str, Any]
    drawn: Mapping[str, Any]
    expected: Mapping[str, Any]
    raises: str | None = None
    fixed: bool = False
    group_check: GroupCheck | None = None
    most_calls: Mapping[str, int] = field(default_factory=dict)
    changed: tuple[int, ...] = ()

    @property
    def code(self) -> str:
        """What is run on the inputs, as a student would write it."""
        trial = self.call.trial
        code = (trial.body or f"{trial.uses[0]}({', '.join(self.inputs)})").strip()
        return code if "\n" in code else code.removeprefix("return ")

    @property
    def public(self) -> bool:
        return self.group == EXAMPLES

    @cached_property
    def targets(self) -> dict[str, Target]:
        rules = self.contract.results
        return {name: Target(rules[name], value) for name, value in self.expected.items()}

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """The result of `work`, cached by `key`, so that it is done once for a whole class."""
        known: dict[Hashable, T] = vars(self).setdefault("_known", {})
        if key not in known:
            known[key] = work()
        return known[key]

    def __getstate__(self) -> dict[str, Any]:
        """Leave the cached work out of a pickle: it may refer to the course's code."""
        return {each.name: getattr(self, each.name) for each in fields(self)}


@dataclass(frozen=True, eq=False)
class KnownMistake:
    """A known wrong solution. `outcomes` is keyed by the index of each case of `function`."""

    kind: Literal["mistake", "relation"]
    name: str
    function: str
    hint: str
    outcomes: Mapping[int, Outcome]


@dataclass(frozen=True)
class Suite:
    """An exercise's cases at one seed, with the task that runs them.

    `task.calls[i]` is `cases[i].call`. `weights` has every group but the examples.
    `assisted` is the task with right versions of the exercises that this one builds on.
    Many of the mistakes' outcomes are worked out more cheaply inside `running_mistakes`.
    """

    id: str
    title: str
    cases: tuple[Case, ...]
    weights: Mapping[str, float]
    task: Task
    mistakes: tuple[KnownMistake, ...] = ()
    assisted: Task | None = None
    running_mistakes: Callable[[], AbstractContextManager[object]] = nullcontext

    def only(self, kept: Sequence[int]) -> "Suite":
        """The suite with just the cases at these indices."""
        cases = tuple(self.cases[index] for index in kept)
        mistakes = tuple(
            replace(m, outcomes={i: m.outcomes[k] for i, k in enumerate(kept) if k in m.outcomes})
            for m in self.mistakes
        )
        task = replace(self.task, calls=tuple(case.call for case in cases))
        return replace(self, cases=cases, task=task, mistakes=mistakes)

    def judging(self, run: Run) -> AbstractContextManager[None]:
        """A check, property or picture may loop on an answer that its author did not foresee."""
        return judging_limit(f"exercises/{self.id}.yaml", self.task.seconds, run.digest)

    @cached_property
    def recent_results(self) -> dict[Hashable, Any]:
        """Where grading keeps the results that another student may earn too."""
        return {}

    @cached_property
    def easiest_first(self) -> list[int]:
        """The cases' indices, from the one easiest to work by hand. Those never shown go last."""
        keys = [(case.fixed, _effort(case)) for case in self.cases]
        return sorted(range(len(keys)), key=keys.__getitem__)


def _effort(case: Case) -> tuple[float, bool, float]:
    """A sort key for how hard a case is by hand: its count of numbers, awkward ones weighted."""
    count, magnitude = sum(map(len, case.call.files.values())) / 4, 0.0
    for value in case.inputs.values():
        numbers = as_numbers(value)
        if numbers is None:
            count += len(repr(value)) / 4
            continue
        sample = np.fmax(np.minimum(abs(numbers.flat[:1000]).astype(float), 1e12), 0)
        awkward = np.count_nonzero((sample * 2 % 1 != 0) | (sample > 1000))
        count += numbers.size * (1 + 5 * awkward / max(1, sample.size))
        magnitude += sample.sum()
    return count, not case.public, magnitude
