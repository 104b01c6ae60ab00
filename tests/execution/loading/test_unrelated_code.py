"""Code that the answer does not need is never run, and need not even parse."""

import pytest

from grader.execution.loading import needed_source
from tests.execution.loading.uploads import ANSWER, answer, load

USES_STATE = """\
import numpy as np
TOL = 1e-6
W = np.ones(3)
rng = np.random.default_rng(0)
class Model:
    def fit(self, x):
        self.x = x
        return self
def f(x):
    np.random.seed(0)
    x /= np.linalg.norm(W) + TOL + rng.normal()
    return Model().fit(x).x
"""

UNRELATED = [
    "import torch",
    "import matplotlib.pyplot as plt\nplt.plot(W)\nplt.show()",
    "from sklearn.datasets import *",
    "x = np.load('missing.npy')\nprint(f(x))",
    "while True:\n    pass",
    "for i in range(10**9):\n    f(np.ones(3))",
    "assert np.allclose(f(W * 2), W)",
    "from check import check\ncheck(f)",
    "A = rng.normal(size=(9999, 9999))\nA[0] = TOL",
    "m = Model()\nm.fit(np.ones(9))",
    "errors = []\nfor k in range(9):\n    errors.append(np.linalg.norm(W - k))",
    "def experiment(tol):\n    np.random.seed(1)\n    return f(tol)\nexperiment(TOL)",
    "norm = linalg = fit = slow()",
    "import os\nos.chdir('/content/drive')",
    "V = np.array(W)\nV[0] = 2",
    "print(W.shape, W.sum(), globals())\nW.mean()",
]

UNPARSABLE = [
    "def g(x)\n    return x",
    "print 'done'",
    "x = (1,\ny = [2",
    "print(g(1)))",
    "s = 'unclosed",
    'def g():\n    """Unclosed.\n    return 1',
    "def g():\nreturn 1",
    "for i in range(3):",
    "return 1",
    "break",
    "def g(a, a): pass",
    "else:\n    pass",
    "Here is my answer, isn't it “nice”?",
    "```python",
    "<<<<<<< HEAD",
    "pip install numpy",
    "%matplotlib inline\n!pip install it's (broken\nfiles = !ls\nnp.sum?\n??np.sum",
    "if True:\n    !ls\n    %cd ..",
    "x = " + "(" * 500 + ")" * 500,
    "x = " + "1 + " * 5000 + "1",
    "x = 1\0",
]


@pytest.mark.parametrize("code", UNRELATED)
def test_it_is_left_out_of_the_slice(code):
    assert needed_source(USES_STATE + code, ["f"]) == needed_source(USES_STATE, ["f"])


@pytest.mark.parametrize(
    "definition",
    [
        "def mine(x):\n    x /= 2\nf = mine",
        "f = lambda x: x.sort()",
        "import math\nTOL = 0.1\ndef f(x, tol=TOL, kind=float, step=math.pi):\n    x /= 2",
        "import functools\n@functools.lru_cache(maxsize=9)\ndef f(x):\n    x /= 2",
        "def loud(g):\n    return lambda x: print(g(x))\n@loud\ndef f(x):\n    x /= 2",
    ],
)
def test_calls_of_a_function_without_state_are_left_out(definition):
    trial = "\nx = load()\nf(x)\ny = f(x)\ny[0] = f.__name__"
    assert needed_source(definition + trial, ["f"]) == needed_source(definition, ["f"])


def test_a_slice_keeps_only_the_needed_part_of_a_block():
    text = "T = slow()\nT = []\nfor i in range(3):\n    plot(i)\n    T.append(i)\nprint(T)\n"
    assert needed_source(text, ["T"]) == "T = []\nfor i in range(3):\n    T.append(i)\n"


def test_a_replaced_definition_brings_nothing_with_it():
    assert needed_source(f"import torch\ndef f():\n    return torch\n{ANSWER}", ["f"]) == ANSWER


