import subprocess
import sys

GRADE = """
import sys
from grader.cli import main
assert main(["grade", "headline", sys.argv[1], "--out", sys.argv[2], "--unconfined"]) == 0
print(*sys.modules)
"""
UNUSED = {
    "fastapi",
    "grader.authoring",
    "grader.course.notebooks.plan",
    "grader.course.questions",
    "grader.grades.similarity",
    "grader.grading.notebooks.grading",
    "matplotlib",
    "pandas",
    "scipy",
    "torch",
}


def test_grading_loads_nothing_for_features_that_the_assignment_does_not_use(tmp_path):
    (work := tmp_path / "work.py").write_text("def storage_counts(n, d, k):\n    return 1, 2\n")
    command = [sys.executable, "-c", GRADE, work, tmp_path / "out"]
    loaded = set(subprocess.check_output(command, text=True, cwd=tmp_path).split())
    assert "grader.grading.grader" in loaded
    assert not loaded & UNUSED
