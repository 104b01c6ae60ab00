"""What one more submission to a source notebook costs in nbgrader or in otter-grader.

Each function takes a folder `source/hw` that holds `hw.ipynb` and its data.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import yaml

from .classroom import write_notebook
from .measure import measure

STUDENTS = 3
# One process grades a class of one, to start up, and then a class that is timed.
NBGRADER = """
import os, sys
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config
config = Config()
config.CourseDirectory.course_id = "benchmark"
config.ClearSolutions.enforce_metadata = config.ClearHiddenTests.enforce_metadata = False
api = NbGraderAPI(CourseDirectory(config=config), config=config)
steps = lambda student: (api.autograde("hw", student), api.generate_feedback("hw", student))
results = [api.generate_assignment("hw"), *steps("s0")]
start = sum(os.times()[:4])
results += [result for n in range(int(sys.argv[1])) for result in steps(f"s{n + 1}")]
open("seconds", "w").write(str(sum(os.times()[:4]) - start))
assert all(result["success"] for result in results), results
"""
OTTER = """
import glob, os, sys
from otter.api import grade_submission
(bundle,) = glob.glob("dist/autograder/*.zip")
grade = lambda n: grade_submission(f"../../submitted/s{n}/hw/hw.ipynb", bundle, quiet=True)
results = [grade(0)]
start = sum(os.times()[:4])
results += [grade(n + 1) for n in range(int(sys.argv[1]))]
open("seconds", "w").write(str(sum(os.times()[:4]) - start))
assert all(result.total > 0 for result in results), results[0].summary()
"""


def nbgrader_cpu(tools: Path, folder: Path) -> float:
    """`autograde` and `generate_feedback`."""
    root = folder.parents[1]
    write_notebook(folder / "hw.ipynb", _cells(folder / "hw.ipynb"))
    _run(tools, root, "nbgrader", "update", "source/hw/hw.ipynb")
    _submit(root, folder / "hw.ipynb")
    _run(tools, root, "python", "-c", NBGRADER, STUDENTS)
    return float((root / "seconds").read_text()) / STUDENTS


def otter_cpu(tools: Path, folder: Path) -> float:
    """Its fastest path: one process, no container and no PDF."""
    cells = [cell for cell in _cells(folder / "hw.ipynb") if not _is_otter_config(cell)]
    files = [path.name for path in folder.iterdir() if path.name != "hw.ipynb"]
    config = {"files": files, "generate": {"pdf": False}, "export_cell": False}
    for cell in filter(_is_otter_config, _cells(folder / "hw.ipynb")):
        given = yaml.safe_load("".join(cell["source"])) or {}
        config |= {key: given[key] for key in ("seed", "tests") if key in given}
    text = f"# ASSIGNMENT CONFIG\n{yaml.safe_dump(config)}"
    first = {"cell_type": "raw", "metadata": {}, "source": text}
    write_notebook(folder / "hw.ipynb", [first, *cells])
    _run(tools, folder, "otter", "assign", "--no-run-tests", "--no-pdfs", "hw.ipynb", "dist")
    _submit(folder.parents[1], folder / "dist/autograder/hw.ipynb")
    _run(tools, folder, "python", "-c", OTTER, STUDENTS)
    return float((folder / "seconds").read_text()) / STUDENTS


def _is_otter_config(cell: dict[str, Any]) -> bool:
    return cell["cell_type"] == "raw" and "ASSIGNMENT CONFIG" in "".join(cell["source"]).upper()


def _cells(path: Path) -> list[dict[str, Any]]:
    cells = json.loads(path.read_bytes())["cells"]
    return [{key: value for key, value in cell.items() if key != "id"} for cell in cells]


def _submit(root: Path, notebook: Path) -> None:
    """Neither peer keeps anything from one student to the next, so all hand in the same."""
    for student in range(STUDENTS + 1):
        folder = root / f"submitted/s{student}/hw"
        folder.mkdir(parents=True)
        shutil.copy(notebook, folder)


def _run(tools: Path, folder: Path, command: str, *arguments: str | int) -> None:
    measure(tools / command, *arguments, cwd=folder, PATH=f"{tools}:/usr/bin:/bin")
