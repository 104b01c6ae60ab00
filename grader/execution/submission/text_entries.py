"""Code that was pasted into an LMS's text box, which the LMS hands on as a web page."""

import html
import re

_NAME = re.compile(r"(.*[/_])?(online)?text\.html")
# Unlike html.parser, this takes linear time on any input.
_TAG = re.compile(r"<(/?)([a-zA-Z]\w{0,20}|[!?])[^<>]*>")
_BLOCKS = frozenset({"p", "div", "pre", "li", "tr", "blockquote", "body"})
# Canvas heads the page with the assignment's title.
_NOT_CODE = frozenset({"title", "style", "script", "h1"})


def is_text_entry(path: str) -> bool:
    return bool(_NAME.fullmatch(path))


def pasted_text(page: str) -> str:
    """Spaces are kept as they stand, since they are the indentation."""
    lines: list[list[str]] = [[]]
    is_preformatted = is_hidden = False
    before, *rest = _TAG.split(page)
    for closes, tag, text in [("", "", before), *zip(*[iter(rest)] * 3, strict=True)]:
        tag = tag.lower()
        if tag == "br" or tag in _BLOCKS:
            lines.append([])
        is_preformatted = not closes if tag == "pre" else is_preformatted
        is_hidden = not closes if tag in _NOT_CODE else is_hidden
        if not is_hidden:
            lines[-1].append(text if is_preformatted else text.replace("\n", ""))
    joined = (_unescaped("".join(parts)).strip("\n") for parts in lines)
    return "".join(f"{line}\n" for line in joined if line.strip())


def _unescaped(text: str) -> str:
    # Python refuses to read a number of thousands of digits.
    return html.unescape(re.sub(r"&(?=#\d{9})", "&amp;", text)).replace("\xa0", " ")
