"""The marking pages on a results folder, for whoever has the address that `grader review` prints.

The secret is in the path and not in a cookie, since browsers send a host's cookies to all of its
ports, where other users of the machine may listen.
"""

import getpass
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ..batch.mark_store import FolderMarks, MarkedFolder
from ..errors import GraderError
from .background import BackgroundThread
from .errors import NotFound, Refusal
from .web.headers import SecurityHeaders
from .web.marking import answer_page, lists
from .web.marking.site import Site
from .web.pages import page, redirect
from .web.repeats import RememberResponses, Repeated, stop_repeat
from .web.staff_forms import FieldRefusal, show_refused_form

# A larger class's files take too long to write for a marker to wait, so they follow behind.
PUBLISHED_AT_ONCE = 100
_PUBLISH_SECONDS = 5
_MARKER_COOKIE = "grader-marker"


class FolderReview:
    """Use it in a `with` block, at whose end the folder's files have every mark."""

    def __init__(self, folder: MarkedFolder, port: int) -> None:
        self.folder = folder
        self._root = f"/{secrets.token_urlsafe(24)}"
        self.url = f"http://127.0.0.1:{port}{self._root}/marking"
        self._publisher = BackgroundThread(self._publish, _PUBLISH_SECONDS)
        self.app = SecurityHeaders(self._application(), https=False)

    def __enter__(self) -> "FolderReview":
        self._publisher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._publisher.stop()
        self._publish()

    def _publish(self) -> None:
        if not self.folder.is_published:
            self.folder.publish()

    def _application(self) -> FastAPI:
        app = FastAPI(openapi_url=None, redirect_slashes=False)
        app.state.tool = {"name": "eigen-grader"}
        router = APIRouter(prefix=self._root, dependencies=[Depends(self._enter)])
        router.include_router(lists.router)
        router.include_router(answer_page.router)
        router.get("")(lambda: redirect(f"{self._root}/marking"))
        router.get("/reports/{submission}")(self._report)
        app.include_router(router)
        app.mount("/static", StaticFiles(directory=Path(__file__).with_name("web") / "static"))
        for kind in (GraderError, Repeated, HTTPException, RequestValidationError):
            app.add_exception_handler(kind, _respond)
        app.add_exception_handler(FieldRefusal, show_refused_form)
        app.add_middleware(RememberResponses)
        app.middleware("http")(self._guard)
        return app

    async def _guard(
        self, request: Request, respond: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        """Refuse, before its body is read, whatever lacks the secret or comes from another site."""
        headers, root = request.headers, "/" + request.url.path.split("/")[1]
        has_secret = secrets.compare_digest(root.encode(), self._root.encode())
        is_local = headers.get("Host", "").partition(":")[0] in ("127.0.0.1", "localhost")
        origin = f"http://{headers.get('Host')}"
        is_ours = request.method == "GET" or headers.get("Origin", origin) == origin
        if not (is_local and is_ours and (has_secret or root == "/static")):
            message = "Open the address that `grader review` printed. It changes with every run."
            return PlainTextResponse(message, HTTPStatus.FORBIDDEN)
        # This only tells two markers apart.
        request.state.session = request.cookies.get(_MARKER_COOKIE) or secrets.token_hex(8)
        response = await respond(request)
        if has_secret:
            response.set_cookie(_MARKER_COOKIE, request.state.session, httponly=True)
        return response

    async def _enter(self, request: Request) -> None:
        if request.method == "POST":
            await stop_repeat(request, await request.form())
        request.state.csrf = ""
        request.state.site = Site(
            self._root,
            self.folder.state.grader.assignment.spec.title,
            "marking/folder.html",
            f"{self._root}/reports",
            _user_name(),
            request.state.session,
            reading=lambda: self.folder.store(writes=False),
            writing=self._writing,
            notices=self.folder.notices,
        )

    @contextmanager
    def _writing(self) -> Iterator[FolderMarks]:
        with self.folder.store(writes=True) as store:
            yield store
        if len(self.folder.students) <= PUBLISHED_AT_ONCE:
            # The mark is saved. If another command has the folder, the publisher tries again.
            with suppress(GraderError):
                self._publish()

    def _report(self, submission: int) -> Response:
        with self.folder.store(writes=False):
            student = self.folder.students.get(submission)
        if student is None:
            raise NotFound
        return HTMLResponse(self.folder.state.folder.report(student).read_bytes())


def _respond(request: Request, error: Exception) -> Response:
    if isinstance(error, Repeated):
        return error.response
    if not isinstance(error, GraderError):
        error = NotFound()
    refusal = error if isinstance(error, Refusal) else Refusal(str(error), HTTPStatus.CONFLICT)
    return page(request, "refusal", refusal.status, refusal=refusal)


def _user_name() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "Staff"
