"""A function that works after its file has run works here too, whatever is skipped."""

import pytest

from tests.execution.loading.uploads import answer

GET_T = "\ndef f():\n    return T[0]\n"
GET_X = "\ndef f():\n    return X\n"

MUTATIONS = {
    "subscript": "T[0] = 42",
    "method": "T.insert(0, 42)",
    "method whose result is used": "T.append(42)\nfirst = T.pop(0)",
    "alias": "a = T\na[0] = 42",
    "augmented alias": "a = T\nT.clear()\na += [42]",
    "loop variable": "for t in (T, []):\n    t.insert(0, 42)",
    "container": "box = {'t': T}\nbox['t'][0] = 42",
    "put in a container": "box = []\nbox.append(T)\nbox[0][0] = 42",
    "argument": "def fill(t):\n    t[0] = 42\nfill(T)",
    "argument, with a result": "def fill(t):\n    t[0] = 42\n    return 1\nn = fill(T)",
    "inside print": "def fill():\n    T[0] = 42\nprint(fill())",
    "two calls deep": "def a():\n    T[0] = 42\ndef b():\n    a()\nb()",
    "function under another name": "def a():\n    T[0] = 42\nb = a\nb()",
    "function in a list": "def a():\n    T[0] = 42\njs = []\njs.append(a)\nfor j in js:\n j()",
    "callback": "def a(v):\n    T[0] = v\nr = list(map(a, [42]))",
    "lambda": "put = lambda v: T.insert(0, v)\nr = put(42)",
    "returned": "def get():\n    return T\nget()[0] = 42",
    "returned and kept": "def get():\n    return T\nt = get()\nt[0] = 42",
    "default argument": "def a(t=T):\n    t[0] = 42\na()",
    "bound method": "put = T.insert\nput(0, 42)",
    "partial": "import functools\np = functools.partial(T.insert, 0)\np(42)",
    "held by an object": (
        "class H:\n def __init__(self, t): self.t = t\n def sum(self): self.t[0] = 42\n"
        "h = H(T)\nr = h.sum()"
    ),
    "comprehension": "[T.insert(0, v) for v in [42]]",
    "library function": "import operator\noperator.setitem(T, 0, 42)",
    "heap": "import heapq\nT.append(42)\nsmallest = heapq.heappop(T)",
    "unbound method": "list.insert(T, 0, 42)",
    "decorator": "def note(g):\n    T[0] = g()\n@note\ndef g():\n    return 42",
    "class body": "class A:\n    T[0] = 42",
    "subclass hook": "class A:\n def __init_subclass__(cls): T[0] = 42\nclass B(A): pass",
    "context manager": (
        "import contextlib\n@contextlib.contextmanager\ndef c():\n T[0] = 42\n yield\n"
        "with c():\n pass"
    ),
    "generator": "def g():\n T[0] = 42\n yield\nfor _ in g():\n pass",
    "while": "n = 0\nwhile True:\n n += 1\n T[0] += 1\n if n == 42:\n  break",
    "continue": "for i in range(50):\n if i > 42:\n  continue\n T[0] = i",
    "value from the last turn": "v = 0\nfor i in range(2):\n T[0] = v\n v = 42",
    "assert": "assert T.insert(0, 42) is None",
    "exec": "exec('T[0] = 42')",
    "globals": "globals()['T'][0] = 42",
    "library call whose result is used": "import operator\nn = operator.setitem(T, 0, 42)",
    "property": "class A:\n @property\n def p(self): T[0] = 42\na = A()\nx = a.p",
    "operator": "class A:\n def __neg__(self): T[0] = 42\na = A()\nx = -a",
    "bound with another name": "T = U = [0]\nU[0] = 42",
    "shared by a sum": "L = [T]\nM = L + []\nM[0][0] = 42",
    "not below a failure": "f = lambda: T[0]\nT[0] = 42\nx = 1 / 0\nT[0] = 0",
}

