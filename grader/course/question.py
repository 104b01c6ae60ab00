"""One question of a course: its YAML, and the references that compute its answers."""

import hashlib
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ..author import Function
from ..errors import CourseError
from .documents import Document, suggestion
from .exercise import Exercise
from .question_spec import QuestionSpec
from .reference import Substitute
from .yaml_folder import YamlFolder


class Question:
    """A question. The references that it uses are loaded on first use."""

    def __init__(self, root: Path, exercises: YamlFolder[Exercise], path: Path) -> None:
        self.id = path.stem
        self.document = Document(path, path.relative_to(root).as_posix())
        self.spec = self.document.parse(QuestionSpec)
        self._exercises = exercises
        self.origin = cache(self.document.origin)

    @cached_property
    def functions(self) -> dict[str, Function]:
        solutions = (each.reference.solutions.items() for each in self._used)
        return {name: _on_copies(function) for items in solutions for name, function in items}

    def mistake(self, name: str, origin: str) -> Substitute:
        """A mistake that one of the used references declares."""
        if name not in self._mistakes:
            raise CourseError(
                f"{origin}: expected an `answer`, or a mistake of an exercise under `uses`"
                + suggestion(name, list(self._mistakes))
            )
        return self._mistakes[name]

    def beside_data(self) -> AbstractContextManager[None]:
        return next((each.beside_data() for each in self._used if each.data), nullcontext())

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the YAML and of the exercises that it uses."""
        try:
            used = "".join(exercise.fingerprint for exercise in self._used)
        except CourseError as fault:
            used = str(fault)
        return hashlib.sha256(self.document.content + used.encode()).hexdigest()

    @cached_property
    def _used(self) -> list[Exercise]:
        for index, id in enumerate(self.spec.uses):
            if id not in self._exercises:
                hint = suggestion(id, list(self._exercises))
                origin = self.origin("uses", index)
                raise CourseError(f"{origin}: the course has no exercise `{id}`{hint}")
        return [self._exercises[id] for id in self.spec.uses]

    @cached_property
    def _mistakes(self) -> dict[str, Substitute]:
        """The used references' mistakes by name. Of two with one name, the first listed wins."""
        return {
            each.name: Substitute(each.name, each.of, _on_copies(each.function), each.hint)
            for exercise in reversed(self._used)
            for each in exercise.reference.mistakes
        }


def _on_copies(function: Function) -> Function:
    """Wrap a function to get copies, so that it cannot change the numbers in the prompt."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        return function(*map(deepcopy, arguments), **keywords)

    return call
