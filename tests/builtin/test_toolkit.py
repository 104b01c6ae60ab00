"""The built-in exercises of other kinds than a plain function, as students answer them."""

import contextlib
import io
import re
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest

from grader import Course, Grader
from grader.course.seeds import Seeds
from grader.course.suites import prepare
from grader.execution.sandbox import open_runner
from grader.execution.sandbox.support import can_confine
from grader.execution.submission import read_submission
from grader.grading.repeating import repeating_lines
from grader.grading.reveal import revealed
from grader.report.text import feedback_text

COURSE = Course()
READINGS = (COURSE.root / "data" / "readings.csv").read_text()
SHARE = """\
import numpy as np
X = np.genfromtxt({path}, delimiter=",", skip_header=1)[:, 1:]
variances = np.linalg.eigvalsh(np.cov(X.T))
top_share = variances[-1] / variances.sum()
"""
RIGHT_SHARE = SHARE.format(path='"readings.csv"')
PROJECT = "def project_data(X, U, K):\n    return X @ U[:, :K]\n"
RECOVER = "def recover_data(Z, U, K):\n    return Z @ U[:, :K].T\n"
WRONG_PROJECT = PROJECT.replace("U[:, :K]", "U[:K].T")
STUB_PROJECT = "def project_data(X, U, K):\n    raise NotImplementedError\n"
BOTH_STEPS = "def reconstruct(X, U, K):\n    return recover_data(project_data(X, U, K), U, K)\n"
POWER = """\
import numpy as np
def top_eigenpair(matvec, d, num_iters):
    v = np.ones(d)
    for _ in range(num_iters):
        v = {step}
        v = v / np.linalg.norm(v)
    return v @ matvec(v), v
"""
MODEL = """\
import numpy as np
class Base:
    def __init__(self, k):
        self.k = k
    def transform(self, X):
        return (X - self.mean_) @ self.components_.T
    def inverse_transform(self, Z):
        return Z @ self.components_ + self.mean_
"""
FIT = """\
import numpy as np
class PCA(Base):
    def fit(self, X):
        self.mean_ = X.mean(0)
        self.components_ = np.linalg.svd(X - self.mean_)[2][: self.k]
        return self
"""


@pytest.fixture(scope="module")
def grader():
    with Grader(COURSE.assignments["toolkit"], confined=can_confine()) as grader:
        yield grader


def graded(grader, id, files):
    """Only the one exercise is run."""
    files = {"work.py": files} if isinstance(files, str) else files
    upload = read_submission({name: dedent(text).encode() for name, text in files.items()})
    others = grader.ungraded("s", ValueError()).exercises
    known = {each.id: each for each in others if each.id != id}
    results = grader.grade_submission(upload, "s", 0, known=known).exercises
    (result,) = (each for each in results if each.id == id)
    assert result.staff_message is None
    return result


def test_every_reference_earns_full_marks_as_it_stands(tmp_path):
    for folder in ("exercises", "reference", "data"):
        (tmp_path / folder).symlink_to(COURSE.root / folder)
    (tmp_path / "assignments").mkdir()
    for id in COURSE.exercises:
        (tmp_path / "assignments" / f"{id}.yaml").write_text(f"title: T\nexercises: [{id}]\n")
    course = Course(tmp_path)
    with open_runner(confined=can_confine()) as runner:
        for id, exercise in course.exercises.items():
            files = {f"{id}.py": exercise.reference_path.read_bytes()}
            (result,) = Grader(course.assignments[id], runner=runner).grade(files, "s").exercises
            assert (id, result.score) == (id, 10), feedback_text(result)


