"""Reading a test statement by statement, to keep its expected values and verdicts outside.

What does not depend on the student is worked out here, once. Loops over known values are unrolled,
and functions that hold checks are expanded where they are called.
"""

import ast
import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from ...execution.loading.names import DEFINITIONS, bound_names, last_name, read_names
from ...execution.runtime.notebook_steps import RECORDER
from . import scopes, syntax
from .conditions import measures_error
from .probes import ProbeWriter
from .scopes import STUDENTS, UNBOUND, UNKNOWN, Binding, Scope
from .syntax import Unsealed

MOST_CHECKS = 2000
_MOST_CALL_DEPTH = 8
# unittest's and nose's assertions that are plain conditions on their first arguments.
_CONDITIONS = {
    "assertTrue": "a",
    "assertFalse": "not a",
    "assertIsNone": "a is None",
    "assertIsNotNone": "a is not None",
    "assertEqual": "a == b",
    "assertNotEqual": "a != b",
    "assertIs": "a is b",
    "assertIsNot": "a is not b",
    "assertIn": "a in b",
    "assertNotIn": "a not in b",
    "assertIsInstance": "isinstance(a, b)",
    "assertNotIsInstance": "not isinstance(a, b)",
    "assert_": "a",
}
_CHECKING_NAMES = ("assert", "check", "grade", "test", "verify")


