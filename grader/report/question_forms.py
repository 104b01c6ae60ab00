"""A paper as the fields of a web form."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..course.markdown import markdown_html
from ..course.questions.formulas.for_browser import formula_rules
from ..course.questions.kinds import Choices, Formula, Numbers, Written, letters
from ..course.questions.paper import Paper, PaperQuestion
from ..course.questions.slots import LONGEST_TEXT
from ..course.questions.spelling import LONGEST_ANSWER, Unclear
from ..course.questions.variant_html import asking_html, heading, instruction_html, prompt_html
from ..course.questions.variants import QuestionPart
from ..values.markup import Html, tag

FORMULA_SCRIPT = Path(__file__).with_name("static") / "formula.js"


def form_html(
    paper: Paper, answers: Mapping[str, str] = {}, problems: Mapping[str, str] = {}
) -> Html:
    """A card for each question, with earlier `answers` filled in and their `problems` shown."""
    cards = (
        tag(
            "section",
            heading(number, item),
            prompt_html(item.variant, partial(field_html, number, item, answers, problems)),
            class_="card question",
        )
        for number, item in enumerate(paper.needing_fields, 1)
    )
    return Html("".join(cards) + _previews(paper))


def _previews(paper: Paper) -> str:
    """What the page's script needs to show how each formula is read."""
    fields = {
        name: part.scheme.for_preview()
        for name, part in paper.fields.items()
        if isinstance(part.scheme, Formula)
    }
    if not fields:
        return ""
    data = json.dumps({"rules": formula_rules(), "fields": fields}, separators=(",", ":"))
    return tag("script", Html(data.replace("<", r"\u003c")), type="application/json", id="formulas")


def unreadable(paper: Paper, answers: Mapping[str, str]) -> dict[str, str]:
    """Why each answer that cannot be read should be typed again. Nothing is marked."""
    problems = {}
    for name, part in paper.fields.items():
        try:
            if text := answers.get(name, "").strip():
                part.scheme.read(text)
        except Unclear as reason:
            problems[name] = str(reason)
    return problems


def field_names(paper: Paper) -> dict[str, str]:
    """Each field in order, with the words that point a student to it."""
    return {
        item.field(part): f"Question {number}{part.label} ({item.variant.question.spec.title})"
        for number, item in enumerate(paper.needing_fields, 1)
        for part in item.variant.parts
    }


def as_fields(paper: Paper, answers: Mapping[str, str]) -> dict[str, str]:
    """The answers that belong to this paper, as its form would send them."""
    fields = {}
    for name, part in paper.fields.items():
        text = answers.get(name, "")
        if text and isinstance(part.scheme, Choices):
            with suppress(Unclear):
                fields[name] = letters(sorted(part.scheme.read(text)))
        elif text:
            fields[name] = text if _has_lines(part) else _line(text)
    return fields


def _has_lines(part: QuestionPart) -> bool:
    scheme = part.scheme
    return isinstance(scheme, Written) or (
        isinstance(scheme, Numbers) and scheme.expected.ndim == 2
    )


def _line(text: str) -> str:
    """The rows with semicolons between them, as a one-line field would run them together."""
    return "; ".join(row.strip() for row in text.splitlines() if row.strip())


def field_html(
    number: int,
    item: PaperQuestion,
    answers: Mapping[str, str],
    problems: Mapping[str, str],
    part: QuestionPart,
) -> str:
    name = item.field(part)
    given, problem = answers.get(name, ""), problems.get(name)
    about = {"id": name, "aria_label": f"Answer to question {number}{part.label}"}
    if problem:
        about |= {"aria_invalid": "true", "aria_describedby": f"{name}-problem"}
    if isinstance(part.scheme, Choices):
        boxes = tag(
            "div", *_boxes(part.scheme, name, given), class_="options", role="group", **about
        )
        html = instruction_html(part) + boxes
    elif isinstance(part.scheme, Written):
        limit = str(LONGEST_TEXT)
        html = asking_html(part) + tag("textarea", given, name_=name, maxlength=limit, **about)
    else:
        html = asking_html(part, typed=True) + _typed_field(part, name, given, about)
    if problem:
        html += tag("div", markdown_html(problem), class_="headline unclear", id=f"{name}-problem")
    return html


def _typed_field(part: QuestionPart, name: str, given: str, about: Mapping[str, str]) -> str:
    typing = {
        "autocomplete": "off",
        "autocorrect": "off",
        "autocapitalize": "off",
        "spellcheck": "false",
    }
    typing |= {"maxlength": str(LONGEST_ANSWER), **about}
    if isinstance(part.scheme, Numbers) and _has_lines(part):
        rows = str(len(part.scheme.expected) + 1)
        typing |= {"placeholder": "Or put one row on each line"}
        return tag("textarea", given, name_=name, rows=rows, class_="matrix", **typing)
    field = _input(type="text", name=name, value=given, **typing)
    return field + tag("output", class_="reading", for_=name) * isinstance(part.scheme, Formula)


def _boxes(scheme: Choices, name: str, given: str) -> list[Html]:
    boxes = []
    for at, option in enumerate(scheme.options):
        letter = letters([at])
        ticked = {"checked": ""} if letter in given.split(", ") else {}
        box = _input(
            type="checkbox" if scheme.several else "radio", name=name, value=letter, **ticked
        )
        boxes.append(tag("label", box, tag("span", f"{letter}. ", option.text.inline())))
    if not scheme.several:
        blank = _input(type="radio", name=name, value="")
        boxes.append(tag("label", blank, tag("span", "Clear my choice"), class_="quiet"))
    return boxes


def _input(**attributes: str) -> Html:
    return Html(tag("input", **attributes).removesuffix("</input>"))
