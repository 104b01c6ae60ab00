"""The warm interpreter: it has imported NumPy, never sees an upload, and forks each child."""

import marshal
import os
import shutil
import socket
import sys
from contextlib import suppress
from pathlib import Path

from ...errors import GraderError
from . import scratch
from .fork_server import ForkServer
from .launch import MAX_MESSAGE

_PARENT_CHECK_SECONDS = 1


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    folder = Path(sys.argv[1])
    server = ForkServer(folder)
    try:
        with suppress(ConnectionError):
            control.send(marshal.dumps((True, None)))
            _serve(control, server, int(sys.argv[2]))
    finally:
        server.reap()
        with suppress(FileNotFoundError):
            scratch.wipe(folder)
        shutil.rmtree(folder.parents[1], ignore_errors=True)
    os._exit(0)


def _serve(control: socket.socket, server: ForkServer, grader: int) -> None:
    # The socket alone is no sign of life, since a fork of the grader may hold it open.
    control.settimeout(_PARENT_CHECK_SECONDS)
    while os.getppid() == grader:
        try:
            message, pipes, _, _ = socket.recv_fds(control, MAX_MESSAGE, 2)
        except TimeoutError:
            continue
        if not message:
            return
        command, *arguments = marshal.loads(message)
        try:
            reply = True, getattr(server, command)(*arguments, *pipes)
        except (GraderError, OSError) as error:
            reply = False, str(error)
        for pipe in pipes:
            os.close(pipe)
        control.send(marshal.dumps(reply))
