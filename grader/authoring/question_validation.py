"""Proving a question sound, over many variants."""

import re
from collections.abc import Iterator, Sequence

from ..course.question import Question
from ..course.questions.carrying import carried_scheme, earlier_parts
from ..course.questions.kinds import MarkScheme, Numbers
from ..course.questions.spelling import Unclear
from ..course.questions.templates import Template
from ..course.questions.variants import DRAW_SECONDS, QuestionPart, Variant, draw
from ..course.reference import guarded
from ..course.seeds import Seeds
from ..errors import CourseError

# What is left in a page after a slip in a template.
_SLIPS = {
    "an image that is not in the course": re.compile(r'<img src="(?!data:)'),
    "a formula that cannot be set": re.compile(r"bad-maths|<mi>\\[A-Za-z]+</mi>"),
    "an expression that was not filled in": re.compile(r"QZQ|\{\{"),
}


def validate_question(question: Question, seeds: Seeds, variants: int) -> list[str]:
    """The faults of the first variant that has any."""
    for number in range(variants):
        own = seeds.branch("validate", question.id, number)
        try:
            with guarded(question.document.name, DRAW_SECONDS):
                faults = list(dict.fromkeys(_faults(draw(question, own))))
        except CourseError as fault:
            return [str(fault)]
        if faults:
            return faults
    return []


def _faults(variant: Variant) -> Iterator[str]:
    question = variant.question
    if draw(question, variant.seeds).code != variant.code:
        yield f"{question.origin('values')}: a student's numbers differ each time; use `rng`"
    for text in _texts(variant):
        html = text.html()
        for slip, pattern in _SLIPS.items():
            if pattern.search(html):
                yield f"{text.origin or question.origin()}: it holds {slip}"
    for index, part in enumerate(variant.parts):
        origin = question.origin("parts", index) if part.label else question.origin("kind")
        faults = (*_marking_faults(part.scheme), *_carrying_faults(part, variant.parts))
        yield from (f"{origin}: {fault}" for fault in faults)


def _texts(variant: Variant) -> Iterator[Template]:
    yield from (variant.prompt, variant.solution)
    for part in variant.parts:
        yield part.prompt
        for option in part.scheme.options:
            yield from filter(None, (option.text, option.hint))
        yield from part.scheme.hints


def _marking_faults(scheme: MarkScheme) -> Iterator[str]:
    """Mark the right and the wrong answers as typed text, and report any wrong verdict."""
    if isinstance(scheme, Numbers):
        rule = scheme.rule
        if rule.compare != "up_to_scale" and 0 < abs(scheme.expected).max() <= rule.atol:
            yield f"0 passes for {scheme.key}; ask for `figures`, or a smaller `tolerance`"
    for text, right in scheme.examples():
        try:
            if (scheme.mark(text).credit == 1) != right:
                yield f"`{text}` is {'refused' if right else 'accepted'}"
        except Unclear as reason:
            yield f"`{text}` cannot be read as an answer. {reason}"


def _carrying_faults(part: QuestionPart, parts: Sequence[QuestionPart]) -> Iterator[str]:
    if part.carried is None:
        return
    if not earlier_parts(part, parts):
        yield "`carried` uses the `name` of no earlier part"
    try:
        scheme = carried_scheme(part, parts, {})
        if scheme is None or scheme.mark(part.scheme.key).credit < 1:
            yield "from the right earlier answers, `carried` does not give this part's answer"
    except Unclear as reason:
        yield f"`carried` cannot be worked out; give its variables values under `at`. {reason}"
