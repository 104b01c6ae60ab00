"""The application: its routes, inside the limits and headers that guard them all."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from ... import __version__
from ..backend import Backend
from .cookies import Cookies
from .failures import handle_failures
from .headers import SecurityHeaders
from .limits import BodyLimit, Rates
from .repeats import RememberResponses
from .routes import (
    admin,
    api,
    appeals,
    assignments,
    gradebook,
    lti,
    marking,
    passback,
    people,
    regrade,
    sign_in,
    similar,
    submissions,
    term,
)

PAGES = (
    sign_in,
    admin,
    lti,
    people,
    assignments,
    submissions,
    gradebook,
    marking,
    appeals,
    similar,
    regrade,
    passback,
    term,
)


def create_app(backend: Backend) -> SecurityHeaders:
    """Build the application. The headers go outermost, so that error pages have them too."""
    # FastAPI's own documentation pages load scripts from another site.
    app = FastAPI(
        title="eigen-grader",
        version=__version__,
        description=api.DESCRIPTION,
        openapi_url=None,
        redirect_slashes=False,
    )
    https = backend.tool.url.startswith("https:")
    app.state.backend, app.state.rates, app.state.cookies = backend, Rates(), Cookies(https)
    app.state.tool = backend.tool
    for module in PAGES:
        app.include_router(module.router, include_in_schema=False)
    app.include_router(api.router)
    # The practice page uses formula.js too, so that script is among the report's files.
    static = StaticFiles(packages=[("grader.server.web", "static"), ("grader.report", "static")])
    app.mount("/static", static)
    handle_failures(app)
    app.add_middleware(RememberResponses)
    app.add_middleware(BodyLimit)
    return SecurityHeaders(app, https)
