"""The two steps of a launch: asking the platform who this is, and checking its answer.

The caller keeps each state and nonce between the steps, ties them to one browser, and uses them
only once.
"""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx
from joserfc import jws, jwt
from joserfc.errors import ClaimError, JoseError
from joserfc.jwk import RSAKey
from pydantic import ValidationError

from .errors import LtiError, UnknownDeployment
from .messages import Launch, Message
from .parties import ALGORITHM, Platform, Tool
from .transport import Transport, first_problem

CLOCK_SKEW_SECONDS = 60
KEEP_SECONDS = 3600
# Tokens with made-up key ids must not turn into a stream of requests to the platform.
REFETCH_SECONDS = 10

# Platforms add header fields of their own.
_SIGNATURES = jws.JWSRegistry(algorithms=[ALGORITHM], strict_check_header=False)


class _KeySet(Message):
    keys: list[dict[str, Any]]


@dataclass
class _Cached:
    keys: list[dict[str, Any]] = field(default_factory=list)
    fetched_at: float = float("-inf")
    failure: str = ""
    lock: threading.Lock = field(default_factory=threading.Lock)

    def matching(self, key_id: str | None) -> list[dict[str, Any]]:
        return [
            key for key in self.keys if key.get("kty") == "RSA" and key_id in (None, key.get("kid"))
        ]


class KeySets:
    """Platforms' public keys, cached, and fetched again when a platform changes them."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._cache: dict[str, _Cached] = {}

    def key(self, url: str, key_id: str | None) -> RSAKey:
        """Find a key by its id. With no id, the set must hold exactly one key."""
        cached = self._cache.setdefault(url, _Cached())
        with cached.lock:
            lifetime = KEEP_SECONDS if cached.matching(key_id) else REFETCH_SECONDS
            if time.monotonic() - cached.fetched_at >= lifetime:
                self._fetch(url, cached)
            found = cached.matching(key_id)
        if len(found) != 1:
            unknown = "The launch is signed with a key that the platform does not publish."
            raise LtiError(cached.failure or unknown)
        return RSAKey.import_key(found[0])

    def _fetch(self, url: str, cached: _Cached) -> None:
        """Fetch the set. A failure is cached too, so that launches do not each wait for it."""
        try:
            cached.keys = self._transport.request("GET", url).read_as(_KeySet).keys
            cached.failure = ""
        except LtiError as error:
            cached.keys, cached.failure = [], f"The platform's keys cannot be fetched. {error}"
        cached.fetched_at = time.monotonic()


def authentication_url(
    tool: Tool, platform: Platform, login: Mapping[str, str], state: str, nonce: str
) -> str:
    """Where to send a browser that arrived with the parameters `login`."""
    if not login.get("login_hint"):
        raise LtiError("The login request has no login_hint.")
    check_target(tool, login.get("target_link_uri", ""))
    request = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": tool.launch_url,
        "state": state,
        "nonce": nonce,
        **{name: login[name] for name in ("login_hint", "lti_message_hint") if name in login},
    }
    return str(httpx.URL(platform.auth_url).copy_merge_params(request))


def check_target(tool: Tool, target: str) -> None:
    if not f"{target}/".startswith(f"{tool.url}/"):
        raise LtiError(f"The target_link_uri {target!r} is not at {tool.url}.")


def verify_launch(
    tool: Tool, platform: Platform, id_token: str, nonce: str, keysets: KeySets
) -> Launch:
    claims = _signed_claims(id_token, platform, keysets)
    _check_openid_claims(claims, platform, nonce)
    try:
        launch = Launch.model_validate(claims)
    except ValidationError as error:
        raise LtiError(f"The launch is incomplete ({first_problem(error)}).") from error
    if launch.target:
        check_target(tool, launch.target)
    if launch.deployment not in platform.deployments:
        raise UnknownDeployment(launch.deployment)
    return launch


def _signed_claims(id_token: str, platform: Platform, keysets: KeySets) -> dict[str, Any]:
    try:
        return jwt.decode(
            id_token,
            lambda token: keysets.key(platform.keyset_url, token.headers().get("kid")),
            registry=_SIGNATURES,
        ).claims
    except (JoseError, ValueError, TypeError) as error:
        raise LtiError("The launch does not bear the platform's signature.") from error


def _check_openid_claims(claims: dict[str, Any], platform: Platform, nonce: str) -> None:
    times = jwt.JWTClaimsRegistry(
        leeway=CLOCK_SKEW_SECONDS, exp={"essential": True}, iat={"essential": True}
    )
    try:
        times.validate(claims)
    except ClaimError as error:
        raise LtiError(
            f"The launch has expired, or a clock is wrong ({error.description})."
        ) from error
    client = platform.client_id
    # No other audience is trusted, so a list may name this tool alone.
    allowed: dict[str, list[object]] = {
        "iss": [platform.issuer],
        "aud": [client, [client]],
        "azp": [client, None],
        "nonce": [nonce],
    }
    for name, values in allowed.items():
        if claims.get(name) not in values:
            raise LtiError(f"The launch has the wrong {name} claim.")
