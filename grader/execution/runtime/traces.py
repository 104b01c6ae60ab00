"""What one exercise's calls can leave behind in a process, to the harm of the next."""

import builtins
import gc
import math
import os
import random
import signal
import sys
import threading
import warnings

import numpy as np

_SHARED = (builtins, math, random, np, np.linalg, np.random)


class Traces:
    """A picture of the process's shared state."""

    def __init__(self) -> None:
        self._settings = _settings()
        self._modules = [(vars(module), vars(module).copy()) for module in _SHARED]

    def changed(self) -> bool:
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
        np.geterr(),
        warnings.filters[:1],
        sys.getrecursionlimit(),
        sys.gettrace(),
        sys.getprofile(),
        gc.isenabled(),
        sys.platform != "win32" and signal.getitimer(signal.ITIMER_REAL)[0] > 0,
        (folder.st_ino, folder.st_mtime_ns, folder.st_size),
    )
