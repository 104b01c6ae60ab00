"""Comparison that knows the mathematics. It sees plain data only, never a student's objects."""

from .comparison import compare
from .difference import Difference
from .equivalents import nearest_equivalent
from .numbers import as_numbers, fit_shape
from .rule import Rule
from .target import Target

__all__ = [
    "Difference",
    "Rule",
    "Target",
    "as_numbers",
    "compare",
    "fit_shape",
    "nearest_equivalent",
]
