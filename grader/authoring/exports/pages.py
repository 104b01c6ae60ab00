"""Exams to print, their keys, and the practice page."""

import base64
import hashlib
from collections.abc import Mapping
from functools import partial
from typing import Any

from ...course.course import Assignment
from ...course.markdown import markdown_html
from ...course.questions import reading, spelling
from ...course.questions.kinds import Choices, Numbers, Ordering, Written
from ...course.questions.markup import asking_html, heading, prompt_html, rubric_html, solution_html
from ...course.questions.paper import Paper, PaperQuestion
from ...course.questions.variants import QuestionPart, Variant
from ...report.pages import environment
from ...report.question_forms import field_html, stylesheet
from ...values.markup import Html
from . import TEMPLATES

# Papers by the number of their version.
Versions = Mapping[int, Paper]


def exam_page(assignment: Assignment, versions: Versions) -> str:
    return _page("exam.html", assignment, versions, question=_with_room_to_answer)


def key_page(assignment: Assignment, versions: Versions) -> str:
    return _page("key.html", assignment, versions, question=prompt_html, solution=_with_rubric)


def practice_page(assignment: Assignment, versions: Versions) -> str:
    script = (TEMPLATES / "practice.js").read_text("utf-8")
    return _page(
        "practice.html",
        assignment,
        versions,
        question=lambda n, item: prompt_html(item.variant, partial(_practice_field, n, item)),
        solution=_with_rubric,
        marking=lambda variant: [_marking(part) for part in variant.parts],
        reading=reading_rules(),
        script=Html(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def reading_rules() -> dict[str, Any]:
    """All that the page's script needs in order to read answers as the grader does."""
    return {
        "before": spelling.BEFORE_NORMALISING,
        "numbers": spelling.NUMBER_REWRITES,
        "counts": spelling.COUNT_REWRITES,
        "letters": spelling.LETTER_REWRITES,
        "longest": spelling.LONGEST_ANSWER,
        "brackets": spelling.MOST_BRACKETS,
        "largest": reading.LARGEST_NUMBER,
        "tooLong": spelling.TOO_LONG,
        "unreadable": spelling.UNREADABLE,
        "outOfRange": reading.OUT_OF_RANGE,
    }


def _page(template: str, assignment: Assignment, versions: Versions, **names: Any) -> str:
    page = environment(TEMPLATES).get_template(template)
    return page.render(
        title=assignment.spec.title,
        introduction=markdown_html(assignment.spec.introduction),
        points=assignment.questions.points,
        versions=versions,
        heading=heading,
        question_styles=stylesheet(),
        **names,
    )


def _with_room_to_answer(variant: Variant) -> Html:
    def asking(part: QuestionPart) -> str:
        size = (
            "lines" if isinstance(part.scheme, Written) else "working" * (not part.scheme.options)
        )
        return f'{asking_html(part)}<div class="blank {size}"><span>Answer</span></div>'

    return prompt_html(variant, asking)


def _with_rubric(variant: Variant) -> Html:
    schemes = (part.scheme for part in variant.parts)
    rubrics = "".join(rubric_html(scheme) for scheme in schemes if isinstance(scheme, Written))
    return Html(solution_html(variant) + rubrics)


def _practice_field(number: int, item: PaperQuestion, part: QuestionPart) -> str:
    field = field_html(number, item, {}, {}, part)
    return f'<div class="part">{field}<div class="verdict" role="status"></div></div>'


def _marking(part: QuestionPart) -> dict[str, Any] | None:
    scheme = part.scheme
    if isinstance(scheme, Written):
        return None
    if isinstance(scheme, Numbers):
        return {
            "expected": scheme.expected.tolist(),
            "shape": scheme.expected.shape,
            "compare": scheme.rule.compare,
            "each": scheme.rule.each,
            "room": scheme.rule.atol,
            "unit": scheme.unit,
            "whole": scheme.whole,
            "expectation": reading.wrong_shape(scheme.expected.shape),
            "mistakes": [(each.value.tolist(), each.hint.html()) for each in scheme.mistakes],
        }
    return _letter_marking(scheme)


def _letter_marking(scheme: Choices | Ordering) -> dict[str, Any]:
    return {
        "counts": list(scheme.counts),
        "expectation": scheme.expectation,
        "order": scheme.order if isinstance(scheme, Ordering) else None,
        "options": [
            {
                "share": scheme.share(option) if isinstance(scheme, Choices) else 0,
                "hint": option.hint.html() if option.hint else "",
            }
            for option in scheme.options
        ],
    }
