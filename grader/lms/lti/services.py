"""Authorised calls to a platform's services."""

import secrets
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import httpx

from .errors import LtiError, PlatformError
from .messages import Message
from .parties import Platform, Tool
from .transport import PlatformResponse, Transport, origin

ASSERTION_SECONDS = 300
MAX_PAGES = 2000


class _Grant(Message):
    access_token: str
    expires_in: float = 3600


@dataclass
class _Token:
    value: str = ""
    good_until: float = float("-inf")
    lock: threading.Lock = field(default_factory=threading.Lock)


class Services:
    """Keeps an access token for each platform and scope. Threads may share it."""

    def __init__(self, tool: Tool, transport: Transport) -> None:
        self._tool = tool
        self._transport = transport
        self._tokens: dict[tuple[Platform, str], _Token] = {}

    def call(
        self,
        platform: Platform,
        scope: str,
        method: str,
        url: str,
        headers: dict[str, str],
        json: Any = None,
    ) -> PlatformResponse:
        def attempt(token: str) -> PlatformResponse:
            authorised = {**headers, "Authorization": f"Bearer {token}"}
            return self._transport.request(method, url, headers=authorised, json=json)

        token = self._token(platform, scope)
        try:
            return attempt(token)
        except PlatformError as error:
            if error.status != httpx.codes.UNAUTHORIZED:
                raise
        return attempt(self._token(platform, scope, revoked=token))

    def pages(
        self, platform: Platform, scope: str, url: str, accept: str
    ) -> Iterator[PlatformResponse]:
        seen = {url}
        while True:
            reply = self.call(platform, scope, "GET", url, {"Accept": accept})
            yield reply
            if not reply.next_page:
                return
            # The token must go nowhere but to the service that the platform signed for.
            if not reply.next_page.startswith(f"{origin(url)}/"):
                raise LtiError("The platform's next page is on another site.")
            url = reply.next_page
            if url in seen or len(seen) >= MAX_PAGES:
                raise LtiError("The platform's pages do not end.")
            seen.add(url)

    def _token(self, platform: Platform, scope: str, revoked: str | None = None) -> str:
        token = self._tokens.setdefault((platform, scope), _Token())
        with token.lock:
            if token.value == revoked or time.monotonic() >= token.good_until:
                grant = self._request_grant(platform, scope)
                token.value = grant.access_token
                token.good_until = time.monotonic() + 0.9 * grant.expires_in
            return token.value

    def _request_grant(self, platform: Platform, scope: str) -> _Grant:
        now = int(time.time())
        assertion = {
            "iss": platform.client_id,
            "sub": platform.client_id,
            "aud": platform.token_audience or platform.token_url,
            # A platform whose clock is a little behind would refuse a token from its future.
            "iat": now - 5,
            "exp": now + ASSERTION_SECONDS,
            "jti": secrets.token_urlsafe(),
        }
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._tool.sign(assertion),
            "scope": scope,
        }
        try:
            return self._transport.request("POST", platform.token_url, data=form).read_as(_Grant)
        except PlatformError as error:
            # The status is dropped, since it says nothing about the request that needed a token.
            raise PlatformError(
                f"No access token: {error}", retry_after=error.retry_after
            ) from error
