"""The CPU priority of the processes that grade."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

_TRIES = 20


def pass_on_priority(pid: int, nicer_by: int = 0) -> None:
    """Give a new process, which has its own session, this one's nice value and `nicer_by` more.

    Linux may share the CPU among sessions first, so the session needs the value too.
    """
    if sys.platform == "win32":
        return
    nice = min(os.getpriority(os.PRIO_PROCESS, 0) + nicer_by, 19)
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, pid, nice)
        for _ in range(_TRIES if nice > 0 else 0):
            with suppress(BlockingIOError):
                Path(f"/proc/{pid}/autogroup").write_text(str(nice))
                return
            # It takes one such change in a tenth of a second.
            time.sleep(0.1)
