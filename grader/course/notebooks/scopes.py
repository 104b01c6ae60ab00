"""What the grader knows of the names in a test, without running any of the student's code."""

import ast
import builtins
import pickle
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any

from ...execution.loading.names import IMPORTS, bound_names, last_name, read_names
from ...execution.runtime.notebook_steps import nose_tools
from . import syntax
from .syntax import Unsealed

UNKNOWN: Any = object()
# Stands for a name that the statement in hand is to bind before it reads it.
UNBOUND: Any = object()
# These are slow to import, so the student's process imports them only if it needs them.
TEST_LIBRARIES = ("nose", "pytest", "unittest")
_LIBRARIES = frozenset(
    """
    cmath collections copy decimal fractions functools hashlib itertools json math numbers numpy
    operator pandas re scipy statistics string torch
    """.split()  # noqa: SIM905
) | {*TEST_LIBRARIES}
# Whatever draws, opens a file or looks at the process must be done where the student's code is.
_NOT_A_CONSTANT = re.compile(
    r"rand\w*|\w*seed|default_rng|rvs|sample|normal|load\w*|save\w*|read_\w+|to_csv|genfromtxt"
    r"|fromfile|open|print|input|dir|vars|globals|locals|eval|exec|id|hash|help|exit|quit|nn|io"
    r"|optim|set_\w+|seterr|errstate|no_grad|empty\w*|mock|plot\w*|MonkeyPatch|__\w+__"
)
_UNCHANGING = (type(None), bool, int, float, complex, str, bytes, range, frozenset, type)


@dataclass(frozen=True)
class Binding:
    """What a name stands for. With an UNKNOWN value, only the student's process has it.

    Until it `is_sent`, that process lacks the name, and gets it from `statement` or as a pickle.
    A value `has_escaped` once the student's code could have changed it, and `is_doubtful` if it
    was worked out from such a one. `is_verdict` marks the outcome of a comparison.
    `function` is a definition that holds checks, and `module` the helper module that it is from.
    """

    value: Any = UNKNOWN
    statement: ast.stmt | None = None
    is_sent: bool = True
    is_library: bool = False
    is_hidden: bool = False
    is_expected: bool = False
    has_escaped: bool = False
    is_doubtful: bool = False
    is_verdict: bool = False
    function: ast.FunctionDef | None = None
    module: list[ast.stmt] | None = None


STUDENTS = Binding()


@dataclass
class Scope:
    """The names of a notebook or of one call, and the probe's statements there so far."""

    names: dict[str, Binding] = field(default_factory=dict)
    parent: "Scope | None" = None
    probe: list[ast.stmt] = field(default_factory=list)

    def owner(self, name: str) -> "Scope | None":
        return self if name in self.names else self.parent and self.parent.owner(name)

    def __getitem__(self, name: str) -> Binding:
        if owner := self.owner(name):
            return owner.names[name]
        if name == "__name__":
            return Binding("__main__")
        return Binding(vars(builtins).get(name, UNKNOWN), is_library=True)

    def change(self, name: str, **changes: Any) -> None:
        if owner := self.owner(name):
            owner.names[name] = replace(owner.names[name], **changes)

    def knows(self, node: ast.AST, *, strictly: bool = False) -> bool:
        """Whether it is the same for every student. `strictly` counts escaped values as unknown."""
        for part in ast.walk(node):
            name = last_name(part)
            if isinstance(part, (ast.Lambda, ast.NamedExpr, ast.Await, *IMPORTS)):
                return False
            is_own = isinstance(part, ast.Name) and not self[name].is_library
            if not is_own and _NOT_A_CONSTANT.fullmatch(name):
                return False
        bindings = [self[name] for name in read_names(node)]
        return not any(
            each.value is UNKNOWN or (strictly and each.has_escaped) for each in bindings
        )

    def values_for(self, node: ast.AST) -> dict[str, Any]:
        values = {name: self[name].value for name in read_names(node)}
        return {name: value for name, value in values.items() if value is not UNBOUND}

    def evaluate(self, node: ast.expr) -> Any:
        return self.execute(syntax.template("value = x", x=node))["value"]

    def execute(self, statement: ast.stmt) -> dict[str, Any]:
        """Run a statement that is known, and return the names afterwards."""
        names = self.values_for(statement)
        try:
            exec(compile(ast.unparse(statement), "<expected>", "exec"), names)
        except Exception as error:
            raise Unsealed(f"its expected side raises {type(error).__name__}") from error
        return names

    def let_escape(self, node: ast.AST) -> None:
        """Note that the student's code may change the values that `node` passes to a call."""
        for part in ast.walk(node):
            for name in read_names(part) if isinstance(part, ast.Call) else ():
                binding = self[name]
                if not binding.statement and not binding.is_library and can_change(binding.value):
                    self.change(name, has_escaped=True)


