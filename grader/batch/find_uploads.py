"""Finding the uploads under a run's paths. It imports little, so the sandbox can start early."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import GraderError
from ..lms.downloads import read_class
from ..lms.layouts.common import holds_work
from ..lms.uploads import FoundUploads, Upload
from .folder import ResultsFolder
from .workers import WorkerSettings

# A worker's own sandbox takes as long to start as grading this many students.
_STUDENTS_FOR_A_WORKER = 3
_MOST_HIDDEN = 50


def find_class(paths: Sequence[Path], out: Path) -> FoundUploads:
    """Find the uploads, leaving out any results folder that lies among them."""
    given = {path.resolve() for path in paths}
    skip = out.resolve()
    if skip in given:
        raise GraderError(f"{out} holds the submissions. Give --out a folder of its own.")
    while given & set(skip.parent.parents) and _holds_only_results(skip.parent, skip):
        skip = skip.parent
    found = read_class(paths, skip=skip)
    uploads = tuple(upload for upload in found.uploads if not _is_results(upload))
    if not uploads:
        strays = "".join(f"\n  {each.path!a}: {each.reason}" for each in found.unmatched[:10])
        raise GraderError(f"No submission was found in {', '.join(map(str, paths))}.{strays}")
    return replace(found, uploads=uploads)


def unmatched_after(
    earlier: Mapping[str, str], paths: Sequence[Path], found: FoundUploads
) -> dict[str, str]:
    """Files that matched nobody stay listed until their download is read again."""
    given = {form for path in paths for form in (path.absolute(), path.resolve())}
    kept = {path: why for path, why in earlier.items() if given.isdisjoint(Path(path).parents)}
    return kept | {each.path: each.reason for each in found.unmatched}


def paths_to_hide(paths: Sequence[Path], out: Path) -> list[Path]:
    """What student code may not read. Many paths, as from `*.py`, are hidden by their folder."""
    if len(paths) > _MOST_HIDDEN:
        return [out, Path(os.path.commonpath([path.resolve() for path in paths]))]
    return [out, *paths]


def local_workers(settings: WorkerSettings, students: int) -> int:
    """How many worker processes are worth starting. With one, no pool is used."""
    return max(1, min(settings.processes, students // _STUDENTS_FOR_A_WORKER))


def _holds_only_results(folder: Path, but: Path) -> bool:
    return all(each == but or ResultsFolder(each).exists for each in folder.glob("[!.]*"))


def _is_results(upload: Upload) -> bool:
    """A student's folder that also holds code is graded, whatever else is in it."""
    markers = (Path(file.path) for file in upload.files if file.name.endswith("eigen-grader.json"))
    return any(ResultsFolder(path.parents[1]).exists for path in markers) and not holds_work(
        [file for file in upload.files if not file.name.endswith("feedback.zip")]
    )
