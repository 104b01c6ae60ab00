"""What a child is given to do. It goes from the trusted side to the child, so it is a pickle."""

import pickle
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..protocol import Task, Trial
from ..submission.records import Submission
from .messages import reply_room


class TaskHeader(NamedTuple):
    """A task without its arguments.

    `calls` has each call's trial, seed, size of arguments and files. `room` limits the results, in
    bytes. If `asks` is set, calls of earlier exercises' functions are sent to the grader. `links`
    has the path of each shared data file, whose content is not sent.
    """

    task: Task
    calls: list[tuple[Trial, int, int, Mapping[str, bytes]]]
    room: int
    asks: bool
    links: Mapping[str, str]

    @property
    def varied_files(self) -> set[str]:
        """The data files of which some call has its own version."""
        return {name for *_, files in self.calls for name in files}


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
