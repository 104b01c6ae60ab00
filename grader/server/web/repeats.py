"""Makes every form safe to send twice, as a double click or a reload does.

Each form that a page shows has its own random `form_id`. When the same session sends that form
again with the same contents, the action is not run again: the request waits for the first one and
gets the same response. Refusals are not kept, so a refused form can be sent again.

Responses are kept in memory only, because some of them hold sign-in links.
"""

import asyncio
import hashlib
from collections import OrderedDict
from dataclasses import dataclass, field
from http import HTTPStatus

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_FORMS = 20_000
MAX_BYTES = 32 << 20


class Repeated(Exception):
    """Ends a request whose form was already acted on."""

    def __init__(self, response: Response) -> None:
        self.response = response


@dataclass
class _SentForm:
    contents: str = ""
    response: Response | None = None
    size: int = 0
    dropped: bool = False
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class _Recording:
    """One request's response, noted as it is sent."""

    def __init__(self, forms: "OrderedDict[str, _SentForm]") -> None:
        self.forms = forms
        self.form: _SentForm | None = None
        self._response = Response()

    def note(self, message: Message) -> None:
        if self.form is None:
            return
        if message["type"] == "http.response.start":
            self._response.status_code = message["status"]
            self._response.raw_headers = list(message["headers"])
            return
        self._response.body = bytes(self._response.body) + message.get("body", b"")
        if not message.get("more_body") and self._response.status_code < HTTPStatus.BAD_REQUEST:
            self.form.response = self._response


async def stop_repeat(request: Request, form: FormData) -> None:
    """Raise `Repeated` if this session has already sent this form with these contents."""
    recording: _Recording = request.scope["recording"]
    if recording.form or not form.get("form_id"):
        return
    contents = await run_in_threadpool(_digest, form)
    key = repr((request.state.session, request.url.path, form["form_id"]))
    sent = recording.forms.setdefault(hashlib.sha256(key.encode()).hexdigest(), _SentForm())
    await sent.lock.acquire()
    recording.form = sent
    if sent.response and sent.contents == contents:
        raise Repeated(sent.response)
    sent.contents, sent.response = contents, None


class RememberResponses:
    """Middleware that keeps the responses which `stop_repeat` gives again."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._forms: OrderedDict[str, _SentForm] = OrderedDict()
        self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        recording = scope["recording"] = _Recording(self._forms)

        async def recorded(message: Message) -> None:
            recording.note(message)
            await send(message)

        try:
            await self._app(scope, receive, recorded)
        finally:
            if form := recording.form:
                form.lock.release()
                self._count(form)

    def _count(self, form: _SentForm) -> None:
        """Add the form's response to the total size, and drop the oldest beyond the limits."""
        size = len(form.response.body) if form.response else 0
        if not form.dropped:
            self._bytes += size - form.size
            form.size = size
        while len(self._forms) > MAX_FORMS or (self._bytes > MAX_BYTES and len(self._forms) > 1):
            _, oldest = self._forms.popitem(last=False)
            self._bytes -= oldest.size
            oldest.dropped = True


def _digest(form: FormData) -> str:
    digest = hashlib.sha256()
    for name, value in form.multi_items():
        if isinstance(value, str):
            digest.update(ascii((name, value)).encode())
            continue
        digest.update(ascii((name, value.filename, value.size)).encode())
        value.file.seek(0)
        while chunk := value.file.read(1 << 20):
            digest.update(chunk)
        value.file.seek(0)
    return digest.hexdigest()
