"""The words of a formula: how each may be spelled, and what it means in one question."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from ..spelling import FRACTIONS, INVISIBLE, TOO_LONG, Rewrite, Spelling, refuse
from .trees import Tree

MESSAGES = {
    "long": TOO_LONG,
    "unreadable": "This could not be read. Check its brackets and operators.",
    "set": "Expected a set such as `{1, 2}`, or intervals such as `(0, 1] U [2, inf)`.",
    "tower": "A tower of powers is too tall to work out. Write `exp(…)` for a power of `e`.",
    "arguments": "A function has the wrong number of arguments.",
    "shapes": "The shapes do not fit: this {0} {1} and {2}.",
    "square": "The shapes do not fit: a square matrix is needed, and not {0}.",
    "result": "The shapes do not fit: this is {0}, but the answer is {1}.",
    "undefined": "This is undefined, or too large to work out.",
    "ambiguous": "It is ambiguous what is divided, raised or inside a function. Add brackets.",
}
SHAPES = ("a number", "a column of length {0}", "a row of length {1}", "a matrix of {0} × {1}")
VERBS = {"+": "adds", "-": "subtracts", "/": "divides", "./": "divides", ",": "stacks"}
VERBS |= dict.fromkeys("*·⊙", "multiplies")

SPELLING = Spelling(
    before=(
        *FRACTIONS,
        Rewrite("([⁺⁻⁽⁾⁰¹²³⁴-⁹ⁿⁱˣʸᶻᵃᵇᶜᵈᵉᵏᵐᵖʳˢᵗᵘᵛʷ]+)", r"^(\1)"),
        Rewrite("([₀-₉ₐ-ₓₖ-ₜᵢⱼ]+)", r"_\1"),
        Rewrite(r"\^\{⊤\}|\^?[ᵀ⊤]", "^T"),
        *INVISIBLE,
    ),
    after=(
        Rewrite(r"\s+", " "),
        Rewrite(r"\\\\(?=[a-z]{2})(?!.*\\end)", " "),
        Rewrite(r"\\begin\{[bp]?matrix\}", "["),
        Rewrite(r"(?:\\\\ ?)?\\end\{[bp]?matrix\}", "]"),
        Rewrite(r"\\\\", ";"),
        Rewrite(r"\\(?:left|right|[Bb]igg?[lr]?|displaystyle|q?quad)(?![A-Za-z])", " "),
        Rewrite(r"\\[,;:! ()\[\]]|[$`~\x22“”]", " "),
        Rewrite(r"\\(?:math[a-z]+|boldsymbol|bm|vec|text|operatorname) ?\{([^{}]*)\}", r"\1"),
        Rewrite(r"\\(?:math[a-z]+|boldsymbol|bm|vec) "),
        Rewrite(r"\\(hat|bar|tilde) ?(?:\{\\?(\w+)\}|\\?([A-Za-z]+))", r" \2\3_\1"),
        Rewrite(r"\\\||[‖∥]|\\[lr]?Vert", "||"),
        Rewrite(r"∣|\\[lr]?vert", "|"),
        Rewrite(r"\\[dt]?frac ?(\d) ?(\d)", r" frac{\1}{\2}"),
        Rewrite(r"\\sqrt\[([^\]]*)\]", r" root{\1}"),
        Rewrite(r"_\{\\?(\w+)\}|_\\(\w)", r"_\1\2"),
        Rewrite(r"\\| +", " "),
        Rewrite(r"([\^({\[]) +| +(?=[\^)}\]])", r"\1"),
        Rewrite("[‐-―−]", "-"),
        Rewrite("[’′]", "'"),
        Rewrite(r"\*\*", "^"),
        Rewrite(r"\^([({]?)(?:circ|odot|[∘⊙])", r".^\1"),
        Rewrite(r"\|(\^(?:\d|[({]\d[)}]))(_\w)", r"|\2\1"),
        Rewrite(r"\b(?:np|numpy|math)\.(?:linalg\.)?"),
        refuse("[<>]=|[≤≥]", "Give a formula, and not an inequality."),
        Rewrite(r"^.*=|[ .]+$"),
        refuse(r"(?<![\w.^])[\d.]+ +\d|\d\.\d*\.\d", "Put an operator between two numbers."),
    ),
    keeps_case=True,
)

# What `evaluation` computes itself, with the number of arguments.
PRIMITIVES = {
    **dict.fromkeys(("exp", "ln", "sin", "cos", "asin", "acos", "atan", "abs", "conj"), 1),
    **dict.fromkeys(("floor", "sign", "sum", "tr", "det", "diag"), 1),
    "max": 2,
}
# Every other function is a formula in `x` and `y`, so that it is written once for both languages.
DEFINITIONS = {
    "sqrt": "x.^(1/2)",
    "cbrt": "x.^(1/3)",
    "log2": "ln(x)/ln(2)",
    "log10": "ln(x)/ln(10)",
    "tan": "sin(x)./cos(x)",
    "sec": "1./(cos(x))",
    "csc": "1./(sin(x))",
    "cot": "cos(x)./sin(x)",
    "sinh": "(exp(x) - exp(-x))/2",
    "cosh": "(exp(x) + exp(-x))/2",
    "tanh": "1 - 2/(exp(2x) + 1)",
    "sech": "1/cosh(x)",
    "sigmoid": "1/(1 + exp(-x))",
    "softmax": "exp(x)/sum(exp(x))",
    "relu": "max(x, 0)",
    "min": "-max(-x, -y)",
    "ceil": "-floor(-x)",
    "binom": "x!/(y! (x - y)!)",
    "mean": "sum(x)/sum(0x + 1)",
    "real": "(x + conj(x))/2",
    "imag": "(x - conj(x))/(2 sqrt(-1))",
}
# Functions that are only another way to write an operator.
OPERATIONS: dict[str, Tree] = {
    "frac": ("/", "x", "y"),
    "root": ("^", "y", ("/", 1.0, "x")),
    "pow": ("^", "x", "y"),
    "dot": ("·", "x", "y"),
    "inv": ("^", "x", ("-", 1.0)),
    "transpose": ("'", "x"),
    "factorial": ("!", "x"),
    "norm": ("‖", "x", 2.0),
}
ARITY = {**dict.fromkeys((*DEFINITIONS, *OPERATIONS), 1), **PRIMITIVES}
ARITY |= dict.fromkeys(("min", "binom", "frac", "root", "pow", "dot"), 2)
TRIGONOMETRY = ("sin", "cos", "tan", "sec", "csc", "cot", "asin", "acos", "atan")

ALIASES = {
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan")},
    **dict.fromkeys(("dfrac", "tfrac"), "frac"),
    **dict.fromkeys(("log", "log_e"), "ln"),
    "log_2": "log2",
    "log_10": "log10",
    "cosec": "csc",
    "trace": "tr",
    "sgn": "sign",
    "maximum": "max",
    "minimum": "min",
    "ReLU": "relu",
    "conjugate": "conj",
    "overline": "conj",
    "Re": "real",
    "Im": "imag",
}
# Each spelling with the tokens that it stands for.
_SYMBOLS = {
    **{sign: sign for sign in (*"+-*/^!|,;()[]{}·⊙", "./", ".^", *(f"_{p}" for p in "123456789"))},
    **dict.fromkeys(("×", "∗", "times"), "*"),
    **dict.fromkeys(("@", ".", ".dot", "⋅", "∙", "•", "cdot"), "·"),
    **dict.fromkeys((".*", "∘", "odot", "circ"), "⊙"),
    **dict.fromkeys(("÷", "⁄", "∕", "div"), "/"),
    **dict.fromkeys(("<", "⟨", "langle"), "dot ("),
    **dict.fromkeys(("⌈", "lceil"), "ceil ("),
    **dict.fromkeys(("⌊", "lfloor"), "floor ("),
    **dict.fromkeys((">", "⟩", "rangle", "⌉", "rceil", "⌋", "rfloor"), ")"),
    **{
        f"{name}^{power}": f"a{name}"
        for name in ("sin", "cos", "tan")
        for power in ("-1", "(-1)", "{-1}")
    },
    **dict.fromkeys(("σ", "sigma"), "sigmoid"),
    "√": "sqrt",
    "∛": "cbrt",
    "&": ",",
    "_F": "_2",
}
_TRANSPOSES = {
    **dict.fromkeys(("^T", "^(T)", "^{T}", "^top", "^{top}", "^intercal", ".T"), "'"),
    **dict.fromkeys(("^-T", "^(-T)", "^{-T}", "^{-top}"), "^ ( - 1 ) '"),
}
_SETS = {
    **dict.fromkeys(("U", "u", "∪", "cup"), "∪"),
    **dict.fromkeys(("inf", "infty", "infinity", "oo", "∞"), "inf"),
    **dict.fromkeys(("∅", "emptyset", "varnothing"), "{ }"),
    "R": "( - inf , inf )",
}
GREEK = {
    (name.title() if case == "CAPITAL" else name): unicodedata.lookup(
        f"GREEK {case} LETTER {name.replace('lambda', 'lamda')}"
    )
    for name in re.findall(
        r"\w+",
        "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau "
        "phi chi psi omega",
    )
    for case in ("SMALL", "CAPITAL")
}
ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
NUMBER = r"(?:[0-9]+(?:\.(?![*/^])[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """What the formulas of one question may say.

    `pattern` finds a number in its first group, or in its second a key of `tokens`. `arity` has
    every function, and `refusals` a message for each token that is forbidden. `unknown` is the
    message for anything else.
    """

    pattern: str
    tokens: Mapping[str, str]
    names: tuple[str, ...]
    arity: Mapping[str, int]
    unknown: str
    sets: bool = False
    refusals: Mapping[str, str] = field(default_factory=dict)


@lru_cache(maxsize=256)
def vocabulary_for(
    variables: tuple[str, ...],
    arities: tuple[tuple[str, int], ...] = (),
    *,
    matrices: bool = False,
    sets: bool = False,
    forbidden: tuple[str, ...] = (),
) -> Vocabulary:
    """The words of one question. Its own variables and functions go before any built-in word."""
    functions = dict(arities)
    own = {each: name for name in (*variables, *functions) for each in _spellings(name)}
    own |= {name: name for name in (*variables, *functions)}
    built_in = {**{name: name for name in ARITY}, **ALIASES}
    built_in |= {case(w): name for w, name in built_in.items() for case in (str.title, str.upper)}
    built_in = {word: name for word, name in built_in.items() if name not in variables}
    tokens = {**_SYMBOLS, **built_in, "e": "e", "pi": "pi", "π": "pi", **(_SETS if sets else {})}
    tokens |= _TRANSPOSES if matrices or not any(name[0] == "T" for name in own) else {}
    tokens |= {"'": "'"} if matrices else {}
    tokens |= {"^t": "'"} if matrices and not any(name[0] == "t" for name in own) else {}
    # With a variable `a`, `acos(x)` is far more often a product than `arccos(x)`.
    tokens |= {f"a{name}": f"a {name}" for name in ("sin", "cos", "tan") if "a" in variables}
    tokens |= own
    names = tuple(dict.fromkeys((*variables, "e", "pi", *["inf"] * sets)))
    arity = {name: count for name, count in (ARITY | functions).items() if name not in names}
    words = (
        re.escape(word) + _lookahead(word, tokens[word] in names, own)
        for word in sorted(tokens, key=len, reverse=True)
    )
    refusals = _refusals(forbidden, variables)
    allowed = ", ".join(f"`{name}`" for name in (*variables, *functions) if name not in refusals)
    unknown = "This has a name or sign that is not known here. "
    unknown += f"It may use {allowed}, in that letter case." if allowed else "It has no variables."
    pattern = rf"({NUMBER})|({'|'.join(words)})|[^ ]"
    return Vocabulary(pattern, tokens, names, arity, unknown, sets, refusals)


def _spellings(name: str) -> list[str]:
    """`lambda_1` is also `lambda1`, `λ_1` and `λ1`."""
    stem, mark = split_name(name)
    stems = [stem, *(each for pair in GREEK.items() if stem in pair for each in pair)]
    stems += [f"var{each}" for each in stems if each in ("epsilon", "phi", "theta")]
    endings = [f"_{mark}", mark, ACCENTS.get(mark, mark)] if mark else [""]
    primes = "'" * name.count("'")
    return [unicodedata.normalize("NFKC", each + end + primes) for each in stems for end in endings]


def split_name(name: str) -> tuple[str, str]:
    """A name's stem, and its subscript or accent."""
    found = re.fullmatch(r"(.+?)(?:_(.+)|(\d+))?", name.rstrip("'"))
    assert found
    return found[1], found[2] or found[3] or ""


def _lookahead(word: str, is_name: bool, own: Mapping[str, str]) -> str:
    """What must, or must not, follow a word."""
    if word not in own and len(word) > 1 and word.isalpha() and {*word} <= {*own, "e"}:
        # With the variables `t` and `r`, `tr` is their product unless a bracket follows.
        return "(?!)" if is_name else r"(?= ?[({])"
    # `x2` could be a power, a product or a subscript.
    return "(?![0-9])" if is_name else ""


def _refusals(forbidden: Iterable[str], variables: tuple[str, ...]) -> dict[str, str]:
    other_forms = {"trig": TRIGONOMETRY, "abs": ("|", "norm"), "norm": ("|",), "exp": ("e",)}
    other_forms |= {"factorial": ("!",), "transpose": ("'",)}
    refusals: dict[str, str] = {}
    for word in forbidden:
        name = word if word in variables else ALIASES.get(word, word)
        what = "trigonometric functions" if name == "trig" else f"`{word}`"
        tokens = (name, *(each for each in other_forms.get(name, ()) if each not in variables))
        refusals |= dict.fromkeys(tokens, f"The answer must be written without {what}.")
    return refusals
