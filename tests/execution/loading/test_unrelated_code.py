"""Code that the answer does not need may be slow, and need not even parse."""

import warnings

import pytest

from grader.execution.loading import needed_source, timing
from grader.execution.loading.skipping import Skipping
from grader.execution.loading.uploads import UploadFolder
from grader.execution.protocol import Wanted
from tests.execution.loading.uploads import ANSWER, answer, load, program, submission

ANSWER_WITH_STATE = """\
import numpy as np
TOL = 1e-6
POWER = {"error": 2}
class Model:
    def fit(self, x):
        self.x = x
        return self
def f(x=6.0):
    np.random.seed(0)
    return Model().fit(x).x ** POWER["error"] + round(TOL) + 6
"""

ENDLESS = [
    "while True:\n    pass",
    "while True: f()",
    "import time\nwhile True:\n    time.sleep(1)",
    "m = Model()\nfor epoch in range(10**9):\n    m.fit(np.ones(9))",
    "errors = []\nfor k in range(10**9):\n    errors = [np.linalg.norm(f(k) - TOL)]",
    "def train():\n    w = np.random.rand(3)\n    while True:\n        w[0] -= f()\nw = train()",
    "while True:\n    try:\n        f()\n    except:\n        pass",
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


@pytest.mark.parametrize("code", ENDLESS)
def test_a_slow_statement_that_cannot_matter_is_cut_short(code):
    function, located = load([ANSWER_WITH_STATE, code, "def g():\n    return 1"])
    assert (function(), located.has_skipped, located.notes) == (42, True, ())


TRAINING = {
    "torch": """
import torch, torch.nn.functional as F
from torch import nn
from tqdm.auto import tqdm
torch.manual_seed(0)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 1, dtype=torch.float32)
    def forward(self, x):
        return F.relu(self.layer(x))
net = Net().to(device)
for epoch in tqdm(range(10**9)):
    with torch.set_grad_enabled(True):
        net(torch.ones(2)).backward()
    with torch.no_grad():
        for p in net.parameters():
            p.data -= p.grad * f()
            p.grad = None
torch.save(net.state_dict(), "net.pt")""",
    "numpy": """
import os, sys, time, logging
os.makedirs("runs", exist_ok=True)
X, act, losses = np.c_[np.ones(3), np.random.randn(3)], np.tanh, np.zeros(0)
while True:
    with np.errstate(over="ignore"):
        losses = np.append(losses, act(X[:, np.newaxis] * np.pi).sum() - f())
    logging.info("%s", time.time())
    sys.stdout.flush()""",
}
AFTER_TRAINING = [
    "import warnings\nwarnings.filterwarnings('ignore')\nnp.set_printoptions(precision=8)",
    "import matplotlib.pyplot as plt\nplt.rcParams['font.size'] = 9\nplt.semilogy(losses)",
    "import not_installed\nnot_installed.log(losses)",
    "from check import check\ncheck(f)",
]


@pytest.mark.parametrize("code", TRAINING.values(), ids=TRAINING)
def test_a_training_run_with_the_usual_libraries_is_cut_short(code):
    student = program([ANSWER_WITH_STATE, code, *AFTER_TRAINING])
    with warnings.catch_warnings():
        [(function, located)] = student.load_together([Wanted("f")])
    assert (function(), located.has_skipped, student._slowness.endless) == (42, True, set())


def skips_the_loop(answer, inside="pass"):
    """Only reads the notebook, so it imports nothing."""
    imports = "import os, sys, platform, joblib, scipy, sklearn, torch\nimport pylab as plt"
    upload = UploadFolder(submission([imports, answer, f"for epoch in f():\n    {inside}"]))
    dependencies = upload.dependencies(upload.script(upload.sources[0]))
    skippable = Skipping(dependencies, ["f"], last_resort=False).skippable
    return any("epoch" in statement.names.binds for statement in skippable)


@pytest.mark.parametrize(
    ("result", "inside", "is_skipped"),
    [
        ("scipy.special.expit(1)", "plt.yscale('log')", True),
        ("sklearn.metrics.r2_score([1], [1])", "os.makedirs('runs')", True),
        ("scipy.special.expit(1)", "scipy.special.seterr(all='raise')", False),
        ("sklearn.metrics.r2_score([1], [1])", "sklearn.set_config(assume_finite=True)", False),
        ("sklearn.metrics.RocCurveDisplay.from_predictions([1], [1])", "plt.yscale('log')", False),
        ("plt.plot([1])", "plt.yscale('log')", False),
    ],
)
def test_an_answer_that_computes_with_scipy_or_sklearn_notices_only_their_settings(
    result, inside, is_skipped
):
    pytest.importorskip("sklearn")
    assert skips_the_loop(f"def f():\n    return {result}", inside) == is_skipped


@pytest.mark.parametrize(
    "code",
    [
        "print(epoch, file=sys.stderr)",
        "print(platform.python_version(), sys.getsizeof(epoch))",
        "print(torch.cuda.get_device_name(0), torch.cuda.max_memory_allocated())",
        "scaler = torch.cuda.amp.GradScaler()",
    ],
)
def test_reporting_on_a_training_run_does_not_make_it_needed(code):
    assert skips_the_loop(ANSWER, inside=code)


def test_a_seeding_function_that_sets_the_environment_is_not_taken_to_read_files():
    seeding = "def seed():\n    os.environ['PYTHONHASHSEED'] = '0'\n    {}\nseed()\n" + ANSWER
    assert skips_the_loop(seeding.format("pass"))
    assert not skips_the_loop(seeding.format("os.stat('runs')"))


def test_a_training_run_above_the_answer_is_cut_short_too():
    function, located = load(["import numpy as np", ENDLESS[0], ANSWER_WITH_STATE])
    assert (function(), located.has_skipped) == (42, True)


@pytest.mark.parametrize("change", ["K = 42", "global K; K = 42"])
def test_a_slow_statement_that_matters_is_run_to_its_end(change, monkeypatch):
    monkeypatch.setattr(timing, "SLOW_SECONDS", 0.0)
    slow = f"def wait():\n    sum(i for i in range(10**6))\n    {change}\n    return K\n"
    code = f"K = 0\nf = lambda: K\n{slow}{'K = ' * ('global' not in change)}wait()"
    assert answer(code) == 42


def test_nothing_is_skipped_in_a_quick_file(scratch):
    assert not load(f"{ANSWER}for name in 'a':\n    open(name, 'w').close()")[1].has_skipped
    assert (scratch / "a").exists()


def test_the_needed_source_leaves_out_other_functions():
    text = "import os\nK = 2\ndef g():\n    return K\ndef h():\n    return os\nprint(h())\n"
    assert needed_source(text, ["g"]) == "K = 2\ndef g():\n    return K\n"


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
    monkeypatch.setattr(timing, "LOAD_SECONDS", 0.2)
    if not has_timer:
        monkeypatch.delattr("signal.setitimer", raising=False)
    function, located = load(f"T = [0]\n{loop}\nK = 1\ndef f():\n    return T[0] * K")
    assert function() == 42
    assert "hw.py, line 2, which failed (it took too long" in located.notes[0]


def test_the_answer_may_plot_and_show_progress_without_the_libraries(not_installed):
    not_installed("matplotlib", "seaborn", "tqdm", "IPython", "numba")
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


def test_pylab_without_matplotlib(not_installed):
    not_installed("matplotlib", "pylab")
    assert answer(["%pylab inline\ndef f():\n    plot([1])\n    return sqrt(42 * 42)"]) == 42


def test_code_that_is_ready_for_a_missing_library_gets_no_stand_in(not_installed):
    not_installed("numba")
    assert answer("try:\n import numba\n K = 0\nexcept ImportError:\n K = 42\nf = lambda: K") == 42