def can_be_sent(value: object) -> bool:
    try:
        pickle.dumps(value)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
    return True


def can_change(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(can_change, value))
    return not isinstance(value, _UNCHANGING) and getattr(value, "shape", None) != ()


def imported(
    statement: ast.Import | ast.ImportFrom, helpers: Mapping[str, list[ast.stmt]]
) -> Iterator[tuple[str, Binding]]:
    """The names that an import binds. `helpers` holds the course's modules by name."""
    for alias in statement.names:
        name = alias.asname or alias.name.partition(".")[0]
        if isinstance(statement, ast.Import):
            alone = Binding(statement=ast.Import([alias]), module=helpers.get(alias.name))
            module = UNKNOWN if alias.name in helpers else _library(alias.name)
            value = module if alias.asname or module is UNKNOWN else _library(name)
            yield name, replace(alone, value=value, is_library=True)
        elif (source := statement.module or "") in helpers:
            yield from _from_helper(source, alias, helpers[source])
        else:
            yield from _from_library(source, alias)


def _from_helper(
    source: str, alias: ast.alias, module: list[ast.stmt]
) -> Iterator[tuple[str, Binding]]:
    functions = {each.name: each for each in module if isinstance(each, ast.FunctionDef)}
    for name in sorted(bound_names(*module)) if alias.name == "*" else [alias.name]:
        function = functions.get(name)
        has_checks = function is not None and syntax.judges(function)
        binding = Binding(
            statement=ast.ImportFrom(source, [ast.alias(name, alias.asname)], 0),
            is_verdict=function is not None and _returns_verdict(function),
            function=function if has_checks else None,
            module=module,
        )
        yield alias.asname or name, binding


def _from_library(source: str, alias: ast.alias) -> Iterator[tuple[str, Binding]]:
    module = _library("numpy" if source == "pylab" else source)
    names = [alias.name]
    if alias.name == "*":
        names = getattr(module, "__all__", None) or [n for n in dir(module) if n[0] != "_"]
    for name in names:
        value = UNKNOWN
        if module is not UNKNOWN and not _NOT_A_CONSTANT.fullmatch(name):
            value = getattr(module, name, UNKNOWN)
            value = _library(f"{source}.{name}") if value is UNKNOWN else value
        statement = ast.ImportFrom(source, [ast.alias(name, alias.asname)], 0)
        yield alias.asname or name, Binding(value, statement, is_library=True)


def _library(name: str) -> Any:
    parts = name.split(".")
    if parts[0] not in _LIBRARIES or any(map(_NOT_A_CONSTANT.fullmatch, parts)):
        return UNKNOWN
    if parts[0] == "nose":
        return nose_tools() if parts[1:] == ["tools"] else type("nose", (), {"tools": nose_tools()})
    try:
        return import_module(name)
    except ImportError:
        return UNKNOWN


def _returns_verdict(function: ast.FunctionDef) -> bool:
    returns = (part for part in ast.walk(function) if isinstance(part, ast.Return))
    return any(map(syntax.compares, returns))


def defined(function: ast.FunctionDef, scope: Scope) -> Binding:
    """A function of a test. It is known if it only computes, from names that are known."""
    unsent = Binding(statement=function, is_sent=False, is_hidden=syntax.hidden(function))
    called = (scope[name].function for name in read_names(function))
    if syntax.judges(function) or any(each and syntax.asserts(each) for each in called):
        return replace(unsent, function=function)
    inner = Scope({function.name: Binding(UNBOUND)}, scope)
    value = UNKNOWN
    with suppress(Unsealed):
        value = inner.execute(function)[function.name] if inner.knows(function) else UNKNOWN
    return replace(unsent, value=value, is_verdict=_returns_verdict(function))
