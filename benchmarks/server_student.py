"""A student's browser for the server's benchmark. It shares the cores, so it does little."""

import re
import secrets
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timezone
from http.client import HTTPConnection, HTTPException

from grader.server.tokens import digest

SECONDS_TO_RECONNECT = 60


@dataclass(frozen=True)
class Upload:
    student: str
    report: str
    acknowledged_after: float
    reported_after: float
    score: float


@dataclass(frozen=True)
class Browser:
    student: str
    port: int
    course: int
    session: str

    def upload(self, script):
        """The requests from pressing the button to seeing the report."""
        path = f"/courses/{self.course}/assignments/headline/submissions"
        start = time.perf_counter()
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            report, page = self._request(connection, "POST", path, *self._form(script))
            if not report:
                raise SystemExit(f"An upload was refused: {page}")
            acknowledged = time.perf_counter() - start
            _, page = self._request(connection, "GET", report)
            while "data-live" in page:
                _, page = self._request(connection, "GET", f"{report.partition('?')[0]}?wait=true")
        if not (score := re.search(r'class="score total">([\d.]+) / 50<', page)):
            raise SystemExit(f"An upload was not graded: {page}")
        seconds = time.perf_counter() - start
        return Upload(self.student, report, acknowledged, seconds, float(score[1]))

    def _form(self, script):
        boundary = secrets.token_hex()
        parts = {
            '"csrf"': digest(f"csrf {self.session}"),
            '"key"': secrets.token_hex(),
            '"form_id"': secrets.token_hex(),
            '"seen_at"': datetime.now(timezone.utc).isoformat(),
            '"files"; filename="headline.py"': script,
        }
        body = "".join(
            f"--{boundary}\r\nContent-Disposition: form-data; name={name}\r\n\r\n{value}\r\n"
            for name, value in parts.items()
        )
        kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return f"{body}--{boundary}--\r\n".encode(), kind

    def _request(self, connection, method, path, body=None, headers={}):  # noqa: B006
        """The redirect, if any, and the page. Like a student, it tries again after an outage."""
        headers = {"Cookie": f"grader-{self.course}={self.session}", **headers}
        for _ in range(SECONDS_TO_RECONNECT):
            try:
                connection.request(method, path, body, headers)
                response = connection.getresponse()
                return response.getheader("Location"), response.read().decode()
            except (OSError, HTTPException):
                connection.close()
                time.sleep(1)
        raise SystemExit("The server did not come back.")
