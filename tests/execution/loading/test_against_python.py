"""Random programs give the same answer when loaded as when Python runs the whole file."""

import ast
import decimal
import os
import sys
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from textwrap import indent

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grader.execution.loading.names import bound_names, names_in, read_names
from tests.execution.loading.uploads import answer, close_programs, load

# Every name keeps its type, and every list stays short and non-empty, so no program fails.
PRELUDE = """\
m, n, k = 1, 2, 3
A = [1]
B = [2]
C = [3]
D = {'x': [4]}
class Box:
    def __init__(self, item): self.item = item
    def put(self, v): self.item.append(v)
    def get(self): return self.item
box = Box([5])
def fill(t, v):
    t[0] = v
    return v
def same(t): return t
same.kept = [6]
def p(): return 0
def q(): return 0
"""
LISTS = st.sampled_from("ABC")
NUMBERS = st.sampled_from("mnk")
HOLDERS = st.sampled_from(["D['x']", "box.item", "box.get()", "same.kept"])


def filled(template, *parts):
    return st.builds(template.format, *parts)


PLACES = st.one_of(LISTS, LISTS, HOLDERS, filled("same({})", LISTS))
VALUES = st.one_of(st.integers(6, 99), NUMBERS, filled("{}[-1]", PLACES), filled("len({})", PLACES))
SIMPLE = st.one_of(
    filled("{} = {} + 1", NUMBERS, VALUES),
    filled("{} += {}", NUMBERS, VALUES),
    filled("{} = {}", LISTS, PLACES),
    filled("{} = [{}]", LISTS, VALUES),
    filled("{} = {}.copy()", LISTS, PLACES),
    filled("{} = {} = [{}]", LISTS, LISTS, VALUES),
    filled("{} = (D | {{}})['x']", LISTS),
    filled("same.kept = {}", PLACES),
    filled("{}, {} = {}, {}", LISTS, LISTS, PLACES, PLACES),
    filled("{} += [{}]", LISTS, VALUES),
    filled("{}.append({})", PLACES, VALUES),
    filled("{}[0] = {}", PLACES, VALUES),
    filled("{} = fill({}, {})", NUMBERS, PLACES, VALUES),
    filled("D['x'] = {}", PLACES),
    filled("box = Box({})", PLACES),
    filled("box.put({})", VALUES),
    filled("[t.append({}) for t in ({}, {})]", VALUES, PLACES, PLACES),
)
CALLS = st.one_of(
    st.sampled_from(["p()", "q()", "p, q = q, p", "p = q", "str(p())"]),
    filled("{} = {}()", NUMBERS, st.sampled_from("pq")),
    filled("p = lambda: {}", VALUES),
    filled("q = lambda t={}: fill(t, {})", PLACES, VALUES),
)


def block(statements):
    return st.lists(statements, min_size=1, max_size=3).map(lambda s: indent("\n".join(s), " "))


def compound(inner):
    body = block(inner)
    return st.one_of(
        filled("if {} % 2:\n{}\nelse:\n{}", VALUES, body, body),
        filled("for {} in range(2):\n{}", NUMBERS, body),
        filled("for {} in ({}, {}):\n{}", LISTS, PLACES, PLACES, body),
        filled("for _ in range(3):\n{}\n if {} % 2: break\n{}", body, VALUES, body),
        filled("try:\n{}\n 1 / ({} % 2)\n{}\nexcept Exception:\n{}", body, VALUES, body, body),
    )


FUNCTIONS = filled(
    "def {}():\n global m, n, k, A, B, C, box\n{}\n return {}",
    st.sampled_from("pq"),
    block(SIMPLE),
    VALUES,
)
STATEMENTS = st.recursive(st.one_of(SIMPLE, CALLS, FUNCTIONS), compound, max_leaves=5)
RESULTS = st.one_of(PLACES, NUMBERS, st.just("p()"))
SEEDED = settings(
    max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)


@SEEDED
@given(st.lists(STATEMENTS, min_size=3, max_size=10), RESULTS)
def test_loading_agrees_with_running_the_file(statements, result):
    text = PRELUDE + "\n".join(statements) + f"\ndef f():\n    return {result}\n"
    namespace = {}
    exec(text, namespace)
    assert answer(text) == answer(text, skips="always") == namespace["f"](), text