class Splitter:
    """Raises Unsealed at a statement whose verdict cannot be taken out of the student's process."""

    def __init__(
        self, writer: ProbeWriter, helpers: Mapping[str, list[ast.stmt]], keeps_prints: bool
    ) -> None:
        self._writer, self._helpers, self._keeps_prints = writer, helpers, keeps_prints
        self._depth = 0

    @property
    def _scope(self) -> Scope:
        return self._writer.scope

    def read(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            with self._writer.at(statement):
                self._read(statement)
            if len(self._writer.checks) > MOST_CHECKS:
                raise Unsealed(f"it makes more than {MOST_CHECKS:,} comparisons")

    def _read(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Import() | ast.ImportFrom():
                self._import(statement)
            case ast.FunctionDef(name):
                self._scope.names[name] = scopes.defined(statement, self._scope)
            case ast.Assert(condition, message):
                self._assert(condition, syntax.message_in(message))
            case ast.Expr(ast.Call() as call) if self._call(call):
                pass
            case ast.If():
                self._if(statement)
            case ast.For() if self._judges(statement):
                self._for(statement)
            case ast.Try() if self._judges(statement):
                self._try(statement)
            case ast.With() if self._judges(statement):
                self._with(statement)
            case _:
                self._other(statement)

    def _judges(self, node: ast.AST) -> bool:
        """Whether anything in it can fail the test on purpose."""
        calls = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
        return syntax.judges(node) or any(map(self._function, calls))

    def _other(self, statement: ast.stmt) -> None:
        scope, changed = self._scope, syntax.changed_names(statement)
        if syntax.judges(statement):
            kind = type(statement).__name__.lower().removesuffix("def")
            raise Unsealed(f"a check is under `{kind}`, which depends on the student's code")
        bound = bound_names(statement)
        changes_others = any(scope[n].is_library or scope[n].has_escaped for n in changed - bound)
        is_plain = not isinstance(statement, ast.ClassDef | ast.Delete | ast.Global | ast.Return)
        if is_plain and not changes_others and self._work_out(statement, changed):
            return
        self._writer.write_whole(statement)
        is_verdict = measures_error(statement, scope) or syntax.compares(statement)
        for name in changed:
            owner = scope if name in bound else scope.owner(name)
            if owner and (name in bound or not scope[name].is_library):
                owner.names[name] = replace(STUDENTS, is_verdict=is_verdict)

    def _work_out(self, statement: ast.stmt, changed: set[str]) -> bool:
        """Run it here if it is the same for every student. A block may read what it has bound."""
        own = bound_names(statement) if isinstance(statement, ast.For | ast.If) else ()
        inner = Scope(
            {n: Binding(UNBOUND) for n in own if self._scope[n].value is UNKNOWN}, self._scope
        )
        if not inner.knows(statement):
            return False
        read = [self._scope[name] for name in read_names(statement)]
        is_doubtful = any(each.has_escaped or each.is_doubtful for each in read)
        try:
            values = inner.execute(statement)
        except Unsealed:
            return False
        if not all(scopes.can_be_sent(values[name]) for name in changed & values.keys()):
            return False
        for name in changed & values.keys():
            self._bind(name, values[name], is_doubtful)
        return True

    def _bind(self, name: str, value: object, is_doubtful: bool = False) -> None:
        self._scope.names[name] = Binding(
            value, is_sent=False, is_hidden=self._writer.is_hidden, is_doubtful=is_doubtful
        )

    def _import(self, statement: ast.Import | ast.ImportFrom) -> None:
        """Test libraries and the course's own checks are imported only if the probe needs them."""
        found = dict(scopes.imported(statement, self._helpers))
        module = getattr(statement, "module", None) or statement.names[0].name
        is_put_off = module.partition(".")[0] in scopes.TEST_LIBRARIES or module in self._helpers
        if not is_put_off:
            self._writer.write(statement)
        for name, binding in found.items():
            is_hidden = self._writer.is_hidden
            self._scope.names[name] = replace(binding, is_sent=not is_put_off, is_hidden=is_hidden)

    def _assert(self, condition: ast.expr, hint: str) -> None:
        match condition:
            case ast.BoolOp(ast.And(), parts):
                for part in parts:
                    self._assert(part, hint)
            case ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), inner)):
                self._assert(inner, hint)
            case _:
                self._writer.check(condition, hint)

    def _call(self, call: ast.Call) -> bool:
        """Deal with a call that is a statement, unless it is an ordinary one."""
        name = last_name(call.func)
        if found := self._function(call.func):
            self._expand(call, *found)
        elif name == "print" and not self._keeps_prints:
            self._evaluate_printed(call)
        elif syntax.is_assertion_call(call) and self._scope.knows(call.func):
            self._assertion(call)
        elif name.lstrip("_").startswith(_CHECKING_NAMES) and not self._can_read(call.func):
            raise Unsealed(f"`{name}` makes its checks where they cannot be read")
        else:
            return False
        return True

    def _can_read(self, callee: ast.expr) -> bool:
        definition = self._scope[last_name(callee)].statement
        return self._scope.knows(callee) or isinstance(definition, ast.FunctionDef)

    def _evaluate_printed(self, call: ast.Call) -> None:
        """The student's values may raise as they are printed. The expected ones stay here."""
        for argument in call.args:
            for part in argument.values if isinstance(argument, ast.JoinedStr) else [argument]:
                if not self._scope.knows(part):
                    value = ast.JoinedStr([part]) if isinstance(part, ast.FormattedValue) else part
                    self._writer.write_whole(ast.Expr(ast.Tuple([value], ast.Load())))

    def _assertion(self, call: ast.Call) -> None:
        name = getattr(self._scope.evaluate(call.func), "__name__", "")
        if "raises" in name.lower():
            rest = call.args[2 if "regex" in name.lower() else 1 :]
            if not rest:
                raise Unsealed("it does not say what must raise")
            self._must_raise(
                [ast.Expr(ast.Call(rest[0], rest[1:], call.keywords))], *self._error(call)
            )
            return
        text = _CONDITIONS.get(name, "")
        needed = 1 + (" b" in text)
        if text and len(call.args) >= needed:
            parts = dict(zip("ab", call.args[:needed], strict=False))
            hint = syntax.message_in(*call.args[needed:], *call.keywords)
            self._assert(syntax.expression(text, **parts), hint)
            return
        keywords = [each for each in call.keywords if each.arg not in ("msg", "err_msg")]
        hint = syntax.message_in(*(each for each in call.keywords if each not in keywords))
        self._writer.check(ast.Call(call.func, call.args, keywords), hint, is_assertion=True)

    def _error(self, call: ast.Call) -> tuple[list[str], str]:
        """The kinds and pattern that a call such as `raises(ValueError, match="x")` wants."""
        patterns = [each.value for each in call.keywords if each.arg == "match"]
        patterns += call.args[1:2] if "regex" in last_name(call.func).lower() else []
        if not call.args or not all(map(self._scope.knows, patterns)):
            raise Unsealed("the error that it expects depends on the student's code")
        pattern = self._scope.evaluate(patterns[0]) if patterns else ""
        return self._kinds(call.args[0]), getattr(pattern, "pattern", pattern or "")

    def _kinds(self, node: ast.expr | None) -> list[str]:
        if node is None:
            return ["BaseException"]
        if not self._scope.knows(node):
            return [last_name(each) for each in getattr(node, "elts", [node])]
        kinds = self._scope.evaluate(node)
        return [kind.__name__ for kind in (kinds if isinstance(kinds, tuple) else [kinds])]

    def _must_raise(
        self, body: list[ast.stmt], kinds: list[str], pattern: str, then: Sequence[ast.stmt] = ()
    ) -> None:
        """`then` follows the error, which it finds under the name `__error__`."""
        writer, number = self._writer, next(self._writer.numbers)
        if any(map(syntax.asserts, body)):
            raise Unsealed("an assertion is expected to fail")
        for name in sorted({name for each in body for name in read_names(each)}):
            writer.send(name)
        text = "; ".join(ast.unparse(ast.fix_missing_locations(each)) for each in body)
        writer.check_error(number, text, kinds, pattern)
        seen = f"{RECORDER}.see_error({number}, "
        tried = syntax.template(
            f"try: pass\nexcept Exception as __error__: {seen}__error__)\nelse: {seen}None)"
        )
        assert isinstance(tried, ast.Try)
        with writer.block() as handling:
            self.read(then)
        tried.body = body
        tried.handlers[0].body += handling
        writer.write(tried)
        self._scope.names.update(dict.fromkeys(bound_names(*body), STUDENTS))

    def _if(self, node: ast.If) -> None:
        fails, else_fails = (any(map(syntax.is_failure, each)) for each in (node.body, node.orelse))
        if self._scope.knows(node.test, strictly=True):
            self.read(node.body if self._scope.evaluate(node.test) else node.orelse)
        elif fails != else_fails:
            condition = ast.UnaryOp(ast.Not(), node.test) if fails else node.test
            self._assert(condition, syntax.message_in(*(node.body if fails else node.orelse)))
            self.read(node.orelse if fails else node.body)
        else:
            self._other(node)

    def _for(self, node: ast.For) -> None:
        if any(isinstance(part, ast.Break | ast.Continue) for part in ast.walk(node)):
            raise Unsealed("a check is inside a loop that may end early")
        for _ in self._turns(node):
            self.read(node.body)
        self.read(node.orelse)

    def _turns(self, node: ast.For) -> Iterator[None]:
        """Bind the loop's variables for each turn."""
        items = list(getattr(node.iter, "elts", ()))
        if self._scope.knows(node.iter):
            values = list(islice(self._scope.evaluate(node.iter), MOST_CHECKS + 1))
            if len(values) > MOST_CHECKS:
                raise Unsealed(f"a loop has more than {MOST_CHECKS:,} turns")
            for value in values:
                self._scope.names["__item__"] = Binding(value, is_hidden=True)
                names = self._scope.execute(_assignment(node.target, syntax.expression("__item__")))
                for name in bound_names(node.target):
                    self._bind(name, names[name])
                yield
        elif items and not any(isinstance(item, ast.Starred) for item in items):
            for item in items:
                for assignment in _unpacked(node.target, item):
                    self._other(assignment)
                yield
        else:
            raise Unsealed("a check is inside a loop over the student's values")

    def _try(self, node: ast.Try) -> None:
        writer, outer_hint = self._writer, self._writer.hint
        accepting = [each for each in node.handlers if not any(map(syntax.is_failure, each.body))]
        with writer.block() as body:
            if not accepting:
                writer.hint = syntax.message_in(*node.handlers) or outer_hint
                self.read([*node.body, *node.orelse])
            else:
                self._expected_error(node, accepting)
        writer.hint = outer_hint
        with writer.block() as final:
            self.read(node.finalbody)
        writer.write(ast.Try(body, [], [], final))

    def _expected_error(self, node: ast.Try, accepting: list[ast.ExceptHandler]) -> None:
        """Read `try: f() / except ValueError: pass / else: fail`, and its variants."""
        handler, kinds = accepting[0], self._kinds(accepting[0].type)
        ends_in_failure = syntax.is_failure(node.body[-1])
        failures = (
            node.body[-1:] if ends_in_failure else list(filter(syntax.is_failure, node.orelse))
        )
        caught = {"BaseException", "Exception", "AssertionError"}
        caught |= {name for each in failures for name in read_names(each)}
        if len(accepting) > 1 or not failures or (ends_in_failure and caught & {*kinds}):
            raise Unsealed("it catches its own failures")
        self._writer.hint = syntax.message_in(*failures)
        named = [syntax.template(f"{handler.name} = __error__")] if handler.name else []
        body = node.body[:-1] if ends_in_failure else node.body
        self._must_raise(body, kinds, "", [*named, *handler.body])

    def _with(self, node: ast.With) -> None:
        manager, target = node.items[0].context_expr, node.items[0].optional_vars
        name = last_name(getattr(manager, "func", manager)).lower()
        if isinstance(manager, ast.Call) and "raises" in name and len(node.items) == 1:
            caught = syntax.expression(f"{RECORDER}.caught(__error__)")
            then = [_assignment(target, caught)] if target else []
            self._must_raise(node.body, *self._error(manager), then)
        elif name == "subtest":
            self.read(node.body)
        elif any(word in name for word in ("assert", "raises", "warns", "suppress")):
            raise Unsealed(f"`{name}` decides inside the student's process")
        else:
            for item in node.items:
                self._writer.send_names(item)
            self._scope.names.update(dict.fromkeys(bound_names(*node.items), STUDENTS))
            with self._writer.block() as body:
                self.read(node.body)
            self._writer.write(ast.With(node.items, body))

    def _function(self, callee: ast.expr) -> tuple[ast.FunctionDef, Binding, Scope | None] | None:
        """The function with checks that `callee` names, its binding, and the scope that it sees."""
        match callee:
            case ast.Name(name) if function := self._scope[name].function:
                return function, self._scope[name], self._scope.owner(name)
            case ast.Attribute(ast.Name(name), attribute) if module := self._scope[name].module:
                for each in module:
                    if (
                        isinstance(each, ast.FunctionDef)
                        and each.name == attribute
                        and syntax.judges(each)
                    ):
                        return each, self._scope[name], None
        return None

    def _expand(
        self, call: ast.Call, function: ast.FunctionDef, binding: Binding, home: Scope | None
    ) -> None:
        """Write the function anew for this call, with its known arguments worked in."""
        body = _without_final_return(function)
        if function.decorator_list or self._depth == _MOST_CALL_DEPTH:
            raise Unsealed(f"`{function.name}` is decorated or recursive")
        inner, passed = Scope(parent=None if binding.module else home), {}
        inner.names.update(dict.fromkeys(bound_names(*body), STUDENTS))
        known = {}
        for name, value in _arguments(call, function).items():
            if self._scope.knows(value, strictly=True) and not self._names_function(value):
                known[name] = Binding(self._scope.evaluate(value), is_sent=False)
            else:
                is_library = isinstance(value, ast.Name) and self._scope[value.id].is_library
                outer = replace(self._scope[last_name(value)], is_sent=True)
                known[name], passed[name] = outer if is_library else STUDENTS, value
        self._depth += 1
        with self._writer.block(inner) as probe:
            self.read(_needed_by(function, binding.module or []))
            inner.names.update(known)
            self.read(body)
        self._depth -= 1
        definition = syntax.template(f"def __call__({', '.join(passed)}): pass")
        vars(definition)["body"] = probe
        self._writer.write(definition)
        self._writer.write_whole(
            ast.Expr(ast.Call(ast.Name("__call__", ast.Load()), [*passed.values()], []))
        )

    def _names_function(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and self._scope[node.id].statement is not None


def _assignment(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([copy.deepcopy(target)], value, lineno=0)


def _unpacked(target: ast.expr, item: ast.expr) -> list[ast.stmt]:
    """One assignment for each name where it can be, so that the known ones stay known."""
    targets, items = getattr(target, "elts", ()), getattr(item, "elts", ())
    if targets and len(targets) == len(items):
        return list(map(_assignment, targets, items))
    return [_assignment(target, item)]


def _without_final_return(function: ast.FunctionDef) -> list[ast.stmt]:
    *body, last = function.body
    if isinstance(last, ast.Return):
        last = ast.copy_location(ast.Expr(last.value or ast.Constant(None)), last)
    own = [each for each in [*body, last] if not isinstance(each, DEFINITIONS)]
    leaving = (ast.Return, ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal)
    if any(isinstance(part, leaving) for each in own for part in ast.walk(each)):
        raise Unsealed(f"`{function.name}` may return early, or changes outer names")
    return [*body, last]


def _arguments(call: ast.Call, function: ast.FunctionDef) -> dict[str, ast.expr]:
    """The expression for each parameter."""
    given = function.args
    names = [each.arg for each in (*given.posonlyargs, *given.args)]
    values = dict(zip(names[::-1], given.defaults[::-1], strict=False))
    values |= {n.arg: d for n, d in zip(given.kwonlyargs, given.kw_defaults, strict=True) if d}
    values |= dict(zip(names, call.args, strict=False))
    values |= {each.arg or "": each.value for each in call.keywords}
    is_starred = given.vararg or given.kwarg or any(isinstance(a, ast.Starred) for a in call.args)
    if is_starred or values.keys() != {*names, *(each.arg for each in given.kwonlyargs)}:
        raise Unsealed(f"the arguments of `{function.name}` cannot be told apart")
    return values


def _needed_by(function: ast.FunctionDef, module: list[ast.stmt]) -> list[ast.stmt]:
    return [each for each in syntax.needed_for([function], module) if each is not function]
