"""Values written as Python that rebuilds them exactly, for a student to paste."""

import base64
import math
import pickle
import re
import zlib
from typing import Any

import numpy as np

from .kind import library_kind

# More numbers than this are packed into one string.
MOST_WRITTEN = 400
_USUAL_TYPES = ("float64", "int64", "bool", "complex128")


def write_source(value: Any, imports: set[str]) -> str:
    """An expression for the value. The statements that it needs are added to `imports`."""

    def write(item: Any) -> str:
        return write_source(item, imports)

    kind = type(value)
    if kind is np.ndarray and value.size <= MOST_WRITTEN and _has_literals(value):
        return _array(value)
    if isinstance(value, np.number | np.bool_ | np.str_):
        return write(value.item())
    if kind in (float, complex) and not math.isfinite(abs(value)):
        return f"{kind.__name__}({str(value)!r})"
    if kind in (type(None), bool, int, float, complex, str, bytes, range):
        return repr(value)
    if kind is dict:
        return "{" + ", ".join(f"{write(key)}: {write(item)}" for key, item in value.items()) + "}"
    if kind is list:
        return f"[{', '.join(map(write, value))}]"
    if kind is tuple:
        return f"({', '.join(map(write, value))}{',' * (len(value) == 1)})"
    if kind is set:
        return "{" + ", ".join(sorted(map(write, value))) + "}" if value else "set()"
    if isinstance(value, np.ufunc) and value.__name__ in vars(np):
        return f"np.{value.__name__}"
    library = library_kind(value)
    return (library and library.to_source(value, write, imports)) or _packed(value, imports)


def _has_literals(value: Any) -> bool:
    """Python has no literal for a complex number with an infinite or undefined part."""
    kind = value.dtype.kind
    return kind in "biufU" or (kind == "c" and bool(np.isfinite(value).all()))


def _array(value: Any) -> str:
    entries = repr(value.tolist())
    if value.dtype.kind != "U":
        entries = re.sub(r"\b(nan|inf)\b", r"np.\1", entries)
    is_usual = value.dtype.kind == "U" or (value.size and value.dtype.name in _USUAL_TYPES)
    dtype = "" if is_usual else f", dtype=np.{value.dtype.type.__name__}"
    return f"np.array({entries}{dtype})" + ("" if value.size else f".reshape{value.shape}")


def _packed(value: Any, imports: set[str]) -> str:
    imports.update(("import base64", "import zlib"))
    if type(value) is np.ndarray and value.dtype.kind in "biufc":
        data = _unpacking(value.tobytes())
        return f"np.frombuffer({data}, {value.dtype.str!r}).reshape({value.shape}).copy()"
    imports.add("import pickle")
    return f"pickle.loads({_unpacking(pickle.dumps(value, 4))})"


def _unpacking(data: bytes) -> str:
    return f"zlib.decompress(base64.b64decode({base64.b64encode(zlib.compress(data, 1))!r}))"
