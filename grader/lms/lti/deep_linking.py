"""Telling a platform which assignment an instructor chose.

Canvas rejects a reply that is over five minutes old, so it is signed only once the choice is made.
Until then the page of choices carries the platform's request as a ticket that the tool has signed.
"""

import secrets
import time

from joserfc import jwt
from joserfc.errors import JoseError

from .errors import LtiError
from .messages import DeepLinkingSettings, Launch, Message
from .parties import ALGORITHM, Platform, Tool
from .vocabulary import CLAIM, DEEP_LINKING_CLAIM, VERSION

ASSIGNMENT_PARAMETER = "assignment"
REPLY_SECONDS = 300
TICKET_SECONDS = 12 * 3600


class LinkRequest(Message):
    """What the reply needs to know of a Deep Linking launch."""

    issuer: str
    client_id: str
    deployment: str
    settings: DeepLinkingSettings


def write_ticket(tool: Tool, platform: Platform, launch: Launch) -> str:
    settings = launch.deep_linking
    if settings is None or "ltiResourceLink" not in settings.accept_types:
        raise LtiError("The platform does not accept an assignment in this place.")
    request = LinkRequest(
        issuer=platform.issuer,
        client_id=platform.client_id,
        deployment=launch.deployment,
        settings=settings,
    )
    expiry = int(time.time()) + TICKET_SECONDS
    return tool.sign({"aud": tool.url, "exp": expiry, "link_request": request.model_dump()})


def read_ticket(tool: Tool, ticket: str) -> LinkRequest:
    try:
        claims = jwt.decode(ticket, tool.key, [ALGORITHM]).claims
        jwt.JWTClaimsRegistry(exp={"essential": True}).validate(claims)
        return LinkRequest.model_validate(claims.get("link_request"))
    except (JoseError, ValueError) as error:
        raise LtiError(
            "This list has expired. Close it, and open it again from the LMS."
        ) from error


def selection(tool: Tool, request: LinkRequest, assignment: str, title: str, points: float) -> str:
    """The value of the field `JWT`, for the browser to post to the request's return address."""
    item = {
        "type": "ltiResourceLink",
        "title": title,
        "url": tool.launch_url,
        "custom": {ASSIGNMENT_PARAMETER: assignment},
        "lineItem": {"label": title, "scoreMaximum": points},
    }
    now = int(time.time())
    claims = {
        "iss": request.client_id,
        "aud": request.issuer,
        "iat": now,
        "exp": now + REPLY_SECONDS,
        "nonce": secrets.token_urlsafe(),
        CLAIM + "message_type": "LtiDeepLinkingResponse",
        CLAIM + "version": VERSION,
        CLAIM + "deployment_id": request.deployment,
        DEEP_LINKING_CLAIM + "content_items": [item],
    }
    if request.settings.data is not None:
        claims[DEEP_LINKING_CLAIM + "data"] = request.settings.data
    return tool.sign(claims)
