"""Proving a question sound, over many variants."""

import re
from collections.abc import Iterator

import numpy as np

from ..course.question import Question
from ..course.questions.kinds import Choices, Numbers, Ordering, Written, letters
from ..course.questions.notation import typed
from ..course.questions.spelling import Unclear
from ..course.questions.text import Text
from ..course.questions.variants import DRAW_SECONDS, Variant, draw
from ..course.reference import guarded
from ..course.seeds import Seeds
from ..errors import CourseError
from ..values.numbers import Array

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
        if not isinstance(part.scheme, Written):
            origin = question.origin("parts", index) if part.label else question.origin("kind")
            yield from (f"{origin}: {fault}" for fault in _marking_faults(part.scheme))


def _texts(variant: Variant) -> Iterator[Text]:
    yield from (variant.prompt, variant.solution)
    for part in variant.parts:
        yield part.prompt
        for option in part.scheme.options:
            yield from filter(None, (option.text, option.hint))
        if isinstance(part.scheme, Numbers):
            yield from (each.hint for each in part.scheme.mistakes)
        elif isinstance(part.scheme, Written):
            yield from (text for text, _ in part.scheme.rubric)


def _marking_faults(scheme: Numbers | Choices | Ordering) -> Iterator[str]:
    """Mark the right and the wrong answers as typed text, and report any wrong verdict."""
    right, wrong = [scheme.key], []
    if isinstance(scheme, Numbers):
        right.append(typed(_rounded_as_asked(scheme)))
        wrong = [typed(each.value) for each in scheme.mistakes]
        if (
            scheme.rule.compare != "up_to_scale"
            and 0 < abs(scheme.expected).max() <= scheme.rule.atol
        ):
            yield f"0 passes for {scheme.key}; ask for `figures`, or a smaller `tolerance`"
    elif isinstance(scheme, Choices):
        wrong = [letters([at]) for at, option in enumerate(scheme.options) if not option.right]
    for text in (*right, *wrong):
        try:
            if (scheme.mark(text).credit == 1) != (text in right):
                yield f"`{text}` is {'refused' if text in right else 'accepted'}"
        except Unclear as reason:
            yield f"`{text}` cannot be read as an answer. {reason}"


def _rounded_as_asked(scheme: Numbers) -> Array:
    """The answer rounded to the fewest decimal places that the stated tolerance allows."""
    if scheme.rule.compare == "up_to_scale":
        return scheme.expected
    return np.round(scheme.expected, int(np.ceil(-np.log10(2 * scheme.rule.atol))))
