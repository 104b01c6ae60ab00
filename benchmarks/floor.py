"""The floor for a notebook: a fork of a process with its libraries loaded, that runs its cells.

python -m benchmarks.floor CELLS_FILE RUNS SECONDS_FILE, in a folder that holds the data
"""

import gc
import json
import os
import resource
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path


def import_libraries(cells: list[str]) -> None:
    """All that a run of the cells imports, however late."""
    if any("nose.tools" in cell for cell in cells):
        from grader.execution.runtime.notebook_steps import nose_tools

        sys.modules["nose"] = sys.modules["nose.tools"] = nose_tools()
    with tempfile.TemporaryFile("w+") as found:
        if not os.fork():
            run_cells(cells)
            print(*sys.modules, file=found, flush=True)
            os._exit(0)
        os.wait()
        found.seek(0)
        for name in found.read().split():
            with suppress(Exception):
                import_module(name)


def run_cells(cells: list[str]) -> None:
    """As in Jupyter, an error ends only its cell, and figures are closed after each."""
    names = {"__name__": "__main__", "display": repr}
    for cell in cells:
        with suppress(Exception):
            exec(cell, names)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def main(cells: list[str], runs: int) -> float:
    import_libraries(cells)
    gc.freeze()
    start = cpu_seconds()
    for _ in range(runs):
        if not os.fork():
            run_cells(cells)
            os._exit(0)
        os.wait()
    return (cpu_seconds() - start) / runs


if __name__ == "__main__":
    seconds = main(json.loads(Path(sys.argv[1]).read_text()), int(sys.argv[2]))
    Path(sys.argv[3]).write_text(str(seconds))
