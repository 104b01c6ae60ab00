"""Moodle XML, with a category of variants for each question that a student is to get."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import numpy as np

from ...course.course import Assignment
from ...course.questions.kinds import Choices, Numbers, Phrase, Written
from ...course.questions.notation import typed
from ...course.questions.templates import tex
from ...course.questions.variant_html import part_prompt_html, rubric_html
from ...course.questions.variants import QuestionPart, Variant
from ...course.seeds import Seeds
from ...course.suite import Reveal
from ...report.pages import environment
from ..workers import Workers
from . import TEMPLATES
from .conversion import (
    SPACING_COUNTS,
    as_dropdown,
    as_menu,
    decimal_instruction,
    general_feedback,
    hint_html,
    margin,
    right_numbers,
)
from .groups import Export, groups


@dataclass(frozen=True)
class MoodleQuestion:
    """One Moodle question. `answers` are (text, percentage, hint)."""

    type: str
    prompt: str
    feedback: str
    answers: list[tuple[str, float, str]] = field(default_factory=list)
    tolerance: str = ""
    several: bool = False
    rubric: str = ""


def moodle_xml(assignment: Assignment, seeds: Seeds, count: int, workers: Workers) -> Export:
    notes: list[str] = []
    drawn = groups(assignment, seeds, count, partial(_item, assignment.spec.reveal), notes, workers)
    template = environment(TEMPLATES).get_template("moodle.xml")
    return Export(template.render(title=assignment.spec.title, groups=drawn).encode(), notes)


def _item(reveal: Reveal, variant: Variant) -> tuple[MoodleQuestion, str]:
    prompt, scheme = variant.prompt.html(tex), variant.parts[0].scheme
    item = partial(MoodleQuestion, feedback=general_feedback(variant, reveal))
    if len(variant.parts) > 1 or (
        isinstance(scheme, Numbers) and scheme.expected.ndim and _has_gaps(scheme)
    ):
        return item("cloze", prompt + _cloze(variant)), _cloze_changes(variant)
    if isinstance(scheme, Written):
        return item("essay", prompt, rubric=rubric_html(scheme, tex)), ""
    if isinstance(scheme, Numbers) and not scheme.expected.ndim:
        answers = [(typed(value), 100.0, "") for value in right_numbers(scheme)]
        answers += ((typed(each.value), 0.0, hint_html(each, reveal)) for each in scheme.mistakes)
        asked = prompt + decimal_instruction(scheme)
        return item("numerical", asked, answers=answers, tolerance=typed(margin(scheme))), ""
    if isinstance(scheme, Phrase):
        # To Moodle an asterisk is a wildcard.
        answers = [(each.replace("*", r"\*"), 100.0, "") for each in scheme.spellings]
        answers += (
            (m.value.replace("*", r"\*"), 0.0, hint_html(m, reveal)) for m in scheme.mistakes
        )
        return item("shortanswer", prompt, answers=answers), SPACING_COUNTS
    if isinstance(scheme, Choices) and scheme.several:
        answers = [
            (each.text.inline(tex), 100 * scheme.share(each), hint_html(each, reveal))
            for each in scheme.options
        ]
        asked = f"{prompt}<p>{scheme.instruction}</p>"
        return item("multichoice", asked, answers=answers, several=True), ""
    menu = as_menu(scheme, variant.seeds)
    answers = [(o.text.inline(tex), 100.0 * o.right, hint_html(o, reveal)) for o in menu.options]
    change = "" if isinstance(scheme, Choices) else "it is a multiple choice"
    return item("multichoice", prompt + menu.listed, answers=answers), change


def _has_gaps(scheme: Numbers) -> bool:
    """Whether an answer can be split into gaps, which Moodle judges one by one."""
    return scheme.rule.compare == "close" or not scheme.expected.ndim


def _typed_scheme(part: QuestionPart) -> Numbers | None:
    return part.scheme if isinstance(part.scheme, Numbers) and _has_gaps(part.scheme) else None


def _cloze_changes(variant: Variant) -> str:
    changes = []
    for part in variant.parts:
        scheme = _typed_scheme(part)
        if scheme and scheme.expected.ndim:
            changes.append("each entry earns its own credit")
        elif not scheme and (not isinstance(part.scheme, Choices) or part.scheme.several):
            changes.append(f"part ({part.label}) is a dropdown")
    return ", and ".join(dict.fromkeys(changes))


def _cloze(variant: Variant) -> str:
    html = ""
    for part, weight in zip(variant.parts, _weights(variant), strict=True):
        if scheme := _typed_scheme(part):
            html += (
                part_prompt_html(part, tex) + decimal_instruction(scheme) + _gaps(scheme, weight)
            )
        else:
            before, labels = as_dropdown(part, variant.seeds)
            options = "~".join(f"{'=' * right}{label}" for label, right in labels)
            html += f"{before}<p>{{{weight}:MULTICHOICE:{options}}}</p>"
    return html


def _weights(variant: Variant) -> list[int]:
    """The weight of one gap of each part, in the whole numbers that Moodle takes."""
    gaps = (scheme.expected.size if (scheme := _typed_scheme(p)) else 1 for p in variant.parts)
    shares = [
        Fraction(part.share).limit_denominator(1000) / count
        for part, count in zip(variant.parts, gaps, strict=True)
    ]
    scale = math.lcm(*(share.denominator for share in shares))
    return [max(1, int(share * scale)) for share in shares]


def _gaps(scheme: Numbers, weight: int) -> str:
    def gap(*values: float) -> str:
        answers = "~".join(f"={typed(value)}:{typed(margin(scheme))}" for value in values)
        return f"{{{weight}:NUMERICAL:{answers}}}"

    if not scheme.expected.ndim:
        return f"<p>{gap(*right_numbers(scheme))}</p>"
    rows = ("".join(f"<td>{gap(v)}</td>" for v in row) for row in np.atleast_2d(scheme.expected))
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
