"""From what people type to one plain form of arithmetic.

The practice page applies these same tables, so each pattern must mean the same in JavaScript.
"""

import re
import unicodedata
from functools import lru_cache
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


class Spelling(NamedTuple):
    """The rewrites to apply before Unicode's normalisation, and after it."""

    before: tuple[Rewrite, ...]
    after: tuple[Rewrite, ...]
    keeps_case: bool = False


def refuse(pattern: str, message: str) -> Rewrite:
    return Rewrite(pattern, refusal=message)


_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_GROUP = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"

INVISIBLE = (
    Rewrite("[\u200b-\u200f\u2060\ufeff]"),
    Rewrite("[\x1c-\x1f\x85\u1680\u2028\u2029]", " "),
)
# Unicode's own normalisation would turn 1½ into 11/2, and 10² into 102.
FRACTIONS = (
    refuse(r"\d ?[¼-¾⅐-⅞]", "A mixed number is ambiguous. Write it like `3/2` or `1.5`."),
    Rewrite("([¼-¾⅐-⅞])", r"(\1)"),
)
_BEFORE = (*FRACTIONS, Rewrite("([⁺⁻]?[⁰¹²³⁴-⁹]+)", r"^(\1)"), Rewrite("ᵀ|⊤", "^t"), *INVISIBLE)

_SYMBOLS = (
    refuse(rf"(?:[(\[{{][^(\[{{]*){{{MOST_BRACKETS + 1}}}", TOO_LONG),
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
    refuse(r"(?<![a-z])log ?\(", "The base is ambiguous. Write `ln`, `log2` or `log10`."),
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
    refuse(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?![\d,.])", _COMMA),
    Rewrite(r"(?<=\d)[ '’](?=\d{3}(?!\d))"),
    refuse(r"\..*,|,(?!\d{3}(?!\d)).*,|,.*,(?!\d{3}(?!\d))|(?:^|\D)0,.*[,.]", _ONE_EXPECTED),
    Rewrite(r"(?<=\d),(?=\d{3}[,.])|(?<=,\d{3}),"),
    Rewrite(r"^(\(?[+-]?\d+),(\d+(?:e[+-]?\d+|%)?)$", r"\1.\2"),
    refuse(r"[,;\n]|[\d.)] +[\d.]", _ONE_EXPECTED),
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
    refuse(r"(?<![\d.e])(?<![\d.]e[+-])0\d", "A number starts with a zero. " + _COMMA),
    refuse(
        r"/[\d.]+[a-df-z(]",
        "It is ambiguous what divides. Add brackets, as in `1/(2*sqrt(2))`.",
    ),
    Rewrite(r"([\d.)])(?=[a-df-z(]|exp)", r"\1*"),
    refuse(r"[^\da-z.,;()*/^+-]|//|\*\*|[+-]{4}|[,;][,;)]|\([,;)]|^[,;]|^$", UNREADABLE),
    # Doubled brackets make Python read rows and entries as nested tuples.
    Rewrite(r"([()])", r"\1\1"),
    Rewrite(";", "),("),
    Rewrite(r"^(.+)$", r"((\1))"),
)

_TRANSPOSE = Rewrite(r"(?<=\))(?:['’]|\^t|\.t)(?![a-z])")

_THOUSANDS = Rewrite(r"(?<![\d,.])([1-9]\d{0,2}),(\d{3})(?![\d,.])", r"\1\2")
_PLUS_MINUS = r"(?:±|\\pm|\+/-) *"

# By the answer's number of dimensions.
_LAYOUTS = (_ONE_NUMBER, (_TRANSPOSE, *_ENTRIES), _ENTRIES)

# Where the answer is a count, 1.050 may well be a thousand and fifty.
_COUNT = refuse(
    r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?![\d.e]| *[*x×·])",
    "The point is ambiguous. The answer is whole: put nothing between thousands.",
)

_EITHER_SIGN = (Rewrite(rf"(^|[(\[,;\n] *){_PLUS_MINUS}", r"\1"), Rewrite(r"(?:∓|\\mp) *", "-"))
_ONE_SIGN = refuse(_PLUS_MINUS, "The sign is ambiguous. Give one answer, without `±`.")

# Words after a number that change its value or hedge it, and so cannot be dropped.
_MEANINGFUL = (
    "[a-z]|pi|bn|sin|cos|tan|ln|log|exp|inverse|transposed?|"
    "or|not|no|than|least|most|more|less|fewer|plus|minus|times|over|negative|"
    "squared|cubed|root|sqrt|factorial|mille|(?:hundred|thousand|[a-z]+illion|ten)(?:th)?s?|"
    "(?:dozen|lakh|crore|third|quarter|fourth|fifth|sixth|seventh|eighth|ninth)s?|half|halves"
)
_WORD = rf"(?!(?:{_MEANINGFUL})\b)[a-z]+"
_WORDS = rf"(?<=[\d)\]%])(?: +|(?=[a-z]{{4}})){_WORD}(?:[ -]{_WORD})*\.?$"
PERCENT = r"(?<![a-z])(?:per ?cent|pct)\b|\\?%"
_PERCENT = Rewrite(PERCENT, "%")