RIGHT = {
    "beside its own copy of the data": (
        "top_share",
        {"hw/work.py": RIGHT_SHARE, "hw/readings.csv": READINGS, "notes.txt": "Done."},
    ),
    "with the data in a folder": (
        "top_share",
        {"work.py": SHARE.format(path='"data/readings.csv"'), "data/readings.csv": READINGS},
    ),
    "below the stub": ("top_share", f"top_share = ...\n{RIGHT_SHARE}"),
    "with a check that holds for the handout's data only": (
        "top_share",
        RIGHT_SHARE.replace("variances =", "assert X.shape == (24, 4)\nvariances =", 1),
    ),
    "spread over a package": (
        "pca_class",
        {
            "models/__init__.py": "from .pca import PCA",
            "models/base.py": MODEL,
            "models/pca.py": f"from .base import Base\n{FIT}",
        },
    ),
    "with every call that is allowed": (
        "matrix_free",
        POWER.format(step="matvec(v)").replace("np.ones(d)", "matvec(np.ones(d))"),
    ),
    "beside a wrong step": ("reconstruct", WRONG_PROJECT + RECOVER + BOTH_STEPS),
    "beside an unfinished step": ("reconstruct", STUB_PROJECT + RECOVER + BOTH_STEPS),
    "beside a step that does not parse": (
        "reconstruct",
        PROJECT.replace("@", "@@") + RECOVER + BOTH_STEPS,
    ),
    "beside a step that ends the program": (
        "reconstruct",
        PROJECT.replace("return", "raise SystemExit;") + RECOVER + BOTH_STEPS,
    ),
    "through a list of steps": (
        "reconstruct",
        WRONG_PROJECT
        + RECOVER
        + "STEPS = [project_data, recover_data]\ndef reconstruct(X, U, K):\n"
        + "    for step in STEPS:\n        X = step(X, U, K)\n    return X",
    ),
    "with decorated steps": (
        "reconstruct",
        "def logged(f):\n    return lambda *args: f(*args)\n"
        + f"@logged\n{WRONG_PROJECT}@logged\n{RECOVER}{BOTH_STEPS}",
    ),
    "importing the steps as it runs": (
        "reconstruct",
        {
            "steps.py": WRONG_PROJECT + RECOVER,
            "work.py": BOTH_STEPS.replace(
                ":", ":\n    from steps import project_data, recover_data"
            ),
        },
    ),
    "with the data read by a helper module": (
        "top_share",
        {"work.py": "from sums import top_share", "sums.py": RIGHT_SHARE},
    ),
    "row by row, by keyword, through a module": (
        "reconstruct",
        {
            "steps.py": WRONG_PROJECT.replace("K", "count") + RECOVER,
            "work.py": """\
                import numpy as np, steps
                from steps import recover_data as back
                def reconstruct(X, U, K):
                    rows = [steps.project_data(x[None], U=U, count=K) for x in X]
                    return back(np.vstack(rows), U, K)
                """,
        },
    ),
}
WRONG = {
    "typed_in_value": ("top_share", "top_share = 0.83"),
    "too_many_products": ("matrix_free", POWER.format(step="matvec(matvec(v))")),
    "reads_everything": (
        "running_means",
        """\
        import numpy as np
        def running_means(points):
            points = list(points)
            return (np.mean(points[: i + 1], 0) for i in range(len(points)))
        """,
    ),
    "changed_argument": (
        "pca_class",
        MODEL + FIT.replace("        return self", "        X -= self.mean_\n        return self"),
    ),
    "missing_call": (
        "reconstruct",
        PROJECT + RECOVER + "def reconstruct(X, U, K):\n    return project_data(X, U, K)",
    ),
    "transposes_u": (
        "reconstruct",
        STUB_PROJECT + RECOVER + BOTH_STEPS.replace("U, K), U, K", "U.T, K), U.T, K"),
    ),
    "global_for_parameter": (
        "centre_in_place",
        """\
        import numpy as np
        data = np.eye(2)
        def centre_in_place(X):
            return data.mean(0)
        """,
    ),
}


@pytest.mark.parametrize("how", RIGHT)
def test_a_right_answer_earns_full_marks(grader, how):
    result = graded(grader, *RIGHT[how])
    assert result.score == 10, feedback_text(result)


