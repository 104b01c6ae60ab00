"""The questions that one person is given, and the names under which they answer them."""

import re
from dataclasses import dataclass
from functools import cached_property

from ..course import Assignment
from ..question import Question
from ..reference import guarded
from ..seeds import Seeds
from .variants import CODE_LENGTH, DRAW_SECONDS, QuestionPart, Variant, draw

FIELD_PREFIX = "answer_"


@dataclass(frozen=True)
class PaperQuestion:
    variant: Variant
    points: float
    owner: str

    def field(self, part: QuestionPart) -> str:
        """The name of the part's answer. It ends in codes for the paper and the variant."""
        name = slot(self.variant.question, part.label)
        return f"{FIELD_PREFIX}{name}_{self.owner}{self.variant.code}"


class Paper:
    """One person's questions. `owner` is the code that marks their answers as theirs."""

    def __init__(self, assignment: Assignment, seeds: Seeds) -> None:
        self.assignment = assignment
        self._seeds = seeds
        self.owner = seeds.branch("owner").key.hex()[:CODE_LENGTH]

    @cached_property
    def given(self) -> list[tuple[Question, float]]:
        return self.assignment.questions.draw(self._seeds.branch("questions"))

    def seeds_of(self, question: Question) -> Seeds:
        return self._seeds.branch("variant", question.id)

    @cached_property
    def questions(self) -> list[PaperQuestion]:
        """The questions with their values drawn. Raises CourseError if any is at fault."""
        with guarded(self.assignment.document.name, DRAW_SECONDS):
            return [
                PaperQuestion(draw(question, self.seeds_of(question)), points, self.owner)
                for question, points in self.given
            ]

    @property
    def needing_fields(self) -> list[PaperQuestion]:
        """The questions, less those that a notebook's own cells answer."""
        in_cells = self.assignment.cell_questions
        return [each for each in self.questions if each.variant.question.id not in in_cells]

    @property
    def fields(self) -> dict[str, QuestionPart]:
        """Every part, by the name of its answer."""
        return {each.field(part): part for each in self.questions for part in each.variant.parts}


def paper_for(assignment: Assignment, student: str | None) -> Paper:
    """The student's paper or, with no student, that of the common handout."""
    if student is None:
        return Paper(assignment, assignment.course.seeds.branch("common", assignment.id))
    return Paper(assignment, assignment.student_seeds(student))


def slot(question: Question, label: str) -> str:
    """The part's id as a Python name, with other characters written as code points."""
    name = re.sub("[^A-Za-z0-9_]", lambda found: f"_{ord(found[0]):x}_", question.id)
    return f"{name}__{label}" if label else name
