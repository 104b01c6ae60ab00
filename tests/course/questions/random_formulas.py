"""Seeded random formulas, each with other forms that are equal to it and some that are not.

A formula here is a nested tuple of its own, so that nothing depends on the parser under test.
"""

import math
import random

from grader.course.questions.paper import paper_for
from tests.course.questions.bank import write_bank
from tests.course.questions.formula_cases import case

VARIABLES = {"x": "real", "y": "real", "a": "positive", "n": "integer"}
PYTHON = {**vars(math), "ln": math.log}
# For each operator: Python, as one would write it by hand, and LaTeX.
STYLES = {
    "+": ("({} + {})", "({}+{})", r"\left({} + {}\right)"),
    "-": ("({} - {})", "({} − {})", r"\left({} - {}\right)"),
    "*": ("({} * {})", "(({})({}))", r"({} \cdot {})"),
    "/": ("({} / {})", "(({})÷({}))", r"\frac{{{}}}{{{}}}"),
    "square": ("({})**2", "({})²", "({})^{{2}}"),
    "sqrt": ("sqrt({})", "√({})", r"\sqrt{{{}}}"),
    "abs": ("abs({})", "|({})|", r"\left|({})\right|"),
    **{f: (f"{f}({{}})", f"{f} ({{}})", rf"\{f}({{}})") for f in ("sin", "cos", "ln", "exp")},
}


def written(formula, style):
    if not isinstance(formula, tuple):
        return str(formula)
    return STYLES[formula[0]][style].format(*(written(each, style) for each in formula[1:]))


def drawn(rng, depth):
    if not depth:
        return rng.choice([*VARIABLES, "x", "y", 2, 3, 7])
    a, b = drawn(rng, depth - 1), drawn(rng, rng.randrange(depth))
    positive = ("+", ("square", b), "a")
    of_two = [("+", a, b), ("-", a, b), ("*", a, b), ("*", b, a), ("/", a, positive)]
    of_one = [(name, a) for name in ("square", "abs", "sin", "cos")]
    return rng.choice([*of_two, *of_one, ("exp", ("sin", a)), ("sqrt", positive), ("ln", positive)])


def rewritten(formula, rng):
    """An equal formula, by identities of algebra."""
    if not isinstance(formula, tuple):
        padded = [("-", ("+", formula, "y"), "y"), ("/", ("*", formula, "a"), "a")]
        return rng.choice([formula] * 6 + padded)
    match (formula[0], *(rewritten(each, rng) for each in formula[1:])):
        case ("*", a, ("+" | "-" as sign, b, c)):
            return (sign, ("*", a, b), ("*", c, a))
        case ("square", ("+" | "-" as sign, a, b)):
            return (sign, ("+", ("square", a), ("square", b)), ("*", 2, ("*", a, b)))
        case ("+" | "*" as sign, a, b):
            return (sign, b, a)
        case ("-", a, b):
            return ("-", 0, ("-", b, a))
        case ("/", a, b):
            return ("*", ("/", 1, b), a)
        case ("square", a):
            return ("square", ("abs", a))
        case ("abs", a):
            return ("sqrt", ("square", a))
        case ("cos", a):
            return ("-", 1, ("*", 2, ("square", ("sin", ("/", a, 2)))))
        case ("exp", a):
            return ("/", 1, ("exp", ("-", 0, a)))
        case ("sqrt", a):
            return ("/", ("sqrt", ("*", 12, a)), ("*", 2, ("sqrt", 3)))
        case ("ln", a):
            return ("*", 2, ("ln", ("sqrt", a)))
        case other:
            return other


def perturbed(formula, rng):
    if not isinstance(formula, tuple) or rng.random() < 0.3:
        slips = [("*", 1.001, formula), ("-", 0, formula), ("+", formula, 1), ("abs", formula)]
        return rng.choice([*slips, "y"])
    at = rng.randrange(1, len(formula))
    return (*formula[:at], perturbed(formula[at], rng), *formula[at + 1 :])


def differ(formula, other, rng):
    """Whether plain Python finds the two apart at a fifth or more of some points of its own."""
    apart, codes = 0, [compile(written(each, 0), "", "eval") for each in (formula, other)]
    for _ in range(30):
        point = {name: rng.uniform(-3, 3) for name in "xy"}
        point |= {"a": rng.uniform(0.1, 3), "n": rng.randint(-9, 9)}
        try:
            values = [eval(code, PYTHON, point) for code in codes]
        except (ValueError, ZeroDivisionError, OverflowError):
            return False
        apart += not math.isclose(*values, rel_tol=1e-5, abs_tol=1e-9)
    return apart >= 6


def random_cases(count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        formula = drawn(rng, rng.randint(1, 3))
        wrong = [each for _ in range(3) if differ(formula, each := perturbed(formula, rng), rng)]
        credits = {
            written(rewritten(each, rng), style): int(each is formula)
            for each in (formula, *wrong)
            for style in range(3)
        }
        yield written(formula, 0), {text: c for text, c in credits.items() if len(text) < 240}


def random_bank(folder, count, seed=0):
    """A paper of random formula questions, and for each the credit of several texts."""
    answers, tables = zip(*random_cases(count, seed), strict=True)
    bank = {f"q{at}": case(answer, VARIABLES, [])[0] for at, answer in enumerate(answers)}
    return paper_for(write_bank(folder, **bank), "s"), tables