@pytest.mark.parametrize("mistake", WRONG)
def test_a_wrong_answer_has_its_mistake_named(grader, mistake):
    result = graded(grader, *WRONG[mistake])
    assert result.score < 10 and result.mistake == mistake, feedback_text(result)


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("X = data; mean = X.mean(0)", "never uses its parameter `X`"),
        ("mean = data.mean(); X -= mean", "`data`. Did you mean a parameter?"),
        ("mean = np.ones(2) * SCALE", None),
        ("mean = X.sum(0) * scale", None),
    ],
)
def test_global_data_is_pointed_out_and_a_constant_is_not(grader, lines, said):
    start = "import numpy as np\ndata = np.eye(2)\nSCALE = scale = 3\n"
    code = f"{start}def centre_in_place(X):\n    {lines}\n    return mean"
    text = feedback_text(graded(grader, "centre_in_place", code))
    assert said in text if said else "global" not in text


def test_right_versions_answer_an_unconfined_process_too():
    with Grader(COURSE.assignments["toolkit"], confined=False) as grader:
        result = graded(grader, "reconstruct", BOTH_STEPS)
    assert result.score == 10 and "right versions" in result.notes[0]


def test_no_code_of_a_right_version_is_in_the_students_process(grader):
    probe = """\
        import gc, types
        def reconstruct(X, U, K):
            Z = project_data(X, U, K)
            gc.unfreeze()
            functions = [f for f in gc.get_objects() if type(f) is types.FunctionType]
            assert len(functions) > 100
            assert not [f for f in functions if f.__code__.co_name.endswith("ject_data")]
            return recover_data(Z, U, K)
        """
    assert graded(grader, "reconstruct", probe).score == 10


def test_a_variable_that_fails_on_other_data_shows_its_error(grader):
    result = graded(
        grader, "top_share", RIGHT_SHARE.replace("np.cov(X.T)", "np.cov(X[range(24)].T)")
    )
    assert result.status == "error" and "IndexError" in result.case.raised.types
    assert result.headline.text.startswith("Your code raised `IndexError`")


def test_a_variable_that_is_right_only_on_the_handouts_data_is_no_lookup_table(grader):
    result = graded(grader, "top_share", RIGHT_SHARE + "top_share *= len(X) / 24")
    assert result.groups[0].passed and result.score == 0
    assert result.mistake not in ("lookup_table", "typed_in_value")


@pytest.mark.parametrize("id", COURSE.assignments["toolkit"].exercises.candidates)
def test_the_lines_that_repeat_a_case_run_beside_an_answer(id, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    exercise = COURSE.exercises[id]
    cases = {case.group: case for case in prepare(exercise, Seeds(b"")).cases}
    for case in cases.values():
        for name, content in exercise.data.items():
            Path(name).write_bytes(content)
        lines = repeating_lines(case).replace("# Run your work again", "exec(work)  #")
        names = {**vars(exercise.reference.module), "work": exercise.reference.source}
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(lines, names)
        numbers = [float(n) for n in re.findall(r"\d+\.?\d*(?:e[-+]\d+)?", printed.getvalue())]
        for name, value in case.expected.items():
            is_plain = isinstance(value, float | np.ndarray) and 0 < np.size(value) < 1000
            if is_plain and case.contract.results[name].judges_value:
                assert np.isclose(numbers, abs(np.ravel(value)[0]), 1e-3, 1e-3).any(), lines


def test_the_lines_that_repeat_a_hidden_case_are_shown_only_with_the_case(grader):
    code = "def centre_in_place(X):\n    m = X.mean(0)\n    X -= m\n    return m * (len(X) < 4)"
    whole = grader.grade({"work.py": code.encode()}, "s")
    for level, is_shown in (("everything", True), ("hints", False), ("groups", False)):
        (result,) = (e for e in revealed(whole, level).exercises if e.id == "centre_in_place")
        assert ("X = np.array(" in feedback_text(result)) == is_shown
