"""Describing an exception by the student's own lines alone."""

import time
import traceback
from collections.abc import Iterator, Mapping
from types import FrameType

from ..protocol import Raised
from .interrupts import Interrupter
from .parsing import Place

_MESSAGE_SECONDS = 0.2
_MAX_MESSAGE_CHARS = 1000
_MAX_NAME_CHARS = 100
_MAX_TYPES = 10
_MAX_FRAMES = 12


def frames_of(error: BaseException) -> Iterator[tuple[FrameType, int]]:
    """Each frame of the traceback with its line, even if the class overrides `__traceback__`."""
    return traceback.walk_tb(vars(BaseException)["__traceback__"].__get__(error))


def describe(error: BaseException, places: Mapping[str, Place]) -> Raised:
    # The exception's class is the student's too, so its attributes are read through the bases.
    kinds = vars(type)["__mro__"].__get__(type(error))[:-1][:_MAX_TYPES]
    types = tuple(_plain(vars(type)["__name__"].__get__(kind), _MAX_NAME_CHARS) for kind in kinds)
    visits = [
        (frame.f_code.co_filename, line or 0, frame.f_code.co_name)
        for frame, line in frames_of(error)
        if frame.f_code.co_filename in places
    ]
    # Of a recursion, only the last visit to each line is kept.
    visits = list(dict.fromkeys(reversed(visits)))[::-1]
    del visits[_MAX_FRAMES // 2 : -_MAX_FRAMES // 2]
    frames = tuple(
        places[filename].frame(line, _plain(function, _MAX_NAME_CHARS))
        for filename, line, function in visits
    )
    return Raised(types, _message(error, places), frames)


def _message(error: BaseException, places: Mapping[str, Place]) -> str:
    deadline = time.process_time() + _MESSAGE_SECONDS
    interrupter = Interrupter(
        lambda: time.process_time() > deadline, lambda code: code.co_filename in places
    )
    try:
        with interrupter.polling():
            return _plain(str(error), _MAX_MESSAGE_CHARS)
    except BaseException:
        return "(the message of this error could not be read)"


def _plain(text: str, limit: int) -> str:
    plain = str.encode(str.__getitem__(text, slice(limit)), errors="replace").decode()
    return plain + "…" * (str.__len__(text) > limit)
