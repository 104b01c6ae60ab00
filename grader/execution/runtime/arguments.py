"""A call's arguments as a pickle, from which each call gets copies of its own."""

import io
import pickle
from collections.abc import Mapping
from typing import Any

import numpy as np

Arguments = tuple[tuple[Any, ...], dict[str, Any]]


def reduce_array(array: Any) -> tuple[Any, ...]:
    """For an array without objects. Unlike NumPy's own, this pickle is one call of a public name.

    It loads quickly, under any version of NumPy, and always as an array that may be written to.
    """
    dtype = array.dtype.descr if array.dtype.names else array.dtype.str
    order = "F" if array.flags.fnc else "C"
    data = bytearray(array.ravel(order).view(np.uint8).data)
    return np.ndarray, (array.shape, dtype, data, 0, None, order)


class Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        is_numbers = type(value) is np.ndarray and value.dtype.kind in "biufc"
        return reduce_array(value) if is_numbers else NotImplemented


def pack(args: tuple[Any, ...], kwargs: Mapping[str, Any], packer: type[Packer] = Packer) -> bytes:
    arguments = io.BytesIO()
    packer(arguments, protocol=5).dump((args, kwargs))
    return arguments.getvalue()


def unpack(arguments: bytes) -> Arguments:
    args, kwargs = pickle.loads(arguments)
    return args, kwargs
