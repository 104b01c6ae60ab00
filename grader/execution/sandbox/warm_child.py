"""The warm interpreter: it imports libraries, never sees an upload, and forks each fork server."""

import marshal
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from .control import commands, has_hung_up
from .fork_server import ForkServer
from .preloading import loads_torch


def main() -> None:
    requests = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDWR), 0)
    _Interpreter(ForkServer(), int(sys.argv[1]), requests).serve()


class _Interpreter:
    """PyTorch makes a fork several times slower, so a second interpreter imports it.

    That is a fork of the first, which passes it the requests for PyTorch.
    """

    def __init__(self, server: ForkServer, grader: int, requests: socket.socket) -> None:
        self._server, self._grader, self._requests = server, grader, requests
        self._second: socket.socket | None = None

    def serve(self, is_second: bool = False) -> None:
        signal.signal(signal.SIGTERM, self._end)
        for message, (control,) in commands(self._requests, self._grader):
            client, packages, imported, is_busy = marshal.loads(message)
            if not is_second:
                # Now the client can tell a library that crashes from a Python that cannot start.
                with suppress(OSError):
                    os.write(control, marshal.dumps((True, None)))
            if not is_second and loads_torch([*packages, *imported]):
                self._pass_on(message, control)
            else:
                self._server.load(packages, imported, is_busy)
                self._fork(partial(self._server.serve, control, client))
            with suppress(ChildProcessError):
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass
        os._exit(0)

    def _pass_on(self, message: bytes, control: int) -> None:
        if not self._second or has_hung_up(self._second):
            self._second, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)

            def become_second() -> None:
                os.close(control)
                _Interpreter(self._server, self._grader, theirs).serve(is_second=True)

            with theirs:
                self._fork(become_second)
        with suppress(OSError):
            socket.send_fds(self._second, [message], [control])

    def _fork(self, run: Callable[[], None]) -> None:
        """If no process can be made, the client finds its socket closed."""
        try:
            if os.fork():
                return
        except OSError as error:
            print(error, file=sys.stderr, flush=True)
            return
        try:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            for inherited in filter(None, (self._requests, self._second)):
                inherited.close()
            run()
        except Exception as error:
            print(repr(error), file=sys.stderr, flush=True)
        finally:
            os._exit(0)

    def _end(self, *_: object) -> NoReturn:
        """Its forks get the signal too. Waiting for them lets the caller count their CPU time."""
        # One that was being forked just then has missed it.
        if self._second:
            self._second.close()
        with suppress(ChildProcessError):
            while True:
                os.wait()
        os._exit(0)
