"""Cookies, including ones that survive in an LMS's frame."""

from datetime import timedelta

from fastapi import Request, Response


class Cookies:
    def __init__(self, https: bool) -> None:
        self._https = https
        # The prefix keeps a neighbouring subdomain from planting a cookie of ours.
        self._prefix = "__Host-grader-" if https else "grader-"

    def name(self, purpose: str) -> str:
        return self._prefix + purpose

    def get(self, request: Request, purpose: str) -> str:
        return request.cookies.get(self.name(purpose), "")

    def all(self, request: Request) -> list[str]:
        return [value for name, value in request.cookies.items() if name.startswith(self._prefix)]

    def set(
        self,
        request: Request,
        response: Response,
        purpose: str,
        value: str,
        lifetime: timedelta,
        *,
        cross_site: bool = False,
        for_script: bool = False,
    ) -> None:
        """Set a cookie. A cross-site one is partitioned, which most browsers still accept."""
        seconds = int(lifetime.total_seconds())
        parts = [f"{self.name(purpose)}={value}", "Path=/", f"Max-Age={seconds}"]
        if not for_script:
            parts.append("HttpOnly")
        if not cross_site:
            parts += ["SameSite=Lax", *(["Secure"] if self._https else [])]
        elif self._https or "Sec-Fetch-Site" in request.headers:
            # Browsers, unlike other clients, count loopback as secure.
            parts += ["SameSite=None", "Secure", "Partitioned"]
        response.headers.append("Set-Cookie", "; ".join(parts))
