"""Telling a platform which assignment an instructor chose."""

import secrets
import time

from .errors import LtiError
from .messages import Launch
from .parties import Platform, Tool
from .vocabulary import CLAIM, DEEP_LINKING_CLAIM, VERSION

ASSIGNMENT_PARAMETER = "assignment"
VALID_SECONDS = 1800


def selection(
    tool: Tool, platform: Platform, launch: Launch, assignment: str, title: str, points: float
) -> str:
    """The value of the field `JWT`, for the browser to post to the launch's return address."""
    settings = launch.deep_linking
    if settings is None or "ltiResourceLink" not in settings.accept_types:
        raise LtiError("The platform does not accept an assignment in this place.")
    item = {
        "type": "ltiResourceLink",
        "title": title,
        "url": tool.launch_url,
        "custom": {ASSIGNMENT_PARAMETER: assignment},
        "lineItem": {"label": title, "scoreMaximum": points},
    }
    now = int(time.time())
    claims = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "iat": now,
        "exp": now + VALID_SECONDS,
        "nonce": secrets.token_urlsafe(),
        CLAIM + "message_type": "LtiDeepLinkingResponse",
        CLAIM + "version": VERSION,
        CLAIM + "deployment_id": launch.deployment,
        DEEP_LINKING_CLAIM + "content_items": [item],
    }
    if settings.data is not None:
        claims[DEEP_LINKING_CLAIM + "data"] = settings.data
    return tool.sign(claims)
