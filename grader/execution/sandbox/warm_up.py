"""A run on made-up code in the warm interpreter, so that no child pays for a first time."""

import io
import os
import pickle

import numpy as np

from ..protocol import Call, Task, Trial, Wanted
from ..runtime.arguments import pack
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
            session.admit(submission)
            session.perform(headers, requests)