DEFINITIONS = {
    "global statement": "def setup():\n    global X\n    X = 42\nsetup()",
    "main function": "def main():\n global X\n X = 42\nif __name__ == '__main__':\n main()",
    "main guard": "X = 0\nif __name__ == '__main__':\n    X = 42",
    "branch": "import sys\nif sys.maxsize < 0:\n X = 0\nelif True:\n X = 42\nelse:\n X = 1",
    "branch not taken": "X = 42\nif False:\n    X = 0",
    "optional import": "X = 42\ntry:\n import not_installed\n X = 0\nexcept ImportError:\n pass",
    "handler": "try:\n import not_installed\nexcept ImportError:\n X = 42",
    "else and finally": "try:\n a = 1\nexcept OSError:\n a = 0\nelse:\n b = 41\nfinally:\n X = a+b",
    "with": "import io\nwith io.StringIO('42') as s:\n    X = int(s.read())",
    "match": "match [42]:\n    case [X]:\n        pass",
    "walrus": "print(X := 42)",
    "walrus in a comprehension": "r = [X := v for v in (0, 42)]",
    "loop variable": "for X in range(43):\n    pass",
    "unpacking": "a, (X, *b) = 1, (42, 3)",
    "annotated": "X: Missing = 42\nX: int",
    "not below a failure": "f = lambda: X\nX = 42\ny = [][0]\nX = 0",
    "random state": (
        "import random\nrandom.seed(1)\nfor i in range(3): random.random()\n"
        "X = random.random() + 42 - 0.2550690257394217"
    ),
    "earlier value": "a = 42\nX = a\na = 0",
    "value at the call": "def g():\n return a\na = 42\nX = g()\na = 0",
    "deleted helper": "a = 42\nX = a\ndel a",
    "globals": "globals()['X'] = 42",
    "globals update": "globals().update(X=42)",
    "exec": "a = 40\nexec('X = a + 2')",
    "eval": "a = 42\nX = eval('a')",
    "computed name": "size_1 = 42\nX = globals()[f'size_{1}']",
    "own module": "import sys\nsetattr(sys.modules[__name__], 'X', 42)",
    "star import": "from math import *\nX = floor(42.5)",
    "star import over a builtin": "from numpy import *\nX = sum([[40, 2]])",
    "submodule": "import xml.dom\nimport xml.sax\nX = xml.dom.Node.ELEMENT_NODE + 41",
    "view": "import numpy as np\nA = np.zeros((2, 2))\nA.T[0].fill(21)\nX = A.sum()",
    "out": "import numpy as np\nA = np.zeros(1)\nr = np.add(40, 2, out=A)\nX = A[0]",
    "in place": "import numpy as np\nA = np.zeros((2, 2))\nnp.fill_diagonal(A, 21)\nX = A.sum()",
    "seed": "import random\nrandom.seed(1)\nX = random.random() - random.Random(1).random() + 42",
    "file": "with open('x', 'w') as s:\n s.write('42')\nwith open('x') as s:\n X = int(s.read())",
    "gradient": (
        "import torch\nx = torch.tensor(21.0, requires_grad=True)\n"
        "y = x**2\ny.backward()\nX = x.grad"
    ),
    "iterator": "it = iter([0, 42])\nskipped = next(it)\nX = next(it)",
    "class attribute": "class C:\n    v = 0\nC.v = 42\nX = C.v",
    "class method": "class C:\n @classmethod\n def put(cls): cls.v = 42\nC.put()\nX = C.v",
    "closure": (
        "def make():\n n = 40\n def up():\n  nonlocal n\n  n += 1\n  return n\n return up\n"
        "up = make()\nup()\nX = up()"
    ),
    "memory in a default": "def g(seen=[]):\n seen.append(21)\n return sum(seen)\ng()\nX = g()",
    "arguments": (
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('--x', default=42)\n"
        "X = p.parse_args().x"
    ),
    "prompt with a default": "X = int(input('X? ') or 42)",
    "pause": "import time\ndef g():\n time.sleep(30)\n return 42\nX = g()",
    "await": "async def g():\n    return 42\nX = await g()",
    "failed replacement": "X = 42\nX = open('missing.txt').read()",
    "failed replacement of a copy": "a = 40\nX = a\na = 2\nX = open('missing.txt')\nX += a",
    "long sum": "X = " + "0 + " * 400 + "42",
    "failure after the setting": "def s():\n global X\n X = 42\n open('missing.txt')\ns()",
}

