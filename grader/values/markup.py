"""HTML built with the standard library alone, in which a plain string is always text."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Html(str):
    """Markup that is already safe. Jinja knows it by `__html__`."""

    def __html__(self) -> "Html":
        return self


def printable(text: str) -> str:
    """Control characters could redraw a terminal or reorder a page, so they are spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def text_html(text: str) -> str:
    return escape(printable(text))


def join(parts: Iterable[str | None]) -> Html:
    return Html("".join([p if isinstance(p, Html) else text_html(p) for p in parts if p]))


def tag(name: str, /, *children: str | None, **attributes: str) -> Html:
    """`class_="x"` gives `class="x"`, and `aria_label` gives `aria-label`."""
    written = ""
    for key, value in attributes.items():
        written += f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"'
    return Html(f"<{name}{written}>{join(children)}</{name}>")


@lru_cache(maxsize=256)
def prose(text: str) -> Html:
    """Text in which backticks mark code."""
    parts = re.split("`([^`]+)`", text)
    return join(tag("code", part) if index % 2 else part for index, part in enumerate(parts))
