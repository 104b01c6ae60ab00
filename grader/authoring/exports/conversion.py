"""What the Canvas and Moodle exports share: feedback, and conversion to multiple choice."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np

from ...course.questions.formulas.trees import Tree
from ...course.questions.kinds import (
    Choices,
    Formula,
    MarkScheme,
    Numbers,
    Option,
    Ordering,
    Phrase,
    QuestionMistake,
    Written,
    letters,
    shuffled,
)
from ...course.questions.spelling import Unclear
from ...course.questions.templates import Template, tex
from ...course.questions.variant_html import options_html, part_prompt_html, rubric_html
from ...course.questions.variants import QuestionPart, Variant
from ...course.seeds import Seeds
from ...course.suite import Reveal
from ...values.numbers import Array

FEWEST_OPTIONS = 4
SPACING_COUNTS = "it is a short answer, in which spaces and hyphens count"
_MISTAKEN_FOR = {"+": "-", "-": "+", "/": "*", "()": "[]", "[]": "()", "(]": "()", "[)": "()"}


@dataclass(frozen=True)
class Menu:
    """A multiple choice. `listed` is HTML that the options refer to by letter."""

    listed: str
    options: tuple[Option, ...]


def as_menu(scheme: MarkScheme, seeds: Seeds) -> Menu:
    if isinstance(scheme, Choices) and not scheme.several:
        return Menu("", scheme.options)
    if isinstance(scheme, Numbers):
        return Menu("", shuffled(_number_options(scheme), seeds))
    if isinstance(scheme, Formula):
        return Menu("", shuffled(_formula_options(scheme, seeds), seeds))
    if isinstance(scheme, Phrase):
        return Menu("", shuffled(scheme.as_options(), seeds))
    assert isinstance(scheme, Choices | Ordering)
    near = (
        _near_orders(scheme, seeds) if isinstance(scheme, Ordering) else _near_sets(scheme, seeds)
    )
    wrong = (Option(Template(key)) for key in dict.fromkeys(near) if key and key != scheme.key)
    options = [Option(Template(scheme.key), True), *islice(wrong, FEWEST_OPTIONS - 1)]
    ask = "order, from first to last" if isinstance(scheme, Ordering) else "list of all that apply"
    listed = f"{options_html(scheme.options, tex)}<p>Choose the {ask}.</p>"
    return Menu(listed, shuffled(options, seeds))


def as_dropdown(part: QuestionPart, seeds: Seeds) -> tuple[str, list[tuple[str, bool]]]:
    """The menu as a plain-text dropdown: the HTML before it, and whether each label is right."""
    menu = as_menu(part.scheme, seeds.branch(part.label))
    labels = [
        (option.text.markdown if menu.listed else letters([at]), option.right)
        for at, option in enumerate(menu.options)
    ]
    return part_prompt_html(part, tex) + (menu.listed or options_html(menu.options, tex)), labels


def margin(scheme: Numbers) -> float:
    return 0.0 if scheme.whole else scheme.rule.atol


def right_numbers(scheme: Numbers) -> list[float]:
    """Every right answer, where one number is asked for."""
    value = float(scheme.expected)
    return [value, -value] if value and scheme.rule.compare == "up_to_sign" else [value]


def decimal_instruction(scheme: Numbers) -> str:
    """The sentence that asks for a plain decimal, since an LMS reads no arithmetic or unit."""
    what = "each entry as a plain decimal" if scheme.expected.ndim else "a plain decimal number"
    unit = f", in {scheme.unit} but without the unit" if scheme.unit else ""
    return Template(f"Type {what}{unit}, {scheme.precision}.{scheme.freedom}").html(tex)


def general_feedback(variant: Variant, reveal: Reveal) -> str:
    if reveal != "everything":
        return ""
    scheme = variant.parts[0].scheme
    return variant.solution.html(tex) + (
        rubric_html(scheme, tex) if isinstance(scheme, Written) else ""
    )


def hint_html(chosen: Option | QuestionMistake[Any], reveal: Reveal) -> str:
    """The hint that an LMS shows to whoever gives this answer. A right answer has none."""
    is_right = isinstance(chosen, Option) and chosen.right
    shown = reveal in ("everything", "hints") and not is_right
    return chosen.hint.html(tex) if chosen.hint and shown else ""


def _number_options(scheme: Numbers) -> list[Option]:
    options = list(scheme.as_options())
    values = [scheme.expected, *(each.value for each in scheme.mistakes)]
    shown = {option.text.markdown for option in options}
    for value in _near_values(scheme):
        if len(options) >= FEWEST_OPTIONS:
            break
        text = scheme.written(value)
        if text.markdown not in shown and not any(scheme.confusable(value, v) for v in values):
            options.append(Option(text))
            values.append(value)
            shown.add(text.markdown)
    return options


def _near_values(scheme: Numbers) -> Iterator[Array]:
    """Wrong values near the answer and its mistakes, so that the answer does not stand out."""
    bases = [*(each.value for each in scheme.mistakes), scheme.expected]
    if scheme.expected.ndim:
        first = np.arange(scheme.expected.size).reshape(scheme.expected.shape) == 0
        for change in (
            np.flip,
            lambda v: np.where(first, -v, v),
            lambda v: np.flip(v) * (1 + first),
        ):
            yield from map(change, bases)
    else:
        first = np.asarray(True)
        yield from (np.asarray(2 * base) for base in bases)
    step = max(3 * scheme.rule.atol // 1 + 1, abs(scheme.expected).max() // 2)
    yield from (np.asarray(bases[0] + k * step * first) for k in range(1, 2 * FEWEST_OPTIONS))


def _formula_options(scheme: Formula, seeds: Seeds) -> list[Option]:
    options = list(scheme.as_options())
    trees = [scheme.tree, *(each.value for each in scheme.mistakes)]
    near = [slip for tree in trees[::-1] for slip in islice(_near_formulas(tree), 15)]
    fallbacks = [
        ("∪", ("{}", n)) if scheme.vocabulary.sets else (".^", ("+", scheme.tree, 1.0), n)
        for n in (2.0, 3.0, 4.0)
    ]
    for tree in (*shuffled(near[:15], seeds), *near[15:], *fallbacks):
        with suppress(Unclear):
            if len(options) < FEWEST_OPTIONS and not any(scheme.same(tree, t) for t in trees):
                options.append(Option(scheme.written(tree)))
                trees.append(tree)
    return options


def _near_formulas(tree: Tree) -> Iterator[Tree]:
    """The formula with one slip: another number or operator, or an operation left out."""
    if isinstance(tree, float):
        yield tree + 1
    if not isinstance(tree, tuple):
        return
    sign, *arguments = tree
    if len(arguments) == 2 and sign in _MISTAKEN_FOR:
        yield (_MISTAKEN_FOR[sign], *arguments)
    if sign not in (",", "∪", "{}", "()", "(]", "[)", "[]"):
        yield from arguments[:1]
    for at, argument in enumerate(arguments):
        yield from (
            (sign, *arguments[:at], each, *arguments[at + 1 :]) for each in _near_formulas(argument)
        )


def _near_orders(scheme: Ordering, seeds: Seeds) -> Iterator[str]:
    """Wrong orders, made by swapping neighbours again and again."""
    order = list(scheme.order)
    for byte in seeds.branch("walk").key:
        at = byte % (len(order) - 1)
        order[at : at + 2] = order[at + 1], order[at]
        yield letters(order)


def _near_sets(scheme: Choices, seeds: Seeds) -> Iterator[str]:
    """Wrong selections, made by adding or removing one option at a time."""
    chosen = {at for at, option in enumerate(scheme.options) if option.right}
    everything = range(len(scheme.options))
    for at in chain(shuffled(everything, seeds.branch("walk")), everything):
        chosen ^= {at}
        yield letters(sorted(chosen))