SCOPES = st.sampled_from(
    [
        "def g(a=a, *b: c) -> d:\n e = a + b + h\n return lambda i, j=j: e + i + k",
        "r = [a + b for a in a if c for b in a + d]",
        "try: import a.b, c as d\nexcept e: del h",
        "match a:\n case [b, *c] if d: e += 1",
    ]
)


@settings(SEEDED, max_examples=50)
@given(STATEMENTS | SCOPES)
def test_names_from_a_tree_are_those_that_the_compiler_finds(text):
    names, body = names_in(compile(text, "", "exec")), ast.parse(text).body
    assert set().union(*map(read_names, body)) == names.reads | names.later_reads, text
    assert bound_names(*body) == names.binds, text


MODULES = {
    "gen_config": "K = 1\nT = [2]\nclass C:\n    v = 3\ndef init(v):\n    global K\n    K = v\n",
    "gen_tools": "import gen_config as c\nfrom gen_config import T as U\nN = 4\n",
    "gen_plugin": "import gen_config as c\nfrom gen_config import T as U\nN = 5\n",
    "hw": "import gen_config as c, gen_tools as t\nfrom gen_config import T as U\nN = 6\n",
}
SHARED = st.sampled_from(["c.K", "c.T[-1]", "U[0]", "c.C.v", "c.C().v", "N", "7", "8", "9"])
CHANGES = st.one_of(
    filled("{} = {} + 1", st.sampled_from(["c.K", "c.T[0]", "U[-1]", "c.C.v", "N", "x"]), SHARED),
    filled("{}({})", st.sampled_from(["c.init", "U.append", "str"]), SHARED),
    filled("c.T = [{}]", SHARED),
    filled("def put(o, v):\n o.v = v\nput(c.C, {})", SHARED),
    filled("def get():\n return {}", SHARED),
    filled("if __name__ == '__main__':\n c.K = {}", SHARED),
)
ANSWERS = filled("def f():\n return {}", st.one_of(SHARED, st.sampled_from(["t.get()", "t.N"])))
IN_MAIN = st.one_of(
    CHANGES,
    CHANGES,
    ANSWERS,
    filled("t.N = {}", SHARED),
    filled("x = 1 / ({} % 2)", SHARED),
    filled("if {} % 2: raise SystemExit", SHARED),
    st.sampled_from(["import gen_plugin", "for i in range(2):\n import gen_plugin"]),
)


def plain_run(files):
    """What `f` returns once Python itself has run the files, for as long as it can."""
    for name, text in files.items():
        Path(name).write_text(text)
    namespace, path = {"__name__": "__main__"}, [*sys.path]
    sys.path.insert(0, str(Path.cwd()))
    try:
        with suppress(ZeroDivisionError, SystemExit):
            exec(files["hw.py"], namespace)
        return namespace["f"]()
    finally:
        sys.path[:] = path
        for name in MODULES:
            sys.modules.pop(name, None)


@SEEDED
@given(
    st.lists(CHANGES, max_size=3),
    st.lists(CHANGES, max_size=2),
    ANSWERS,
    st.lists(IN_MAIN, max_size=7),
)
def test_loading_agrees_with_running_several_files(monkeypatch, tools, plugin, first, main):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    added = [[], ["def get():\n return N", *tools], plugin, [first, *main]]
    files = {
        f"{name}.py": start + "\n".join(lines)
        for (name, start), lines in zip(MODULES.items(), added, strict=True)
    }
    close_programs()
    assert plain_run(files) == answer(files) == answer(files, skips="always"), files


