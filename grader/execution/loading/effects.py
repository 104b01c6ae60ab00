"""Which steps of a file may change which of its objects, directly or through calls."""

import builtins
from collections import defaultdict
from collections.abc import Iterable

from .flows import EVERYTHING, Activity, Flow
from .kinds import Kinds, sets_constant
from .scripts import Script
from .steps import DEFINITIONS, IMPORTS, Step


class Effects:
    """Variables that may share an object form a group, and a change to one changes the group.

    `changers[group]` holds the names of functions that change it when they are called, and
    `users[name]` the names through which the function `name` may be called.
    """

    def __init__(self, script: Script, kinds: Kinds) -> None:
        self.activity: dict[Step, Activity] = {}
        self.changers: dict[str, set[str]] = defaultdict(set)
        self.users: dict[str, set[str]] = defaultdict(set)
        self._leaders: dict[str, str] = {}
        if any(map(_does_something, script.steps)):
            self._analyse(script, kinds)

    def group(self, variable: str) -> str:
        leaders = self._leaders
        while variable in leaders:
            leader = leaders[variable]
            leaders[variable] = leaders.get(leader, leader)
            variable = leader
        return variable

    def _analyse(self, script: Script, kinds: Kinds) -> None:
        flows = {step: flow for step in script.steps if (flow := _flow(step, kinds))}
        for flow in flows.values():
            for variables in flow.shared:
                self._join(variables)
        stateful = self._join_helpers(script, kinds)
        for name in stateful:
            self.changers[self.group(name)].add(name)
        for step, flow in flows.items():
            changes = {self.group(variable) for variable in flow.now.changes}
            self.activity[step] = Activity(changes, flow.now.calls)
            self._add_functions(step, flow)
        for step in script.steps:
            if step not in flows and _does_something(step):
                self.activity[step] = Activity({self.group(EVERYTHING)})

    def _add_functions(self, step: Step, flow: Flow) -> None:
        names = step.names
        holders = names.binds | flow.now.changes | names.later_binds
        later = flow.later.changes
        # A lambda's effects were counted as the step's own, but happen again at each call.
        if names.later_reads and not isinstance(step.node, DEFINITIONS):
            later = later | flow.now.changes
        for variable in later:
            self.changers[self.group(variable)] |= holders
        for name in names.reads | names.later_reads:
            self.users[name] |= holders
        # A function that was stored in an object can be called through any name for it.
        for name in holders:
            group = self.group(name)
            self.users[name].add(group)
            self.users[group].add(name)

    def _join_helpers(self, script: Script, kinds: Kinds) -> set[str]:
        """Names from one helper module share its state. Returns those that may change it."""
        stateful = set(kinds.stateful_helpers)
        for name, module in kinds.helpers.items():
            self._join([name, f"<{module}>"])
        if "*" in stateful:
            read = {name for s in script.steps for name in s.names.reads | s.names.later_reads}
            unbound = {name for name in read - kinds.bound if not hasattr(builtins, name)}
            self._join(["*", *unbound])
            stateful |= unbound
        return stateful

    def _join(self, variables: Iterable[str]) -> None:
        groups = [self.group(variable) for variable in variables]
        for group in groups[1:]:
            if group != groups[0]:
                self._leaders[group] = groups[0]


def _does_something(step: Step) -> bool:
    if step.is_plain_function:
        return bool(step.names.reads)
    return not (isinstance(step.node, IMPORTS) or sets_constant(step.node))


def _flow(step: Step, kinds: Kinds) -> Flow | None:
    try:
        return Flow(step, kinds)
    except RecursionError:
        return None
