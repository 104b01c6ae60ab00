"""A call's arguments as a pickle, from which each call gets copies of its own."""

import io
import pickle
from collections.abc import Mapping
from typing import Any

from ...values import reduce_input

Arguments = tuple[tuple[Any, ...], dict[str, Any]]


class Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        return reduce_input(value)


def pack(args: tuple[Any, ...], kwargs: Mapping[str, Any], packer: type[Packer] = Packer) -> bytes:
    arguments = io.BytesIO()
    packer(arguments, protocol=5).dump((args, kwargs))
    return arguments.getvalue()


def unpack(arguments: bytes) -> Arguments:
    args, kwargs = pickle.loads(arguments)
    return args, kwargs
