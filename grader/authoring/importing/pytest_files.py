"""Reading pytest and unittest files. Each test becomes code that stands by itself.

The files are parsed and never imported. Fixtures, `parametrize` and `setUp` become plain lines.
"""

import ast
import copy
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from ...course.notebooks import syntax
from ...course.notebooks.outline import Test
from ...errors import GraderError
from ...execution.loading.names import bound_names, last_name
from .imported import ImportedExercise, ImportedSource

_NOT_NEEDED = ("__future__", "gradescope_utils")
_FIXTURES = """
def tmp_path():
    import pathlib, tempfile
    return pathlib.Path(tempfile.mkdtemp(dir=".")).resolve()

def monkeypatch():
    import pytest
    with pytest.MonkeyPatch.context() as patches:
        yield patches

def capsys():
    import collections, contextlib, io, types
    out, err = io.StringIO(), io.StringIO()
    def readouterr():
        texts = [stream.getvalue() for stream in (out, err)]
        for stream in (out, err):
            stream.seek(0), stream.truncate()
        return collections.namedtuple("Captured", "out err")(*texts)
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        yield types.SimpleNamespace(readouterr=readouterr)
"""
_SET_UP = ("setUpClass", "setup_class", "setUp", "setup_method")
_TEAR_DOWN = ("tearDown", "teardown_method")


class _NotCarried(Exception):
    pass


def is_test_file(path: Path) -> bool:
    return bool(re.fullmatch(r"tests?(_.*)?\.py|.*_tests?\.py", path.name))


def parse_file(path: Path) -> list[ast.stmt]:
    try:
        return ast.parse(path.read_bytes()).body
    except (SyntaxError, ValueError, RecursionError) as error:
        raise GraderError(f"{path} is not valid Python: {error}") from None


def read_tests(path: Path, source: ImportedSource, prefix: str) -> None:
    shared = [
        s
        for folder in path.parents[1::-1]
        if (c := folder / "conftest.py").is_file()
        for s in parse_file(c)
    ]
    module = [
        s
        for s in [*shared, *parse_file(path)]
        if not str(getattr(s, "module", "")).startswith(_NOT_NEEDED)
    ]
    for function, owner in _tests_in(module):
        where, name = f"{path.name}, line {function.lineno}", function.name
        marks = [*function.decorator_list, *(owner.decorator_list if owner else ())]
        try:
            codes = list(_codes(function, owner, marks, module))
            weight = _argument(marks, "weight")
        except (_NotCarried, ValueError) as reason:
            source.notes.append(f"{where}: `{name}` is not carried over, as {reason}.")
            continue
        is_hidden = "hidden" in f"{path.name} {name}".lower() or _argument(
            marks, "visibility"
        ) not in (None, "visible")
        has_weight = any(_mark_name(mark) == "weight" for mark in marks)
        points = float(weight or 0) if has_weight else len(codes)
        tests = [Test(code, is_hidden, isolated=True) for code in codes]
        title = (ast.get_docstring(function) or name).partition("\n")[0] if not is_hidden else name
        source.exercises.append(
            ImportedExercise(source.new_id(prefix, name), title, points, tests, where)
        )


def _tests_in(module: list[ast.stmt]) -> Iterator[tuple[ast.FunctionDef, ast.ClassDef | None]]:
    for statement in module:
        if isinstance(statement, ast.ClassDef) and (
            statement.name.startswith("Test") or _is_case(statement, module)
        ):
            yield from (
                (m, statement)
                for m in _members(statement, module)
                if isinstance(m, ast.FunctionDef) and _is_test(m)
            )
        elif isinstance(statement, ast.FunctionDef) and _is_test(statement):
            yield statement, None


def _is_test(function: ast.FunctionDef) -> bool:
    return function.name.startswith("test") and not _is_fixture(function)


def _is_fixture(statement: ast.stmt) -> bool:
    return any(_mark_name(mark) == "fixture" for mark in getattr(statement, "decorator_list", ()))


def _bases(owner: ast.ClassDef, module: list[ast.stmt]) -> list[ast.ClassDef]:
    names = {last_name(base) for base in owner.bases} - {owner.name}
    return [
        each
        for each in module[: module.index(owner)]
        if isinstance(each, ast.ClassDef) and each.name in names
    ]


def _is_case(owner: ast.ClassDef, module: list[ast.stmt]) -> bool:
    is_direct = any(last_name(base) == "TestCase" for base in owner.bases)
    return is_direct or any(_is_case(base, module) for base in _bases(owner, module))


