"""What a term's settings may say."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from .documents import Document, FaultAt, Model
from .fields import PERCENT_SIGN, Format

FILE_NAME = "term.yaml"
MOST_LATE_DAYS = 30


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return [each.strip() for each in value.split(",")]
    return [value] if isinstance(value, int | float) else value


Number = Annotated[float, Field(ge=0, le=1e6), PERCENT_SIGN]
Ids = Annotated[list[str], BeforeValidator(_as_list), Field(max_length=1000)]
Days = Annotated[int, Field(ge=0, le=MOST_LATE_DAYS)]


class CategorySpec(Model):
    weight: Number
    assignments: Ids = Field([], description="Ids, or patterns such as lab*. Default: the rest.")
    drop: int = Field(0, ge=0, le=100, description="How many to leave out for each student.")
    equal: bool = Field(False, description="Each counts alike, whatever its points.")
    most_late_days: Days = Field(MOST_LATE_DAYS, description="On any one assignment.")


class TermSpec(Model):
    format: Format = 1
    categories: dict[str, CategorySpec] = Field({}, max_length=50)
    drop: int = Field(0, ge=0, le=100, description="For a term without categories.")
    late_days: Days = 0
    final: bool = Field(False, description="Work that has no due date now counts as due.")
    excused: dict[str, Ids] = Field({}, description="Assignments by student.")
    behind_below: Annotated[Number, Field(le=100)] = 60
    mastered_from: Annotated[Number, Field(le=100)] = 70
    columns: dict[str, str] = Field({}, description="The LMS's column for an assignment.")
    out_of: dict[str, Annotated[float, Field(gt=0)]] = Field({}, description="Its maximum there.")
    total_column: str = Field("", description="The LMS's column for the term's total.")

    @property
    def used_categories(self) -> dict[str, CategorySpec]:
        return self.categories or {"All work": CategorySpec(weight=100, drop=self.drop)}

    def category_of(self, assignment: str) -> str | None:
        """The category that names it, else the first whose pattern fits, else that of the rest."""
        id = assignment.casefold()
        listed = [
            (name, [pattern.casefold() for pattern in category.assignments])
            for name, category in self.used_categories.items()
        ]
        named = [name for name, patterns in listed if id in patterns]
        fitting = [name for name, patterns in listed if any(fnmatchcase(id, p) for p in patterns)]
        rest = [name for name, patterns in listed if not patterns]
        return next(iter(named + fitting + rest), None)

    @model_validator(mode="after")
    def _is_consistent(self) -> "TermSpec":
        if not self.categories:
            return self
        if self.drop:
            raise FaultAt("with categories, give `drop` in each of them", "drop")
        if not any(category.weight for category in self.categories.values()):
            raise FaultAt("expected a weight above zero", "categories")
        owners: dict[str, str] = {}
        for name, category in self.categories.items():
            for id in category.assignments or [""]:
                if (owner := owners.setdefault(id.casefold(), name)) != name:
                    clash = f"`{id}` is" if id else "expected a list, since all the rest are"
                    raise FaultAt(f"{clash} already in {owner}", "categories", name, "assignments")
        return self


def read_term_spec(source: Path | bytes, name: str = FILE_NAME) -> TermSpec:
    """The settings in a YAML file. A fault is a CourseError that names its line."""
    return Document(source, name).parse(TermSpec)