LIBRARY_IMPORTS = """\
import decimal, fractions, os, gen_library, numpy as np
from numpy import set_printoptions as show
from fractions import Fraction
K = 0
"""
# For each piece of state outside the upload: the ways to set it to a digit, and a way to read it.
STATES = [
    (
        ["np.set_printoptions(precision={})", "show({})", "m = np\nm.set_printoptions({})"],
        "str(np.array([1 / 3]))",
    ),
    (["np.setbufsize(16 * {})", "s = [np.setbufsize]\ns[0](16 * {})"], "np.getbufsize()"),
    (
        ["np.typecodes.update(x={})", "t = np.typecodes\nt['x'] = {}"],
        "np.typecodes.get('x')",
    ),
    (
        ["decimal.getcontext().prec = {}", "decimal.setcontext(decimal.Context({}))"],
        "str(decimal.Decimal(1) / 3)",
    ),
    (
        [
            "Fraction.limit_denominator = lambda self: {}",
            "C = type(Fraction(1))\nC.limit_denominator = lambda self: {}",
            "def patch(c): c.limit_denominator = lambda self: {}\npatch(fractions.Fraction)",
        ],
        "Fraction(1, 3).limit_denominator()",
    ),
    (["os.environ.update(GEN='{}')", "e = os.environ\ne['GEN'] = '{}'"], "os.getenv('GEN')"),
    (
        ["gen_library.choose({})", "c = gen_library.Chooser()\nc.choose({})"],
        "gen_library.chosen[-1]",
    ),
    (["gen_library.choose({})", "import gen_patch  # {}"], "np.getbufsize()"),
    (
        ["np.save('gen.npy', {})", "np.array({}).dump('gen.npy')"],
        "int(np.load('gen.npy', None, 1))",
    ),
    (["K = {}", "J = {}", "K = J + {}", "abs = lambda x: {}"], "abs(K)"),
    (["J = {}", "try: K = J\nexcept NameError: K = {}"], "K"),
]
INSTALLED = {
    "gen_library.py": (
        "import numpy\nchosen = [0]\n"
        "def choose(v):\n chosen.append(v)\n numpy.setbufsize(16 * v)\n"
        "class Chooser:\n choose = staticmethod(choose)"
    ),
    "gen_patch.py": "import numpy\nnumpy.setbufsize(160)",
}
WRAPPERS = [
    "{}",
    "{}",
    "for i in range(2):\n{}",
    "def train():\n{}\n return 1\nw = train()",
    "class Model:\n def fit(self):\n{}\nmodel = Model()\nmodel.fit()",
]
UNRELATED = ["w = np.ones(2) @ np.ones(2)", "for i in range(3): w = i", "w = 1 / 0", "w = [][0]"]


def wrapped(wrapper, code):
    return wrapper.format(indent(code, " " * wrapper.partition("{}")[0].count(":")))


@st.composite
def notebooks_that_change_libraries(draw):
    setters, reader = draw(st.sampled_from(STATES))
    change = st.builds(str.format, st.sampled_from(setters), st.integers(1, 7))
    line = st.builds(wrapped, st.sampled_from(WRAPPERS), change) | st.sampled_from(UNRELATED)
    cells = draw(st.lists(st.lists(line, min_size=1, max_size=3).map("\n".join), max_size=3))
    cells.insert(draw(st.integers(0, len(cells))), f"def f():\n return {reader}")
    return [LIBRARY_IMPORTS, *cells]


@contextmanager
def fresh_libraries():
    np.save("gen.npy", 0)
    size, method = np.getbufsize(), Fraction.limit_denominator
    try:
        with np.printoptions(), decimal.localcontext():
            yield
    finally:
        close_programs()
        np.setbufsize(size)
        Fraction.limit_denominator = method
        np.typecodes.pop("x", None)
        os.environ.pop("GEN", None)
        for name in INSTALLED:
            sys.modules.pop(name.removesuffix(".py"), None)


@settings(SEEDED, max_examples=400)
@given(notebooks_that_change_libraries())
def test_skipping_misses_no_change_to_a_library_or_a_file(scratch, monkeypatch, cells):
    if not (installed := scratch / "installed").exists():
        installed.mkdir()
        for name, text in INSTALLED.items():
            (installed / name).write_text(text)
        monkeypatch.syspath_prepend(installed)
    with fresh_libraries():
        namespace = {}
        for cell in cells:
            with suppress(ZeroDivisionError, IndexError, NameError):
                exec(cell, namespace)
        expected = namespace["f"]()
    with fresh_libraries():
        assert answer(cells, skips="always") == expected, "\n# Next cell\n".join(cells)


SCRAPS = [*"()[]{}'\"\\#:=%!?@\t\n\n\n\0\f", '"""', "    ", "def ", "f", "x", "if ", "%%time", "\r"]


@SEEDED
@given(st.lists(st.sampled_from(SCRAPS), max_size=25).map("".join))
def test_no_other_cell_can_spoil_an_answer(junk):
    function, _ = load([junk, "def answer():\n    return 42", junk], "answer")
    assert function() == 42
    assert load([junk, "pass"])[1].name == "f"
