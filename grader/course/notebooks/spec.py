"""What the YAML files may say about an assignment's own notebook, and about its tests."""

from typing import Annotated

from pydantic import Field

from ..documents import Model
from ..exercise_spec import ExerciseSpec, OneFunctionSpec, SeveralFunctionsSpec
from ..fields import Name, shorthand
from .markers import Markers
from .outline import Test


class SourceSpec(Model):
    """A notebook or module that students work in. The files in its folder come with it."""

    file: str = Field(description="Its path inside the course's sources/ folder.")
    markers: Markers = Field("nbgrader", description="Whose markers set its solutions apart.")
    hidden_files: list[str] = Field([], description="Files beside it that students do not get.")
    moved: dict[str, str] = Field({}, description="Paths in older handouts, and their new ones.")
    seed: int | None = Field(None, ge=0, description="Set before every cell.")
    seed_variable: Name | None = Field(None, description="Gets the seed, instead of generators.")
    seconds: float = Field(5, gt=0, le=3600, description="CPU time for each cell and each test.")
    memory_mb: int = Field(1024, ge=64, description="Memory, in MiB.")


class TestsSpec(ExerciseSpec):
    """An exercise that is graded by tests, at its check cell in the assignment's notebook."""

    tests: list[Annotated[Test, shorthand("code", str, Test)]] = Field(min_length=1)
    all_or_nothing: bool = Field(False, description="Whether one failing test costs all points.")


class TestsAndFunctionSpec(OneFunctionSpec, TestsSpec):
    """Tests, and random cases for one function."""


class TestsAndFunctionsSpec(SeveralFunctionsSpec, TestsSpec):
    """Tests, and random cases for several functions."""
