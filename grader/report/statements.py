"""Statements as HTML, kept between runs: loading the renderers takes a fifth of one grading."""

import hashlib
from contextlib import suppress
from functools import cache

from platformdirs import user_cache_path

from .. import __version__
from ..course.markdown import markdown_html
from ..files import write_atomically
from ..values.markup import Html


@cache
def rendered_statement(text: str) -> Html:
    folder = user_cache_path("eigen-grader", version=__version__)
    path = folder / f"{hashlib.sha256(text.encode()).hexdigest()}.html"
    with suppress(OSError, UnicodeError):
        return Html(path.read_text("utf-8"))
    html = markdown_html(text)
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, html)
    return html
