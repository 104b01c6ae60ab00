"""What can go wrong between the tool and a platform."""

from http import HTTPStatus

from ...errors import GraderError


class LtiError(GraderError):
    """A message or a registration that breaks the protocol."""


class UnknownDeployment(LtiError):
    """A valid launch from a deployment that the administrator has not approved."""

    def __init__(self, deployment: str) -> None:
        super().__init__(
            f"Deployment {deployment} is not approved. "
            "The grading server's administrator can approve it on the Platforms page."
        )
        self.deployment = deployment


class PlatformError(LtiError):
    """A request to a platform failed. `status` is None where no answer came.

    `maybe_applied` means that the platform may have acted on the request all the same.
    """

    def __init__(
        self,
        message: str,
        status: int | None = None,
        *,
        retry_after: float = 0,
        maybe_applied: bool = False,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after
        self.maybe_applied = maybe_applied

    @property
    def is_temporary(self) -> bool:
        """Whether the same request may soon work. Canvas throttles with a 403."""
        if self.status == HTTPStatus.FORBIDDEN:
            return "rate limit exceeded" in str(self).lower()
        return self.status is None or self.status >= 500 or self.status in (401, 408, 429)


class StaleScore(PlatformError):
    """The platform holds a result that is no older than the score's timestamp."""
