"""The step that ends every command: do the jobs that are due, then write the class's files."""

from dataclasses import replace

from ..lms.roster import Roster, read_roster
from .cohort import Cohort
from .dispatch import Progress, catch_up
from .folder import ResultsFolder
from .publishing import publish
from .summary import Summary
from .workers import WorkerSettings
from .workers.worker_state import Desk


def stored_roster(folder: ResultsFolder) -> Roster | None:
    return read_roster(folder.roster) if folder.roster.exists() else None


def bring_up_to_date(
    cohort: Cohort, desk: Desk, settings: WorkerSettings, progress: Progress | None = None
) -> Summary:
    warnings = [
        f"{cohort.terms(student).label} has new work, to which earlier adjustments still apply."
        for student in cohort.amendments.adjustments
        if cohort.has_new_work(student)
    ]
    cohort.amendments.remember()
    graded = catch_up(cohort, desk, settings, progress)
    summary = publish(cohort)
    return replace(summary, graded=tuple(graded), notes=(*warnings, *summary.notes))
