"""`grader list`: show a course's exercises, questions and assignments."""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from ..authoring.layout import folders_by_noun
from ..course.course import Assignment, Course
from ..course.exercise import Exercise
from ..course.yaml_folder import YamlFolder
from ..errors import GraderError
from ..grading.words import write_points
from ..values.markup import printable

Listed = dict[str, Any]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="for other programs to read")


def run(options: argparse.Namespace) -> int:
    course = Course(options.course)
    listing = {
        f"{noun}s": [_entry(folder, id) for id in folder]
        for noun, folder in folders_by_noun(course).items()
    }
    if options.json:
        print(json.dumps(listing, indent=2))
        return 0
    print(f"Course: {course.root}")
    for kind, entries in listing.items():
        print(printable("\n".join([f"\n{kind.capitalize()} ({len(entries)})", *_table(entries)])))
    return 0


def _entry(folder: YamlFolder[Any], id: str) -> Listed:
    """A broken file is listed too, with its `error`."""
    try:
        item = folder[id]
    except (GraderError, OSError) as error:
        return {"id": id, "error": str(error)}
    entry = {"id": id, "title": item.spec.title}
    if isinstance(item, Assignment):
        return entry | {
            "points": item.points,
            "exercises": list(item.exercises.candidates),
            "questions": list(item.questions.candidates),
        }
    entry |= {"difficulty": item.spec.difficulty, "tags": item.spec.tags}
    if isinstance(item, Exercise):
        entry["functions"] = list(item.definitions.values())
    return entry


def _table(entries: list[Listed]) -> Iterator[str]:
    rows = [_row(entry) for entry in entries]
    widths = [max((len(row[column]) for row in rows), default=0) for column in range(2)]
    for id, level, text in rows:
        yield f"  {id:<{widths[0]}}  {level:<{widths[1]}}  {text}"


def _row(entry: Listed) -> tuple[str, str, str]:
    if "error" in entry:
        return entry["id"], "BROKEN", entry["error"].splitlines()[0]
    if "points" in entry:
        return entry["id"], f"{write_points(entry['points'])} points", entry["title"]
    tags = f"  [{', '.join(entry['tags'])}]" if entry["tags"] else ""
    return entry["id"], entry["difficulty"], entry["title"] + tags
