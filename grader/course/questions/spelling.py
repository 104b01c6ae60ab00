"""From what people type to one plain form of arithmetic.

The practice page applies these same tables, so each pattern must mean the same in JavaScript.
"""

import re
import unicodedata
from typing import NamedTuple

LONGEST_ANSWER = 600
MOST_BRACKETS = 40

TOO_LONG = "This answer is too long to read."
UNREADABLE = "This could not be read. Type numbers or arithmetic, such as `0.5` or `3/sqrt(2)`."
_ONE_EXPECTED = "One number is expected, with a point for any decimals."
_COMMA = "The comma is ambiguous. Use a point for decimals, and nothing between thousands."


class Unclear(Exception):
    """An answer to ask for again. The message is Markdown, and never quotes the student."""


class Rewrite(NamedTuple):
    pattern: str
    replacement: str = ""
    refusal: str = ""


def _refuse(pattern: str, message: str) -> Rewrite:
    return Rewrite(pattern, refusal=message)


_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_GROUP = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"

# Unicode's own normalisation would turn 10² into 102, and 1½ into 11/2.
BEFORE_NORMALISING = (
    _refuse(r"\d ?[¼-¾⅐-⅞]", "A mixed number is ambiguous. Write it like `3/2` or `1.5`."),
    Rewrite("([¼-¾⅐-⅞])", r"(\1)"),
    Rewrite("([⁺⁻]?[⁰¹²³⁴-⁹]+)", r"^(\1)"),
    Rewrite("ᵀ|⊤", "^t"),
    Rewrite("[\u200b-\u200f\u2060\ufeff]"),
    Rewrite("[\x1c-\x1f\x85\u1680\u2028\u2029]", " "),
)

_SYMBOLS = (
    Rewrite(r"\r\n?|\\n|\\\\", "\n"),
    Rewrite(r"\\[,;! ]|[\t ]+", " "),
    Rewrite(r"\\(?:begin|end)\{[bp]?matrix\}|\\left|\\right|[$`\x22“”]"),
    Rewrite(rf"\\sqrt{_BRACED}", r"sqrt(\1)"),
    Rewrite(rf"\\[dt]?frac{_BRACED}{_BRACED}", r"((\1)/(\2))"),
    Rewrite("[‐-―−]", "-"),
    Rewrite(r"[×·⋅∙∗]|\\cdot|\\times|(?<=[\d)]) ?x ?(?=[\d(])", "*"),
    Rewrite("[÷⁄∕]", "/"),
    Rewrite(r"π|\\pi", "pi"),
    Rewrite("√", "sqrt"),
    Rewrite("&", ","),
    Rewrite(r"\*\*", "^"),
    Rewrite(r"\]\[", "],["),
    Rewrite(r"[\[{<⟨]", "("),
    Rewrite(r"[\]}>⟩]", ")"),
    Rewrite(r"\b(?:np|numpy|math)\.|(?:array|float64|int64)(?=\()|(?<=\d)_(?=\d)"),
    Rewrite(r"^\s*(?:[a-zα-ω][\w']* ?[=≈]|[=≈~])"),
    Rewrite(r"^\s+|[\s;]+$"),
    Rewrite(r"(?<=[\d)])\.$"),
    _refuse(r"(?<![a-z])log ?\(", "The base is ambiguous. Write `ln`, `log2` or `log10`."),
    Rewrite("log_?2", "lb"),
    Rewrite("log_?10", "lg"),
    Rewrite(rf"sqrt ?({_NUMBER})", r"sqrt(\1)"),
    Rewrite(r"(?<=[a-z]{2})(?<!pi) +(?=\()"),
    Rewrite(" %", "%"),
    Rewrite(r" *([*/^]) *", r"\1"),
    Rewrite(r"\(\s+", "("),
    Rewrite(r"[\s,;]+\)", ")"),
)

