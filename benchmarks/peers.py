"""eigen-grader beside nbgrader and otter-grader, on one class and one set of cases."""

import argparse
import json
import pickle
import sys
import tempfile
from pathlib import Path

from grader import Course, Grader
from grader.course.suite import Suite

from .classroom import Student, make_class, write_class
from .measure import GRADER, Cost, measure
from .peer_graders import Verdicts, install, run_nbgrader, run_otter
from .workloads import SIZES, write_course


def write_cases(course: Course, folder: Path) -> Path:
    folder.mkdir()
    for name, suite in Grader(course.assignments["headline"]).prepare().items():
        assert isinstance(suite, Suite), suite
        pairs = [(tuple(c.inputs.values()), tuple(c.expected.values())) for c in suite.cases]
        (folder / name).write_bytes(pickle.dumps(pairs))
    return folder


def run_ours(course: Course, root: Path, students: list[Student]) -> tuple[Cost, Verdicts]:
    inbox, out = write_class(root / "class", students), root / "out"
    cost = measure(
        GRADER,
        "grade",
        "headline",
        inbox,
        "--out",
        out,
        "--course",
        course.root,
        XDG_CACHE_HOME=str(root / "cache"),
        TMPDIR=str(root),
    )
    return cost, {
        entry["student"]: frozenset(e["id"] for e in entry["exercises"] if e["status"] == "passed")
        for entry in json.loads((out / "results.json").read_text())["submissions"]
    }


def compare(workload: str, root: Path, tools: Path | None, size: int, peer_size: int) -> None:
    course, students = write_course(root / "course", workload), make_class(size)
    cases = write_cases(course, root / "cases")
    runs = {"eigen-grader": run_ours(course, root / "ours", students)}
    measure(sys.executable, "-m", "benchmarks.arithmetic", cases, size, root / "floor")
    floor = float((root / "floor").read_text()) / size
    if tools:
        runs["nbgrader"] = run_nbgrader(tools, root / "nbgrader", cases, students[:peer_size])
        write_class(root / "otter" / "class", students[:peer_size])
        runs["otter-grader"] = run_otter(tools, root / "otter", cases)

    print(f"\n{workload}, for each submission")
    print(
        f"{'':14}{'students':>9}{'wall ms':>10}{'CPU ms':>10}"
        f"{'peak MB':>9}{'wall x':>8}{'CPU x':>8}"
    )
    ours = runs["eigen-grader"][0]
    for name, (cost, verdicts) in runs.items():
        graded = students if name == "eigen-grader" else students[:peer_size]
        if disputed := [s.id for s in graded if verdicts.get(s.id) != s.right]:
            sys.exit(f"{name} disagrees about who is right: {disputed[:5]}")
        wall, cpu = cost.wall / len(graded), cost.cpu / len(graded)
        print(
            f"{name:14}{len(graded):9}{1000 * wall:10.1f}{1000 * cpu:10.1f}{cost.memory_mb:9.0f}"
            f"{wall * size / ours.wall:8.1f}{cpu * size / ours.cpu:8.1f}"
        )
    print(f"{'arithmetic':14}{size:9}{'':10}{1000 * floor:10.1f}")
    print(f"All agree on who is right. Ours is {ours.cpu / size / floor:.2f} x the arithmetic.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workload", choices=list(SIZES), help="default: both")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--peer-students", type=int, default=20, help="0 leaves the peers out")
    parser.add_argument("--peer-venv", type=Path, default=Path(".venv-peers"))
    options = parser.parse_args()
    tools = install(options.peer_venv) if options.peer_students else None
    for workload in [options.workload] if options.workload else SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            compare(workload, Path(scratch), tools, options.students, options.peer_students)


if __name__ == "__main__":
    main()
