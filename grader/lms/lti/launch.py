"""The two steps of a launch: asking the platform who this is, and checking its answer.

The caller keeps each state and nonce between the steps, ties them to one browser, and uses them
only once.
"""

from collections.abc import Mapping
from typing import Any

import httpx
from joserfc import jws, jwt
from joserfc.errors import ClaimError, JoseError
from pydantic import ValidationError

from .errors import LtiError, UnknownDeployment
from .keysets import KeySets
from .messages import Launch
from .parties import ALGORITHM, Platform, Tool
from .transport import first_problem

CLOCK_SKEW_SECONDS = 60

# Platforms add header fields of their own.
_SIGNATURES = jws.JWSRegistry(algorithms=[ALGORITHM], strict_check_header=False)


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
