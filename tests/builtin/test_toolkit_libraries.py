"""The built-in exercises on tables, figures, draws, PyTorch and cost, in use."""

import nbformat
import pytest
from nbclient import NotebookClient

from grader import Course, Grader
from grader.execution.sandbox import open_runner
from grader.execution.sandbox.support import can_confine
from grader.grading.reveal import revealed
from grader.report.text import feedback_text
from tests.handout.students import build, python

IDS = [
    *("variance_table", "scree_plot", "next_centre", "autoencoder"),
    *("train_autoencoder", "l4_loss", "pairwise_distances"),
]
PLOT = """\
import matplotlib.pyplot as plt, numpy as np
plt.plot([5, 6], [7, 8])
def scree_plot(v):
    plt.scatter(np.arange(len(v)) + {first}, v.cumsum() / v.sum())
    plt.gca().set(xlabel="<k>", ylabel="share")
    plt.savefig("scree.png")
    plt.show()
"""
MODULE = """\
from torch import nn
class Autoencoder({base}):
    def __init__(self, d, k):
        super().__init__()
        self.encoder, self.decoder = nn.Linear(d, k, bias=False), nn.Linear(k, d, bias=False)
    def forward(self, x):
        return self.decoder(self.encoder(x){cut})
"""
DRAW = """\
import numpy as np
def next_centre(X, centres):
    weights = np.linalg.norm(X[:, None] - centres, axis=2).min(axis=1) ** {power}
    return np.random.default_rng().choice(len(X), p=weights / weights.sum())
"""
DISTANCES = """\
def pairwise_distances(X, Y):
    from scipy.spatial.distance import cdist
    return cdist(X, Y, {metric})
"""
LOOP = DISTANCES.format(metric="lambda x, y: (x - y) @ (x - y)")
TABLE = """\
def variance_table(df):
    table = df.var(numeric_only=True).nlargest(99).to_frame("variance")
    return table.assign(share=table / table.sum()).reset_index()
"""
IMPORTS_NOTHING = """\
import sys, torch
def train_autoencoder(X, k):
    loaded = len(sys.modules)
    V = torch.linalg.svd(X).Vh[:k].clone().requires_grad_()
    optimiser = torch.optim.Adam([V], 1e-6)
    (X @ V.T @ V - X).square().mean().backward()
    optimiser.step()
    assert len(sys.modules) - loaded < 5
    return lambda rows: rows @ V.T @ V
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for folder in ("exercises", "reference", "data"):
        (root / folder).symlink_to(Course().root / folder)
    (root / "assignments").mkdir()
    for id, listed in {**{id: id for id in IDS}, "hw": ", ".join(IDS)}.items():
        (root / "assignments" / f"{id}.yaml").write_text(f"title: T\nexercises: [{listed}]\n")
    return Course(root)


@pytest.fixture(scope="module")
def grade(course):
    with open_runner(confined=can_confine()) as runner:
        yield lambda id, code: Grader(course.assignments[id], runner=runner).grade(
            {"work.py": code.encode()}, "s"
        )


@pytest.mark.parametrize(
    ("id", "code", "mistake"),
    [
        ("scree_plot", PLOT.format(first=1), None),
        ("scree_plot", PLOT.format(first=0), "counts_from_zero"),
        ("autoencoder", MODULE.format(base="nn.Module", cut=""), None),
        ("autoencoder", MODULE.format(base="nn.Module", cut=".detach()"), "cut_gradient"),
        ("autoencoder", MODULE.format(base="object", cut=""), "wrong_form"),
        ("next_centre", DRAW.format(power=2), None),
        ("next_centre", DRAW.format(power=1), "distance_not_squared"),
        ("pairwise_distances", DISTANCES.format(metric="'sqeuclidean'"), None),
        ("pairwise_distances", LOOP, "loops_over_the_rows"),
        ("variance_table", TABLE, "index_reset"),
        ("l4_loss", "def l4_loss(A, X): return ((A @ X) ** 4).sum().item()", "cut_gradient"),
        (
            "train_autoencoder",
            "def train_autoencoder(X, k): return lambda x: x",
            "copies_its_input",
        ),
    ],
    ids=lambda value: value if str(value).isidentifier() else "",
)
def test_an_upload_earns_full_marks_or_has_its_mistake_named(grade, id, code, mistake):
    (result,) = grade(id, code).exercises
    assert (result.mistake, result.score == 10) == (mistake, not mistake), feedback_text(result)
    assert result.staff_message is None


@pytest.mark.skipif(not can_confine(), reason="needs the warm interpreter")
def test_an_optimisers_imports_are_paid_before_the_student_starts(grade):
    (result,) = grade("train_autoencoder", IMPORTS_NOTHING).exercises
    assert result.score == 10, feedback_text(result)


def test_a_report_sets_the_figure_beside_the_expected_one(grade):
    whole = grade("scree_plot", PLOT.format(first=0))
    (figure,) = whole.exercises[0].figures
    assert figure.markup.count("<svg") == 2
    assert "&lt;k&gt;" in figure.markup and "Number of components" in figure.markup
    assert not revealed(whole, "groups").exercises[0].figures


def test_a_marker_can_see_a_figure_that_passes(grade):
    (result,) = grade("scree_plot", PLOT.format(first=1)).exercises
    assert "&lt;k&gt;" in result.drawn[0].markup and not result.figures


def test_a_handout_checks_a_file_and_a_live_notebook(course, tmp_path):
    folder = build("hw", tmp_path, "--course", course.root, "--solutions")
    assert "7 of 7 passed" in python(folder, "check.py", "hw.py").stdout
    cells = [
        "%matplotlib inline\nfrom hw import *\nfrom check import check\ncheck()",
        f"{LOOP}{PLOT.format(first=0)}\ncheck(pairwise_distances)\ncheck(scree_plot)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    right, wrong = (str(cell.outputs) for cell in notebook.cells)
    assert "7 of 7 passed" in right and "image/png'" not in right
    assert "a Python loop goes over the rows" in wrong and "starts at 0 components" in wrong
    assert wrong.count("image/png'") == 1, "only the cell's own figure is shown"
