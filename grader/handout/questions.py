"""Questions as the cells of a handout."""

from ..course.course import Assignment
from ..course.questions.kinds import Choices, Formula, Phrase, Written, letters
from ..course.questions.paper import PaperQuestion, paper_for
from ..course.questions.slots import HANDOUT_FOR
from ..course.questions.variant_html import worth
from ..course.questions.variants import QuestionPart
from ..values.markup import printable
from .sheet import HandoutCell

_HOW_TO_ANSWER = (
    "Type each answer between its quotes, and keep the name before it as it is: the name says "
    "which numbers you were given. Arithmetic such as `11/sqrt(2)` is accepted."
)


def handout_cells(assignment: Assignment, student: str | None) -> list[HandoutCell]:
    items = paper_for(assignment, student).needing_fields
    if not items:
        return []
    whose = "" if student is None else f"\n\n{HANDOUT_FOR}`{printable(student)}`"
    cells: list[HandoutCell] = [("markdown", f"## Questions\n\n{_HOW_TO_ANSWER}{whose}")]
    for number, item in enumerate(items, 1):
        cells += _question_cells(number, item)
    return cells


def _question_cells(number: int, item: PaperQuestion) -> list[HandoutCell]:
    variant = item.variant
    heading = f"### Question {number}. {variant.question.spec.title} ({worth(item.points)})"
    lead = [heading, variant.prompt.markdown]
    cells: list[HandoutCell] = []
    for part in variant.parts:
        cells.append(("markdown", "\n\n".join([*lead, *_paragraphs(part)])))
        cells.append(("code", f"{item.field(part)} = {_quotes(part)}"))
        lead = []
    return cells


def _quotes(part: QuestionPart) -> str:
    """Raw wherever LaTeX's `\\underline` or `\\xi` may be typed, which Python would refuse."""
    if isinstance(part.scheme, Written):
        return 'r"""\n\n"""'
    return 'r""' if isinstance(part.scheme, Formula | Phrase) else '""'


def _paragraphs(part: QuestionPart) -> list[str]:
    scheme = part.scheme
    options = (
        f"- **{letters([at])}.** {each.text.markdown}" for at, each in enumerate(scheme.options)
    )
    by_letter = " Answer by letter." if isinstance(scheme, Choices) else ""
    paragraphs = (
        part.label and f"**({part.label})** {part.prompt.markdown}",
        "\n".join(options),
        scheme.instruction + by_letter,
    )
    return [paragraph for paragraph in paragraphs if paragraph]
