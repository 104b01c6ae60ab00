"""A QTI 1.2 package for Canvas."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from html import escape, unescape
from itertools import islice
from urllib.parse import quote

from ...course.course import Assignment
from ...course.markdown import markdown_html
from ...course.questions.kinds import Choices, Numbers, Option, Phrase, Written
from ...course.questions.notation import typed
from ...course.questions.templates import tex
from ...course.questions.variants import Variant
from ...course.seeds import Seeds
from ...course.suite import Reveal
from ...report.pages import environment
from ...values.markup import Html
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
from .groups import Export, Group, groups

# Canvas keeps four decimal places of a numerical answer.
FINEST_MARGIN = 5e-4
_FORMULA = re.compile(r"\\\((.*?)\\\)(?=</span>)|\\\[(.*?)\\\](?=\s*</div>)", re.DOTALL)


@dataclass(frozen=True)
class QtiItem:
    """One QTI item. `choices` are (id, HTML, right, hint), `ranges` (value, lowest, highest)."""

    type: str
    prompt: str
    feedback: str
    choices: list[tuple[int, str, bool, str]] = field(default_factory=list)
    ranges: list[tuple[str, str, str]] = field(default_factory=list)
    dropdowns: dict[str, list[tuple[str, bool]]] = field(default_factory=dict)
    spellings: tuple[str, ...] = ()


def qti_package(assignment: Assignment, seeds: Seeds, count: int, workers: Workers) -> Export:
    notes: list[str] = []
    points: list[float] = []

    def drawn() -> Iterator[Group[QtiItem]]:
        convert = partial(_item, assignment.spec.reveal)
        for group in groups(assignment, seeds, count, convert, notes, workers):
            points.append(group.points)
            yield group

    # Canvas overwrites whatever it has imported before under the same identifier.
    ident = f"g{seeds.branch('qti', count).key.hex()[:32]}"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        add = partial(_add, package, ident=ident, title=assignment.spec.title)
        add("imsmanifest.xml", "qti_manifest.xml")
        add(f"{ident}/{ident}.xml", "qti_quiz.xml", groups=drawn(), material=_material)
        add(
            f"{ident}/assessment_meta.xml",
            "qti_settings.xml",
            introduction=_with_equation_images(markdown_html(assignment.spec.introduction, tex)),
            total=sum(points),
            reveals=assignment.spec.reveal == "everything",
        )
    return Export(buffer.getvalue(), notes)


def _add(package: zipfile.ZipFile, name: str, template: str, **names: object) -> None:
    """Stream a file into the zip, since a thousand variants make some 100 MB of XML."""
    pieces = environment(TEMPLATES).get_template(template).generate(names)
    with package.open(name, "w") as file:
        while text := "".join(islice(pieces, 5000)):
            file.write(text.encode())


def _item(reveal: Reveal, variant: Variant) -> tuple[QtiItem, str]:
    prompt, feedback = str(variant.prompt.html(tex)), general_feedback(variant, reveal)
    if len(variant.parts) > 1:
        dropdowns = {}
        for part in variant.parts:
            before, dropdowns[f"part_{part.label}"] = as_dropdown(part, variant.seeds)
            prompt += f"{before}<p>[part_{part.label}]</p>"
        item = QtiItem("multiple_dropdowns_question", prompt, feedback, dropdowns=dropdowns)
        return item, "each part is a dropdown, and the parts weigh the same"
    scheme = variant.parts[0].scheme
    if isinstance(scheme, Written):
        return QtiItem("essay_question", prompt, feedback), ""
    if isinstance(scheme, Phrase):
        item = QtiItem("short_answer_question", prompt, feedback, spellings=scheme.spellings)
        return item, SPACING_COUNTS
    if isinstance(scheme, Choices) and scheme.several:
        asked = f"{prompt}<p>{scheme.instruction}</p>"
        return QtiItem(
            "multiple_answers_question", asked, feedback, _choices(scheme.options, reveal)
        ), ""
    if isinstance(scheme, Numbers) and _fits_a_numerical_question(scheme):
        room = margin(scheme)
        ranges = [(typed(v), typed(v - room), typed(v + room)) for v in right_numbers(scheme)]
        asked = prompt + decimal_instruction(scheme)
        return QtiItem("numerical_question", asked, feedback, ranges=ranges), ""
    menu = as_menu(scheme, variant.seeds)
    choices = _choices(menu.options, reveal)
    item = QtiItem("multiple_choice_question", prompt + menu.listed, feedback, choices)
    return item, "" if isinstance(scheme, Choices) else "it is a multiple choice"


def _fits_a_numerical_question(scheme: Numbers) -> bool:
    return not scheme.expected.ndim and not 0 < margin(scheme) < FINEST_MARGIN


def _choices(options: tuple[Option, ...], reveal: Reveal) -> list[tuple[int, str, bool, str]]:
    return [
        (id, each.text.inline(tex), each.right, hint_html(each, reveal))
        for id, each in enumerate(options, 101)
    ]


def _with_equation_images(html: str) -> Html:
    """The HTML with its maths as Canvas's equation images, escaped for XML."""
    images = _FORMULA.sub(lambda found: _equation_image(found[1] or found[2] or ""), html)
    return Html(escape(images, quote=False))


@lru_cache(maxsize=2**12)
def _material(html: str) -> Html:
    text = _with_equation_images(html)
    return Html(f'<material><mattext texttype="text/html">{text}</mattext></material>')


@lru_cache(maxsize=2**14)
def _equation_image(escaped: str) -> str:
    formula = " ".join(unescape(escaped).split())
    # Canvas decodes the address twice.
    address = f"/equation_images/{quote(quote(formula, safe=''), safe='')}?scale=1"
    text = escape(formula)
    return (
        f'<img class="equation_image" title="{text}" src="{address}" alt="LaTeX: {text}" '
        f'data-equation-content="{text}">'
    )