FUNCTIONS = {
    "class set by a function": (
        "class C:\n k = 0\ndef s(c):\n c.k = 42\ns(C)\ndef f():\n return C().k"
    ),
    "subclasses": "class B: pass\nclass C(B):\n k = 42\nf = lambda: B.__subclasses__()[0].k",
    "folder made for it": (
        "import os\nfor d in 'a': os.mkdir(d)\ndef f():\n open('a/b', 'w').close()\n return 42"
    ),
    "not below an exit": "def f():\n return 42\nraise SystemExit\ndef f():\n return 0",
    "lambda": "f = lambda: K\nK = 42",
    "other name": "def mine():\n    return 42\nf = mine",
    "made by a function": "def make(v):\n    return lambda: v + K\nf = make(40)\nK = 2",
    "callable object": "class F:\n    def __call__(self):\n        return 42\nf = F()",
    "bound method": "class F:\n    def g(self):\n        return 42\nf = F().g",
    "decorated": "def twice(g):\n return lambda: 2 * g()\n@twice\ndef f():\n return 21",
    "wrapped later": "import functools\ndef f():\n return 42\nf = functools.cache(f)",
    "decorator with a memory": (
        "def first(g):\n seen = []\n return lambda v=0: seen.append(v) or seen[0]\n"
        "@first\ndef f(): return 0\nf(42)"
    ),
    "attribute set under another name": "def f():\n    return f.v\ng = f\ng.v = 42",
    "attribute": "def f():\n    return f.v\nf.v = 42",
    "list in an attribute": "def f():\n return f.v[-1]\nf.v = [0]\nf.v.append(42)",
    "inner list shared by a sum": "L = [[0]]\nM = L + []\nM[0][0] = 42\nf = lambda: L[0][0] + 0",
    "import below a failure": (
        "from math import floor as g\nf = lambda: g(42.5)\nx = 1 / 0\nfrom math import ceil as g"
    ),
    "variable in a query": (
        "import pandas as pd\nK = 41\nf = lambda: pd.DataFrame({'a': [42]}).query('a > @K').a[0]"
    ),
    "attribute set by a call": "def tag(g):\n g.v = 42\ndef f():\n return f.v\ntag(f)",
    "helper below": "def f():\n    return g()\ndef g():\n    return 42",
    "helper redefined": "def g():\n return 0\ndef f():\n return g()\ndef g():\n return 42",
    "helper emptied": "def g():\n 1 / 0\ndef g():\n pass\ndef f():\n g()\n return 42",
    "default": "K = 42\ndef f(k=K):\n    return k\nK = 0",
    "registry": "R = {}\ndef r(g):\n R[0] = g\n@r\ndef g():\n return K\nK = 42\nf = lambda: R[0]()",
    "stored function": "R = {}\nR[0] = lambda: K\nK = 42\ndef f():\n    return R[0]()",
    "dispatch": (
        "from functools import singledispatch\n@singledispatch\ndef g(x): return 0\n"
        "@g.register\ndef _(x: int): return 42\ndef f(): return g(1)"
    ),
    "dataclass": (
        "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\nclass C:\n"
        " k: ClassVar[int] = 2\n v: int\ndef f(): return C(40).v + C.k"
    ),
    "missing annotation": "def f(x: torch.Tensor = None) -> List[int]:\n    return 42",
    "missing field type": (
        "from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\n"
        "class C:\n v: Tensor\ndef f(): return C(42).v"
    ),
    "under try": "try:\n from fast import f\nexcept ImportError:\n def f():\n  return 42",
    "under the main guard": "if __name__ == '__main__':\n input()\n exit()\n def f(): return 42",
    "by exec": "exec('def f(): return 42')",
    "declared global": "def s():\n    global f\n    def f():\n        return 42\ns()",
    "many names": "".join(f"a{i} = {i}\n" for i in range(300))
    + f"def f():\n    return [{', '.join(f'a{i}' for i in range(300))}][-1] - 257",
}


@pytest.fixture(params=["never", "always"])
def skips(request):
    return request.param


@pytest.mark.parametrize("code", MUTATIONS.values(), ids=MUTATIONS)
def test_a_global_is_changed_in_place(code, skips):
    assert answer(f"T = [0]\n{code}{GET_T}", skips=skips) == 42


@pytest.mark.parametrize("code", DEFINITIONS.values(), ids=DEFINITIONS)
def test_a_global_is_defined(code, skips):
    assert answer(code + GET_X, skips=skips) == pytest.approx(42)


@pytest.mark.parametrize("code", FUNCTIONS.values(), ids=FUNCTIONS)
def test_the_function_is_defined(code, skips):
    assert answer(code, skips=skips) == 42


def test_cells_that_were_run_in_another_order(skips):
    cells = ["X = T[0] + K", "def f():\n    return X", "T = []\nT.append(40)", "K = 2"]
    assert answer(cells, skips=skips) == 42


def test_a_module_that_the_file_writes_and_then_imports(skips):
    name = f"written_{skips}"
    code = f"with open('{name}.py', 'w') as s:\n s.write('X = 42')\nfrom {name} import X"
    assert answer(code + GET_X, skips=skips) == 42


def test_a_name_put_among_the_builtins(skips, monkeypatch):
    monkeypatch.setattr("builtins.X", 0, raising=False)
    assert answer(f"import builtins\nbuiltins.X = 42{GET_X}", skips=skips) == 42


def test_the_last_results_of_a_notebook(skips):
    assert answer(["40", "1 + 1", "None", "X = _ + __", GET_X], skips=skips) == 42


def test_an_error_ends_its_cell_and_no_other(skips):
    assert answer(["X = 0", "X = 40\nopen('absent')\nX = 0", "X += 2", GET_X], skips=skips) == 42


def test_a_repair_goes_on_past_a_failing_line_in_a_loop(skips):
    code = "T = []\nfor k in (40, 2):\n    plot(history)\n    T.append(k)\nf = lambda: sum(T)"
    assert answer(code, skips=skips) == 42