_ONE_NUMBER = (
    _refuse(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?![\d,.])", _COMMA),
    Rewrite(r"(?<=\d)[ '’](?=\d{3}(?!\d))"),
    _refuse(r"\..*,|,(?!\d{3}(?!\d)).*,|,.*,(?!\d{3}(?!\d))|(?:^|\D)0,.*[,.]", _ONE_EXPECTED),
    Rewrite(r"(?<=\d),(?=\d{3}[,.])|(?<=,\d{3}),"),
    Rewrite(r"^(\(?[+-]?\d+),(\d+(?:e[+-]?\d+|%)?)$", r"\1.\2"),
    _refuse(r"[,;\n]|[\d.)] +[\d.]", _ONE_EXPECTED),
    Rewrite(" +"),
)

# As in MATLAB, `1 -2` is two entries and `1 - 2` is one.
_ENTRIES = (
    Rewrite(r",? and ?", ","),
    Rewrite(r" *([+-]) +", r"\1"),
    Rewrite(r"[\s,]*[;\n][\s;]*", ";"),
    Rewrite(r" *, *| +", ","),
    Rewrite(r",$"),
    Rewrite(rf"^([^,;]*[\d)]),?(?=\(.*[,;])({_GROUP})$", r"\1*\2"),
)

_ARITHMETIC = (
    Rewrite(rf"({_NUMBER})%", r"(\1/100)"),
    _refuse(r"(?<![\d.e])(?<![\d.]e[+-])0\d", "A number starts with a zero. " + _COMMA),
    _refuse(
        r"/[\d.]+[a-df-z(]",
        "It is ambiguous what divides. Add brackets, as in `1/(2*sqrt(2))`.",
    ),
    Rewrite(r"([\d.)])(?=[a-df-z(]|exp)", r"\1*"),
    _refuse(r"[^\da-z.,;()*/^+-]|//|\*\*|[+-]{4}|[,;][,;)]|\([,;)]|^[,;]|^$", UNREADABLE),
    # Doubled brackets make Python read rows and entries as nested tuples.
    Rewrite(r"([()])", r"\1\1"),
    Rewrite(";", "),("),
    Rewrite(r"^(.+)$", r"((\1))"),
)

_TRANSPOSE = Rewrite(r"(?<=\))(?:['’]|\^t|\.t)(?![a-z])")

# By the answer's number of dimensions.
NUMBER_REWRITES = (
    (*_SYMBOLS, *_ONE_NUMBER, *_ARITHMETIC),
    (*_SYMBOLS, _TRANSPOSE, *_ENTRIES, *_ARITHMETIC),
    (*_SYMBOLS, *_ENTRIES, *_ARITHMETIC),
)

# Where the answer is a count, 1.050 may well be a thousand and fifty.
COUNT_REWRITES = (
    _refuse(
        r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?![\d.e]| *[*x×·])",
        "The point is ambiguous. The answer is whole: put nothing between thousands.",
    ),
)

LETTER_REWRITES = (
    Rewrite(r"\b(?:and|then|options?|choices?)\b"),
    Rewrite(r"""[\s,;.&+()\[\]{}<>→'"‘’“”`-]"""),
)


def rewritten(text: str, rewrites: tuple[Rewrite, ...], unit: str = "") -> str:
    if len(text) > LONGEST_ANSWER:
        raise Unclear(TOO_LONG)
    text = _normalised(_apply(BEFORE_NORMALISING, text)).removesuffix(_normalised(unit))
    if sum(map(text.count, "([{")) > MOST_BRACKETS:
        raise Unclear(TOO_LONG)
    return _apply(rewrites, text)


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().strip()


def _apply(rewrites: tuple[Rewrite, ...], text: str) -> str:
    for pattern, replacement, refusal in rewrites:
        if not refusal:
            text = re.sub(pattern, replacement, text, flags=re.ASCII)
        elif re.search(pattern, text, flags=re.ASCII):
            raise Unclear(refusal)
    return text
