"""Kinds of value: how each becomes plain data, is compared, is shown and is nudged.

To add a kind, write one module in `kinds/`, and its test in `tests/values/kinds/`:

1. Subclass `Record` as a frozen dataclass of plain data, unless a plain type or an array already
   holds all that matters. Check the fields in `__post_init__`: student code can forge them.
2. Subclass `Kind`, name the library's classes in `library`, and override `to_plain`, `compare`,
   `describe` and `show`. The other methods have defaults.
3. Import the library only inside a method that was given one of its objects.

Nothing else has to change: every module in `kinds/` is loaded below. `kinds/sparse.py` is a short
example. The trusted process only ever sees plain data, never a student's objects.
"""

import importlib
import pkgutil

from . import kinds
from .comparison import as_results, as_shown, as_stated, compare, conform
from .difference import Difference
from .equivalents import nearest_equivalent
from .kind import Opaque, reduce_input
from .nudging import nudged_inputs
from .numbers import as_numbers, fit_shape, has_nan
from .rule import Rule
from .target import Target

for _module in pkgutil.iter_modules(kinds.__path__):
    importlib.import_module(f"{kinds.__name__}.{_module.name}")

__all__ = [
    "Difference",
    "Opaque",
    "Rule",
    "Target",
    "as_numbers",
    "as_results",
    "as_shown",
    "as_stated",
    "compare",
    "conform",
    "fit_shape",
    "has_nan",
    "nearest_equivalent",
    "nudged_inputs",
    "reduce_input",
]
