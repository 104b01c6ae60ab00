"""Checking a file in another process, loaded just as the grader will load it."""

from collections.abc import Sequence
from pathlib import Path

from ...errors import GraderError
from ...execution.protocol import Runner
from ...execution.submission import read_path, read_submission
from ...execution.submission.folders import files_at
from ...grading.results import ExerciseResult
from .practice import HANDOUT, Practice, task_of


def check_files(practice: Practice, paths: Sequence[Path], runner: Runner) -> list[ExerciseResult]:
    """`paths` together are what the student would hand in."""
    for path in paths:
        if not path.exists():
            raise GraderError(f"There is no file {path}.")
    submission = read_submission(
        {name: content for path in paths for name, content in files_at(path).items()}
    )
    runs = runner.run(submission, [task_of(suite) for suite in practice.suites])
    return list(map(practice.result, practice.suites, runs))


def own_work(practice: Practice) -> Path:
    """The script or the notebook: the one with work in it or, if both, the one saved last."""
    names = list(practice.stubs)
    paths = [HANDOUT / name for name in names if (HANDOUT / name).is_file()]
    if not paths:
        raise GraderError(
            f"Neither {' nor '.join(names)} is in {HANDOUT}. Name your file: python check.py FILE"
        )
    return max(paths, key=lambda path: (_is_begun(path, practice), path.stat().st_mtime))


def _is_begun(path: Path, practice: Practice) -> bool:
    try:
        sources = read_path(path).sources
    except GraderError:
        return True
    code = "\n".join(cell.text for source in sources for cell in source.code)
    definitions = {stub: f"{stub.partition('(')[0]}(" for stub in practice.stubs[path.name]}
    return any(code.count(start) != 1 or stub not in code for stub, start in definitions.items())
