"""Students' code and Markdown as HTML in which nothing runs, loads or links."""

import html
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import tostring

from ..course.markdown import tidied_mathml
from ..grades.adjustments import LineComment
from ..values.markup import Html, join, printable, prose, tag

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

LONGEST_FORMULA = 2000
# Pygments takes time with the square of some lines' length.
LONGEST_HIGHLIGHTED_LINE = 1000

# LaTeX can set any link, class, style, colour or offset. These only lay a formula out.
_MATHML_ATTRIBUTES = frozenset(
    "accent columnalign columnlines display displaystyle fence form linethickness mathvariant "  # noqa: SIM905
    "movablelimits notation rowlines stretchy".split()
)
# A few macros can expand without bound.
_MACROS = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
_BRACKETED_MATHS = re.compile(r"\\\((.{1,500}?)\\\)|(?<!\\)\\\[([\s\S]{1,2000}?)\\\]")


def source_html(
    text: str, comments: Sequence[LineComment] = (), *, is_code: bool = True, first: int = 1
) -> Html:
    """Numbered lines, each with the comments on it."""
    shown = printable(text)
    lines = _highlighted(shown) if is_code else html.escape(shown).split("\n")
    rows = (
        tag(
            "div",
            tag("span", str(number), class_="number", data_line=str(number)),
            tag("code", Html(line)),
            *(_comment(each) for each in comments if each.line == number),
        )
        for number, line in enumerate(lines, first)
    )
    return tag("div", *rows, class_="source")


def comments_html(comments: Sequence[LineComment], code: str, *, is_code: bool) -> Html:
    """The whole of `code` with its comments or, without it, only the lines that have one."""
    loose = [_comment(each) for each in comments if not each.line]
    if code:
        return join([source_html(code, comments), *loose])
    quotes = sorted({(each.line, each.quote) for each in comments if each.line})
    quoted = (source_html(text, comments, is_code=is_code, first=line) for line, text in quotes)
    return join([*quoted, *loose])


def markdown_html(text: str) -> Html:
    """HTML, links and images stay the text that was typed."""
    if "`" not in text:
        text = _BRACKETED_MATHS.sub(lambda m: f"${m[1]}$" if m[1] else f"$${m[2]}$$", text)
    return tag("div", Html(_parser().render(printable(text))), class_="written")


def without_names(markup: str, names: Sequence[str]) -> Html:
    """Blank out a student's names and ids, between the tags. Short ones could be anything."""
    words = [re.escape(html.escape(name, quote=False)) for name in names if len(name) > 3]
    if not words:
        return Html(markup)
    words = [re.sub(r"\\ ", "[ _.-]?", word) for word in sorted(words, key=len, reverse=True)]
    name = re.compile(rf"(?<![^\W_])({'|'.join(words)})(?![^\W_])", re.IGNORECASE)
    return Html(re.sub(r"(?<=>)[^<]+", lambda text: name.sub("[name]", text[0]), markup))


def _comment(comment: LineComment) -> Html:
    return tag("p", prose(comment.text), class_="comment")


def _highlighted(code: str) -> list[str]:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    lines = code.split("\n")
    if max(map(len, lines)) > LONGEST_HIGHLIGHTED_LINE:
        return list(map(html.escape, lines))
    markup: str = highlight(code + "\n", PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return markup.split("\n")[: len(lines)]


def _fence(code: str, language: str, _attributes: str) -> str:
    return "\n".join(_highlighted(code)) if language in ("", "py", "python") else ""


def _mathml(latex: str, options: dict[str, Any]) -> str:
    """The converter's own text output turns `\\text{<b>}` into a tag, so its tree is used."""
    from latex2mathml.converter import convert_to_element

    as_typed = tag("code", latex, class_="bad-maths")
    if len(latex) > LONGEST_FORMULA or _MACROS.search(latex):
        return as_typed
    try:
        tree = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
        for node in tree.iter():
            node.attrib = {
                key: node.attrib[key] for key in node.attrib if key in _MATHML_ATTRIBUTES
            }
        markup = tostring(tree, encoding="unicode", short_empty_elements=False)
    except Exception:
        # latex2mathml's errors share no base class.
        return as_typed
    # Its symbols are character references, which were escaped with the rest.
    return tidied_mathml(markup.replace("&amp;#x", "&#x"))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True, "highlight": _fence})
    parser.enable("table").disable(["link", "image", "autolink", "reference"])
    parser.use(amsmath_plugin, renderer=lambda latex: _mathml(latex, {"display_mode": True}))
    return parser.use(dollarmath_plugin, renderer=_mathml, allow_labels=False, double_inline=True)