def _members(owner: ast.ClassDef, module: list[ast.stmt]) -> list[ast.stmt]:
    """Its statements, after those of its bases that it does not replace."""
    inherited = [each for base in _bases(owner, module) for each in _members(base, module)]
    own = bound_names(*owner.body)
    return [*(each for each in inherited if not bound_names(each) & own), *owner.body]


def _mark_name(mark: ast.expr) -> str:
    return last_name(getattr(mark, "func", mark))


def _argument(marks: list[ast.expr], name: str) -> float | str | None:
    calls = (m for m in marks if isinstance(m, ast.Call) and _mark_name(m) == name and m.args)
    return next((ast.literal_eval(call.args[0]) for call in calls), None)


def _codes(
    function: ast.FunctionDef,
    owner: ast.ClassDef | None,
    marks: list[ast.expr],
    module: list[ast.stmt],
) -> Iterator[str]:
    """The test's code for each set of parameters."""
    for mark in marks:
        name = _mark_name(mark)
        if name in ("skip", "xfail", "expectedFailure", "partial_credit", "leaderboard"):
            raise _NotCarried(f"it is marked `{name}`")
    members = _members(owner, module) if owner else []
    own = _OwnNames(members)
    test = own.as_function(function)
    test.decorator_list = [
        m for m in test.decorator_list if _mark_name(m) in ("patch", "object", "dict")
    ]
    fixtures = {f.name: f for f in ast.parse(_FIXTURES).body if isinstance(f, ast.FunctionDef)}
    fixtures |= {
        f.name: own.as_function(f)
        for f in [*module, *members]
        if isinstance(f, ast.FunctionDef) and _is_fixture(f)
    }
    before, after = own.around(members)
    tests = {id(each) for each, _ in _tests_in(module)} | {id(c) for _, c in _tests_in(module)}
    outer = [
        s for s in module if id(s) not in tests and not _is_fixture(s) and not isinstance(s, ast.If)
    ]
    used = [
        a.value for m in marks if _mark_name(m) == "usefixtures" for a in getattr(m, "args", ())
    ]
    used += [
        f.name
        for f in [*module, *members]
        if isinstance(f, ast.FunctionDef)
        and "autouse=True" in "".join(map(ast.unparse, f.decorator_list))
    ]
    grids = [
        _parameters(m, outer)
        for m in marks
        if isinstance(m, ast.Call) and _mark_name(m) == "parametrize"
    ]
    for chosen in itertools.product(*grids):
        given = {name: value for each in chosen for name, value in each.items()}
        wanted = [each.arg for each in test.args.args[len(test.decorator_list) :]]
        wanted = wanted[: len(wanted) - len(test.args.defaults)]
        made = _Fixtures(fixtures, given)
        for name in [*used, *wanted]:
            made.make(name)
        call = ast.Call(
            ast.Name(test.name, ast.Load()),
            [],
            [ast.keyword(n, given.get(n, ast.Name(n, ast.Load()))) for n in wanted],
        )
        ending = [*after, *made.after]
        run: ast.stmt = ast.Try([ast.Expr(call)], [], [], ending) if ending else ast.Expr(call)
        body = [*before, *made.before, test, run]
        whole = ast.Module([*syntax.needed_for(body, [*outer, *own.helpers(members)]), *body], [])
        yield ast.unparse(ast.fix_missing_locations(whole))


def _parameters(mark: ast.Call, outer: list[ast.stmt]) -> list[dict[str, ast.expr]]:
    """The expressions of each case of a `parametrize`."""
    arguments = [*mark.args, *(each.value for each in mark.keywords if each.arg != "ids")]
    if len(arguments) != 2:
        raise _NotCarried("its `parametrize` is indirect")
    stated, cases = ast.literal_eval(arguments[0]), arguments[1]
    names = (
        [name.strip() for name in stated.split(",") if name.strip()]
        if isinstance(stated, str)
        else list(stated)
    )
    for statement in outer:
        match statement, cases:
            case ast.Assign([ast.Name(name)], value), ast.Name(wanted) if name == wanted:
                cases = value
    if isinstance(cases, ast.List | ast.Tuple):
        rows = list(cases.elts)
    else:
        rows = [
            syntax.expression(f"list(cases)[{at}]", cases=cases)
            for at in range(_count(cases, outer))
        ]
    return [dict(zip(names, _fields(row, len(names)), strict=True)) for row in rows]


