"""A client of the server's JSON API. It needs none of the server's own libraries."""

import json
import secrets
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
from platformdirs import user_config_path

from ..errors import GraderError
from ..files import replacing
from ..lms.lti.transport import check_address

RETRY_SECONDS = (1, 2, 4)
WAIT_SECONDS = 20


@dataclass(frozen=True)
class Credentials:
    server: str
    token: str

    @classmethod
    def completed(cls, server: str | None, token: str | None) -> "Credentials":
        """Fill in what was last used. A remembered token only ever goes to its own server."""
        saved = _saved_login()
        server = (server or saved.get("server", "")).strip().rstrip("/")
        token = (token or (saved.get("token", "") if saved.get("server") == server else "")).strip()
        if not server or not token:
            raise GraderError("Give --server and --token. Your course's page makes the token.")
        if not (token.isascii() and token.isalnum()):
            raise GraderError("The token is damaged. Copy it again.")
        check_address(server, allow_loopback=True)
        return cls(server, token)

    def remember(self) -> None:
        path = _login_file()
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            Path(file.name).chmod(0o600)
            file.write(json.dumps(asdict(self)).encode())


def _login_file() -> Path:
    return user_config_path("eigen-grader") / "login.json"


def _saved_login() -> dict[str, str]:
    try:
        return dict(json.loads(_login_file().read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


class Client:
    def __init__(self, credentials: Credentials) -> None:
        self._server = credentials.server
        self._http = httpx.Client(
            base_url=f"{credentials.server}/api/v1",
            headers={"Authorization": f"Bearer {credentials.token}"},
            timeout=3 * WAIT_SECONDS,
        )

    def close(self) -> None:
        self._http.close()

    def submit(self, assignment: str, files: Mapping[str, bytes]) -> dict[str, Any]:
        return self._request(
            "POST",
            f"/assignments/{quote(assignment, safe='')}/submissions",
            files=[("files", (name, data)) for name, data in files.items()],
            headers={"Idempotency-Key": secrets.token_hex()},
        )

    def feedback(self, submission_id: int) -> dict[str, Any]:
        """Waits for as long as the submission is in the queue."""
        while True:
            feedback = self._request("GET", f"/submissions/{submission_id}?wait={WAIT_SECONDS}")
            if feedback["state"] != "queued":
                return feedback

    def _request(self, method: str, path: str, **options: Any) -> dict[str, Any]:
        """Send a request, with retries. The key keeps a repeated upload from using an attempt."""
        for pause in (0, *RETRY_SECONDS):
            time.sleep(pause)
            try:
                response = self._http.request(method, path, **options)
            except httpx.TransportError as error:
                cause = str(error) or type(error).__name__
                continue
            if response.status_code not in (502, 504):
                return self._content(response)
            cause = response.reason_phrase
        raise GraderError(f"{self._server} did not answer: {cause}")

    def _content(self, response: httpx.Response) -> dict[str, Any]:
        if response.headers.get("Content-Type") != "application/json":
            status = f"{response.status_code} {response.reason_phrase}"
            raise GraderError(f"{self._server} did not answer as a grading server ({status}).")
        content: dict[str, Any] = response.json()
        if not response.is_success:
            raise GraderError(content.get("detail", response.reason_phrase))
        return content
