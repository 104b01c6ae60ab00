"""Grading a class into a results folder. Heavy imports wait until the sandbox is starting."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import GraderError
from ..files import write_atomically
from .find_uploads import find_class, local_workers, paths_to_hide, unmatched_after
from .folder import Manifest, ResultsFolder
from .workers import WorkerSettings
from .workers.runner import LazyRunner

if TYPE_CHECKING:
    from ..course.course import Course
    from .summary import Summary


def grade_class(
    assignment: str,
    paths: str | Path | Iterable[str | Path],
    out: str | Path,
    *,
    course: "Course | str | Path | None" = None,
    seed: int | None = None,
    roster: str | Path | None = None,
    never_lower: bool | None = None,
    workers: WorkerSettings | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> "Summary":
    """Do what `grader grade` does. `seed`, `roster` and `never_lower` are kept by the folder.

    `progress(done, total)` is called as each student is saved.
    """
    settings, folder = workers or WorkerSettings(), ResultsFolder(Path(out))
    settings.check()
    given = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
    found = find_class(given, folder.root)
    with closing(LazyRunner(settings.confined, paths_to_hide(given, folder.root))) as runner:
        if not settings.scheduler and local_workers(settings, len(found.uploads)) == 1:
            runner.warm_up()
            runner.start()

        from ..course.packages import require_libraries
        from ..lms.roster import read_roster
        from .class_state import ClassState
        from .folder_course import course_for, with_course
        from .publishing import bring_up_to_date
        from .workers.worker_state import WorkerState

        # A wrong course, an unknown assignment or a bad roster is refused before a folder is made.
        _earlier_manifest(folder, assignment)
        worker = WorkerState(course_for(folder, course), runner)
        require_libraries(assignment, worker.grader(assignment).assignment.used_exercises)
        people = read_roster(Path(roster)) if roster else None
        with folder.claimed():
            # Another run may have started the folder in the meantime.
            earlier = _earlier_manifest(folder, assignment)
            manifest = replace(
                with_course(earlier, course_for(folder, worker.course)),
                seed=earlier.seed if seed is None else seed,
                never_lower=earlier.never_lower if never_lower is None else never_lower,
                unmatched=unmatched_after(earlier.unmatched, given, found),
                unfinished=False,
            )
            grader = worker.grader(assignment, manifest.seed)
            state = ClassState(folder, manifest, grader, found.uploads, people, worksheet=people)
            folder.write_manifest(replace(manifest, unfinished=True))
            if roster:
                write_atomically(folder.roster, Path(roster).read_bytes())
            summary = bring_up_to_date(state, worker, settings, progress)
    return replace(summary, notes=(*found.notes, *summary.notes))


def _earlier_manifest(folder: ResultsFolder, assignment: str) -> Manifest:
    manifest = folder.read_manifest() if folder.exists else Manifest(assignment, "")
    if manifest.assignment != assignment:
        raise GraderError(
            f"{folder.root} holds the results of `{manifest.assignment}`. "
            f"Give --out another folder for `{assignment}`."
        )
    return manifest
