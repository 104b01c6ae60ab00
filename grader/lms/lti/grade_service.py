"""Sending scores to a platform's gradebook, and reading back what it holds."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import httpx
from pydantic import Field, RootModel

from .errors import PlatformError, StaleScore
from .messages import Message
from .parties import Platform
from .services import Services
from .vocabulary import CANVAS, RESULT_SCOPE, SCORE_SCOPE

_SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
_RESULTS_TYPE = "application/vnd.ims.lis.v2.resultcontainer+json"


@dataclass(frozen=True)
class Score:
    """A score to post. It is always `FullyGraded`: any other kind clears the grade in an LMS.

    Canvas reads `submitted_at` only in a `new_submission`, and counts an attempt for each.
    """

    user: str
    given: float
    maximum: float
    timestamp: datetime
    submitted_at: datetime | None = None
    new_submission: bool = False

    @property
    def fraction(self) -> float:
        return self.given / (self.maximum or 1)

    def as_json(self) -> dict[str, Any]:
        body: dict[str, Any] = {
            "userId": self.user,
            "scoreGiven": self.given,
            "scoreMaximum": self.maximum,
            "timestamp": self.timestamp.isoformat(timespec="milliseconds"),
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            CANVAS + "submission": {"new_submission": self.new_submission},
        }
        if self.submitted_at:
            submitted_at = self.submitted_at.isoformat(timespec="milliseconds")
            body["submission"] = {"submittedAt": submitted_at}
        return body


class _Result(Message):
    user: str = Field(alias="userId")
    score: float | None = Field(None, alias="resultScore")
    maximum: float | None = Field(None, alias="resultMaximum")


def send_score(services: Services, platform: Platform, line_item: str, score: Score) -> Score:
    """Post a score, and return it as the platform took it."""
    url = str(_service_url(line_item, "scores"))
    headers = {"Content-Type": _SCORE_TYPE}
    try:
        services.call(platform, SCORE_SCOPE, "POST", url, headers, score.as_json())
    except PlatformError as error:
        if _is_stale(error):
            raise StaleScore(str(error), error.status) from error
        if error.status != httpx.codes.UNPROCESSABLE_ENTITY or not score.new_submission:
            raise
        # Canvas's own count of attempts may have run out. It still takes the grade.
        return send_score(services, platform, line_item, replace(score, new_submission=False))
    return score


def held_fraction(
    services: Services, platform: Platform, line_item: str, user: str
) -> float | None:
    """The user's result as a fraction of its maximum, or None where there is none."""
    url = str(_service_url(line_item, "results").copy_merge_params({"user_id": user}))
    for page in services.pages(platform, RESULT_SCOPE, url, _RESULTS_TYPE):
        for result in page.read_as(RootModel[list[_Result]]).root:
            if result.user == user and result.score is not None:
                return result.score / (result.maximum or 1)
    return None


def _is_stale(error: PlatformError) -> bool:
    """Whether a score was refused for its timestamp: 409 from Moodle, 400 from Canvas."""
    return error.status == httpx.codes.CONFLICT or (
        error.status == httpx.codes.BAD_REQUEST and "before last updated" in str(error)
    )


def _service_url(line_item: str, name: str) -> httpx.URL:
    """The URL of a line item's `scores` or `results`, keeping the query that Moodle adds."""
    path, mark, query = line_item.partition("?")
    return httpx.URL(f"{path.rstrip('/')}/{name}{mark}{query}")
