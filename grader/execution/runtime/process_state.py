"""Noticing when one exercise has changed the process in a way that could affect the next."""

import builtins
import gc
import math
import os
import random
import signal
import sys
import threading

import numpy as np

_SHARED = (builtins, math, random, np, np.linalg, np.random)


class ProcessState:
    """A snapshot of the shared modules and settings that a task could change."""

    def __init__(self) -> None:
        self._settings = _settings()
        self._modules = [(vars(module), vars(module).copy()) for module in _SHARED]

    def has_changed(self) -> bool:
        try:
            return (
                threading.active_count() > 1
                or self._settings != _settings()
                or not all(then.items() <= now.items() for now, then in self._modules)
            )
        except Exception:
            return True


def _settings() -> tuple[object, ...]:
    folder = os.stat(os.curdir)  # noqa: PTH116
    return (
        sys.getrecursionlimit(),
        sys.gettrace(),
        sys.getprofile(),
        gc.isenabled(),
        sys.platform != "win32" and signal.getitimer(signal.ITIMER_REAL)[0] > 0,
        (folder.st_ino, folder.st_mtime_ns, folder.st_size),
    )
