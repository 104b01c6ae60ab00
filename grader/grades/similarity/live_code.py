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
class Clause:
    """A simple statement, a definition, or the header of a compound statement.

    A function's live statements are in `inner`, and so are all those of a class.
    """

    node: ast.AST
    parent: "Clause | None"
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)
    is_result: bool = False
    inner: list["Clause"] = field(default_factory=list)


class Body:
    """The clauses of a function or a file, in order, without those that can never run."""

    def __init__(self, body: Iterable[ast.AST], *, in_function: bool = False) -> None:
        self._in_function = in_function
        self.clauses = list(self._clauses(body, None, ""))
        self.writers: defaultdict[str, list[Clause]] = defaultdict(list)
        for clause in self.clauses:
            for name in clause.writes:
                self.writers[name].append(clause)

    def needed_by(self, starts: Iterable[Clause], but: Collection[Clause] = ()) -> set[Clause]:
        """These clauses and all that they depend on, stopping at the clauses in `but`."""
        live: set[Clause] = set()
        names: set[str] = set()
        waiting = list(starts)
        while waiting:
            clause = waiting.pop()
            if clause not in live and clause not in but:
                live.add(clause)
                waiting += [each for n in clause.reads - names for each in self.writers.get(n, ())]
                waiting += [clause.parent] if clause.parent else []
                names |= clause.reads
        return live

    def _clauses(
        self, body: Iterable[ast.AST], parent: Clause | None, loop: str
    ) -> Iterator[Clause]:
        for node in body:
            if isinstance(node, ast.If | ast.While) and _is_never_true(node.test):
                yield from self._clauses(node.orelse, parent, loop)
            elif isinstance(node, ast.If) and isinstance(node.test, ast.Constant):
                yield from self._clauses(node.body, parent, loop)
            elif isinstance(node, FUNCTIONS):
                yield _function(node, parent)
            elif isinstance(node, ast.ClassDef):
                inner = Body(node.body).clauses
                reads = set[str]().union(*(clause.reads for clause in inner))
                yield Clause(node, parent, reads, {node.name}, inner=inner)
            elif not _does_nothing(node):
                yield from self._statement(node, parent, loop)
            if isinstance(node, _JUMPS) or (self._in_function and isinstance(node, _EXITS)):
                return

    def _statement(self, node: ast.AST, parent: Clause | None, loop: str) -> Iterator[Clause]:
        clause = Clause(node, parent, is_result=isinstance(node, _EXITS))
        _add_names(clause)
        if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            # A call may change its object and its arguments. At the top of a file it is a demo.
            changed: list[ast.expr] = [call.func] if isinstance(call.func, ast.Attribute) else []
            if self._in_function and root_name(call.func) != "print":
                changed += call.args
            clause.writes.update(filter(None, map(root_name, changed)))
        # A jump matters if its loop does, which a made-up name expresses.
        if isinstance(node, _LOOPS):
            loop = f"loop {id(node)}"
            clause.reads.add(loop)
        elif isinstance(node, _JUMPS):
            clause.writes.add(loop)
        yield clause
        for block in _BLOCKS:
            yield from self._clauses(getattr(node, block, ()), clause, loop)


def header(node: ast.AST) -> list[ast.AST]:
    """A statement's own parts, without the statements inside it or a type annotation."""
    parts: list[ast.AST] = []
    for name in node._fields:
        if name not in _BLOCKS and name != "annotation":
            value = getattr(node, name, None)
            values = value if isinstance(value, list) else [value]
            parts += [each for each in values if isinstance(each, ast.AST)]
    return parts


def _function(node: ast.FunctionDef | ast.AsyncFunctionDef, parent: Clause | None) -> Clause:
    body, given = Body(node.body, in_function=True), parameters(node.args)
    live: Sequence[Clause] = body.clauses
    # One that returns nothing is there for what it prints, draws or changes.
    if any(isinstance(clause.node, ast.Return) and clause.node.value for clause in live):
        starts = [
            clause for clause in live if clause.is_result or clause.writes.intersection(given)
        ]
        needed = body.needed_by(starts)
        live = [clause for clause in live if clause in needed]
    reads = set[str]().union(*(clause.reads for clause in live)).difference(given, body.writers)
    return Clause(node, parent, reads, {node.name}, inner=list(live))


def _add_names(clause: Clause) -> None:
    parts = header(clause.node)
    clause.reads.update(*map(read_names, parts))
    for node in in_same_scope(parts):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            clause.writes.update(filter(None, [root_name(node)]))
        clause.is_result |= isinstance(node, ast.Yield | ast.YieldFrom)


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
