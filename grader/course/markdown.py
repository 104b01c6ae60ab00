"""Markdown with maths, rendered to HTML that needs no script and no network."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, Any

from ..values.markup import Html

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Maths = Callable[[str, dict[str, Any]], str]

_SVG = "data:image/svg+xml;base64,"
# Browsers stretch every bar, brace, floor and ceiling; LaTeX only those after \left or \right.
_PLAIN_FENCE = re.compile("<mo>(?=&#x0(?:2016|007[BCD]|230[89AB]|27E[89]);)")
# After an opening bracket, a comma or a relation, a minus is a sign and takes no space around it.
_SIGN = re.compile(r"((?:\[|&#x0(?:002[8C]|003[CDE]|2248|226[45]);)</mo><mo)(?=>&#x02212;)")


def mathml(latex: str, options: dict[str, Any]) -> str:
    from latex2mathml.converter import convert

    try:
        markup = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:
        # latex2mathml's errors share no base class. A slip in a formula must not stop grading.
        return f'<code class="bad-maths">{escape(latex)}</code>'
    return tidied_mathml(markup)


def tidied_mathml(markup: str) -> str:
    """The converter's MathML, spaced as LaTeX would space it."""
    return _PLAIN_FENCE.sub('<mo stretchy="false">', _SIGN.sub(r'\1 form="prefix"', markup))


@cache
def _parser(maths: Maths) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    is_safe = parser.validateLink
    # A browser runs no script of an SVG that is shown as an image, nor follows a link to one.
    parser.validateLink = lambda url: is_safe(url) or url.startswith(_SVG)  # type: ignore[method-assign]
    return parser.use(dollarmath_plugin, renderer=maths, allow_labels=False, double_inline=True)


@lru_cache(maxsize=1024)
def markdown_html(text: str, maths: Maths = mathml) -> Html:
    return Html(_parser(maths).render(text) if text else "")