@pytest.mark.parametrize("junk", UNPARSABLE, ids=lambda junk: repr(junk[:20]))
@pytest.mark.parametrize("as_upload", [str, lambda cell: [cell]], ids=["script", "cell"])
def test_it_need_not_parse(junk, as_upload):
    answer_with_docstring = 'def f():\n    """Doc."""\n    return (K\n% 100)'
    assert answer(as_upload(f"{junk}\nK = 142\n{junk}\n{answer_with_docstring}\n{junk}\n")) == 42


@pytest.mark.parametrize(
    "cell",
    [
        f"%%time\n{ANSWER}",
        f"\n%%capture out\n{ANSWER}",
        "%time K = 42\ndef f():\n    return K",
        "K = %time 42\ndef f():\n    return K",
        "%pylab inline\ndef f():\n    plot([1])\n    return sqrt(42 * 42)",
        "  def f():\n      return 42\n  f()",
        "def f():\n\xa0\xa0\xa0\xa0return\xa042\u200b",
        "def f():\n\tk = 42\n    return k",
        "def f():\n        k = 42\n\treturn k",
        f"    print(1)\n{ANSWER}",
        "def twice(g):\n    return lambda: 2 * g()\nprint((1)\n@twice\ndef f():\n    return 21",
        ">>> def f():\n...     return 42",
        f"{ANSWER}  print(f())",
        "K = 42\n   print(K)\ndef f():\n    return K",
        "def f():\n    !ls\n    return 42",
        'def f():\n    return len("""\n%d\n!""") + 37\n%ls',
        "if __name__ == '__main__':\n    K = 42\n    print K\ndef f():\n    return K",
        "get_ipython().run_cell_magic('time', '', 'def f():\\n    return 42\\n')",
    ],
)
def test_what_ipython_accepts_or_copying_leaves(cell):
    assert answer([cell]) == 42


def test_cells_in_other_languages_define_nothing():
    assert answer([ANSWER, "%%bash\nf=1", "%%timeit\ndef f():\n    return 0"]) == 42


@pytest.mark.parametrize(
    "loop",
    [
        "for i in range(10**8):\n    T[0] = 42",
        "for i in range(3):\n try:\n  for j in range(10**8): T[0] = 42\n except: pass",
    ],
)
@pytest.mark.parametrize("has_timer", [True, False], ids=["unix", "windows"])
def test_a_needed_statement_that_loops_is_stopped(loop, has_timer, monkeypatch):
    if not has_timer:
        monkeypatch.delattr("signal.setitimer", raising=False)
    function, located = load(f"T = [0]\n{loop}\nK = 1\ndef f():\n    return T[0] * K")
    assert function() == 42
    assert "hw.py, line 2, which failed (it was stopped after" in located.notes[0]


def test_the_answer_may_plot_and_show_progress():
    code = """
        import matplotlib
        import matplotlib.pyplot as plt
        import seaborn as sns, tqdm.auto
        from IPython.display import clear_output
        from numba import njit
        from tqdm import trange

        @njit(cache=True)
        def add(a, b):
            return a + b

        def f():
            matplotlib.use("Agg")
            plt.rcParams["figure.figsize"] = (4, 3)
            fig, (left, middle, right) = plt.subplots(1, 3)
            line, = left.plot([1, 2])
            counts, edges, bars = plt.hist([1, 2], bins=2)
            for ax in plt.subplots(2, 2)[1].flat:
                sns.heatmap([[1]], ax=ax).set_title("A")
            with tqdm.auto.tqdm(total=2) as bar:
                bar.update(1)
                bar.set_description("working")
            low, high = left.get_xlim()
            plt.text(max(abs(low), 1), 1 / high**2, f"{low:.2f} {int(high)} {float(round(low))}")
            display(fig)
            clear_output(wait=True)
            plt.show()
            return add(sum(trange(5)) + sum(tqdm.tqdm([10, 20])), counts.sum())
    """
    assert answer(code) == 42