def _count(cases: ast.expr, outer: list[ast.stmt]) -> int:
    """How many cases a computed list has. Only the lines of the test file that it needs are run."""
    lines = [*syntax.needed_for([cases], outer), syntax.template("count = len(list(x))", x=cases)]
    names: dict[str, int] = {}
    try:
        exec("\n".join(ast.unparse(line) for line in lines), names)
    except Exception as error:
        raise _NotCarried(f"its parameters cannot be worked out ({error})") from None
    return names["count"]


def _fields(row: ast.expr, count: int) -> list[ast.expr]:
    if isinstance(row, ast.Call) and last_name(row.func) == "param":
        return list(row.args)
    if count == 1:
        return [row]
    return list(getattr(row, "elts", ())) or [
        syntax.expression(f"row[{at}]", row=row) for at in range(count)
    ]


class _Fixtures:
    """The lines that make a test's fixtures, and those that clear them away."""

    def __init__(self, fixtures: dict[str, ast.FunctionDef], given: dict[str, ast.expr]) -> None:
        self.before: list[ast.stmt] = []
        self.after: list[ast.stmt] = []
        self._fixtures, self._given, self._made = fixtures, given, set(given)

    def make(self, name: str) -> None:
        if name in self._made:
            return
        if name not in self._fixtures:
            raise _NotCarried(f"the fixture `{name}` is not one of its own files'")
        self._made.add(name)
        fixture = copy.deepcopy(self._fixtures[name])
        fixture.name, fixture.decorator_list = f"make_{name}", []
        needs = [each.arg for each in fixture.args.args]
        for each in needs:
            self.make(each)
        call = ast.Call(
            ast.Name(fixture.name, ast.Load()),
            [self._given.get(n, ast.Name(n, ast.Load())) for n in needs],
            [],
        )
        self.before.append(fixture)
        if any(isinstance(part, ast.Yield) for part in ast.walk(fixture)):
            self.before.append(syntax.template(f"{name}_steps = call", call=call))
            self.before.append(syntax.template(f"{name} = next({name}_steps)"))
            self.after.insert(0, syntax.template(f"next({name}_steps, None)"))
        else:
            self.before.append(syntax.template(f"{name} = call", call=call))


class _OwnNames(ast.NodeTransformer):
    """Turns a test class's attributes into plain names, so that its expected values can be told."""

    def __init__(self, members: list[ast.stmt]) -> None:
        stored = (
            part for each in members for part in ast.walk(each) if isinstance(part, ast.Attribute)
        )
        self._names = {p.attr for p in stored if isinstance(p.ctx, ast.Store) and _is_self(p.value)}
        self._names |= bound_names(*members)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if _is_self(node.value) and node.attr in self._names:
            return ast.Name(f"self_{node.attr}", node.ctx)
        return self.generic_visit(node)

    def as_function(self, method: ast.FunctionDef) -> ast.FunctionDef:
        function: ast.FunctionDef = self.visit(copy.deepcopy(method))
        function.args.args = [
            each for each in function.args.args if each.arg not in ("self", "cls")
        ]
        for argument in function.args.args:
            argument.annotation = None
        function.returns = None
        return function

    def around(self, members: list[ast.stmt]) -> tuple[list[ast.stmt], list[ast.stmt]]:
        """The lines that run before each test, and those that run after it."""
        methods = {
            m.name: self.as_function(m).body for m in members if isinstance(m, ast.FunctionDef)
        }
        before, after = (
            [
                line
                for name in names
                for line in methods.get(name, ())
                if "super()" not in ast.unparse(line)
            ]
            for names in (_SET_UP, _TEAR_DOWN)
        )
        return before, after

    def helpers(self, members: list[ast.stmt]) -> list[ast.stmt]:
        """The class's other members, and the `self` whose assertions they use."""
        lines = ast.parse("import unittest\nself = unittest.TestCase()").body if members else []
        for member in members:
            if isinstance(member, ast.FunctionDef):
                helper = self.as_function(member)
                helper.name, helper.decorator_list = f"self_{member.name}", []
                if stored := sorted(n for n in bound_names(*helper.body) if n.startswith("self_")):
                    helper.body.insert(0, ast.Global(stored))
                lines.append(helper)
            elif isinstance(member, ast.Assign) and isinstance(
                target := member.targets[0], ast.Name
            ):
                lines.append(syntax.template(f"self_{target.id} = value", value=member.value))
        return lines


def _is_self(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id in ("self", "cls")
