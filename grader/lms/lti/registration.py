"""Describing this tool to a platform, by Dynamic Registration or in a file for Canvas."""

from typing import Any

import httpx
from pydantic import Field

from .errors import LtiError
from .messages import Identifier, Label, Message
from .parties import Platform, Tool
from .transport import Transport
from .vocabulary import CANVAS, SCOPES, SPEC

_TOOL_CONFIGURATION = SPEC + "lti-tool-configuration"
_DESCRIPTION = "Grades numerical and machine-learning assignments."
_CANVAS_PLACEMENTS = ("assignment_selection", "link_selection")


class _Configuration(Message):
    issuer: Identifier
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    scopes_supported: list[str] = Field(default_factory=lambda: list(SCOPES))
    authorization_server: Label = ""


class _Deployed(Message):
    deployment_id: Label = ""


class _Registered(_Deployed):
    client_id: Identifier
    tool: _Deployed = Field(_Deployed(), validation_alias=_TOOL_CONFIGURATION)


def register(tool: Tool, transport: Transport, configuration_url: str, token: str) -> Platform:
    """Register the tool with a platform. It fetches the given URL, so is for staff only."""
    if not (token.isascii() and token.isprintable()):
        raise LtiError("The registration token is damaged.")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    reply = transport.request("GET", configuration_url, headers=headers)
    offer = reply.read_as(_Configuration)
    platform_urls = (offer.authorization_endpoint, offer.token_endpoint, offer.jwks_uri)
    for url in (offer.issuer, *platform_urls):
        transport.check_address(url)
    _check_issuer(offer.issuer, configuration_url)
    request = _registration_request(tool, offer.scopes_supported)
    reply = transport.request("POST", offer.registration_endpoint, headers=headers, json=request)
    registered = reply.read_as(_Registered)
    deployment = registered.tool.deployment_id or registered.deployment_id
    # Canvas names a bare host here, but takes the usual audience, its token URL.
    audience = offer.authorization_server if "://" in offer.authorization_server else ""
    deployments = (deployment,) if deployment else ()
    return Platform(offer.issuer, registered.client_id, *platform_urls, deployments, audience)


def _check_issuer(issuer: str, configuration_url: str) -> None:
    """Raise if the issuer is another site. Hosted Canvas sites all share one issuer."""
    issuer_host = httpx.URL(issuer).host
    is_canvas = issuer_host.startswith("canvas.") and issuer_host.endswith(".instructure.com")
    if not is_canvas and issuer_host != httpx.URL(configuration_url).host:
        raise LtiError(f"{configuration_url} claims to be {issuer}, which is another site.")


def _registration_request(tool: Tool, supported_scopes: list[str]) -> dict[str, Any]:
    return {
        "application_type": "web",
        "grant_types": ["implicit", "client_credentials"],
        "response_types": ["id_token"],
        "initiate_login_uri": tool.login_url,
        "redirect_uris": [tool.launch_url],
        "client_name": tool.name,
        "jwks_uri": tool.keyset_url,
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join(scope for scope in SCOPES if scope in supported_scopes),
        _TOOL_CONFIGURATION: {
            "domain": httpx.URL(tool.url).netloc.decode(),
            "description": _DESCRIPTION,
            "target_link_uri": tool.launch_url,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [
                {
                    "type": "LtiDeepLinkingRequest",
                    "target_link_uri": tool.launch_url,
                    "label": tool.name,
                    "placements": list(_CANVAS_PLACEMENTS),
                }
            ],
            CANVAS + "privacy_level": "public",
        },
    }


def canvas_developer_key(tool: Tool) -> dict[str, Any]:
    """The JSON from which Canvas makes an LTI key by hand."""
    placement = {"message_type": "LtiDeepLinkingRequest", "target_link_uri": tool.launch_url}
    placements = [{"placement": name, **placement} for name in _CANVAS_PLACEMENTS]
    return {
        "title": tool.name,
        "description": _DESCRIPTION,
        "oidc_initiation_url": tool.login_url,
        "target_link_uri": tool.launch_url,
        "public_jwk_url": tool.keyset_url,
        "scopes": list(SCOPES),
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": httpx.URL(tool.url).netloc.decode(),
                "privacy_level": "public",
                "settings": {"text": tool.name, "placements": placements},
            }
        ],
    }
