"""CPU time for a submission to any source notebook: ours, the floor's, and its own tool's."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from grader import Course
from grader.course.notebooks.outline import Outline
from grader.execution.loading.magics import to_python

from .classroom import code_cell, write_notebook
from .measure import GRADER, measure
from .peer_graders import install
from .peer_notebooks import nbgrader_cpu, otter_cpu

OWN_SOURCES = Path(__file__).with_name("sources")
# Enough that every worker starts, and loads the libraries.
SMALL_CLASS = 14
WHOLE_CLASS = 300
FLOOR_RUNS = 5


def find_sources(paths: list[Path]) -> list[Path]:
    found = [each for path in paths for each in sorted(path.rglob("*.ipynb")) or [path]]
    return [each for each in found if ".ipynb_checkpoints" not in each.parts]


def write_class(folder: Path, outline: Outline, size: int) -> Path:
    """The handout with the author's answers, and no answer the same for two students."""
    for student in range(size):
        cells: list[dict[str, object]] = []
        for cell in outline.cells:
            text = cell.solved if cell.is_answer else cell.handed
            if cell.is_code:
                text = f"{text}\n_student = {student}" if cell.is_answer else text
                cells.append(code_cell(text, id=cell.label))
            else:
                cells.append({"cell_type": "markdown", "source": text, "id": cell.label})
        write_notebook(folder / f"s{student:05}.ipynb", cells)
    return folder


def our_cpu(root: Path, outline: Outline, size: int) -> float:
    inbox, out = write_class(root / f"class{size}", outline, size), root / f"out{size}"
    cost = measure(GRADER, "grade", "hw", inbox, "--out", out, "--course", root / "course")
    for entry in json.loads((out / "results.json").read_text())["submissions"]:
        if failed := [each["id"] for each in entry["exercises"] if each["status"] != "passed"]:
            sys.exit(f"The author's answers fail {failed}.")
    return cost.cpu


def floor_cpu(root: Path, outline: Outline) -> float:
    cells = []
    for cell in outline.cells:
        tests = [test.code for id in cell.checks for test in outline.exercises[id].tests]
        cells += [to_python(text, True) for text in tests or [cell.solved] * cell.is_code]
    (root / "cells.json").write_text(json.dumps(cells))
    folder = shutil.copytree(root / "course/sources/hw", root / "floor")
    command = (sys.executable, "-m", "benchmarks.floor", "../cells.json", FLOOR_RUNS, "../seconds")
    measure(*command, cwd=folder, MPLBACKEND="agg", PYTHONPATH=str(Path(__file__).parents[1]))
    return float((root / "seconds").read_text())


def compare(source: Path, root: Path, tools: Path | None, size: int) -> tuple[str, list[float]]:
    """Print the notebook's row. Returns its tool, and that tool's time over each of ours."""
    measure(GRADER, "import", source, "--course", root / "course", "--id", "hw")
    assignment = Course(root / "course").assignments["hw"]
    outline, tool = assignment.sources[0].outline, assignment.spec.sources[0].markers
    small, large = (our_cpu(root, outline, n) for n in (SMALL_CLASS, SMALL_CLASS + size))
    ours, floor = (large - small) / size, floor_cpu(root, outline)
    once = small - SMALL_CLASS * ours
    row = (
        f"{source.stem[:34]:34}{1000 * floor:7.0f}{1200 * floor + 30:8.0f}"
        f"{1000 * ours:7.1f}{1000 * once:8.0f}"
    )
    ratios = []
    if tools:
        folder = shutil.copytree(root / "course/sources/hw", root / "peer/source/hw")
        # The course's copy has lost its tests, which the peer must run.
        text = source.read_text("utf-8")
        for old, new in outline.moved.items():
            text = text.replace(old, new)
        (folder / "hw.ipynb").write_text(text, "utf-8")
        peer = (nbgrader_cpu if tool == "nbgrader" else otter_cpu)(tools, folder)
        ratios = [peer / ours, peer / (ours + once / WHOLE_CLASS), peer / floor]
        row += f"{tool:>10}{1000 * peer:7.0f}{_columns(ratios)}"
    print(row, flush=True)
    return str(tool), ratios


def _columns(ratios: list[float]) -> str:
    return "".join(f"{ratio:10.1f}" for ratio in ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", type=Path, nargs="*", default=[OWN_SOURCES], help="notebooks, or folders")
    add("--students", type=int, default=40)
    add("--no-peers", action="store_true")
    add("--peer-venv", type=Path, default=Path(".venv-peers"))
    options = parser.parse_args()
    tools = None if options.no_peers else install(options.peer_venv)
    print(
        "CPU milliseconds for one more submission. `target` is 1.2 times the floor plus 30, and\n"
        f"`once` our start-up. The ratios are the peer's time over ours, over ours with\n"
        f"start-up shared among {WHOLE_CLASS}, and over the floor.\n"
        f"{'':34}{'floor':>7}{'target':>8}{'ours':>7}{'once':>8}{'peer':>17}"
        f"{'ours':>10}{'shared':>10}{'floor':>10}"
    )
    by_tool: dict[str, list[list[float]]] = {}
    for source in find_sources(options.sources):
        with tempfile.TemporaryDirectory() as scratch:
            tool, ratios = compare(source, Path(scratch), tools, options.students)
        by_tool.setdefault(tool, []).append(ratios)
    for tool, rows in by_tool.items() if tools else ():
        means = [geometric_mean(column) for column in zip(*rows, strict=True)]
        print(f"{f'Geometric mean of {len(rows)}, {tool}':81}{_columns(means)}")


if __name__ == "__main__":
    main()
