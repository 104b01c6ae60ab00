"""A tree as LaTeX, and as text that reads back as the same formula."""

import re

import numpy as np

from .trees import Tree
from .vocabulary import ACCENTS, GREEK, split_name

# How tightly each operator binds. Anything else binds tightest.
BINDING = {
    **dict.fromkeys("+-", 1),
    **dict.fromkeys("·⊙", 2),
    **dict.fromkeys(("*", "/", "./"), 3),
    **dict.fromkeys(("^", ".^", "'", "!"), 4),
}
# For each operator: its layout, and the binding below which each argument needs brackets.
Layout = tuple[str, tuple[int, ...]]
_TYPED: dict[str, Layout] = {
    "+": ("{0} + {1}", (1, 2)),
    "-": ("{0} - {1}", (1, 2)),
    "negative": ("-{0}", (3,)),
    "*": ("{0} * {1}", (3, 4)),
    "·": ("{0} · {1}", (3, 4)),
    "⊙": ("{0} .* {1}", (3, 4)),
    "/": ("{0} / {1}", (3, 4)),
    "./": ("{0} ./ {1}", (3, 4)),
    "^": ("{0}^{1}", (5, 5)),
    ".^": ("{0}.^{1}", (5, 5)),
    "'": ("{0}^T", (5,)),
    "!": ("{0}!", (5,)),
    "|": ("(|({0})|)", (0,)),
    "‖": ("(||({0})||_{1})", (0, 0)),
    "{}": ("{{{0}}}", (0,)),
    **{ends: (f"{ends[0]}{{0}}, {{1}}{ends[1]}", (0, 0)) for ends in ("()", "(]", "[)", "[]")},
}
LATEX: dict[str, Layout] = {
    **_TYPED,
    "*": (r"{0} \, {1}", (3, 3)),
    "·": (r"{0} \cdot {1}", (3, 4)),
    "⊙": (r"{0} \odot {1}", (3, 4)),
    "/": (r"\frac{{{0}}}{{{1}}}", (0, 0)),
    "./": (r"\frac{{{0}}}{{{1}}}", (0, 0)),
    "^": ("{{{0}}}^{{{1}}}", (5, 0)),
    ".^": (r"{{{0}}}^{{\circ {1}}}", (5, 3)),
    "'": ("{{{0}}}^{{T}}", (5,)),
    "|": (r"\left|{0}\right|", (0,)),
    "‖": (r"{{\left\|{0}\right\|}}_{{{1}}}", (0, 0)),
    "{}": (r"\{{{0}\}}", (0,)),
    "abs": (r"\left|{0}\right|", (0,)),
    "sqrt": (r"\sqrt{{{0}}}", (0,)),
    "ceil": (r"\lceil {0} \rceil", (0,)),
    "floor": (r"\lfloor {0} \rfloor", (0,)),
    "log2": (r"\log_{{2}} \left({0}\right)", (0,)),
}


def typed_formula(tree: Tree) -> str:
    if not isinstance(tree, tuple):
        return tree if isinstance(tree, str) else _digits(tree)
    sign, *arguments = tree
    written = [typed_formula(each) for each in arguments]
    if sign == "∪":
        return " ∪ ".join(written) or "{}"
    if sign not in _TYPED:
        sign = re.sub("^a(?=sin$|cos$|tan$)", "arc", sign)
        return f"{sign.strip(',')}({', '.join(written)})"
    return _laid_out(_TYPED, tree, written, "({})")


def formula_latex(tree: Tree) -> str:
    if not isinstance(tree, tuple):
        return name_latex(tree) if isinstance(tree, str) else _digits(tree)
    sign, *arguments = tree
    if sign == ",":
        rows = (
            each[1:] if isinstance(each, tuple) and each[0] == "," else [each] for each in arguments
        )
        body = r" \\ ".join(" & ".join(map(formula_latex, row)) for row in rows)
        return rf"\begin{{bmatrix}}{body}\end{{bmatrix}}"
    written = [formula_latex(each) for each in arguments]
    if sign == "∪":
        return r" \cup ".join(written).replace(r"\} \cup \{", ", ") or r"\{\}"
    if sign not in LATEX:
        return rf"{name_latex(sign)}\left({', '.join(written)}\right)"
    latex = _laid_out(LATEX, tree, written, r"\left({}\right)")
    # Two factors side by side must not look like one number, or a mixed one.
    return re.sub(r"\\,(?= (?:\{*\d|\\frac\{\d+\}))", r"\\cdot", latex).replace(r"\|}_{2}", r"\|}")


def name_latex(name: str) -> str:
    stem, mark = split_name(name)
    if name == "inf":
        return r"\infty"
    stem = rf"\{stem} " if stem in GREEK else stem if len(stem) == 1 else rf"\mathrm{{{stem}}}"
    primes = "'" * name.count("'")
    if mark in ACCENTS:
        return rf"\{mark}{{{stem}}}{primes}"
    return (f"{stem}_{{{mark}}}" if mark else stem.strip()) + primes


def _laid_out(
    layouts: dict[str, Layout], tree: tuple[Tree, ...], written: list[str], brackets: str
) -> str:
    layout, least = layouts["negative" if tree[0] == "-" and len(tree) == 2 else str(tree[0])]
    triples = zip(written, map(_binding, tree[1:]), least, strict=True)
    return layout.format(
        *(brackets.format(text) if has < needs else text for text, has, needs in triples)
    )


def _binding(tree: Tree) -> int:
    return BINDING.get(tree[0], 5) if isinstance(tree, tuple) else 5


def _digits(number: float) -> str:
    return np.format_float_positional(number, 15, fractional=False, trim="-")
