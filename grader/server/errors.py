"""Requests that the server turns down, each with its HTTP status."""

from http import HTTPStatus

from ..errors import GraderError


class Refusal(GraderError):
    def __init__(
        self, message: str, status: int = HTTPStatus.BAD_REQUEST, retry_after: float = 0
    ) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


class NotFound(Refusal):
    """A 404. It is also given for someone else's work, to hide that it exists."""

    def __init__(self, thing: str = "such page") -> None:
        super().__init__(f"There is no {thing} that you can open.", HTTPStatus.NOT_FOUND)
