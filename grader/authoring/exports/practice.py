"""The practice page: one file that holds sets of questions, and marks them in the browser."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...course.course import Assignment
from ...course.markdown import markdown_html
from ...course.questions import spelling, typed_numbers
from ...course.questions.carrying import CARRIED, earlier_parts
from ...course.questions.formulas.for_browser import formula_rules, samples_for_browser
from ...course.questions.formulas.sample_points import samples_for
from ...course.questions.kinds import numbers
from ...course.questions.paper import PaperQuestion
from ...course.questions.variant_html import prompt_html
from ...course.questions.variants import DRAW_SECONDS, QuestionPart, Variant, draw
from ...course.reference import guarded
from ...report.question_forms import FORMULA_SCRIPT, field_html
from ...values.markup import Html
from . import TEMPLATES
from .pages import Versions, page, solution_with_rubric

# How many more variants each question has, for a student who misses it.
SPARES = 2
_LARGE = ("spelling", "vocabulary", "samples")


def practice_page(assignment: Assignment, versions: Versions) -> str:
    cards: list[PaperQuestion] = []
    sets = []
    for paper in versions.values():
        sets.append(list(range(len(cards), len(cards) + len(paper.questions))))
        cards += paper.questions
    with guarded(assignment.document.name, DRAW_SECONDS * len(versions)):
        cards += _spares(tuple(cards))
    tables: dict[str, int] = {}
    data = {
        # Progress belongs to these very questions, so a new page starts afresh.
        "key": hashlib.sha256("".join(card.variant.code for card in cards).encode()).hexdigest(),
        "rules": marking_rules(),
        "sets": sets,
        "cards": [_card(card.variant, tables) for card in cards],
        "tables": [json.loads(table) for table in tables],
    }
    files = FORMULA_SCRIPT, TEMPLATES / "marking.js", TEMPLATES / "practice.js"
    modules = "".join(file.read_text("utf-8") for file in files)
    script = '"use strict";\n' + re.sub("(?m)^export ", "", modules)
    return page(
        "practice.html",
        assignment,
        cards=cards,
        question=lambda item: prompt_html(item.variant, partial(_field, item)),
        solution=solution_with_rubric,
        data=data,
        script=Html(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def marking_rules() -> dict[str, Any]:
    """What `marking.js` needs that is the same for every question."""
    return {
        **formula_rules(),
        "unreadable": spelling.UNREADABLE,
        "percent": spelling.PERCENT,
        "outOfRange": typed_numbers.OUT_OF_RANGE,
        "unequal": typed_numbers.UNEQUAL,
        "equals": typed_numbers.EQUALS,
        "label": typed_numbers.LABEL,
        "exact": numbers.EXACT_TOLERANCE,
        "farthestSlip": numbers.FARTHEST_SLIP,
        "noVariables": samples_for_browser(samples_for(0.0, ()), 1),
        "carried": markdown_html(CARRIED),
    }


def _spares(cards: Sequence[PaperQuestion]) -> Iterator[PaperQuestion]:
    for card in {card.variant.question: card for card in cards}.values():
        question, seeds = card.variant.question, card.variant.seeds
        seen = {each.variant.shown for each in cards if each.variant.question is question}
        drawn = (draw(question, seeds.branch("spare", number)) for number in range(3 * SPARES))
        fresh = {variant.shown: variant for variant in drawn if variant.shown not in seen}
        yield from (replace(card, variant=variant) for variant in list(fresh.values())[:SPARES])


def _field(item: PaperQuestion, part: QuestionPart) -> str:
    field = field_html(0, item, {}, {}, part)
    return f'<div class="part">{field}<div class="verdict" role="status"></div></div>'


def _card(variant: Variant, tables: dict[str, int]) -> dict[str, Any]:
    question = variant.question
    return {
        "question": question.id,
        "title": question.spec.title,
        "numbers": hashlib.sha256(repr((question.id, variant.shown)).encode()).hexdigest()[:12],
        "parts": [_part(part, variant.parts, tables) for part in variant.parts],
    }


def _part(
    part: QuestionPart, parts: Sequence[QuestionPart], tables: dict[str, int]
) -> dict[str, Any]:
    """How to mark a part. Its large tables go into `tables`, where many parts share them."""
    marking = part.scheme.for_browser()
    large = {name: json.dumps(marking.pop(name)) for name in _LARGE if name in marking}
    marking["tables"] = {name: tables.setdefault(each, len(tables)) for name, each in large.items()}
    if part.carried:
        earlier = [parts.index(each) for each in earlier_parts(part, parts)]
        marking["carried"] = {"tree": part.carried.tree, "at": part.carried.at, "from": earlier}
    return {**marking, "name": part.name}
