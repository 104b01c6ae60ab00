"""How long `python check.py` takes in a handout, from start to exit."""

import sys
import tempfile
from pathlib import Path

from .measure import GRADER, measure, median_cost

# An assignment, what its script holds, and how many times it is checked.
CHECKS = (
    ("headline", "untouched stubs", 7),
    ("headline", "right answers", 7),
    ("headline", "wrong answers", 7),
    ("toolkit", "right answers", 2),
)


def write_handout(folder: Path, assignment: str, kind: str) -> None:
    solutions = [] if kind == "untouched stubs" else ["--solutions"]
    measure(GRADER, "handout", assignment, "--out", folder, *solutions)
    if kind == "wrong answers":
        script = folder / f"{assignment}.py"
        script.write_text(script.read_text("utf-8").replace("return ", "return 2 * "), "utf-8")


def main() -> None:
    for assignment, kind, runs in CHECKS:
        command, code = (sys.executable, "check.py", f"{assignment}.py"), kind != "right answers"
        with tempfile.TemporaryDirectory() as scratch:
            write_handout(folder := Path(scratch), assignment, kind)
            first, *later = (measure(*command, cwd=folder, exit_code=code) for _ in range(runs))
        cost = median_cost(later)
        print(
            f"{assignment}, {kind}: first {first.wall:.2f} s, "
            f"then {cost.wall:.2f} s, CPU {cost.cpu:.2f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