LETTERS = Spelling(
    _BEFORE,
    (
        Rewrite(r"\b(?:and|then|options?|choices?)\b"),
        Rewrite(r"""[\s,;.&+()\[\]{}<>→'"‘’“”`-]"""),
    ),
)

PHRASE = Spelling(
    INVISIBLE,
    (
        Rewrite("[‐-―−]", "-"),
        Rewrite("[‘’]", "'"),
        Rewrite("ß", "ss"),
        Rewrite("ς", "σ"),
        Rewrite(r"""^[\s'"“”`]+|(?<=[^\s'"“”`.!])[\s'"“”`.!]+$"""),
        Rewrite(r"^(?:the|an?) +(?=[a-z]{3})"),
        Rewrite(r"(?<=[a-z]{2})\s*-|(?<=[a-z])\s*-(?=\s*[a-z]{2})|\s"),
    ),
)

# For each ambiguity, the ways to resolve it.
_READINGS = (
    Rewrite(r"(?<=\d)[.,](?=\d{3}(?!\d))"),
    Rewrite(r"(?<=\d),(?=\d)", "."),
    Rewrite(r"(?<=\d)\.(\d{3})(?![\d.])", r".\g<1>0"),
    Rewrite(r"(?<=\d),(?=\d)", ", "),
    Rewrite(r"(?<![\d.])(\d+) +(\d+/\d+)", r"(\1+\2)"),
    Rewrite(r"(?<![\d.])(\d+) ?([¼-¾⅐-⅞])", r"(\1+\2)"),
    Rewrite(r"/ *([\d.]+) *(?=[a-df-z(√π\\])", r"/\1*"),
    Rewrite(rf"/ *([\d.]+) *((?:sqrt|√)? *(?:{_GROUP}|[\d.]+)|pi|π)", r"/(\1*\2)"),
    *(Rewrite(r"(?<![a-z])log ?\(", f"{name}(") for name in ("ln", "log2", "log10")),
    *(Rewrite(_PLUS_MINUS, sign) for sign in "+-"),
    Rewrite(r"[=≈][^=≈]*$"),
    Rewrite(r"^[^=≈]*[=≈]"),
    Rewrite(_WORDS),
    Rewrite(PERCENT),
)


@lru_cache
def number_spelling(dimensions: int, unit: str, whole: bool, either_sign: bool) -> Spelling:
    """How to read an answer into arithmetic that Python can parse."""
    return Spelling(
        _BEFORE,
        (
            *_unit_rewrites(unicodedata.normalize("NFKC", unit).lower().strip()),
            *[_COUNT] * whole,
            *[_THOUSANDS] * (whole and not dimensions),
            *(_EITHER_SIGN if either_sign else [_ONE_SIGN]),
            *_SYMBOLS,
            *_LAYOUTS[dimensions],
            *_ARITHMETIC,
        ),
    )


def _unit_rewrites(unit: str) -> tuple[Rewrite, ...]:
    """Drop the unit, singular or plural. If none is stated, drop whatever names the number."""
    if not unit:
        return _PERCENT, Rewrite(_WORDS)
    unit = _apply((_PERCENT,), unit)
    stem = re.escape(unit.removesuffix("s") if len(unit) > 3 else unit)
    plural = "(?:e?s)?" if len(unit) > 2 else ""
    return (
        _PERCENT,
        Rewrite(rf"{stem}{plural}(?: (?:in|of|altogether|total)\b(?: {_WORD})*)?\.?$"),
        refuse(_WORDS, f"Give the answer in {unit}, with no other words."),
    )


def other_readings(text: str) -> list[str]:
    """The numbers that an ambiguous answer might mean, with up to two ambiguities resolved."""
    texts = [text.lower().strip()[: LONGEST_ANSWER + 1]]
    for _ in range(2):
        texts = list({_apply((each,), text): None for text in texts for each in _READINGS})
    return texts


def rewritten(text: str, spelling: Spelling) -> str:
    if len(text) > LONGEST_ANSWER:
        raise Unclear(TOO_LONG)
    text = unicodedata.normalize("NFKC", _apply(spelling.before, text)).strip()
    return _apply(spelling.after, text if spelling.keeps_case else text.lower())


def _apply(rewrites: tuple[Rewrite, ...], text: str) -> str:
    for pattern, replacement, refusal in rewrites:
        if not refusal:
            text = re.sub(pattern, replacement, text, flags=re.ASCII)
        elif re.search(pattern, text, flags=re.ASCII):
            raise Unclear(refusal)
    return text
