"""What an LMS shows after an attempt, as far as the assignment reveals it."""

from ...course.questions.kinds import Distractor, Option, Written
from ...course.questions.markup import rubric_html
from ...course.questions.text import tex
from ...course.questions.variants import Variant
from ...course.suite import Reveal


def general_feedback(variant: Variant, reveal: Reveal) -> str:
    if reveal != "everything":
        return ""
    task = variant.parts[0].task
    return variant.solution.html(tex) + (
        rubric_html(task, tex) if isinstance(task, Written) else ""
    )


def hint_html(chosen: Option | Distractor, reveal: Reveal) -> str:
    """The hint that an LMS shows to whoever gives this answer. A right answer has none."""
    is_right = isinstance(chosen, Option) and chosen.right
    shown = reveal in ("everything", "hints") and not is_right
    return chosen.hint.html(tex) if chosen.hint and shown else ""
