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
_PATCHES = ("patch", "object", "dict")
_SELF = ("self", "cls")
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
    conftests = (folder / "conftest.py" for folder in path.parents[1::-1])
    statements = (s for file in (*filter(Path.is_file, conftests), path) for s in parse_file(file))
    module = [s for s in statements if not str(getattr(s, "module", "")).startswith(_NOT_NEEDED)]
    for function, owner in _tests_in(module):
        where, name = f"{path.name}, line {function.lineno}", function.name
        marks = [*function.decorator_list, *(owner.decorator_list if owner else ())]
        try:
            codes = list(_codes(function, owner, marks, module))
            weight = _argument(marks, "weight")
        except (_NotCarried, ValueError) as reason:
            source.notes.append(f"{where}: `{name}` is not carried over, as {reason}.")
            continue
        is_visible = _argument(marks, "visibility") in (None, "visible")
        is_hidden = not is_visible or "hidden" in f"{path.name} {name}".lower()
        has_weight = any(_mark_name(mark) == "weight" for mark in marks)
        points = float(weight or 0) if has_weight else len(codes)
        tests = [Test(code, is_hidden, isolated=True) for code in codes]
        title = (ast.get_docstring(function) or name).partition("\n")[0] if not is_hidden else name
        source.exercises.append(
            ImportedExercise(source.new_id(prefix, name), title, points, tests, where)
        )


def _tests_in(module: list[ast.stmt]) -> Iterator[tuple[ast.FunctionDef, ast.ClassDef | None]]:
    """Each test, with its class if it has one."""
    for statement in module:
        if not isinstance(statement, ast.ClassDef):
            yield from ((test, None) for test in _tests_among([statement]))
        elif statement.name.startswith("Test") or _is_case(statement, module):
            yield from ((test, statement) for test in _tests_among(_members(statement, module)))


def _tests_among(statements: list[ast.stmt]) -> list[ast.FunctionDef]:
    return [f for f in _functions(statements) if f.name.startswith("test") and not _is_fixture(f)]


def _functions(statements: list[ast.stmt]) -> list[ast.FunctionDef]:
    return [statement for statement in statements if isinstance(statement, ast.FunctionDef)]


def _is_fixture(statement: ast.stmt) -> bool:
    return any(_mark_name(mark) == "fixture" for mark in getattr(statement, "decorator_list", ()))


def _bases(owner: ast.ClassDef, module: list[ast.stmt]) -> list[ast.ClassDef]:
    names = {last_name(base) for base in owner.bases} - {owner.name}
    above = module[: module.index(owner)]
    return [each for each in above if isinstance(each, ast.ClassDef) and each.name in names]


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
    return next((ast.literal_eval(call.args[0]) for call in _calls(marks, name) if call.args), None)


def _calls(marks: list[ast.expr], name: str) -> list[ast.Call]:
    return [mark for mark in marks if isinstance(mark, ast.Call) and _mark_name(mark) == name]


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
    test.decorator_list = [mark for mark in test.decorator_list if _mark_name(mark) in _PATCHES]
    # Each patch fills a parameter, and one with a default needs no value.
    wanted = [each.arg for each in test.args.args[len(test.decorator_list) :]]
    wanted = wanted[: len(wanted) - len(test.args.defaults)]
    declared = list(filter(_is_fixture, _functions([*module, *members])))
    fixtures = {f.name: f for f in _functions(ast.parse(_FIXTURES).body)}
    fixtures |= {f.name: own.as_function(f) for f in declared}
    used = [vars(name)["value"] for call in _calls(marks, "usefixtures") for name in call.args]
    used += [
        f.name for f in declared if "autouse=True" in "".join(map(ast.unparse, f.decorator_list))
    ]
    before, after = (own.lines_of(names, members) for names in (_SET_UP, _TEAR_DOWN))
    tests = {node for pair in _tests_in(module) for node in pair}
    outer = [s for s in module if s not in tests and not _is_fixture(s) and type(s) is not ast.If]
    for chosen in itertools.product(*(_cases(m, outer) for m in _calls(marks, "parametrize"))):
        made = _Fixtures(fixtures, {name: value for each in chosen for name, value in each.items()})
        for name in [*used, *wanted]:
            made.make(name)
        call, ending = ast.Expr(made.call(test.name, wanted)), [*after, *made.after]
        body = [*before, *made.before, test, ast.Try([call], [], [], ending) if ending else call]
        whole = ast.Module([*syntax.needed_for(body, [*outer, *own.helpers(members)]), *body], [])
        yield ast.unparse(ast.fix_missing_locations(whole))


