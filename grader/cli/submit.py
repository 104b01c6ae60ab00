"""`grader submit`: hand in work from a terminal, through a server's JSON API."""

import argparse
import os
from contextlib import closing
from pathlib import Path
from typing import Any

from ..errors import GraderError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="scripts, notebooks, a zip or a folder"
    )
    parser.add_argument(
        "--server",
        metavar="URL",
        default=os.environ.get("GRADER_SERVER"),
        help="default: GRADER_SERVER, else the one last used",
    )
    parser.add_argument(
        "--token",
        default=os.environ.get("GRADER_TOKEN"),
        help="from your course's page (default: GRADER_TOKEN, else the one last used there)",
    )


def run(options: argparse.Namespace) -> int:
    from ..execution.submission.folders import files_at
    from .client import Client, Credentials

    files: dict[str, bytes] = {}
    for path in options.paths:
        found = files_at(path)
        if clash := next((name for name in found if name in files), None):
            raise GraderError(f"Two of the files are named {clash}.")
        files.update(found)
    credentials = Credentials.completed(options.server, options.token)
    with closing(Client(credentials)) as client:
        receipt = client.submit(options.assignment, files)
        if options.token and "GRADER_TOKEN" not in os.environ:
            credentials.remember()
        print(_acknowledgement(receipt), flush=True)
        feedback = client.feedback(receipt["id"])
    print(_summary(feedback))
    return 0 if feedback["state"] == "graded" else 1


def _acknowledgement(receipt: dict[str, Any]) -> str:
    from dateutil.parser import isoparse

    arrived = f"{isoparse(receipt['arrived_at']).astimezone():%Y-%m-%d %H:%M:%S %Z}"
    if receipt.get("is_repeat"):
        return f"You handed in this same work at {arrived}, so no attempt was used."
    return f"Received at {arrived}."


def _summary(feedback: dict[str, Any]) -> str:
    from ..grading.results import ExerciseResult
    from ..grading.results_json import result_from_json
    from ..grading.words import STATUS_LABELS, write_score
    from ..report.text import feedback_text
    from ..values.markup import printable

    result = feedback["result"] and result_from_json(feedback["result"])
    lines = []
    if result and not result.unreadable:
        for item in result.items:
            status = STATUS_LABELS[item.status][1]
            score = None if item.status == "needs_marking" else item.score
            lines.append(f"\n{item.title}: {status}, {write_score(score, item.max_score)}")
            if not isinstance(item, ExerciseResult):
                lines.append(printable(item.feedback))
            elif item.status != "passed":
                lines.append(feedback_text(item))
    if feedback["state"] == "graded":
        total = f"Score: {write_score(feedback['score'], result.max_score)}"
        if feedback.get("subtotal") is not None:
            total = f"Awaits marking. So far: {write_score(feedback['subtotal'], result.max_score)}"
        lines += [f"\n{total}", *feedback["reasons"]]
    else:
        cause = (result and result.unreadable) or "The grader failed, through no fault of yours."
        lines.append(f"{cause} This used no attempt.")
    return "\n".join([*filter(None, lines), f"Report: {feedback['url']}"])
