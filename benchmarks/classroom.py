"""A made-up class for the headline assignment: every submission differs, and half is wrong.

A third of the students leave a `print` in each answer. Nobody shares their outcomes, so each of
those answers is judged and diagnosed afresh.
"""

import json
import random
from dataclasses import dataclass
from pathlib import Path

# Each answer, and edits that make it wrong without making it cheaper.
ANSWERS = {
    "storage_counts": (
        """def storage_counts(n, d, k):
    raw_ID = n * d
    return raw_ID, k * (n + d)""",
        [("k * (n + d)", "k * n"), ("k * (n + d)", "n + d"), ("k * (n + d)", "k * n + d + 1")],
    ),
    "projection": (
        """def project(x, w):
    proxy_ID = (x @ w) / (w @ w) * w
    return proxy_ID, np.sum((x - proxy_ID) ** 2)""",
        [(" / (w @ w)", ""), ("** 2)", "** 2) ** 0.5"), ("(w @ w)", "np.sum(abs(w))")],
    ),
    "power_iteration": (
        """def power_iteration(M, num_iters):
    v_ID = np.ones(len(M))
    for _ in range(num_iters):
        v_ID = M @ v_ID
        v_ID = v_ID / np.linalg.norm(v_ID)
    return v_ID @ M @ v_ID, v_ID""",
        [
            ("v_ID @ M @ v_ID", "v_ID @ v_ID"),
            ("norm(v_ID)", "norm(v_ID, 1)"),
            (", v_ID", ", abs(v_ID)"),
        ],
    ),
    "msp": (
        """def msp(X, A0, num_iters):
    A_ID = A0
    for _ in range(num_iters):
        U, _, Vt = np.linalg.svd((A_ID @ X) ** 3 @ X.T)
        A_ID = U @ Vt
    return A_ID""",
        [("U @ Vt", "U @ Vt.T"), ("return A_ID", "return A_ID.T"), ("** 3", "** 5")],
    ),
    "kmeans_vq": (
        """def nearest_ID(x, c):
    return ((x[:, None] - c[None]) ** 2).sum(axis=2).argmin(axis=1)


def kmeans_vq(pixels, init, num_iters):
    x, c = pixels.astype(float), init.astype(float)
    for _ in range(num_iters):
        codes = nearest_ID(x, c)
        for j in range(len(c)):
            if np.any(codes == j):
                c[j] = x[codes == j].mean(axis=0)
    return c, nearest_ID(x, c)""",
        [
            ("((x[:, None] - c[None]) ** 2)", "abs(x[:, None] - c[None])"),
            ("return c,", "return c.round(),"),
            ("mean(axis=0)", "mean(axis=0) + 1"),
        ],
    ),
}


@dataclass(frozen=True)
class Student:
    id: str
    cells: dict[str, str]
    right: frozenset[str]

    @property
    def script(self) -> str:
        return "\n\n\n".join(["import numpy as np", *self.cells.values()]) + "\n"


def make_class(size: int, wrong_share: float = 0.5) -> list[Student]:
    chance = random.Random(0)
    students = []
    for number in range(size):
        cells, right = {}, set()
        for exercise, (code, slips) in ANSWERS.items():
            if chance.random() < wrong_share:
                code = code.replace(*chance.choice(slips))
            else:
                right.add(exercise)
            if number % 3 == 2:
                code = "    print(ID)\n    return".join(code.rsplit("    return", 1))
            cells[exercise] = code.replace("ID", str(number))
        students.append(Student(f"s{number:05}", cells, frozenset(right)))
    return students


def code_cell(source: str, **fields: object) -> dict[str, object]:
    empty = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    return {**empty, "source": source, **fields}


def write_notebook(path: Path, cells: list[dict[str, object]]) -> None:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, indent=1))


def write_class(folder: Path, students: list[Student]) -> Path:
    for student in students:
        sources = ["import numpy as np", *student.cells.values()]
        write_notebook(folder / f"{student.id}.ipynb", [code_cell(code) for code in sources])
    return folder
