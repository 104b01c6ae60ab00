"""The floor for any grader: the students' functions called on the cases, and nothing else.

python -m benchmarks.arithmetic CASES_FOLDER CLASS_SIZE SECONDS_FILE
"""

import io
import pickle
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from .classroom import ANSWERS, make_class


def main(cases: Path, size: int) -> float:
    calls = {
        "project" if name == "projection" else name: pickle.loads((cases / name).read_bytes())
        for name in ANSWERS
    }
    spent = 0.0
    for student in make_class(size):
        functions: dict[str, Any] = {}
        exec(student.script, functions)
        start = time.process_time()
        for name, pairs in calls.items():
            for arguments, _ in pairs:
                functions[name](*arguments)
        spent += time.process_time() - start
    return spent


if __name__ == "__main__":
    with redirect_stdout(io.StringIO()):
        Path(sys.argv[3]).write_text(str(main(Path(sys.argv[1]), int(sys.argv[2]))))
