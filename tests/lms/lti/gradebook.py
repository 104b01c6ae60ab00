"""A gradebook that takes and refuses scores by the rules of Canvas or of Moodle."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

REQUIRED = {"userId", "timestamp", "activityProgress", "gradingProgress"}
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


class Refused(Exception):
    def __init__(self, status, reason=""):
        self.status, self.reason = status, reason


@dataclass
class Cell:
    """Moodle keeps a teacher's `override` apart from the tool's `raw` grade."""

    raw: float | None = None
    override: float | None = None
    changed: datetime = datetime.min.replace(tzinfo=timezone.utc)  # noqa: RUF009
    attempts: int = 0
    submitted_at: datetime | None = None

    @property
    def fraction(self):
        """What the student sees."""
        return self.raw if self.override is None else self.override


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

    def edit_by_hand(self, column, user, fraction):
        """Canvas leaves the result's time as it was. Moodle ticks Overridden, and moves it."""
        cell = self.cell(column, user)
        if self.kind == "canvas":
            cell.raw = fraction
        else:
            cell.override, cell.changed = fraction, datetime.now(timezone.utc)

    def untick_overridden(self, column, user):
        self.cell(column, user).override = None

    def date_ahead(self, column, user, seconds):
        self.cell(column, user).changed = datetime.now(timezone.utc) + timedelta(seconds=seconds)

    def post(self, column, score, is_student):
        if not score.keys() >= REQUIRED:
            raise Refused(400, "a required field is missing")
        stamp = datetime.fromisoformat(score["timestamp"])
        if stamp.tzinfo is None or "." not in score["timestamp"]:
            raise Refused(400, "the timestamp needs fractions and an offset")
        cell = self.cell(column, score["userId"])
        rules = self._canvas if self.kind == "canvas" else self._moodle
        counts = rules(cell, score, stamp, is_student) and "scoreGiven" in score
        cell.raw = score["scoreGiven"] / score.get("scoreMaximum", 1) if counts else None
        cell.changed = stamp
        self.history.append((column, score["userId"], cell.raw))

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
            submitted_at = score.get("submission", {}).get("submittedAt", score["timestamp"])
            cell.submitted_at = datetime.fromisoformat(submitted_at)
        return score["gradingProgress"] in ("FullyGraded", "PendingManual")

    def _moodle(self, cell, score, stamp, is_student):
        if not is_student:
            raise Refused(400, f"Incorrect score received{json.dumps(score)}")
        if stamp.replace(microsecond=0) <= cell.changed.replace(microsecond=0):
            raise Refused(409, "Refusing score with an earlier timestamp")
        return score["gradingProgress"] == "FullyGraded"
