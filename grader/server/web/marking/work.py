"""A student's answer as the staff's pages show it."""

from dataclasses import dataclass

from ....errors import GraderError
from ....grades import marking
from ....grades.marking import Answer, MarkStore
from ....grading.results import ExerciseResult, QuestionResult
from ....report import student_work
from ....values.markup import Html
from ...errors import NotFound


@dataclass(frozen=True)
class ShownWork:
    """`missing` says why there is no `text`, where the fault is not the student's."""

    answer: Answer
    text: str
    missing: str = ""
    statement: str = ""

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
    try:
        return ShownWork(answer, marking.text_of(store, answer), statement=statement)
    except GraderError as error:
        return ShownWork(answer, "", str(error), statement)
