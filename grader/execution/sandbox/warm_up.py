"""Using the executor and each library once in the warm interpreter.

A first use imports modules and fills caches, and every child would otherwise repeat that work.
"""

import io
import os
import pickle
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module

import numpy as np

from ..protocol import Call, Task, Trial, Wanted
from ..runtime.arguments import pack
from ..runtime.drawing import Drawing
from ..runtime.patches import Patches
from ..runtime.request import request
from ..runtime.sender import Sender
from ..runtime.session import Session
from ..submission.records import Submission
from .launch import import_packages

# Small modules that answers often import, and that NumPy itself imports only on demand.
_COMMON = ("copy", "dataclasses", "heapq", "typing", "numpy.fft", "numpy.ma", "encodings.ascii")
_SCRIPT = """
%matplotlib inline
import numpy as np

def idioms(x, n):
    whole, small = np.arange(n), x.astype(np.uint8).astype(float)
    gaps = np.abs(x[:, None] - small[None]) ** 2 + np.sqrt(np.ones(n)) * np.zeros((n, n)) / n
    chosen = gaps.sum(axis=2).argmin(axis=1) == whole
    y = np.array(x, dtype=float).copy()
    y[0] = y[chosen].mean(axis=0) if np.any(chosen) and np.all(y >= 0) else np.mean(y)
    y -= np.outer(y[0], np.dot(y, y[0])) ** 3 - np.where(y < 1, y, -y).T.reshape(-1, n)
    header = np.argsort(np.linalg.norm(y, axis=1))[::-1]
    return np.sum(y[:, header]) / (y[0] @ y @ y[1] + np.max(x)), np.argmax(np.sort(header)), n * n

def works(matrix, count):
    print(count)
    u, s, vt = np.linalg.svd(matrix)
    start = np.random.default_rng().normal(size=len(s)) + np.random.randn(len(s))
    labels = np.unique(np.argmin(matrix @ matrix.T, axis=1))
    return u @ vt, float(np.linalg.norm(start)), [labels, np.allclose(s, s.mean()), count]

def fails(matrix, count):
    return matrix[count]
"""
# Python specialises code after some runs, which in a child would mean copying its pages.
_ROUNDS = 10


def warm_up() -> None:
    """Run a few tasks on a made-up upload."""
    import_packages(_COMMON)
    # A product this large makes BLAS map its buffer, which then counts as the baseline's memory.
    np.ones((128, 128)) @ np.ones((128, 128))
    arguments = pack((np.eye(3), 3), {})
    tasks = [
        Task(
            (Wanted(name),), (Call(Trial((name,)), arguments, 0),), forbidden=("numpy.linalg.eigh",)
        )
        for name in ("idioms", "works", "fails")
    ]
    message = b"".join(request(Submission.of_script(_SCRIPT), tasks))
    with open(os.devnull, "wb") as nowhere, Patches() as patches:  # noqa: PTH123
        session = Session(tasks[0].forbidden, Sender(nowhere.fileno()), patches)
        for _ in range(_ROUNDS):
            requests = io.BytesIO(message)
            submission, headers = pickle.load(requests)
            session.set_submission(submission)
            session.perform(headers, requests)


def warm_up_libraries(packages: Iterable[str]) -> None:
    for package in {name.partition(".")[0] for name in packages} & _FIRST_USES.keys():
        # A library that fails here will do so again in the child, where it is reported.
        with suppress(Exception):
            _FIRST_USES[package]()


@cache
def _use_torch() -> None:
    """An optimiser imports PyTorch's compiler, which takes as long as PyTorch itself.

    There is no backward pass: with a GPU it starts threads, after which no fork can run one.
    """
    torch = import_module("torch")
    model = torch.nn.Linear(2, 2)
    torch.nn.functional.mse_loss(model(torch.ones(1, 2)), torch.ones(1, 2))
    optimiser = torch.optim.Adam(model.parameters())
    for parameter in model.parameters():
        parameter.grad = torch.ones_like(parameter)
    optimiser.step()
    optimiser.zero_grad()


@cache
def _use_matplotlib() -> None:
    """Loads the fonts, the parser of maths and the writer of PNG files."""
    pyplot, drawing = import_module("matplotlib.pyplot"), Drawing()
    with drawing.recording():
        pyplot.plot([0, 1], "o-", label="$x^2$")
        pyplot.legend()
        pyplot.savefig(io.BytesIO())
    drawing.plot()
    # A notebook draws without being recorded, which loads the backend.
    pyplot.close(pyplot.figure())


@cache
def _use_pandas() -> None:
    """Loads the modules that read, group, print and write a table."""
    table = import_module("pandas").read_csv(io.StringIO("key,value\na,1\nb,2\n"))
    str(table.groupby("key").mean().sort_values("value").reset_index().describe())
    table.to_csv()


_FIRST_USES: dict[str, Callable[[], None]] = {
    "torch": _use_torch,
    "matplotlib": _use_matplotlib,
    "pandas": _use_pandas,
}
