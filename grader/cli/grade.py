"""`grader grade`: grade one submission, a folder or an LMS download."""

import argparse
import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..batch.workers import WorkerSettings, add_worker_arguments

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BETWEEN_DRAWINGS = 0.2


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", metavar="ASSIGNMENT", help="an id, as `grader list` shows")
    add("paths", nargs="+", type=Path, metavar="PATH", help="a file, a folder or an LMS download")
    add("--out", type=Path, required=True, metavar="DIR", help="the results folder, new or not")
    add("--seed", type=int, metavar="N", help="draw other cases (default: as before, or 0)")
    add("--roster", type=Path, metavar="FILE", help="a class list or an LMS's gradebook export")
    lowering = parser.add_mutually_exclusive_group().add_argument
    lowering(
        "--never-lower",
        action="store_true",
        default=None,
        help="from now on, let no regrade of the same upload lower its score",
    )
    lowering(
        "--allow-lower",
        dest="never_lower",
        action="store_false",
        default=None,
        help="undo --never-lower",
    )
    add_worker_arguments(parser)


def run(options: argparse.Namespace) -> int:
    from ..batch.run import grade_class

    try:
        with _progress_bar() as progress:
            summary = grade_class(
                options.assignment,
                options.paths,
                options.out,
                course=options.course,
                seed=options.seed,
                roster=options.roster,
                never_lower=options.never_lower,
                workers=WorkerSettings.from_options(options),
                progress=progress,
            )
    except KeyboardInterrupt:
        print("Finished results are saved, and the same command carries on.", file=sys.stderr)
        raise

    from ..batch.terminal import class_text

    print(class_text(summary))
    # Spares the interpreter a last search for garbage on its way out.
    gc.freeze()
    return 0


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """The bar appears with the first result, so that one submission never waits for rich."""
    bar: Progress | None = None
    drawn = 0.0

    def show(done: int, total: int) -> None:
        nonlocal bar, drawn
        if done < total and time.monotonic() > drawn + _SECONDS_BETWEEN_DRAWINGS:
            bar = bar or stack.enter_context(_new_bar(total))
            bar.update(bar.task_ids[0], completed=done, refresh=True)
            drawn = time.monotonic()

    with ExitStack() as stack:
        yield show if sys.stderr.isatty() else None


def _new_bar(total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True)
    bar.add_task("", total=total)
    return bar
