"""Importing in the warm interpreter the libraries that students use, so that no child has to.

That interpreter is not confined, so an upload can only choose among the modules listed here and
the public parts of a declared package.
"""

import importlib
import re
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress

from ..submission.records import Submission

# Slow to import, and safe to fork after.
_LIBRARIES = frozenset(
    """
    IPython IPython.display PIL PIL.Image asyncio matplotlib matplotlib.pyplot mpl_toolkits
    mpl_toolkits.mplot3d multiprocessing multiprocessing.pool networkx pandas pylab scipy seaborn
    sklearn statsmodels statsmodels.api sympy torch torchvision tqdm tqdm.auto
    """.split()  # noqa: SIM905
)
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +([\w., ]+)", re.MULTILINE)
_MAX_MODULES = 100


def modules_to_preload(
    submission: Submission, declared: Collection[str], known: Collection[str]
) -> set[str]:
    """`known` and what the upload seems to import, such as `scipy` and `scipy.linalg`."""
    code = "\n".join(cell.text for source in submission.sources for cell in source.code)
    imported = {
        ".".join(f"{parent}.{name.split()[0]}".lstrip(".").split(".")[:2])
        for parent, names in _IMPORT.findall(code)
        for name in names.split(",")
        if name.strip()
    }
    allowed = {name for name in imported if name.partition(".")[0] in {*_LIBRARIES, *declared}}
    packages = {name.partition(".")[0] for name in allowed}
    parts = sorted(name for name in allowed - {*known} if len(name) < 50)
    return {*known, *packages, *parts[: max(0, _MAX_MODULES - len(known))]}


def preload(modules: Iterable[str], declared: Collection[str]) -> None:
    for name in sorted(modules):
        package, _, part = name.partition(".")
        # A library that fails to import will do so again in the child, where it is reported.
        with suppress(Exception):
            is_public = part in getattr(sys.modules.get(package), "__all__", ())
            if name in _LIBRARIES or (is_public and package in {*_LIBRARIES, *declared}):
                importlib.import_module(name)
