"""The template environment that every page shares."""

import base64
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

from ..course.markdown import markdown_html
from ..grades.adjustments import ticked
from ..grading.reviews import FENCED_CODE
from ..grading.words import write_points, write_score
from ..values.markup import Html, printable, prose
from . import student_work
from .html import badge, feedback_html, notes_html, stylesheet


@cache
def _with_maths_font() -> Html:
    """The stylesheet, with a font of brackets for systems that have no maths font.

    A browser can stretch a bracket around a matrix only with a font that has its pieces.
    """
    font = base64.b64encode(Path(__file__).with_name("brackets.woff2").read_bytes()).decode()
    face = f"@font-face {{ font-family: eg-brackets; src: url(data:font/woff2;base64,{font}); }}"
    return Html(f"{stylesheet()}{face}\n")


@cache
def environment(*folders: Path) -> Environment:
    """Templates in `folders` may extend `page.html`."""
    pages = Environment(
        loader=FileSystemLoader([*folders, Path(__file__).with_name("templates")]),
        bytecode_cache=FileSystemBytecodeCache(pattern="eigen-grader-%s.cache"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals.update(
        stylesheet=_with_maths_font,
        score=write_score,
        ticked=ticked,
        work_stylesheet=partial(stylesheet, "student_work"),
    )
    pages.filters.update(
        badge=badge,
        comments=student_work.comments_html,
        feedback=feedback_html,
        markdown=markdown_html,
        notes=notes_html,
        points=write_points,
        printable=printable,
        prose=prose,
        statement=markdown_html,
        unfenced=partial(FENCED_CODE.sub, r"\1"),
    )
    return pages
