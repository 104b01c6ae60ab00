"""Which paper a student's answers belong to. Nobody can claim another student's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from ..course.course import Assignment
from ..course.question import Question
from ..course.questions.paper import Paper, paper_for, slot
from ..course.questions.slots import TypedAnswer
from ..course.questions.variants import labels
from ..errors import CourseError

MOST_NAMES_TRIED = 20


@dataclass(frozen=True)
class QuestionAnswers:
    """The answers to one question, by part. `doubt` tells staff if they are another handout's."""

    by_label: dict[str, list[str]]
    code: str | None
    doubt: str | None


class HandedInAnswers:
    """A student's answers and their paper.

    `ids` are the student's own. `names` are those that the files say they were drawn for.
    """

    def __init__(
        self,
        assignment: Assignment,
        ids: Sequence[str],
        answers: Sequence[TypedAnswer],
        names: Iterable[str],
    ) -> None:
        papers = (paper_for(assignment, id) for id in ids)
        own = max(papers, key=lambda paper: _support(paper, answers))
        common = paper_for(assignment, None)
        self.paper = max(own, common, key=lambda paper: _support(paper, answers))
        self._own = own
        self._answers = answers
        tried = islice(names, MOST_NAMES_TRIED)
        self._owners = {paper_for(assignment, name).owner: f"`{name}`" for name in tried}
        self._owners |= {own.owner: "this student alone", common.owner: "the whole class"}
        asked = {slot(each, label) for each, _ in self.paper.given for label in labels(each)}
        self._strays = [a for a in answers if a.owner and a.text and a.slot not in asked]

    def to(self, question: Question) -> QuestionAnswers:
        slots = {slot(question, label): label for label in labels(question)}
        present = [answer for answer in self._answers if answer.slot in slots]
        by_label, counted = {}, []
        for name, label in slots.items():
            filled = [answer for answer in present if answer.slot == name and answer.text]
            best = max(map(self._rank, filled), default=None)
            chosen = [answer for answer in filled if self._rank(answer) == best]
            by_label[label] = list(dict.fromkeys(answer.text for answer in chosen))
            counted += chosen
        if not present and any(self._is_from_paper(answer) for answer in self._strays):
            raise CourseError(
                f"{question.document.name}: the student's handout lacks this question, and has "
                "others instead. The assignment or its pools have changed since it was written: "
                "restore them, or enter a mark by hand."
            )
        foreign = [a for a in (counted if present else self._strays) if not self._is_from_paper(a)]
        code = next((a.code for a in counted if a.owner == self.paper.owner), None)
        return QuestionAnswers(by_label, code, self._doubt(foreign[0]) if foreign else None)

    def _is_from_paper(self, answer: TypedAnswer) -> bool:
        if answer.owner is None and answer.file is None:
            return self.paper is self._own
        return answer.owner == self.paper.owner

    def _rank(self, answer: TypedAnswer) -> tuple[bool, bool]:
        return self._is_from_paper(answer), answer.file is None

    def _doubt(self, answer: TypedAnswer) -> str:
        if answer.owner in self._owners:
            source = f"This answer comes from the handout for {self._owners[answer.owner]}."
        else:
            source = (
                "This answer's name lacks the student's code: it was edited, or comes from a "
                "handout for another student id, assignment or course secret."
            )
        against = "the student's own" if self.paper is self._own else "the common handout's"
        return f"{source} It was marked against {against} numbers, shown here."


def _support(paper: Paper, answers: Sequence[TypedAnswer]) -> tuple[int, int]:
    """How many answers bear the paper's code. Filled ones count before blank ones."""
    mine = [answer for answer in answers if answer.owner == paper.owner]
    return sum(bool(answer.text) for answer in mine), len(mine)
