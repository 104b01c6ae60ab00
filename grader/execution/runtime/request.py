"""What a child is given to do. It goes from the trusted side to the child, so it is a pickle."""

import pickle
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..protocol import Task, Trial
from ..submission.records import Submission
from .messages import reply_room


class TaskHeader(NamedTuple):
    """A task without its arguments: each call's trial, seed, size and files, and its reply's room.

    If it `asks`, the trusted process answers for the functions that its trials count.
    `links` say where those data files are that come without their content.
    """

    task: Task
    calls: list[tuple[Trial, int, int, Mapping[str, bytes]]]
    room: int
    asks: bool
    links: Mapping[str, str]


def forbidden_in(tasks: Iterable[Task]) -> tuple[str, ...]:
    return tuple(sorted({name for task in tasks for name in task.forbidden}))


def request(
    submission: Submission, tasks: Sequence[Task], links: Mapping[str, str] = {}
) -> list[bytes]:
    """The chunks to send. Arguments follow the headers, so the child holds one call's only."""
    headers = [
        TaskHeader(
            replace(task, calls=(), answer=None, data={**task.data, **dict.fromkeys(links, b"")}),
            [(call.trial, call.seed, len(call.arguments), call.files) for call in task.calls],
            reply_room(task),
            task.answer is not None,
            links,
        )
        for task in tasks
    ]
    head = pickle.dumps((submission, headers), pickle.HIGHEST_PROTOCOL)
    return [head, *(call.arguments for task in tasks for call in task.calls)]
