"""A gradebook that takes and refuses scores by the rules of Canvas or of Moodle."""

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

REQUIRED = {"userId", "timestamp", "activityProgress", "gradingProgress"}
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


class Refused(Exception):
    def __init__(self, status, reason=""):
        self.status, self.reason = status, reason


@dataclass
class Cell:
    fraction: float | None = None
    changed: datetime = datetime.min.replace(tzinfo=timezone.utc)  # noqa: RUF009
    attempts: int = 0


class Gradebook:
    """`history` lists each (column, user, fraction) that was accepted."""

    def __init__(self, kind):
        self.kind = kind
        self.cells = {}
        self.history = []
        self.attempt_limit = None
        self.published = True

    def cell(self, column, user):
        return self.cells.setdefault((column, user), Cell())

    def edit_by_hand(self, column, user, fraction, seconds_ahead=0):
        cell = self.cell(column, user)
        cell.fraction = fraction
        cell.changed = datetime.now(timezone.utc) + timedelta(seconds=seconds_ahead)

    def post(self, column, score, is_student):
        if not score.keys() >= REQUIRED:
            raise Refused(400, "a required field is missing")
        stamp = datetime.fromisoformat(score["timestamp"])
        if stamp.tzinfo is None or "." not in score["timestamp"]:
            raise Refused(400, "the timestamp needs fractions and an offset")
        cell = self.cell(column, score["userId"])
        rules = self._canvas if self.kind == "canvas" else self._moodle
        counts = rules(cell, score, stamp, is_student) and "scoreGiven" in score
        cell.fraction = score["scoreGiven"] / score.get("scoreMaximum", 1) if counts else None
        cell.changed = stamp
        self.history.append((column, score["userId"], cell.fraction))

    def _canvas(self, cell, score, stamp, is_student):
        if not is_student:
            raise Refused(422, "User not found in course or is not a student")
        if not self.published:
            raise Refused(422, "This assignment is still unpublished")
        if stamp < cell.changed:
            raise Refused(400, f"Provided timestamp of {stamp} before last updated timestamp")
        if "scoreGiven" in score and (score["scoreGiven"] < 0 or not score.get("scoreMaximum")):
            raise Refused(422, "bad scoreGiven or scoreMaximum")
        if score.get(CANVAS_SUBMISSION, {}).get("new_submission", True):
            if cell.attempts == self.attempt_limit:
                raise Refused(422, "The maximum number of allowed attempts has been reached")
            cell.attempts += 1
        return score["gradingProgress"] in ("FullyGraded", "PendingManual")

    def _moodle(self, cell, score, stamp, is_student):
        if not is_student:
            raise Refused(400)
        if stamp.replace(microsecond=0) <= cell.changed.replace(microsecond=0):
            raise Refused(409)
        return score["gradingProgress"] == "FullyGraded"
