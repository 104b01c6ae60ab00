"""An assignment's deadline and late penalty."""

import re
from datetime import datetime, time, timezone, tzinfo
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from .dates import END_OF_DAY, read_moment, read_zone
from .documents import FaultAt, Model
from .fields import PERCENT_SIGN

Percent = Annotated[float, Field(gt=0, le=100), PERCENT_SIGN]


class PenaltySpec(Model):
    """A share of the score earned, taken for each day or hour begun, or just once."""

    percent: Percent
    per: Literal["day", "hour", "once"] = "day"
    cap: Percent = Field(100, description="The most that is taken in all.")


def _spelled_out(value: Any) -> Any:
    if isinstance(value, dict | None):
        return value
    pattern = r"([\d.]+) ?%(?: ?(?:a|an|per|each|/) ?(day|hour))?(?:,? up to ([\d.]+) ?%)?"
    if not (match := re.fullmatch(pattern, str(value).strip().lower())):
        raise ValueError(
            f"expected `10% a day`, `2% an hour up to 50%` or `20%`, but found {value!r}"
        )
    return {"percent": match[1], "per": match[2] or "once", "cap": match[3] or 100}


class DeadlineSpec(Model):
    """The keys of an assignment that say when work is late, and what that costs."""

    timezone: str | None = Field(None, description="Such as Europe/Paris.")
    opens: str | None = Field(None, description="The server takes no work before this.")
    due: str | None = Field(None, description="A date alone means the end of that day.")
    grace_minutes: float = Field(0, ge=0, le=1e6, description="Work this late is still on time.")
    late_penalty: Annotated[
        PenaltySpec | None,
        BeforeValidator(_spelled_out, json_schema_input_type=str | PenaltySpec | None),
    ] = None
    closes: str | None = Field(None, description="The server takes no work after this.")

    @cached_property
    def opens_at(self) -> datetime | None:
        return self._moment("opens", time(0))

    @cached_property
    def due_at(self) -> datetime | None:
        return self._moment("due", END_OF_DAY)

    @cached_property
    def closes_at(self) -> datetime | None:
        """The last instant of the minute that is named."""
        moment = self._moment("closes", END_OF_DAY)
        return moment and moment.replace(second=59, microsecond=999_999)

    @cached_property
    def zone(self) -> tzinfo:
        """The zone in which times are shown, and in which those without one are read."""
        return self._named_zone or (self.due_at and self.due_at.tzinfo) or timezone.utc

    @property
    def deadline_key(self) -> str:
        return repr([getattr(self, key) for key in DeadlineSpec.model_fields])

    @cached_property
    def _named_zone(self) -> tzinfo | None:
        try:
            return read_zone(self.timezone) if self.timezone else None
        except ValueError as error:
            raise FaultAt(str(error), "timezone") from None

    def _moment(self, key: str, by_default: time) -> datetime | None:
        text, zone = getattr(self, key), self._named_zone
        try:
            return None if text is None else read_moment(text, zone, by_default=by_default)
        except ValueError as error:
            raise FaultAt(str(error), key) from None

    @model_validator(mode="after")
    def _is_in_order(self) -> "DeadlineSpec":
        moments = {"opens": self.opens_at, "due": self.due_at, "closes": self.closes_at}
        given = [(key, moment) for key, moment in moments.items() if moment]
        for (first, earlier), (second, later) in pairwise(given):
            if later < earlier:
                raise FaultAt(f"expected it to come after `{first}`", second)
        for key in ("late_penalty", "grace_minutes"):
            if getattr(self, key) and not self.due_at:
                raise FaultAt("this needs a `due` date", key)
        return self
