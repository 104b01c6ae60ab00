"""The headers that every response carries."""

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Figures and formulas carry style attributes. No script runs but the server's own files.
POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self' 'unsafe-inline'",
    "img-src": "'self' data:",
    "font-src": "data:",
    "connect-src": "'self'",
    "base-uri": "'none'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
}


def relax_policy(request: Request, directive: str, sources: str) -> None:
    request.scope.setdefault("policy", {})[directive] = sources


def allow_framing(request: Request) -> None:
    """Let any site frame the page: Canvas uses a school's domain, which no launch names."""
    relax_policy(request, "frame-ancestors", "*")


class SecurityHeaders:
    def __init__(self, app: ASGIApp, https: bool) -> None:
        self.app = app
        self._fixed = {
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "same-origin",
            **({"Strict-Transport-Security": "max-age=31536000"} if https else {}),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = {**POLICY, **scope.get("policy", {})}
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = "; ".join(map(" ".join, policy.items()))
                is_static = scope["path"].startswith("/static/")
                headers["Cache-Control"] = "no-cache" if is_static else "no-store"
                for name, value in self._fixed.items():
                    headers[name] = value
            await send(message)

        await self.app(scope, receive, with_headers)
