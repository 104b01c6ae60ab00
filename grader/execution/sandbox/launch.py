"""The command and environment that start an interpreter for student code."""

import importlib
import sys
from collections.abc import Iterable
from pathlib import Path

from ...errors import GraderError
from ...threads import ONE_THREAD

PACKAGE_FOLDER = Path(__file__).absolute().parents[2]

# What Python itself may need in order to start. They are gone before any child is forked.
SYSTEM_VARIABLES = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX")

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    **ONE_THREAD,
    # An arena for each thread would reserve address space, which the memory limit counts.
    "MALLOC_ARENA_MAX": "1",
    # Keeping freed memory spares each temporary array its page faults.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}

# The package's parent comes first only for a moment, as files beside it may shadow a library.
# Collecting garbage would only slow the imports, so `serve` turns it on again.
_BOOT = """
import gc, sys
gc.disable()
sys.path[0] = {parent!r}
import {top}
sys.path[:] = {path!r}
from {package}.{module} import main
main()
"""


def command(module: str) -> list[str]:
    """Run `main()` of a module of this package, finding the libraries that this process finds."""
    package = __name__.rpartition(".")[0]
    top = package.partition(".")[0]
    parent = str(Path(str(sys.modules[top].__file__)).absolute().parents[1])
    # The running script's folder and the working folder hold the user's files, not libraries.
    own = (Path.cwd(), Path(sys.argv[0]).absolute().parent)
    path = [entry for entry in sys.path if Path(entry).is_absolute() and Path(entry) not in own]
    boot = _BOOT.format(parent=parent, top=top, path=path, package=package, module=module)
    return [sys.executable, "-c", boot]


def import_packages(names: Iterable[str]) -> None:
    for name in names:
        try:
            importlib.import_module(name)
        except Exception as error:
            raise GraderError(
                f"An exercise needs the package {name}, which cannot be imported ({error}). "
                f"Install it for {sys.executable}."
            ) from error
