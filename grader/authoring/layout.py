"""The three kinds of thing that a course holds. This imports nothing, as pytest loads it."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..course.course import Course
    from ..course.yaml_folder import Shelf

NOUN_OF_FOLDER = {"exercises": "exercise", "question_bank": "question", "assignments": "assignment"}


def shelves(course: "Course") -> "dict[str, Shelf[Any]]":
    every: list[Shelf[Any]] = [course.exercises, course.questions, course.assignments]
    return {shelf.noun: shelf for shelf in every}
