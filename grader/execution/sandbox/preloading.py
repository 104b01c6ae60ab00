"""Importing in the warm interpreter the libraries that students use, so that no child has to.

That interpreter is not confined, so an upload can only choose among the modules listed here and
the public parts of a declared package.
"""

import importlib
import re
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress

from ..protocol import Task
from ..submission.records import Submission

# Slow to import, and safe to fork after.
_LIBRARIES = frozenset(
    """
    IPython IPython.display PIL PIL.Image astropy asyncio autograd autograd.numpy datascience
    decimal doctest einops fractions imageio ipywidgets joblib matplotlib matplotlib.animation
    matplotlib.pyplot mpl_toolkits mpl_toolkits.mplot3d mpmath multiprocessing multiprocessing.pool
    networkx nltk numpy.matlib numpy.testing pandas patsy plotly plotly.express plotly.graph_objects
    plotnine pylab pytest scipy seaborn skimage sklearn statistics statsmodels statsmodels.api
    statsmodels.formula.api sympy tabulate torch torchvision tqdm tqdm.auto tqdm.notebook unittest
    unittest.mock xarray yaml
    """.split()  # noqa: SIM905
)
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +([\w., ]+)", re.MULTILINE)
_MAX_MODULES = 100


def imports_in(code: str) -> set[str]:
    """What the code seems to import: a listed module, or else a name of two parts at most."""
    paths = {
        f"{parent}.{name.split()[0]}".lstrip(".")
        for parent, names in _IMPORT.findall(code)
        for name in names.split(",")
        if name.strip()
    }
    parts = [path.split(".") for path in paths]
    return {".".join(each[:2]) for each in parts} | (
        {".".join(each[:3]) for each in parts} & _LIBRARIES
    )


def imports_of(submission: Submission, tasks: Iterable[Task]) -> set[str]:
    code = "\n".join(cell.text for source in submission.sources for cell in source.code)
    return imports_in(code).union(*(task.imports for task in tasks))


def loads_torch(modules: Iterable[str]) -> bool:
    return any(name.partition(".")[0] in ("torch", "torchvision") for name in modules)


def modules_to_preload(
    imports: Collection[str], declared: Collection[str], known: Collection[str]
) -> set[str]:
    """`known` and those of `imports` that may be preloaded, such as `scipy` and `scipy.linalg`.

    A package brings its listed parts, so that `PIL.Image` is there whoever was graded before.
    """
    libraries = {*_LIBRARIES, *declared}
    allowed = {name for name in imports if {name, name.partition(".")[0]} & libraries}
    packages = {name.partition(".")[0] for name in allowed} & libraries
    parts = sorted(name for name in allowed - {*known} if len(name) < 50)
    listed = (name for name in _LIBRARIES if name.partition(".")[0] in packages)
    return {*known, *packages, *listed, *parts[: max(0, _MAX_MODULES - len(known))]}


def preload(modules: Iterable[str], declared: Collection[str]) -> None:
    for name in sorted(modules):
        package, _, part = name.partition(".")
        # A library that fails to import will do so again in the child, where it is reported.
        with suppress(Exception):
            is_public = part in getattr(sys.modules.get(package), "__all__", ())
            if name in _LIBRARIES or (is_public and package in {*_LIBRARIES, *declared}):
                importlib.import_module(name)
