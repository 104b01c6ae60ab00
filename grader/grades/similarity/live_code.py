"""The statements that can affect an answer. The analysis goes by names, and runs nothing."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ...execution.loading.names import FUNCTIONS, in_same_scope, parameters, read_names, root_name

_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_EXITS = (ast.Return, ast.Raise)
_JUMPS = (ast.Break, ast.Continue)
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


@dataclass(eq=False)
class Step:
    """A simple statement, a definition, or the header of a compound statement.

    A function's live statements are in `inner`, and so are all those of a class.
    """

    node: ast.AST
    parent: "Step | None"
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)
    is_result: bool = False
    inner: list["Step"] = field(default_factory=list)


class Body:
    """The steps of a function or a file, in order, without those that can never run."""

    def __init__(self, body: Iterable[ast.AST], *, in_function: bool = False) -> None:
        self._in_function = in_function
        self.steps = list(self._steps(body, None, ""))
        self.writers: defaultdict[str, list[Step]] = defaultdict(list)
        for step in self.steps:
            for name in step.writes:
                self.writers[name].append(step)

    def needed_by(self, starts: Iterable[Step], but: Collection[Step] = ()) -> set[Step]:
        """These steps and all that they depend on, stopping at the steps in `but`."""
        live: set[Step] = set()
        names: set[str] = set()
        waiting = list(starts)
        while waiting:
            step = waiting.pop()
            if step not in live and step not in but:
                live.add(step)
                waiting += [each for n in step.reads - names for each in self.writers.get(n, ())]
                waiting += [step.parent] if step.parent else []
                names |= step.reads
        return live

    def _steps(self, body: Iterable[ast.AST], parent: Step | None, loop: str) -> Iterator[Step]:
        for node in body:
            if isinstance(node, ast.If | ast.While) and _is_never_true(node.test):
                yield from self._steps(node.orelse, parent, loop)
            elif isinstance(node, ast.If) and isinstance(node.test, ast.Constant):
                yield from self._steps(node.body, parent, loop)
            elif isinstance(node, FUNCTIONS):
                yield _function(node, parent)
            elif isinstance(node, ast.ClassDef):
                inner = Body(node.body).steps
                reads = set[str]().union(*(step.reads for step in inner))
                yield Step(node, parent, reads, {node.name}, inner=inner)
            elif not _does_nothing(node):
                yield from self._statement(node, parent, loop)
            if isinstance(node, _JUMPS) or (self._in_function and isinstance(node, _EXITS)):
                return

    def _statement(self, node: ast.AST, parent: Step | None, loop: str) -> Iterator[Step]:
        step = Step(node, parent, is_result=isinstance(node, _EXITS))
        _add_names(step)
        if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            # A call may change its object and its arguments. At the top of a file it is a demo.
            changed: list[ast.expr] = [call.func] if isinstance(call.func, ast.Attribute) else []
            if self._in_function and root_name(call.func) != "print":
                changed += call.args
            step.writes.update(filter(None, map(root_name, changed)))
        # A jump matters if its loop does, which a made-up name expresses.
        if isinstance(node, _LOOPS):
            loop = f"loop {id(node)}"
            step.reads.add(loop)
        elif isinstance(node, _JUMPS):
            step.writes.add(loop)
        yield step
        for block in _BLOCKS:
            yield from self._steps(getattr(node, block, ()), step, loop)


def header(node: ast.AST) -> list[ast.AST]:
    """A statement's own parts, without the statements inside it or a type annotation."""
    parts: list[ast.AST] = []
    for name in node._fields:
        if name not in _BLOCKS and name != "annotation":
            value = getattr(node, name, None)
            values = value if isinstance(value, list) else [value]
            parts += [each for each in values if isinstance(each, ast.AST)]
    return parts


def _function(node: ast.FunctionDef | ast.AsyncFunctionDef, parent: Step | None) -> Step:
    body, given = Body(node.body, in_function=True), parameters(node.args)
    live: Sequence[Step] = body.steps
    # One that returns nothing is there for what it prints, draws or changes.
    if any(isinstance(step.node, ast.Return) and step.node.value for step in live):
        starts = [step for step in live if step.is_result or step.writes.intersection(given)]
        needed = body.needed_by(starts)
        live = [step for step in live if step in needed]
    reads = set[str]().union(*(step.reads for step in live)).difference(given, body.writers)
    return Step(node, parent, reads, {node.name}, inner=list(live))


def _add_names(step: Step) -> None:
    parts = header(step.node)
    step.reads.update(*map(read_names, parts))
    for node in in_same_scope(parts):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            step.writes.update(filter(None, [root_name(node)]))
        step.is_result |= isinstance(node, ast.Yield | ast.YieldFrom)


def _is_never_true(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(map(_is_never_true, test.values))
    if isinstance(test, ast.Compare):
        # No real answer compares two constants.
        return all(isinstance(each, ast.Constant) for each in (test.left, *test.comparators))
    return isinstance(test, ast.Constant) and not test.value


def _does_nothing(node: ast.AST) -> bool:
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Name):
        return all(isinstance(t, ast.Name) and t.id == node.value.id for t in node.targets)
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass | ast.Assert | ast.Delete)
