"""Limits on how often and how much a client may send."""

import asyncio
import math
import threading
import time
from collections.abc import Hashable
from http import HTTPStatus

from fastapi import HTTPException, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import Refusal
from ..storage.columns import now

MAX_FORM_BYTES = 1 << 20
MAX_CLIENTS = 100_000


class Rate:
    """A token bucket for each client: `burst` requests at once, then `per_minute`."""

    def __init__(self, burst: int, per_minute: int) -> None:
        self._interval = 60 / per_minute
        self._allowance = burst * self._interval
        self._full_at: dict[Hashable, float] = {}
        self._lock = threading.Lock()

    def spend(self, client: Hashable) -> None:
        with self._lock:
            moment = time.monotonic()
            debt = max(self._full_at.get(client, moment) - moment, 0) + self._interval
            if debt > self._allowance:
                wait = math.ceil(debt - self._allowance)
                message = f"Too many requests. Try again in {wait} s."
                raise Refusal(message, HTTPStatus.TOO_MANY_REQUESTS, wait)
            if len(self._full_at) >= MAX_CLIENTS:
                self._full_at.clear()
            self._full_at[client] = moment + debt


class Rates:
    def __init__(self) -> None:
        # A whole class may sign in at once from one campus address.
        self.address = Rate(burst=2000, per_minute=2400)
        self.member = Rate(burst=300, per_minute=600)
        self.uploads = Rate(burst=20, per_minute=20)
        self.large_uploads = asyncio.Semaphore(2)
        # They are ready in batches, and threads that render side by side only slow each other.
        self.new_reports = asyncio.Lock()
        self.handouts = Rate(burst=20, per_minute=10)


def allow_body(request: Request, size: int) -> None:
    """Raise this request's limit. Call it only once the sender is known."""
    request.scope["max_body"] = size


class BodyLimit:
    """Stops reading a request at its limit, or at once if it declares a greater length.

    It also notes in the scope when the request `arrived`: at its start, plus all the time spent
    waiting for its body. So a busy server makes nobody late, and a request that is opened early
    gains nothing by being finished after the deadline.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared = dict(scope.get("headers", ())).get(b"content-length", b"")
        received = 0
        scope["arrived"] = now()

        def check(size: int) -> None:
            limit = scope.get("max_body", MAX_FORM_BYTES)
            if size > limit:
                # FastAPI lets only this class of exception through its form parser.
                message = f"That is more than the limit of {limit >> 20} MB."
                raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)

        async def limited() -> Message:
            nonlocal received
            check(int(declared) if declared.isdigit() else 0)
            asked_at = now()
            message = await receive()
            scope["arrived"] += now() - asked_at
            received += len(message.get("body", b""))
            check(received)
            return message

        await self._app(scope, limited, send)
