"""Concurrent code gives its results, though no process can be started."""

import pytest

from grader.execution.sandbox import open_runner
from grader.execution.sandbox.preloading import imports_in, modules_to_preload, preload
from tests.execution.sandbox.tasks import run, values

START = """
import asyncio, multiprocessing as mp, multiprocessing.pool
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
SEEN = []
def double(v):
    SEEN.append(v)
    return 2 * v
def set_up(v):
    global K
    K = v
def get_k(): return K
async def later(v):
    await asyncio.sleep(0.001)
    return await asyncio.to_thread(double, v)
async def both(): return sum(await asyncio.gather(later(20), later(1)))
def f():
"""
BODIES = [
    "return asyncio.run(both())",
    "with mp.Pool(2) as p: return sum(p.map(double, [20, 1])) + len(SEEN)",
    "with mp.get_context('spawn').Pool() as p: return sum(p.imap(double, [20, 1], chunksize=2))",
    "with mp.Pool(2, set_up, (42,)) as p: return p.apply_async(get_k).get(timeout=1)",
    "with mp.Pool() as p: return sum(p.starmap(pow, [(6, 2), (6, 1)], 1))",
    "with mp.pool.ThreadPool() as p: return sum(p.map(lambda v: 2 * v, [20, 1]))",
    "with ThreadPoolExecutor() as p: return sum(p.map(double, [20, 1]))",
    "with ProcessPoolExecutor() as p: return next(as_completed([p.submit(double, 21)])).result()",
]


@pytest.mark.parametrize("body", BODIES)
def test_pools_and_event_loops_work(confined, body):
    assert values(run(confined, f"{START}    {body}", calls=2)) == [42, 42]


def test_the_self_check_has_the_same_pools(portable):
    assert values(run(portable, f"{START}    {BODIES[2]}")) == [42]


def test_a_job_that_a_real_pool_could_not_send_fails(confined):
    result = run(confined, f"{START}    return mp.Pool().map(lambda v: v, [1])")
    assert "<lambda>" in result.outcomes[0].raised.message


@pytest.mark.usefixtures("confined")
def test_a_data_loader_gives_its_batches_without_workers():
    pytest.importorskip("torch")
    code = """
        from torch.utils.data import DataLoader
        def f():
            loader = DataLoader(range(4), 2, num_workers=2, persistent_workers=True)
            return [batch.tolist() for batch in loader]
    """
    # A runner of its own, so that the others' forks stay small.
    with open_runner() as runner:
        assert values(run(runner, code)) == [[[0, 1], [2, 3]]]


def test_an_upload_chooses_what_to_preload_only_among_known_libraries(monkeypatch):
    code = "import antigravity, matplotlib.pyplot as plt\nimport tqdm.__main__\nfrom own import x"
    imported = []
    monkeypatch.setattr("importlib.import_module", imported.append)
    preload(modules_to_preload(imports_in(code), (), ()), ())
    assert imported == [
        *("matplotlib", "matplotlib.animation", "matplotlib.pyplot"),
        *("tqdm", "tqdm.auto", "tqdm.notebook"),
    ]
