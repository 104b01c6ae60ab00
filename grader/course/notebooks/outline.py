"""An assignment's notebook and its tests as plain data. A handout carries the public part."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from .markers import hidden_lines, without_hidden


@dataclass(frozen=True)
class Test:
    """Python that fails by raising. It sees the notebook's names at its exercise's check cell.

    Lines between `### BEGIN HIDDEN TESTS` and `### END HIDDEN TESTS` are hidden in any test.
    `shows` is the repr that the last expression must have, and `prints` all that must be printed.
    With `sealed: false` the whole test runs beside the student's code.
    With `partial_credit` the last expression is the points earned.
    An `isolated` test's assignments are not seen by later cells.
    Where the `solution_fails` it, a student who fails it too gets no score rather than a zero.
    """

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid"}
    __test__: ClassVar[bool] = False

    code: str
    hidden: bool = False
    weight: float = 1
    shows: str | None = None
    prints: str | None = None
    sealed: bool = True
    partial_credit: bool = False
    isolated: bool = False
    hint: str = ""
    solution_fails: bool = False

    def __post_init__(self) -> None:
        if not self.weight >= 0:
            raise ValueError("expected a weight of 0 or more")
        hidden_lines(self.code)

    @property
    def has_hidden_part(self) -> bool:
        return self.hidden or bool(hidden_lines(self.code))

    def public_part(self) -> "Test":
        """A test of no code, if all of it is hidden."""
        if not self.has_hidden_part:
            return self
        code = "" if self.hidden else without_hidden(self.code)
        return Test(code, sealed=self.sealed, isolated=self.isolated)


@dataclass(frozen=True)
class TestedExercise:
    __test__: ClassVar[bool] = False

    id: str
    title: str
    tests: tuple[Test, ...]
    all_or_nothing: bool = False


@dataclass(frozen=True)
class OutlineCell:
    """A cell as it is `handed` to students, and as the author `solved` it.

    A `locked` cell is graded as the author wrote it. `checks` lists the exercises that are tested
    there, and `question` is the written question that the cell answers.
    """

    label: str
    is_code: bool
    handed: str
    solved: str
    is_answer: bool = False
    locked: bool = False
    checks: tuple[str, ...] = ()
    question: str | None = None


@dataclass(frozen=True, eq=False)
class Outline:
    """`name` is the file that students work in, and `files` lie beside it.

    Students are not given `hidden_files`. `moved` holds the new place of each path that led out of
    the notebook's folder. `seed` is set before every cell: in `seed_variable`, if there is one.
    """

    name: str
    cells: tuple[OutlineCell, ...]
    exercises: Mapping[str, TestedExercise]
    files: Mapping[str, bytes] = field(default_factory=dict)
    hidden_files: tuple[str, ...] = ()
    moved: Mapping[str, str] = field(default_factory=dict)
    seed: int | None = None
    seed_variable: str | None = None
    seconds: float = 5
    memory_mb: int = 1024

    @property
    def is_module(self) -> bool:
        """The tests of a module import it, so it has no cells to run."""
        return self.name.endswith(".py")

    @property
    def modules(self) -> dict[str, str]:
        """The text of each Python file among its files."""
        names = (name for name in self.files if name.endswith(".py"))
        return {name: self.files[name].decode(errors="replace") for name in names}

    @property
    def tests(self) -> list[Test]:
        return [test for exercise in self.exercises.values() for test in exercise.tests]

    @property
    def questions(self) -> set[str]:
        return {cell.question for cell in self.cells if cell.question}

    def public_part(self) -> "Outline":
        """Without solutions, hidden tests or the contents of files."""
        exercises = {
            id: replace(each, tests=tuple(_public_tests(each)))
            for id, each in self.exercises.items()
        }
        return replace(
            self,
            cells=tuple(replace(cell, solved=cell.handed) for cell in self.cells),
            exercises=exercises,
            files={name: b"" for name in self.files if name not in self.hidden_files},
            hidden_files=(),
        )


def _public_tests(exercise: TestedExercise) -> list[Test]:
    return [part for test in exercise.tests if (part := test.public_part()).code.strip()]


def cell_label(text: str) -> str:
    """The text as the id of a notebook's cell."""
    return re.sub(r"[^A-Za-z0-9_-]", "-", text)[:64]
