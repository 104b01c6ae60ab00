"""A course and its assignments."""

import os
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import CourseError
from .assignment_spec import AssignmentSpec
from .documents import Document
from .exercise import Exercise
from .location import builtin_root, find_root, stays_inside
from .notebooks.sources import SourceFile, read_sources
from .seeds import Seeds, read_secret
from .selection import Selection
from .yaml_folder import YamlFolder

if TYPE_CHECKING:
    from .question import Question

EXERCISE_POINTS = 10.0
QUESTION_POINTS = 1.0


class Course:
    """The course in `folder`; by default the current folder if it is one, else the built-in."""

    def __init__(self, folder: str | Path | None = None, *, secret: str | None = None) -> None:
        self.root = find_root(folder)
        self._secret = secret
        self.exercises = YamlFolder(
            self.root / "exercises", "exercise", partial(Exercise, self.root)
        )
        self.questions = YamlFolder(self.root / "question_bank", "question", self._read_question)
        self.assignments = YamlFolder(
            self.root / "assignments", "assignment", partial(Assignment, self)
        )

    def _read_question(self, path: Path) -> "Question":
        # Imported here, so that an assignment without questions does not pay for them.
        from .question import Question

        return Question(self.root, self.exercises, path)

    @cached_property
    def private_folder(self) -> Path:
        """Where the secret is kept. The built-in course's own folder may be read-only."""
        if self.root != builtin_root():
            return self.root / ".grader"
        from platformdirs import user_state_path

        return user_state_path("eigen-grader")

    @cached_property
    def secret(self) -> str:
        return self._secret or read_secret(self.private_folder)

    @property
    def seeds(self) -> Seeds:
        return Seeds(self.secret.encode())


def review_id(exercise: str) -> str:
    """The id of the item that holds an exercise's rubric points."""
    return f"{exercise}-review"


class Assignment:
    def __init__(self, course: Course, path: Path) -> None:
        self.id = path.stem
        self.course = course
        self.document = Document(path, path.relative_to(course.root).as_posix())
        self.spec = self.document.parse(AssignmentSpec)
        self.exercises = Selection(
            course.exercises, self.spec.exercises, EXERCISE_POINTS, self.document
        )
        self.questions = Selection(
            course.questions, self.spec.questions, QUESTION_POINTS, self.document
        )
        # Marks are entered by id, so an id must name one thing.
        for id in self.exercises.candidates.keys() & self.questions.candidates.keys():
            origin = self.document.origin("questions")
            raise CourseError(f"{origin}: `{id}` is both an exercise and a question; rename one")
        self.rubrics = self._read_rubrics()

    def _read_rubrics(self) -> dict[str, dict[str, float]]:
        """By exercise: the points that markers give for each criterion."""
        rubrics: dict[str, dict[str, float]] = {}
        ids = {*self.exercises.candidates, *self.questions.candidates}
        for index, entry in enumerate(self.spec.exercises):
            rubric = {text: round(points, 2) for text, points in entry.rubric.items()}
            for id in self.exercises.pools[index].ids:
                if rubrics.setdefault(id, rubric) != rubric:
                    fault = f"`{id}` is in two pools, which must then have the same rubric"
                elif rubric and review_id(id) in ids:
                    fault = f"this rubric's item is called `{review_id(id)}`; rename the other"
                else:
                    continue
                raise CourseError(f"{self.document.origin('exercises', index)}: {fault}")
        return {id: rubric for id, rubric in rubrics.items() if rubric}

    @property
    def points(self) -> float:
        reviewed = (pool for pool in self.exercises.pools if pool.ids[0] in self.rubrics)
        by_hand = sum(pool.pick * sum(self.rubrics[pool.ids[0]].values()) for pool in reviewed)
        return self.exercises.points + self.questions.points + round(by_hand, 2)

    @property
    def item_ids(self) -> list[str]:
        """The ids of all that a student may be scored on, in the order of a result."""
        reviews = map(review_id, self.rubrics)
        return [*self.exercises.candidates, *reviews, *self.questions.candidates]

    @cached_property
    def sources(self) -> list[SourceFile]:
        """Its own notebooks and modules."""
        tested = {id: each.tested for id, each in self.exercises.candidates.items() if each.tested}
        return read_sources(self.course.root, self.spec.sources, self.document, tested)

    @cached_property
    def cell_questions(self) -> set[str]:
        """The ids of the questions that are answered in the cells of its own notebooks."""
        return {id for source in self.sources for id in source.outline.questions}

    @property
    def used_exercises(self) -> list[Exercise]:
        """Its exercises, those that its questions use, and all that these build on."""
        used = [id for each in self.questions.candidates.values() for id in each.spec.uses]
        ids = dict.fromkeys([*self.exercises.candidates, *used])
        for id in list(ids):
            ids.update(dict.fromkeys(each.id for each in self.course.exercises[id].earlier))
        return [self.course.exercises[id] for id in ids]

    @property
    def declared_files(self) -> list[Path]:
        """Its YAML files, and the references, data and images that they name."""
        course = self.course
        paths = [course.assignments.paths[self.id], *self.document.images.paths]
        paths += [path for each in self.sources for path in (each.path, *each.files.values())]
        for id, question in self.questions.candidates.items():
            paths += [course.questions.paths[id], *question.document.images.paths]
        for each in self.used_exercises:
            paths += [course.exercises.paths[each.id], each.reference_path]
            paths += each.document.images.paths
            paths += [course.root / "data" / name for name in each.spec.data if stays_inside(name)]
        return paths

    @property
    def files(self) -> list[Path]:
        """All the files that a copy of it needs. A reference may open undeclared ones."""
        root, paths = self.course.root, self.declared_files
        if self.used_exercises:
            beside = (root / "reference").glob("[!.]*")
            paths += [path for path in beside if path.stem not in self.course.exercises]
        if any(exercise.spec.data for exercise in self.used_exercises):
            for folder, _, names in os.walk(root / "data", followlinks=True):
                paths += [Path(folder, name) for name in names]
        return [path for path in dict.fromkeys(paths) if path.is_file()]

    def student_seeds(self, student: str) -> Seeds:
        """The seeds that decide what a student is given. No run's `--seed` has a part in them."""
        return self.course.seeds.branch("given", self.id, student)

    def case_seeds(self, student: str, seed: int) -> Seeds:
        own = self.spec.cases == "per_student"
        return self.course.seeds.branch(self.id, seed, student if own else "")

    def exercises_for(self, student: str) -> list[tuple[Exercise, float]]:
        return self.exercises.draw(self.student_seeds(student).branch("exercises"))
