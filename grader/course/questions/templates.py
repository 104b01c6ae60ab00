"""Markdown with {{ expressions }}.

A template is rendered once with a token for each expression, so that a variant only has to
render its own values.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from html import escape
from operator import add
from typing import Any

from ...errors import CourseError
from ...values.markup import Html
from ..markdown import Maths, markdown_html, mathml
from ..question_spec import PLACEHOLDER
from ..snippets import evaluate
from ..suite import Snippet
from .notation import WRITERS, Latex, Notation, latex

_DOLLARS = re.compile(r"(?<!\\)\$\$?")
# After anything else, such as `^` or `\sqrt`, a value needs braces to stay whole.
_OPERATOR = re.compile(r"([$=+({</>,-]|\\(cdot|times|approx|pm) )\s*$")
# A token as plain text, as LaTeX, and as the MathML that the LaTeX becomes.
_TOKEN = re.compile(r"(<mtext>|\\text\{)?QZQ(\d+)QZQ(?(1)(?:</mtext>|\}))")
_MATH_ELEMENT = re.compile(r"^<math[^>]*>|</math>$")
_NUMBER = re.compile(r"\d+")
_STAND_IN = "7031905"


class Template:
    """A template with one variant's values, which are computed when first needed."""

    def __init__(self, template: str, origin: str = "", names: Mapping[str, Any] = {}) -> None:
        self.template, self.origin, self._names = template, origin, names
        self._html: dict[Maths, Html] = {}

    @cached_property
    def values(self) -> list[str]:
        """The value of each expression: Markdown if it gave text, and otherwise `Latex`."""
        sources = _parsed(self.template)[1]
        names = {**WRITERS, **self._names} if sources else {}
        return [self._value(source, names) for source in sources]

    @property
    def markdown(self) -> str:
        return _fill(_pieces(_parsed(self.template)[0]), self.values, _markdown).strip()

    def html(self, maths: Maths = mathml) -> Html:
        if maths not in self._html:
            pieces = _rendered(self.template, maths)
            html = _fill(pieces, self.values, lambda value, inside: _typeset(value, maths, inside))
            self._html[maths] = Html(html)
        return self._html[maths]

    def inline(self, maths: Maths = mathml) -> Html:
        return _unwrapped(self.html(maths))

    def prefixed(self, words: str) -> "Template":
        return Template(words + self.template, self.origin, self._names)

    def _value(self, source: str, names: Mapping[str, Any]) -> str:
        value = evaluate(Snippet(source, self.origin), names)
        try:
            return value if isinstance(value, str) else latex(value)
        except (TypeError, ValueError, OverflowError):
            raise CourseError(
                f"{self.origin}: expected `{source.strip()}` to give text or finite numbers, "
                f"but found {value!r:.60}"
            ) from None


def literal(words: str) -> Template:
    """Plain text, in which nothing is Markdown or maths."""
    return Template(re.sub(r"[^\w\s]|_", lambda found: f"&#{ord(found[0])};", words))


def tex(formula: str, options: dict[str, Any]) -> str:
    """Maths left as LaTeX, for an LMS to set."""
    return rf"\[{escape(formula)}\]" if options["display_mode"] else rf"\({escape(formula)}\)"


@cache
def _parsed(template: str) -> tuple[str, list[str]]:
    """The template with tokens in it, and the expression that each stands for."""
    parts = PLACEHOLDER.split(template)
    text = parts[0]
    for index, following in enumerate(parts[2::2]):
        token = f"QZQ{index}QZQ"
        if len(_DOLLARS.findall(text)) % 2:
            stands_alone = _OPERATOR.search(text) and not following.startswith(("^", "_"))
            token = rf"\text{{{token}}}" if stands_alone else rf"{{\text{{{token}}}}}"
        text += token + following
    return text, parts[1::2]


@cache
def _pieces(text: str) -> list[str]:
    return _TOKEN.split(text)


@cache
def _rendered(template: str, maths: Maths) -> list[str]:
    return _pieces(markdown_html(_parsed(template)[0], maths))


def _fill(pieces: Sequence[str], values: Sequence[str], write: Callable[[str, bool], str]) -> str:
    """Put the values in place of the tokens. `write` is told whether each stands within maths."""
    filled = [pieces[0]]
    for at in range(1, len(pieces), 3):
        filled += write(values[int(pieces[at + 1])], bool(pieces[at])), pieces[at + 2]
    return "".join(filled)


def _markdown(value: str, in_maths: bool) -> str:
    needs_dollars = isinstance(value, Latex) and not in_maths and not value.isdecimal()
    return f"${value}$" if needs_dollars else value


@lru_cache(maxsize=2**14, typed=True)
def _typeset(value: str, maths: Maths, in_maths: bool) -> str:
    """A value as HTML. Typesetting is slow, so values that differ only in digits share it."""
    if not isinstance(value, Notation):
        return _typeset_afresh(value, maths, in_maths)
    numbers = _NUMBER.findall(value)
    first, *following = _layout(type(value)(_NUMBER.sub(_STAND_IN, value)), maths, in_maths)
    return first + "".join(map(add, numbers, following))


@lru_cache(maxsize=2**12, typed=True)
def _layout(value: Notation, maths: Maths, in_maths: bool) -> list[str]:
    return _typeset_afresh(value, maths, in_maths).split(_STAND_IN)


def _typeset_afresh(value: str, maths: Maths, in_maths: bool) -> str:
    if not in_maths:
        return _unwrapped(markdown_html(_markdown(value, in_maths), maths))
    if maths is mathml:
        return _MATH_ELEMENT.sub("", mathml(value, {"display_mode": False}))
    return escape(value)


def _unwrapped(html: Html) -> Html:
    lone_paragraph = html.rfind("<p>") == 0 and html.endswith("</p>\n")
    return Html(html.removeprefix("<p>").removesuffix("</p>\n")) if lone_paragraph else html
