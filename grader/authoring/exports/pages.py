"""Exams to print, and their keys."""

from collections.abc import Mapping
from typing import Any

from ...course.course import Assignment
from ...course.markdown import markdown_html
from ...course.questions.kinds import Numbers, Phrase, Written
from ...course.questions.paper import Paper
from ...course.questions.variant_html import (
    asking_html,
    heading,
    prompt_html,
    rubric_html,
    solution_html,
)
from ...course.questions.variants import QuestionPart, Variant
from ...report.html import stylesheet
from ...report.pages import environment
from ...values.markup import Html
from . import TEMPLATES

# Papers by the number of their version.
Versions = Mapping[int, Paper]


def exam_page(assignment: Assignment, versions: Versions) -> str:
    return page("exam.html", assignment, versions=versions, question=_with_room_to_answer)


def key_page(assignment: Assignment, versions: Versions) -> str:
    return page(
        "key.html",
        assignment,
        versions=versions,
        question=prompt_html,
        solution=solution_with_rubric,
    )


def page(template: str, assignment: Assignment, **names: Any) -> str:
    found = environment(TEMPLATES).get_template(template)
    return found.render(
        title=assignment.spec.title,
        introduction=markdown_html(assignment.spec.introduction),
        points=assignment.questions.points,
        heading=heading,
        question_styles=stylesheet("questions"),
        **names,
    )


def solution_with_rubric(variant: Variant) -> Html:
    schemes = (part.scheme for part in variant.parts)
    rubrics = "".join(rubric_html(scheme) for scheme in schemes if isinstance(scheme, Written))
    return Html(solution_html(variant) + rubrics)


def _with_room_to_answer(variant: Variant) -> Html:
    return prompt_html(variant, lambda part: asking_html(part) + _room(part))


def _room(part: QuestionPart) -> str:
    """Room for working, and a box for the answer or for each of its entries."""
    scheme = part.scheme
    if isinstance(scheme, Written):
        return '<div class="room lines"></div>'
    rows, columns, size = 1, 1, "" if isinstance(scheme, Numbers) or scheme.options else "wide"
    if isinstance(scheme, Numbers) and scheme.expected.ndim:
        (rows, columns), size = (1, *scheme.expected.shape)[-2:], "grid"
    boxes = f"<tr>{'<td></td>' * columns}</tr>" * rows
    answer = f'<table class="boxes {size}"><caption>Answer</caption>{boxes}</table>'
    if scheme.options or isinstance(scheme, Phrase):
        return f'<div class="room">{answer}</div>'
    return f'<div class="room working"><span>Working</span>{answer}</div>'
