"""Requests to platforms: HTTPS only, never redirected, and bounded in time and size."""

import ipaddress
import time
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from ... import __version__
from .errors import LtiError, PlatformError

TIMEOUT_SECONDS = 10.0
MAX_REPLY_BYTES = 16_000_000

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)

T = TypeVar("T", bound=BaseModel)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_address(url: str, *, allow_loopback: bool) -> None:
    """Raise unless the URL is HTTPS or, where allowed, HTTP on loopback."""
    try:
        parsed = httpx.URL(url)
    except (httpx.InvalidURL, ValueError) as error:
        raise LtiError(f"{url!r} is not a web address.") from error
    is_local = allow_loopback and parsed.scheme == "http" and is_loopback(parsed.host)
    if not (is_local or (parsed.scheme == "https" and parsed.host)):
        raise LtiError(f"{url!r} is not an https:// address.")


def origin(url: str) -> str:
    parsed = httpx.URL(url)
    return f"{parsed.scheme}://{parsed.netloc.decode()}"


@dataclass(frozen=True)
class PlatformResponse:
    url: str
    body: bytes
    next_page: str | None

    def read_as(self, model: type[T]) -> T:
        try:
            return model.model_validate_json(self.body)
        except ValidationError as error:
            raise PlatformError(
                f"{self.url} sent a reply that cannot be used ({first_problem(error)})."
            ) from error


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(str(part) for part in problem["loc"])
    return f"{place}: {problem['msg']}" if place else problem["msg"]


class Transport:
    """The HTTP client. Only a tool that is itself on loopback may use plain HTTP there."""

    def __init__(self, tool_url: str, timeout: float = TIMEOUT_SECONDS) -> None:
        self._is_local = is_loopback(httpx.URL(tool_url).host)
        self._timeout = timeout
        self._client = httpx.Client(
            timeout=timeout, headers={"User-Agent": f"eigen-grader/{__version__}"}
        )

    def check_address(self, url: str) -> None:
        check_address(url, allow_loopback=self._is_local)

    def request(self, method: str, url: str, **options: Any) -> PlatformResponse:
        self.check_address(url)
        deadline = time.monotonic() + self._timeout
        try:
            with self._client.stream(method, url, **options) as response:
                body = _read(response, deadline)
        except httpx.HTTPError as error:
            raise PlatformError(
                f"{origin(url)} did not answer ({type(error).__name__}).",
                maybe_applied=not isinstance(error, _NEVER_SENT),
            ) from error
        if not response.is_success:
            raise _error_for(response, body)
        return PlatformResponse(url, body, response.links.get("next", {}).get("url"))

    def close(self) -> None:
        self._client.close()


def _read(response: httpx.Response, deadline: float) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("The reply trickled.")
        if len(body) > MAX_REPLY_BYTES:
            raise PlatformError(f"{response.url.host} sent too long a reply.", maybe_applied=True)
    return bytes(body)


def _error_for(response: httpx.Response, body: bytes) -> PlatformError:
    status = response.status_code
    wait = response.headers.get("Retry-After", "")
    return PlatformError(
        f"{response.url.host} answered {status}: {_reason(response, body)}",
        status,
        retry_after=int(wait) if wait.isdecimal() else 0,
        maybe_applied=response.is_server_error and status != httpx.codes.SERVICE_UNAVAILABLE,
    )


def _reason(response: httpx.Response, body: bytes) -> str:
    """Canvas explains in the body. Moodle explains in the status line, and its body is `[]`."""
    text = " ".join(body[:300].decode(errors="replace").split())
    # Moodle appends the request's own JSON to its reason.
    return text if text.strip("[]{}") else response.reason_phrase.partition("{")[0][:300]
