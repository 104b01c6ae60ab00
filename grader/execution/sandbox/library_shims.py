"""Changes to libraries that let ordinary code work in confinement. They protect nothing."""

import concurrent.futures
import errno
import importlib.util
import os
import selectors
import shutil
import sys
import threading
from collections.abc import Callable
from functools import wraps
from importlib.machinery import ModuleSpec
from typing import Any

from .process_pools import Pool, ProcessPoolExecutor

_ABOUT_THE_MACHINE = ("/proc/", "/sys/")
# Thread pools are sized by this, and must stay within the limit on threads on any machine.
_CORES = 4

Shim = Callable[[Any], None]


def install_shims(confined: bool) -> None:
    """Call it before packages are imported, as some inspect the machine only then.

    Pools are replaced without confinement too, so that the self-check agrees with the grade.
    """
    shims: dict[str, Shim] = {
        "multiprocessing": _shim_multiprocessing,
        "torch.utils.data.dataloader": _shim_data_loader,
    }
    vars(concurrent.futures)["ProcessPoolExecutor"] = ProcessPoolExecutor
    os.cpu_count = lambda: _CORES
    if hasattr(os, "process_cpu_count"):
        os.process_cpu_count = os.cpu_count
    if confined:
        _shim_files()
        shims["asyncio.selector_events"] = _shim_asyncio
        # It would read the system's tables, which are closed. openpyxl has it do so on import.
        shims["mimetypes"] = lambda mimetypes: mimetypes.knownfiles.clear()
    for name in shims.keys() & sys.modules.keys():
        shims.pop(name)(sys.modules[name])
    sys.meta_path.insert(0, _ShimOnImport(shims))


class _ShimOnImport:
    """A finder that applies each shim once its module has run, so that none is imported for it."""

    def __init__(self, shims: dict[str, Shim]) -> None:
        self._shims = shims

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        shim = self._shims.pop(name, None)
        spec: Any = shim and importlib.util.find_spec(name)
        if not shim or not spec:
            return None
        execute = spec.loader.exec_module

        def execute_and_shim(module: Any) -> None:
            execute(module)
            shim(module)

        spec.loader.exec_module = execute_and_shim
        return spec  # type: ignore[no-any-return]


def _shim_files() -> None:
    real_stat = os.stat

    # Libraries such as scikit-learn's cope with these being absent, but not with being refused.
    def stat(path: Any, **options: Any) -> os.stat_result:
        if f"{path}/".startswith(_ABOUT_THE_MACHINE):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        return real_stat(path, **options)

    # It leaves the times alone, but must fail for a missing file, which `touch` then creates.
    def utime(path: Any, times: object = None, *, ns: object = None, **options: Any) -> None:
        stat(path, **options)

    # Only an open file may be truncated, since older versions of Landlock check only the opening.
    def truncate(path: Any, length: int) -> None:
        with open(path, "r+b", closefd=not isinstance(path, int)) as file:
            file.truncate(length)

    vars(os).update(stat=stat, utime=utime, truncate=truncate)
    # It would copy extended attributes, which cannot be read.
    shutil.copystat = lambda *paths, **options: None


class _PipeEnd:
    """As much of a socket as an event loop needs in order to wake itself."""

    def __init__(self, descriptor: int, mode: str) -> None:
        os.set_blocking(descriptor, False)
        file = os.fdopen(descriptor, mode, buffering=0)
        self.fileno, self.close = file.fileno, file.close
        self.recv, self.send = file.read, file.write


def _shim_asyncio(selector_events: Any) -> None:
    """Use `poll` and a pipe, since epoll and sockets are refused."""

    def make_self_pipe(loop: Any) -> None:
        loop._ssock, loop._csock = map(_PipeEnd, os.pipe(), ("rb", "wb"))
        loop._internal_fds += 1
        loop._add_reader(loop._ssock.fileno(), loop._read_from_self)

    vars(selectors)["DefaultSelector"] = selectors.PollSelector
    selector_events.BaseSelectorEventLoop._make_self_pipe = make_self_pipe


def _shim_multiprocessing(multiprocessing: Any) -> None:
    """Replace its pool, and its locks, which need shared memory and which `ThreadPool` uses too."""
    for name, value in {"Pool": Pool, "Lock": threading.Lock, "RLock": threading.RLock}.items():
        setattr(multiprocessing.context.BaseContext, name, staticmethod(value))
        setattr(multiprocessing, name, value)


def _shim_data_loader(dataloader: Any) -> None:
    """Have a `DataLoader` start no workers. Its batches are the same without them."""
    set_up = dataloader.DataLoader.__init__

    @wraps(set_up)
    def without_workers(loader: object, *args: Any, **kwargs: Any) -> None:
        set_up(loader, *args, **kwargs)
        vars(loader).update(
            num_workers=0, timeout=0, persistent_workers=False, prefetch_factor=None
        )

    dataloader.DataLoader.__init__ = without_workers
