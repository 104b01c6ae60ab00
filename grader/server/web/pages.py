"""Kinds of response."""

import io
import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment

from ...course.dates import write_moment
from ...grades.spreadsheet import Cell, write_csv
from ...lms.lti.transport import origin
from ...report.pages import environment


def _moment(moment: datetime | None, zone: tzinfo) -> str:
    return write_moment(moment, zone) if moment else "–"


def _as_input(moment: datetime | None, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%dT%H:%M}" if moment else ""


@cache
def _templates() -> Environment:
    templates = environment(Path(__file__).with_name("templates"))
    templates.filters.update(moment=_moment, as_input=_as_input, origin=origin)
    templates.globals.update(new_form_id=secrets.token_hex)
    return templates


def page(
    request: Request, template: str, status: int = HTTPStatus.OK, /, **values: Any
) -> Response:
    known = {name: getattr(request.state, name, None) for name in ("viewer", "context", "csrf")}
    html = (
        _templates()
        .get_template(f"{template}.html")
        .render(request=request, tool=request.app.state.tool, **known, **values)
    )
    return HTMLResponse(html.encode(errors="replace"), status)


def redirect(url: str) -> Response:
    return RedirectResponse(url, HTTPStatus.SEE_OTHER)


def download(name: str, content: bytes, media_type: str = "application/octet-stream") -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


def csv_download(name: str, rows: Iterable[Sequence[Cell]]) -> Response:
    file = io.BytesIO()
    write_csv(file, rows)
    return download(name, file.getvalue(), "text/csv")
