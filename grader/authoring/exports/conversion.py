"""Turning what an LMS cannot judge into a choice with exactly one right option."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from ...course.questions.drafts import Part
from ...course.questions.kinds import Choices, Numbers, Option, Ordering, letters, shuffled
from ...course.questions.markup import options_html, part_prompt_html
from ...course.questions.text import Text, tex
from ...course.seeds import Seeds
from ...values.numbers import Array

FEWEST_OPTIONS = 4


@dataclass(frozen=True)
class Menu:
    """A multiple choice. `listed` is HTML that the options refer to by letter."""

    listed: str
    options: tuple[Option, ...]


def as_menu(task: Numbers | Choices | Ordering, seeds: Seeds) -> Menu:
    if isinstance(task, Choices) and not task.several:
        return Menu("", task.options)
    if isinstance(task, Numbers):
        return Menu("", shuffled(_number_options(task), seeds))
    near = _near_orders(task, seeds) if isinstance(task, Ordering) else _near_sets(task, seeds)
    wrong = (Option(Text(key)) for key in dict.fromkeys(near) if key and key != task.key)
    options = [Option(Text(task.key), True), *islice(wrong, FEWEST_OPTIONS - 1)]
    ask = "order, from first to last" if isinstance(task, Ordering) else "list of all that apply"
    listed = f"{options_html(task.options, tex)}<p>Choose the {ask}.</p>"
    return Menu(listed, shuffled(options, seeds))


def as_dropdown(part: Part, seeds: Seeds) -> tuple[str, list[tuple[str, bool]]]:
    """The menu as a plain-text dropdown: the HTML before it, and whether each label is right."""
    assert isinstance(part.task, Numbers | Choices | Ordering)
    menu = as_menu(part.task, seeds.branch(part.label))
    labels = [
        (option.text.markdown if menu.listed else letters([at]), option.right)
        for at, option in enumerate(menu.options)
    ]
    return part_prompt_html(part, tex) + (menu.listed or options_html(menu.options, tex)), labels


def margin(task: Numbers) -> float:
    return 0.0 if task.whole else task.rule.atol


def right_numbers(task: Numbers) -> list[float]:
    """Every right answer, where one number is asked for."""
    value = float(task.expected)
    return [value, -value] if value and task.rule.compare == "up_to_sign" else [value]


def decimal_instruction(task: Numbers) -> str:
    """The sentence that asks for a plain decimal, since an LMS reads no arithmetic or unit."""
    what = "each entry as a plain decimal" if task.expected.ndim else "a plain decimal number"
    unit = f", in {task.unit} but without the unit" if task.unit else ""
    return Text(f"Type {what}{unit}, {task.precision}.{task.freedom}").html(tex)


def _number_options(task: Numbers) -> list[Option]:
    options = list(task.as_options())
    values = [task.expected, *(each.value for each in task.distractors)]
    shown = {option.text.markdown for option in options}
    for value in _near_values(task):
        if len(options) >= FEWEST_OPTIONS:
            break
        text = task.written(value)
        if text.markdown not in shown and not any(task.confusable(value, v) for v in values):
            options.append(Option(text))
            values.append(value)
            shown.add(text.markdown)
    return options


def _near_values(task: Numbers) -> Iterator[Array]:
    """Wrong values near the answer and its mistakes, so that the answer does not stand out."""
    bases = [*(each.value for each in task.distractors), task.expected]
    if task.expected.ndim:
        first = np.arange(task.expected.size).reshape(task.expected.shape) == 0
        for change in (
            np.flip,
            lambda v: np.where(first, -v, v),
            lambda v: np.flip(v) * (1 + first),
        ):
            yield from map(change, bases)
    else:
        first = np.asarray(True)
        yield from (np.asarray(2 * base) for base in bases)
    step = max(3 * task.rule.atol // 1 + 1, abs(task.expected).max() // 2)
    yield from (np.asarray(bases[0] + k * step * first) for k in range(1, 2 * FEWEST_OPTIONS))


def _near_orders(task: Ordering, seeds: Seeds) -> Iterator[str]:
    """Wrong orders, made by swapping neighbours again and again."""
    order = list(task.order)
    for byte in seeds.branch("walk").key:
        at = byte % (len(order) - 1)
        order[at : at + 2] = order[at + 1], order[at]
        yield letters(order)


def _near_sets(task: Choices, seeds: Seeds) -> Iterator[str]:
    """Wrong selections, made by adding or removing one option at a time."""
    chosen = {at for at, option in enumerate(task.options) if option.right}
    everything = range(len(task.options))
    for at in chain(shuffled(everything, seeds.branch("walk")), everything):
        chosen ^= {at}
        yield letters(sorted(chosen))
