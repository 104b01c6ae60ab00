"""The three kinds of thing that a course holds. This imports nothing, as pytest loads it."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..course.course import Course
    from ..course.yaml_folder import YamlFolder

NOUN_OF_FOLDER = {"exercises": "exercise", "question_bank": "question", "assignments": "assignment"}


def folders_by_noun(course: "Course") -> "dict[str, YamlFolder[Any]]":
    every: list[YamlFolder[Any]] = [course.exercises, course.questions, course.assignments]
    return {folder.noun: folder for folder in every}
