"""The whole import: read the files, run the solution, and save."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from ...course.course import Course
from ...course.location import FOLDERS, builtin_root, is_course
from ...errors import GraderError
from ...execution.protocol import Runner
from ..scaffold import check_id, start_course
from .imported import Imported
from .reading import read_assignments
from .solution_runs import SolutionRuns, drop_unparsed
from .updating import save
from .writing import course_files


def import_assignments(
    path: Path, root: Path, id: str | None, runner: Runner
) -> Iterator[Imported]:
    """Each assignment once it is saved. Nothing is saved if any of them cannot be read."""
    if root.resolve() == builtin_root():
        raise GraderError(
            "Give --course DIR, a course of your own. It is started if it is not there."
        )
    if id is not None:
        check_id(id)
    assignments = read_assignments(path, id)
    for imported in assignments:
        for source in imported.sources:
            drop_unparsed(source)
    assignments = [a for a in assignments if any(s.exercises or s.questions for s in a.sources)]
    if not assignments:
        raise GraderError(f"{path} has no tests and no cells that are marked by hand.")
    for imported in assignments:
        _run_solutions(imported, runner)
        if not is_course(root):
            start_course(root, empty=True)
        imported.notes += save(root, imported.id, course_files(imported))
        yield imported


def _run_solutions(imported: Imported, runner: Runner) -> None:
    """This is done in a temporary course, so that a fault leaves the real one as it was."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name in FOLDERS:
            (root / name).mkdir()
        save(root, imported.id, course_files(imported))
        outlines = {s.path.name: s.outline for s in Course(root).assignments[imported.id].sources}
    for source in imported.sources:
        if source.exercises:
            SolutionRuns(runner, source, outlines[source.name], [*outlines.values()]).complete()
