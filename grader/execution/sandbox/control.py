"""The sockets over which the grader commands the warm interpreter and its fork servers."""

import os
import select
import socket
from collections.abc import Iterator

MAX_MESSAGE = 1 << 16
_MOST_DESCRIPTORS = 2
_SECONDS_BETWEEN_CHECKS = 1


def commands(control: socket.socket, grader: int) -> Iterator[tuple[bytes, list[int]]]:
    """Each message with its descriptors, until the process `grader` hangs up or is gone."""
    control.settimeout(_SECONDS_BETWEEN_CHECKS)
    while True:
        try:
            message, descriptors, _, _ = socket.recv_fds(control, MAX_MESSAGE, _MOST_DESCRIPTORS)
        except TimeoutError:
            # The socket alone is no sign of life, since a fork of the grader may hold it open.
            if _exists(grader):
                continue
            return
        except ConnectionResetError:
            # The grader died with a reply unread. What it sent before is still there.
            continue
        if not message:
            return
        yield message, descriptors
        for descriptor in descriptors:
            os.close(descriptor)


def has_hung_up(control: socket.socket | int) -> bool:
    watched = select.poll()
    watched.register(control, select.POLLHUP)
    return bool(watched.poll(0))


def _exists(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
