"""Which answers to questions an attempt holds, when a form and an upload both give some."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ..course.questions.paper import Paper
from ..course.questions.slots import TypedAnswer, answers_in_form
from ..report import question_forms


@dataclass(frozen=True)
class Answers:
    """`form` and `uploaded` are by field, and `form` goes first.

    `others` are the upload's answers that no field could show, such as another handout's.
    `other_owners` are the codes of other papers on which it answers this paper's questions.
    """

    form: Mapping[str, str] = field(default_factory=dict)
    uploaded: Mapping[str, str] = field(default_factory=dict)
    others: Sequence[TypedAnswer] = ()
    other_owners: Collection[str | None] = ()
    problems: Sequence["FieldProblem"] = ()


@dataclass(frozen=True)
class FieldProblem:
    """Why a field must be filled in again. `label` is how a student knows that field."""

    field: str
    label: str
    message: str


def merge(
    paper: Paper,
    typed: Mapping[str, str],
    filled_in: Mapping[str, str],
    in_files: Sequence[TypedAnswer],
) -> Answers:
    """Combine answers: typed ones first, then the upload's, then those filled in."""
    labels = question_forms.field_names(paper)
    blanks = dict(zip(labels, answers_in_form(dict.fromkeys(labels, "")), strict=True))
    asked = {blank.slot for blank in blanks.values()}
    in_files = [answer for answer in in_files if answer.text]
    answered = {answer.slot for answer in in_files}
    other_owners = {answer.owner for answer in in_files if answer.slot in asked} - {paper.owner}
    # Answers to the student's own numbers must not be mixed into another handout.
    if other_owners:
        answered = asked
    form = {
        name: text
        for name, text in filled_in.items()
        if name in blanks and blanks[name].slot not in answered
    } | dict(typed)
    uploaded = question_forms.as_fields(paper, _by_field(blanks, in_files))
    shown = {_name(blanks[name]) for name in uploaded}
    problems = [
        FieldProblem(name, labels[name], message)
        for name, message in question_forms.unreadable(paper, form).items()
    ]
    problems += [
        FieldProblem(name, name, "This assignment has no such question for you.")
        for name, answer in zip(typed, answers_in_form(typed), strict=True)
        if answer.slot not in asked
    ]
    others = [answer for answer in in_files if _name(answer) not in shown]
    return Answers(form, uploaded, others, other_owners, problems)


def _by_field(blanks: Mapping[str, TypedAnswer], in_files: Sequence[TypedAnswer]) -> dict[str, str]:
    """An upload's answers by field, without any on which two files disagree."""
    distinct = {(_name(answer), answer.text) for answer in in_files}
    counts = Counter(name for name, _ in distinct)
    texts = {name: text for name, text in distinct if counts[name] == 1}
    return {name: texts.get(_name(blank), "") for name, blank in blanks.items()}


def _name(answer: TypedAnswer) -> tuple[str, str | None, str | None]:
    return answer.slot, answer.owner, answer.code
