import numpy as np
import pytest

from tests.execution.sandbox.tasks import run, script, task, values

MATRIX = np.array([[2.0, 1.0], [1.0, 3.0]])
EIGH, SVD = "numpy.linalg.eigh", "numpy.linalg.svd"
HEAD = """
import functools, importlib, itertools, math, sys
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from numpy.linalg import eigh as renamed
bound = functools.partial(np.linalg.eigh, UPLO="L")
private = sys.modules[np.linalg.norm.__wrapped__.__globals__["__name__"]]
table = {"solver": np.linalg.eigh}
"""


def verdict(runner, forbidden, body, **options):
    result = run(
        runner, f"{HEAD}\ndef f(A):\n    {body}", MATRIX, forbidden=(forbidden,), **options
    )
    values(result)
    return result.forbidden


@pytest.mark.parametrize(
    ("forbidden", "body"),
    [
        (EIGH, "np.linalg.eigh(A)"),
        (EIGH, "renamed(A)"),
        (EIGH, "bound(A)"),
        (EIGH, "table['solver'](A)"),
        (EIGH, "getattr(np.linalg, 'ei' + 'gh')(A)"),
        (EIGH, "eval('np.linalg.eigh(A)', {'np': np, 'A': A})"),
        (EIGH, "list(map(np.linalg.eigh, [A]))"),
        (EIGH, "yield np.linalg.eigh(A)"),
        (EIGH, "private.eigh(A)"),
        (EIGH, "np.linalg._umath_linalg.eigh_lo(A)"),
        (EIGH, "getattr(np.linalg.eigh, '__wrapped__', np.linalg.eigh)(A)"),
        (EIGH, "ThreadPoolExecutor(1).submit(np.linalg.eigh, A).result()"),
        (EIGH, "np.vectorize(np.linalg.eigh, signature='(n,n)->(n),(n,n)')(A)"),
        (EIGH, "importlib.reload(private).eigh(A)"),
        (EIGH, "try: np.linalg.eigh(None)\n    except BaseException: pass"),
        (EIGH, "import scipy.linalg.lapack as lapack; lapack.dsyev(A)"),
        ("filecmp.clear_cache", "from filecmp import clear_cache; clear_cache()"),
        ("scipy.linalg.eig", "from scipy.linalg import eig; eig(A)"),
        ("scipy.linalg.eig", "importlib.import_module('scipy.linalg._decomp').eig(A)"),
        ("numpy.linalg", "np.linalg.inv(A)"),
        ("numpy.add", "np.add.reduce(A)"),
        ("math.sqrt", "math.sqrt(2)"),
        ("builtins.sorted", "sorted([2, 1])"),
        ("builtins.list.sort", "[2, 1].sort()"),
        ("numpy.ndarray.argsort", "A.argsort()"),
        ("itertools.permutations", "list(itertools.permutations('ab'))"),
        ("collections.Counter", "import collections; collections.Counter('ab')"),
        ("heapq", "from heapq import heappush; heappush([], 1)"),
        ("sklearn.cluster", "from sklearn.cluster import KMeans; KMeans(2)"),
    ],
)
def test_a_forbidden_call_is_caught(confined, forbidden, body):
    assert verdict(confined, forbidden, body) == forbidden


@pytest.mark.parametrize(
    ("forbidden", "body"),
    [
        (EIGH, "eigh = A @ A  # np.linalg.eigh(A)\n    return eigh"),
        (EIGH, "np.linalg.eigvalsh(A), np.linalg.eig(A)"),
        (SVD, "np.linalg.norm(A[:, :1], 2), np.linalg.matrix_rank(A)"),
        (SVD, "np.random.multivariate_normal([0, 0], A)"),
        (SVD, "np.random.default_rng().multivariate_normal(\n[0, 0],\nA\n)"),
        (EIGH, "import copy; copy.deepcopy(table)"),
        ("scipy.linalg.eigh", "np.linalg.eigh(A)"),
        ("numpy.prod", "np.random.randint(0, 5, size=(2, 2))"),
        ("builtins.sorted", "import statistics; statistics.median([2, 1])"),
        ("builtins.len", "print(A); return [A, list(range(9)), 'text']"),
        ("builtins.sum", "print(A); return A.sum()"),
        ("numpy.ndarray.sort", "np.unique(A)"),
        ("itertools.permutations", "assert not isinstance(A, itertools.permutations)"),
        ("filecmp.cmp", "assert 'filecmp' not in sys.modules"),
    ],
)
def test_innocent_code_is_not_accused(confined, forbidden, body):
    assert verdict(confined, forbidden, body) is None


def test_the_portable_runner_guards_too(portable):
    assert verdict(portable, EIGH, "renamed(A)") == EIGH


def test_a_preloaded_package_is_guarded(portable):
    body = "import scipy.linalg; scipy.linalg.eigh(A)"
    name = "scipy.linalg.eigh"
    assert verdict(portable, name, body, packages=("scipy.linalg",)) == name


def test_it_is_free_at_top_level_and_in_another_task(confined):
    source = """
    from numpy.linalg import svd

    TOP = svd([[2.0]])[1][0]

    def may(A): return svd(A)[1][0] > TOP
    def may_not(A): return TOP
    """
    tasks = [task("may", MATRIX), task("may_not", MATRIX, forbidden=(SVD,)), task("may", MATRIX)]
    results = confined.run(script(source), tasks)
    assert [(values(r), r.forbidden) for r in results] == [
        ([True], None),
        ([2], None),
        ([True], None),
    ]


def test_handing_in_the_forbidden_function_itself_is_caught(confined):
    source = "import numpy as np\nf = np.linalg.eigh"
    assert run(confined, source, MATRIX, forbidden=(EIGH,)).forbidden == EIGH


def test_a_crash_does_not_erase_the_record(confined):
    source = "import os, numpy as np\ndef f(A): np.linalg.eigh(A); os._exit(0)"
    assert run(confined, source, MATRIX, forbidden=(EIGH,)).forbidden == EIGH
