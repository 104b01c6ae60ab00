"""The process that the portable runner starts."""

import _thread
import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from ...errors import GraderError
from ..protocol import Task
from ..runtime import messages
from ..runtime.child import serve
from ..runtime.patches import Patches
from ..runtime.request import forbidden_in
from ..runtime.sender import Sender
from ..runtime.session import Session
from . import launch
from .library_shims import install_shims

_HEARTBEAT = 0.04


def main() -> None:
    requests, sender = os.fdopen(os.dup(0), "rb"), Sender(os.dup(1))
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    install_shims(confined=False)
    expected, sys.argv = sys.argv[1:], sys.argv[:1]
    # A task that needs the missing package reports it.
    with suppress(GraderError):
        launch.import_packages(expected)

    def prepare(tasks: Sequence[Task]) -> Session:
        launch.import_packages(name for task in tasks for name in task.packages)
        sys.dont_write_bytecode = True
        if sys.platform == "linux":
            from .limits import limit_memory

            limit_memory(tasks[0].memory_mb)
        _thread.start_new_thread(_beat, (sender,))
        return Session(forbidden_in(tasks), sender, Patches())

    serve(requests, sender, prepare)


def _beat(sender: Sender, sleep: Callable[[float], None] = time.sleep) -> None:
    """Report the CPU time used, and end the process once nobody is listening."""
    try:
        while True:
            sleep(_HEARTBEAT)
            sender.send_time(messages.HEARTBEAT)
    except OSError:
        os._exit(1)
