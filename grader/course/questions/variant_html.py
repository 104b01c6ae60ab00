"""A variant as HTML."""

from collections.abc import Callable

from ...values.markup import Html, tag
from ..markdown import Maths, markdown_html, mathml
from .kinds import Option, Written
from .paper import PaperQuestion
from .variants import QuestionPart, Variant


def worth(points: float) -> str:
    return f"{round(points, 2):g} point{'' if points == 1 else 's'}"


def heading(number: int, item: PaperQuestion) -> Html:
    title = tag("h2", f"{number}. {item.variant.question.spec.title}")
    return tag("div", title, tag("span", worth(item.points), class_="quiet"), class_="heading")


def prompt_html(variant: Variant, asking: Callable[[QuestionPart], str] | None = None) -> Html:
    """All the prompts. `asking` writes what follows each: by default, options and instruction."""
    asking = asking or asking_html
    parts = (part_prompt_html(part) + asking(part) for part in variant.parts)
    return Html(variant.prompt.html() + "".join(parts))


def part_prompt_html(part: QuestionPart, maths: Maths = mathml) -> str:
    if not part.label:
        return ""
    label, prompt = f"<p><strong>({part.label})</strong> ", part.prompt.html(maths)
    return label + (prompt[3:] if prompt.startswith("<p>") else f"</p>{prompt}")


def asking_html(part: QuestionPart, typed: bool = False) -> str:
    """The options and what to give, with advice on typing only if the answer is to be `typed`."""
    return options_html(part.scheme.options) + instruction_html(part, typed)


def options_html(options: tuple[Option, ...], maths: Maths = mathml) -> str:
    rows = "".join(f"<li>{option.text.inline(maths)}</li>" for option in options)
    return f'<ol type="A">{rows}</ol>' if options else ""


def instruction_html(part: QuestionPart, typed: bool = True) -> str:
    words = part.scheme.instruction if typed else part.scheme.demand
    return f'<div class="quiet">{markdown_html(words)}</div>'


def solution_html(variant: Variant) -> Html:
    keys = (
        f"<p><strong>{f'({part.label})' if part.label else 'Answer:'}</strong> {key}</p>"
        for part in variant.parts
        if (key := part.scheme.shown_key.inline())
    )
    return Html("".join(keys) + variant.solution.html())


def rubric_html(scheme: Written, maths: Maths = mathml) -> str:
    rows = (f"<li>{text.inline(maths)} ({share:.0%})</li>" for text, share in scheme.rubric)
    return f"<p>What earns marks:</p><ul>{''.join(rows)}</ul>"
