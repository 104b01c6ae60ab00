"""`grader import`: bring an assignment across from nbgrader, otter-grader or pytest."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from ..authoring.importing.imported import Imported
from ..authoring.importing.importer import import_assignments
from ..course.location import is_course
from ..errors import GraderError
from ..execution.sandbox import open_runner


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        type=Path,
        metavar="SOURCE",
        help="a source or master notebook, a test file, or a folder",
    )
    add("--id", metavar="ID", help="the assignment's id (default: from the source's name)")
    add("--unconfined", action="store_true", help="run the solution without confinement")


def run(options: argparse.Namespace) -> int:
    if options.course is None and not is_course(Path.cwd()):
        raise GraderError("Give --course DIR. The course is started if it is not there.")
    root = Path(options.course or ".").expanduser()
    with open_runner(confined=not options.unconfined) as runner:
        for imported in import_assignments(options.source, root, options.id, runner):
            print(*_summary(imported), sep="\n", flush=True)
            course = f" --course {root}" * bool(options.course)
            print(f"Next: grader handout {imported.id}{course}\n")
    return 0


def _summary(imported: Imported) -> Iterator[str]:
    exercises = [each for source in imported.sources for each in source.exercises]
    questions = [each for source in imported.sources for each in source.questions]
    unsealed = [each for each in exercises if each.unsealed]
    yield f"Imported {imported.id}."
    yield (
        f"  Tests: {len(exercises)}, worth {sum(each.points for each in exercises):g} points. "
        f"{len(exercises) - len(unsealed)} sealed, {len(unsealed)} not sealed."
    )
    yield f"  Marked by hand: {len(questions)}, worth {sum(q.points for q in questions):g} points."
    yield f"  Files: {len({name for source in imported.sources for name in source.files})}."
    if unsealed:
        yield "Not sealed, so run confined beside the student's code:"
        yield from (
            f"  {e.where}: `{e.title}`, as {next(iter(e.unsealed.values()))}." for e in unsealed
        )
    if notes := [*(note for source in imported.sources for note in source.notes), *imported.notes]:
        yield "To look at:"
        yield from (f"  {note}" for note in dict.fromkeys(notes))
