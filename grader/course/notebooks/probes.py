"""Writing the two halves of a test: the probe for the student's process, and the checks."""

import ast
import builtins
import copy
import marshal
import pickle
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

from ...execution.loading.names import last_name, read_names
from ...execution.runtime.notebook_steps import PROBE_FILE, RECORDER, Probe
from . import syntax
from .conditions import Check, Condition, alike
from .scopes import UNKNOWN, Scope
from .syntax import Unsealed

_NUMPY_SCALAR = re.compile(
    r"np\.(?:u?int|float|str_|complex)\d*\(('[^']*'|[^()]*)\)|np\.(True|False)_"
)


class ProbeLine(NamedTuple):
    """The statement of the test that a line of the probe comes from."""

    text: str
    is_hidden: bool


@dataclass(frozen=True, eq=False)
class SplitTest:
    """`lines[n]` goes with the probe's line `n`. `unsealed` says why it holds the verdict, if so.

    `credit` is the number under which the probe sends a partial credit.
    """

    probe: Probe
    checks: tuple[Check, ...]
    lines: tuple[ProbeLine, ...]
    unsealed: str = ""
    credit: int | None = None


class ProbeWriter:
    """Gathers one test's probe and checks. The probe gets a known name only if it reads it."""

    def __init__(self, scope: Scope, sends_checks: bool = False) -> None:
        self.scope = scope
        self.checks: list[Check] = []
        self.numbers = count()
        self.hint = ""
        self.has_judged = False
        self._sends_checks = sends_checks
        self._inputs: list[bytes] = []
        self._lines = [ProbeLine("", False)] * 2
        self._line = 1

    @property
    def is_hidden(self) -> bool:
        return self._lines[self._line].is_hidden

    @contextmanager
    def at(self, statement: ast.stmt) -> Iterator[None]:
        """What is written inside comes from this statement of the test."""
        outer = self._line
        shown = statement.test if isinstance(statement, ast.Assert) else statement
        text = ast.unparse(shown).partition("\n")[0]
        self._lines.append(ProbeLine(text, self.is_hidden or syntax.hidden(statement)))
        self._line = len(self._lines) - 1
        try:
            yield
        finally:
            self._line = outer

    @contextmanager
    def block(self, scope: Scope | None = None) -> Iterator[list[ast.stmt]]:
        """Gather what is written inside, for the body of a statement that is written later."""
        outer, self.scope = self.scope, scope or self.scope
        before, self.scope.probe = self.scope.probe, []
        try:
            yield self.scope.probe
            self.scope.probe += [] if self.scope.probe else [ast.Pass()]
        finally:
            self.scope.probe, self.scope = before, outer

    def write(self, statement: ast.stmt, scope: Scope | None = None) -> None:
        """Its blocks keep the lines that they were written at."""
        statement = copy.deepcopy(statement)
        for node in ast.walk(statement):
            if "is_placed" not in vars(node) and "lineno" in node._attributes:
                place = {"lineno": self._line, "end_lineno": self._line, "is_placed": True}
                vars(node).update(place, col_offset=0, end_col_offset=0)
        (scope or self.scope).probe.append(statement)

    def write_whole(self, statement: ast.stmt) -> None:
        """Write it with all that it reads."""
        self.send_names(statement)
        self.scope.let_escape(statement)
        self.write(statement)

    def send_names(self, node: ast.AST) -> None:
        for name in sorted(read_names(node)):
            function = self.scope[name].function
            if function and syntax.asserts(function) and not self._sends_checks:
                raise Unsealed(f"`{name}` makes assertions, and is used inside an expression")
            self.send(name)

    def send(self, name: str) -> None:
        binding, owner = self.scope[name], self.scope.owner(name)
        if binding.is_sent or owner is None:
            return
        owner.names[name] = replace(binding, is_sent=True)
        if binding.statement:
            self.send_names(binding.statement)
            self.write(binding.statement, owner)
            return
        try:
            self._inputs.append(pickle.dumps(binding.value))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise Unsealed(f"`{name}` cannot be sent to the student's process") from error
        self.write(syntax.template(f"{name} = {RECORDER}.input({len(self._inputs) - 1})"), owner)

    def send_if_possible(self, name: str) -> None:
        """For a name that the probe itself does not need."""
        self._sends_checks = True
        with suppress(Unsealed):
            self.send(name)

    def see(self, number: int, method: str, node: ast.expr, may_fail: bool = False) -> None:
        call = f"{RECORDER}.{method}({number}, value)"
        text = f"try: {call}\nexcept Exception: pass" if may_fail else call
        self.write_whole(syntax.template(text, value=node))

    def check(self, node: ast.expr, hint: str = "", *, is_assertion: bool = False) -> None:
        """Add the check that `node` is true or, if it `is_assertion`, that it does not raise."""
        scope = self.scope
        if scope.knows(node, strictly=True):
            if any(scope[name].is_doubtful for name in read_names(node)):
                raise Unsealed("it looks at what the student's code did to a name")
            if not scope.evaluate(node) and not is_assertion:
                raise Unsealed("it fails whatever the student does")
            self.has_judged = True
            return
        condition = Condition(scope, self.numbers, strictly=scope.knows(node))
        if is_assertion and isinstance(node, ast.Call):
            source = f"{ast.unparse(condition.call(node))} or True"
        else:
            source = ast.unparse(condition.truth(node))
        read = sorted({name for each in condition.wanted for name in read_names(each.node)})
        inputs = {
            name: copy.deepcopy(each.value)
            for name in read
            if (each := scope[name]).value is not UNKNOWN
            if not (each.is_library or each.statement or each.has_escaped or callable(each.value))
        }
        for wanted in condition.wanted:
            self.see(*wanted)
        values = {each.number: ast.unparse(each.node) for each in condition.wanted}
        text, hint = ast.unparse(node), hint or self.hint
        check = Check(
            source, condition.constants, text, values, self.is_hidden, hint, inputs=inputs
        )
        self.checks.append(_with_sides(check, node, condition))

    def check_error(self, number: int, text: str, kinds: Sequence[str], pattern: str) -> None:
        """Add the check that the error seen under `number` is of one of these kinds."""
        constants = {"kinds": {*kinds}, "pattern": re.compile(pattern)}
        source = f"kinds & {{*seen({number})[0]}} and pattern.search(seen({number})[1])"
        values = {number: text}
        self.checks.append(
            Check(source, constants, text, values, self.is_hidden, self.hint, raises=tuple(kinds))
        )

    def check_text(self, number: int, subject: str, expected: str) -> None:
        """Add the check that the text seen under `number` is `expected`, but for its spacing."""
        constants = {"tidy": tidy_output, "read": _as_literal, "text": tidy_output(expected)}
        mine = f"tidy(seen({number}))"
        check = Check(f"{mine} == text", constants, subject, {number: subject}, self.is_hidden)
        self.checks.append(replace(check, sides=(f"read({mine})", "read(text)"), subject=subject))

    def finish(self, name: str, isolated: bool, unsealed: str, credit: int | None) -> SplitTest:
        module = ast.fix_missing_locations(ast.Module(self.scope.probe, []))
        code = compile(module, f"{PROBE_FILE}{name}>", "exec", dont_inherit=True)
        probe = Probe(marshal.dumps(code), tuple(self._inputs), isolated)
        return SplitTest(probe, tuple(self.checks), tuple(self._lines), unsealed, credit)


def tidy_output(text: str) -> str:
    """Without what differs between IPython and `repr`, or between NumPy 1 and 2."""
    plain = _NUMPY_SCALAR.sub(lambda found: found[1] or found[2], text)
    return " ".join(re.sub(r"<class '([\w.]+)'>", r"\1", plain).split())


def _as_literal(text: str) -> Any:
    try:
        return ast.literal_eval(text[:10_000])
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text


def _with_sides(check: Check, node: ast.expr, condition: Condition) -> Check:
    """The student's side is the first that the student's process computes."""
    found = alike(node)
    if not found or not all(side in condition.rewritten for side in found[:2]):
        return check
    one, other, is_approximate = found
    if "seen(" not in ast.unparse(condition.rewritten[one]):
        one, other = other, one
    mine, right = (ast.unparse(condition.rewritten[side]) for side in (one, other))
    is_result = isinstance(one, ast.Call) and last_name(one.func) not in vars(builtins)
    called = ast.unparse(one.func) if isinstance(one, ast.Call) and is_result else ""
    return replace(
        check,
        sides=(mine, right),
        subject=ast.unparse(one),
        called=called,
        is_approximate=is_approximate,
    )
