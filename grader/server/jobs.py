"""Jobs that run the course's own code, and so belong in a worker and not in the web process."""

from collections.abc import Mapping
from functools import cache, lru_cache

from ..batch.workers.worker_state import Desk
from ..course.questions.paper import paper_for
from ..handout.build import Handouts, zipped
from ..report import question_forms
from ..values.markup import Html

_handouts = cache(Handouts)
_paper = lru_cache(256)(paper_for)


def warm_up(desk: Desk) -> None:
    """Start the sandbox now, so that the first student does not wait for it."""
    desk.runner.start()


def handout(desk: Desk, assignment: str, student: str) -> bytes:
    return zipped(_handouts(desk.course.assignments[assignment]).files(student))


def quiz_form(desk: Desk, assignment: str, student: str, answers: Mapping[str, str]) -> Html:
    """With `answers` filled in, and a note beside each that cannot be read."""
    paper = _paper(desk.course.assignments[assignment], student)
    return question_forms.form_html(paper, answers, question_forms.unreadable(paper, answers))


def unreadable_answers(
    desk: Desk, assignment: str, student: str, answers: Mapping[str, str]
) -> dict[str, str]:
    return question_forms.unreadable(_paper(desk.course.assignments[assignment], student), answers)


def quiz_fields(desk: Desk, assignment: str, student: str) -> list[str]:
    paper = _paper(desk.course.assignments[assignment], student)
    return [item.field(part) for item in paper.items for part in item.variant.parts]
