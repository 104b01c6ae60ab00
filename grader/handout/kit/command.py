"""`python check.py [FILE]`, and the same checks for pytest."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ...errors import GraderError
from ...execution.sandbox import open_runner
from ...threads import ONE_THREAD

_USAGE = """usage: python check.py [FILE ...]

Checks what you would hand in: a script, a notebook, a folder or a zip.
With no FILE, checks the handout's whole folder."""


def main(assignment: str, words: Sequence[str], packages: Sequence[str] = ()) -> int:
    if any(word.startswith("-") for word in words):
        print(_USAGE)
        return 0 if {*words} & {"-h", "--help"} else 2
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        return _check(assignment, [Path(word) for word in words], packages)
    except GraderError as error:
        print(error, file=sys.stderr)
    except ModuleNotFoundError as error:
        install = f"{sys.executable} -m pip install {error.name}"
        print(f"The checks need {error.name}. Install it with: {install}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _check(assignment: str, paths: Sequence[Path], packages: Sequence[str]) -> int:
    # Starting BLAS's threads would take longer than all the comparisons.
    os.environ.update(ONE_THREAD)
    # This process is short-lived, and nearly all that it makes is modules.
    gc.disable()
    with open_runner(confined=False, packages=packages) as runner:
        # Imported only now, so that the two interpreters load libraries side by side.
        from .files import check_work, read_work
        from .practice import load_practice
        from .summary import all_passed, summary_text

        practice = load_practice(assignment)
        if not practice.suites and not practice.points:
            print("There is no code to check. Questions are marked after you hand them in.")
            return 0
        work = read_work(paths)
        names = ", ".join(path.name or str(path) for path in paths) or "the handout's folder"
        print(
            f"Checking {names}", *(f"Note: {note}" for note in work.notes), "", sep="\n", flush=True
        )
        results = check_work(practice, work, runner)
    if files := dict.fromkeys(
        each.file for each in results if each.status != "not_attempted" and each.file
    ):
        print(f"Your answers are taken from {', '.join(files)}.\n")
    print(summary_text(results))
    # Spares the last collection, at exit.
    gc.freeze()
    return int(not all_passed(results))


@cache
def failures(assignment: str) -> dict[str, str]:
    """The feedback on each exercise of the student's own work that does not pass."""
    from .files import check_work, read_work
    from .practice import load_practice
    from .summary import exercise_text

    practice = load_practice(assignment)
    with open_runner(confined=False) as runner:
        results = check_work(practice, read_work([]), runner)
    return {result.id: exercise_text(result) for result in results if result.status != "passed"}
