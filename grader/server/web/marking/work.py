"""A student's answer as the staff's pages show it."""

from dataclasses import dataclass

from ....errors import GraderError
from ....grades import marking
from ....grades.marking import Answer, MarkStore
from ....grading.results import ExerciseResult, QuestionResult
from ....grading.words import fenced
from ....report import student_work
from ....values.markup import Html
from ...errors import NotFound


@dataclass(frozen=True)
class ShownWork:
    """`missing` says why there is no `text`, where the fault is not the student's.

    `model` is what the author's notebook has in this answer's cells, with any mark scheme.
    """

    answer: Answer
    text: str
    missing: str = ""
    statement: str = ""
    model: Html | None = None

    @property
    def question(self) -> QuestionResult | None:
        return self.answer.item if isinstance(self.answer.item, QuestionResult) else None

    @property
    def is_code(self) -> bool:
        return self.answer.exercise is not None

    @property
    def is_written(self) -> bool:
        return not self.is_code and bool(self.question and self.question.rubric)

    @property
    def source(self) -> Html:
        return student_work.source_html(self.text, self.answer.marking.lines, is_code=self.is_code)

    @property
    def rendered(self) -> Html:
        return student_work.markdown_html(self.text)

    def without_names(self, markup: str) -> Html:
        exercise: ExerciseResult | None = self.answer.exercise
        file = [exercise.file] if exercise and exercise.file else []
        return student_work.without_names(markup, [*self.answer.names, *file])


def answer_of(store: MarkStore, id: int, item: str) -> Answer:
    if answer := store.answer(id, item):
        return answer
    raise NotFound


def shown_work(store: MarkStore, answer: Answer) -> ShownWork:
    exercise = answer.exercise and store.assignment.exercises.candidates.get(answer.exercise.id)
    statement = exercise.spec.statement if exercise else ""
    cells = (cell for source in store.assignment.sources for cell in source.cells)
    own = [cell for cell in cells if cell.question == answer.item.id]
    solved = "\n\n".join(fenced(cell.solved) if cell.is_code else cell.solved for cell in own)
    model = student_work.markdown_html(solved) if own else None
    try:
        return ShownWork(answer, marking.text_of(store, answer), "", statement, model)
    except GraderError as error:
        return ShownWork(answer, "", str(error), statement)
