"""When two values count as the same answer."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

Comparison = Literal[
    "exact",
    "close",
    "up_to_sign",
    "up_to_scale",
    "permutation",
    "signed_permutation",
    "subspace",
    "clustering",
    "figure",
    "distribution",
    "text",
    "words",
    "shape",
    "any",
]
PlotMark = Literal["line", "points", "bars", "horizontal_bars"]
DEFAULT_DRAWS = 2000

# What each of the comparisons of vectors leaves free.
FREEDOMS = {
    "up_to_sign": "sign",
    "up_to_scale": "scale",
    "permutation": "order",
    "signed_permutation": "sign and order",
    "subspace": "the choice of basis",
}

_OPTION_APPLIES_TO = {
    "each": tuple(FREEDOMS),
    "orthonormal": ("subspace",),
    "ties": ("up_to_sign",),
    "centres": ("clustering",),
    **dict.fromkeys(("labels", "marks", "extras"), ("figure",)),
    "draws": ("distribution",),
}
# In place of the default `rtol` and `atol`, by the size of a float in bytes.
_NARROW_TOLERANCES = {2: (1e-2, 1e-3), 4: (1e-4, 1e-6)}


@dataclass(frozen=True)
class Rule:
    """Numbers are close within `atol + rtol * (the largest expected magnitude)`.

    `each` says whether rows or columns are the vectors that may flip, scale, move or span.
    `ties` names a result whose repeated values let the matching vectors rotate together.
    `centres` names the result whose rows the cluster labels index.
    `shape` and `any` leave the value to the exercise's own check.
    `row_order`, `column_order` and `row_labels` say whether those count in a table.
    `labels`, `marks` and `extras` say how a figure's words, ways of drawing and further data count.
    `draws` is the number of calls that make up a `distribution`.
    `gradient` names the input with respect to which this result is the gradient of the first.
    `weight` is the result's share of a group's points. With 0 it is not looked at.
    """

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid"}

    compare: Comparison = "close"
    rtol: float = 1e-5
    atol: float = 1e-8
    each: Literal["row", "column"] | None = None
    orthonormal: bool = False
    ties: str | None = None
    centres: str | None = None
    strict_shape: bool = False
    row_order: bool = True
    column_order: bool = False
    row_labels: bool = True
    labels: Literal["present", "same", "free"] | None = None
    marks: tuple[PlotMark, ...] | None = None
    extras: bool | None = None
    draws: int | None = None
    gradient: str | None = None
    weight: float = 1

    def __post_init__(self) -> None:
        if not (0 <= self.rtol < 1 and 0 <= self.atol < float("inf")):
            raise ValueError("expected rtol from 0 to below 1, and a finite atol of 0 or more")
        if not 0 <= self.weight < float("inf"):
            raise ValueError("expected a finite weight of 0 or more")
        for option, comparisons in _OPTION_APPLIES_TO.items():
            if getattr(self, option) != getattr(Rule, option) and self.compare not in comparisons:
                raise ValueError(f"`{option}` goes with compare: {' or '.join(comparisons)}")
        if self.ties and not self.each:
            raise ValueError("`ties` needs `each: row` or `each: column`")
        if self.draws is not None and not 100 <= self.draws <= 100_000:
            raise ValueError("expected `draws` from 100 to 100000")

    def tolerance(self, largest: float) -> float:
        """How far an entry may be out, given the largest expected magnitude."""
        return self.atol + self.rtol * largest

    def compared_as(self, compare: Comparison) -> "Rule":
        """A rule with the same tolerances, and none of the other options."""
        return Rule(compare, self.rtol, self.atol)

    def for_precision(self, dtype: Any) -> "Rule":
        """The rule with wider default tolerances, for single or half precision."""
        size = dtype.itemsize // (1 + (dtype.kind == "c")) if dtype.kind in "fc" else 0
        if size not in _NARROW_TOLERANCES or (self.rtol, self.atol) != (Rule.rtol, Rule.atol):
            return self
        rtol, atol = _NARROW_TOLERANCES[size]
        return replace(self, rtol=rtol, atol=atol)

    def of_form(self) -> "Rule":
        """The rule that asks for the same type, shape and labels, and for no values."""
        compare: Comparison = "any" if self.compare == "any" else "shape"
        row_order = self.row_order and self.compare != "permutation"
        unset = {option: getattr(Rule, option) for option in _OPTION_APPLIES_TO}
        return replace(self, compare=compare, row_order=row_order, **unset)

    @property
    def any_length(self) -> bool:
        """Whether vectors count by their direction alone."""
        return self.compare in ("up_to_scale", "subspace") and not self.orthonormal

    @property
    def is_observed(self) -> bool:
        """Whether the result is read off the call, and is not among what it returns."""
        return self.compare == "figure" or self.gradient is not None

    @property
    def judges_value(self) -> bool:
        return self.compare not in ("shape", "any") and self.weight > 0
