"""The messages that a child sends about its tasks: a kind, a length and a body.

For each task it sends LOCATED once a function, then RETURNED, RAISED or SKIPPED once a call,
then DONE, and NEEDS_RESTART if the next task needs a fresh process. Others may come at any time.
"""

import struct
from collections.abc import Sequence
from typing import Any, get_args

from ...values.decoding import Malformed
from ...values.encoding import MAX_NAME
from ..protocol import Call, Frame, GlobalRead, Located, Raised, Task

HEADER = struct.Struct("<BQ")

# The limits hold from STARTED. FAULT reports a failure of ours. It is trusted only before RUNNING,
# since after that student code could have sent it.
FAULT, STARTED, RUNNING = b"!>r"
LOCATED, PRINTED, RETURNED, RAISED, SKIPPED, STEPS = b"LPVESC"
FORBIDDEN, STOP, NEEDS_RESTART = b"FXR"
# NOTED has a call's `changed` and `calls`. After ASKED the child waits for `Task.answer`.
NOTED, ASKED = b"NA"
# These carry the CPU time used so far. It counts as the student's from WORKING to PREPARING.
PREPARING, WORKING, HEARTBEAT, DONE = b"pwh."

MAX_TEXT = 2000
_MAX_LISTED = 30
_MAX_NUMBER = 10**9
_STATES = get_args(Located.__annotations__["state"])


def reply_room(task: Task) -> int:
    return room_for(task.memory_mb, task.calls)


def room_for(memory_mb: int, calls: Sequence[Call]) -> int:
    """How much memory the calls' results may take. Large inputs call for large results."""
    return (memory_mb << 19) + 2 * sum(len(call.arguments) for call in calls)


def raised_fields(raised: Raised) -> tuple[object, ...]:
    frames = [
        (frame.file, frame.cell, frame.line, frame.function, frame.text[:MAX_TEXT])
        for frame in raised.frames[-_MAX_LISTED:]
    ]
    return raised.types, raised.message[:MAX_TEXT], frames, raised.missing_library


def located_fields(located: Located) -> tuple[object, ...]:
    return (
        located.state,
        located.file,
        located.notes,
        located.raised and raised_fields(located.raised),
        located.has_skipped,
        located.is_repairable,
        located.global_read,
        located.has_second_file,
    )


def read_raised(fields: object) -> Raised:
    types, message, frames, library = _record(fields, 4)
    return Raised(
        tuple(map(read_text, _listed(types))) or ("Exception",),
        read_text(message),
        tuple(map(_read_frame, _listed(frames))),
        None if library is None else read_text(library),
    )


def read_located(name: str, fields: object) -> Located:
    state, file, notes, raised, has_skipped, is_repairable, read, has_second = _record(fields, 8)
    if read_text(state) not in _STATES:
        raise Malformed
    return Located(
        name,
        state,
        None if file is None else read_text(file),
        tuple(map(read_text, _listed(notes))),
        None if raised is None else read_raised(raised),
        has_skipped is True,
        is_repairable is True,
        None if read is None else GlobalRead(*map(_read_name, _record(read, 3))),
        has_second is True,
    )


def read_noted(fields: object) -> dict[str, Any]:
    """The `changed` and `calls` of an `Outcome`, from a NOTED message."""
    changed, calls = _record(fields, 2)
    if not isinstance(calls, dict):
        raise Malformed
    counts = {read_text(name): read_number(count) for name, count in _listed([*calls.items()])}
    return {"changed": tuple(map(read_number, _listed(changed))), "calls": counts}


def read_text(value: object) -> str:
    if not isinstance(value, str):
        raise Malformed
    return value[:MAX_TEXT]


def _read_name(value: object) -> str:
    return read_text(value)[:MAX_NAME]


def _read_frame(fields: object) -> Frame:
    file, cell, line, function, text = _record(fields, 5)
    return Frame(
        read_text(file),
        None if cell is None else read_number(cell),
        read_number(line),
        read_text(function),
        read_text(text),
    )


def read_number(value: object) -> int:
    if type(value) is not int or abs(value) > _MAX_NUMBER:
        raise Malformed
    return value


def _listed(value: object) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        raise Malformed
    return value[:_MAX_LISTED]


def _record(value: object, length: int) -> tuple[Any, ...]:
    if not isinstance(value, tuple) or len(value) != length:
        raise Malformed
    return value
