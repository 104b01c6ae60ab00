"""Pickles that load under any NumPy and Python that a student may have."""

import io
import operator
import pickle
from collections import namedtuple
from typing import Any

import numpy as np

from ...values import reduce_input
from ...values.kinds.arrays import reduce_array

_PROTOCOL = 4
_BUILT_AS = "grader"
_RUNNING_AS = __name__.partition(".")[0]


class _Pickler(pickle.Pickler):
    """NumPy's own pickles name private modules, which move between its versions."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return operator.getitem, (np.asarray(value), ())
        if _is_numpys_named_tuple(value):
            return namedtuple, (value.__name__, value._fields)
        if type(value) is not np.ndarray:
            return reduce_input(value)
        if value.dtype.hasobject:
            return np.array, (value.tolist(), "O")
        return reduce_array(value)


def _is_numpys_named_tuple(kind: Any) -> bool:
    """Such as the class of what `eigh` returns."""
    is_named_tuple = isinstance(kind, type) and hasattr(kind, "_fields")
    return is_named_tuple and kind.__module__.startswith("numpy.")


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        package, dot, rest = module.partition(".")
        return super().find_class(
            _RUNNING_AS + dot + rest if package == _BUILT_AS else module, name
        )


def dumps(value: object, *, canonical: bool = False) -> bytes:
    """`canonical` gives equal values equal bytes, whichever of their parts are shared."""
    file = io.BytesIO()
    pickler = _Pickler(file, _PROTOCOL)
    pickler.fast = canonical
    pickler.dump(value)
    return file.getvalue()


def loads(data: bytes) -> Any:
    return _Unpickler(io.BytesIO(data)).load()