def _cases(mark: ast.Call, outer: list[ast.stmt]) -> list[dict[str, ast.expr]]:
    """The expressions of each case of a `parametrize`."""
    arguments = [*mark.args, *(each.value for each in mark.keywords if each.arg != "ids")]
    if len(arguments) != 2:
        raise _NotCarried("its `parametrize` is indirect")
    stated, cases = ast.literal_eval(arguments[0]), arguments[1]
    names = stated.replace(",", " ").split() if isinstance(stated, str) else list(stated)
    for statement in outer:
        match statement, cases:
            case ast.Assign([ast.Name(name)], value), ast.Name(wanted) if name == wanted:
                cases = value
    if isinstance(cases, ast.List | ast.Tuple):
        rows = list(cases.elts)
    else:
        places = range(_count(cases, outer))
        rows = [syntax.expression(f"list(cases)[{at}]", cases=cases) for at in places]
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
    fields = getattr(row, "elts", None)
    return fields or [syntax.expression(f"row[{at}]", row=row) for at in range(count)]


class _Fixtures:
    """The lines that make a test's fixtures, and those that clear them away."""

    def __init__(self, fixtures: dict[str, ast.FunctionDef], given: dict[str, ast.expr]) -> None:
        self.before: list[ast.stmt] = []
        self.after: list[ast.stmt] = []
        self._fixtures, self._given, self._made = fixtures, given, set(given)

    def call(self, function: str, names: list[str]) -> ast.Call:
        """A call that passes each of these parameters its value, or its fixture."""
        values = [ast.keyword(n, self._given.get(n, ast.Name(n, ast.Load()))) for n in names]
        return ast.Call(ast.Name(function, ast.Load()), [], values)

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
        call = self.call(fixture.name, needs)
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
        parts = (part for member in members for part in ast.walk(member))
        stored = (part for part in parts if isinstance(part, ast.Attribute))
        self._names = {p.attr for p in stored if isinstance(p.ctx, ast.Store) and _is_self(p.value)}
        self._names |= bound_names(*members)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if _is_self(node.value) and node.attr in self._names:
            return ast.Name(f"self_{node.attr}", node.ctx)
        return self.generic_visit(node)

    def as_function(self, method: ast.FunctionDef) -> ast.FunctionDef:
        function: ast.FunctionDef = self.visit(copy.deepcopy(method))
        function.args.args = [each for each in function.args.args if each.arg not in _SELF]
        for argument in function.args.args:
            argument.annotation = None
        function.returns = None
        return function

    def lines_of(self, names: tuple[str, ...], members: list[ast.stmt]) -> list[ast.stmt]:
        """The bodies of the methods with these names, without their calls of `super()`."""
        methods = {each.name: each for each in _functions(members)}
        bodies = (self.as_function(methods[name]).body for name in names if name in methods)
        return [line for body in bodies for line in body if "super()" not in ast.unparse(line)]

    def helpers(self, members: list[ast.stmt]) -> list[ast.stmt]:
        """The class's other members, and the `self` whose assertions they use."""
        lines = ast.parse("import unittest\nself = unittest.TestCase()").body if members else []
        for member in members:
            match member:
                case ast.FunctionDef(name):
                    helper = self.as_function(member)
                    helper.name, helper.decorator_list = f"self_{name}", []
                    stored = sorted(n for n in bound_names(*helper.body) if n.startswith("self_"))
                    helper.body[:0] = [ast.Global(stored)] if stored else []
                    lines.append(helper)
                case ast.Assign([ast.Name(name), *_], value):
                    lines.append(syntax.template(f"self_{name} = value", value=value))
        return lines


def _is_self(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id in _SELF
