"""Final scores, as a results folder holds them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import GraderError
from ..grades.people import Origin, Person
from ..grading.results import RESULTS_FORMAT


@dataclass(frozen=True)
class Score:
    """`points` is None while the score is not final, and `waiting_for` then says why."""

    origin: Origin
    points: float | None
    maximum: float
    waiting_for: str = ""


def read_scores(folder: Path) -> tuple[list[str], list[Score]]:
    """The assignment's id and title, and each submission's final score."""
    path = folder if folder.is_file() else folder / "results.json"
    if not path.is_file():
        raise GraderError(f"{folder} has no results.json. Run `grader grade` to its end first.")
    try:
        results = json.loads(path.read_bytes())
        if results["format"] > RESULTS_FORMAT:
            raise GraderError(f"{path} was written by a newer eigen-grader. Upgrade to read it.")
        names = [str(results["assignment"]), str(results.get("title", ""))]
        return names, [_score(entry) for entry in results["submissions"]]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise GraderError(f"{path} is damaged ({error!r}). Run `grader grade` again.") from error


def _score(entry: dict[str, Any]) -> Score:
    student = str(entry["student"])
    origin = Origin(student, person=Person(labels=(student,)))
    if "origin" in entry:
        origin = Origin.from_json(entry["origin"])
    maximum = float(entry["max_score"])
    if entry.get("pending"):
        return Score(origin, None, maximum, "an answer has yet to be marked by hand")
    if entry["score"] is None:
        return Score(origin, None, maximum, "a grader error left it unscored")
    return Score(origin, float(entry["score"]), maximum)
