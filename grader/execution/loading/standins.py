"""Stand-ins for libraries that only draw, show progress or speed code up.

They are used only where the real library is not installed.
"""

from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

# `check` is the handout's self-check, which is left out of an upload.
LIBRARIES = frozenset(
    "IPython check ipywidgets marimo matplotlib mpl_toolkits numba plotly pylab seaborn "  # noqa: SIM905
    "tqdm".split()
)
PYPLOT_NAMES = """
    axhline axis axvline bar clf close colorbar contour figure gca gcf grid hist imshow legend
    loglog plot quiver savefig scatter semilogx semilogy show subplot subplots suptitle text
    tight_layout title xlabel xlim xticks ylabel ylim yticks
""".split()  # noqa: SIM905


def _itself(self: "Silent", *args: Any, **kwargs: Any) -> "Silent":
    return self


class Silent:
    """Accepts whatever is done to a figure, and does nothing."""

    __call__ = __getitem__ = __setitem__ = __enter__ = __neg__ = _itself
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _itself
    __rtruediv__ = __floordiv__ = __pow__ = __abs__ = __round__ = _itself

    # Axis limits get compared, converted and printed.
    def __lt__(self, other: object) -> bool:
        return False

    __le__ = __gt__ = __ge__ = __lt__

    def __float__(self) -> float:
        return 1.0

    def __int__(self) -> int:
        return 1

    def __format__(self, spec: str) -> str:
        return ""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _BEHAVIOUR.get(name, SILENT)

    def __setattr__(self, name: str, value: Any) -> None:
        pass

    def __exit__(self, *args: Any) -> None:
        pass

    def __iter__(self) -> Iterator["Silent"]:
        # Limits, ticks, and handles with labels all come in pairs.
        return iter((self, self))

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        return (Silent,)


SILENT = Silent()


class _Progress(Silent):
    """`tqdm`, as a class and as the module that holds it."""

    def __init__(self, iterable: Iterable[Any] | None = None, *args: Any, **kwargs: Any) -> None:
        vars(self).update(iterable=iterable, n=0, total=kwargs.get("total"))

    def __iter__(self) -> Iterator[Any]:
        yield from self.iterable

    def __len__(self) -> int:
        return len(self.iterable)

    def __bool__(self) -> bool:
        return True

    def update(self, n: int = 1) -> None:
        vars(self)["n"] += n

    write = pandas = staticmethod(SILENT)


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **kwargs: Any) -> Any:
    axes = np.empty((nrows, ncols), dtype=object)
    axes.fill(SILENT)
    return SILENT, axes.squeeze()[()] if squeeze else axes


def _hist(x: Any, bins: Any = None, range: Any = None, density: bool = False, **kwargs: Any) -> Any:
    return (*np.histogram(np.ravel(x), 10 if bins is None else bins, range, density), SILENT)


def _lines(*args: Any, **kwargs: Any) -> list[Silent]:
    return [SILENT]


def _unchanged(function: Any = None, *args: Any, **kwargs: Any) -> Any:
    """A decorator, with or without arguments."""
    return function if callable(function) else _unchanged


_BEHAVIOUR: dict[str, Callable[..., Any]] = {
    "subplots": _subplots,
    "hist": _hist,
    **dict.fromkeys(("plot", "loglog", "semilogx", "semilogy"), _lines),
    **dict.fromkeys(("tqdm", "tqdm_notebook"), _Progress),
    **dict.fromkeys(("trange", "tnrange"), lambda *args, **kwargs: _Progress(range(*args))),
    **dict.fromkeys(("jit", "njit", "interact"), _unchanged),
    "prange": range,
    "vectorize": lambda function=None, *args, **kwargs: (
        np.vectorize(function) if callable(function) else np.vectorize
    ),
    "tenumerate": lambda items, start=0, *args, **kwargs: enumerate(items, start),
    "tzip": lambda *items, **kwargs: zip(*items, strict=False),
}


def fill(module: ModuleType) -> None:
    """Make an empty module stand in for the library of its name."""
    name, members = module.__name__, vars(module)
    if name.rpartition(".")[2] == "pylab":
        for library in (np.linalg, np.random, np):
            members.update({n: v for n, v in vars(library).items() if n in library.__all__})
        for shadowed in ("abs", "max", "min", "round"):
            members.pop(shadowed, None)
        members.update(np=np, numpy=np, plt=SILENT)
    exported = PYPLOT_NAMES if name.endswith(("pyplot", "pylab")) else ("tqdm", "trange", "njit")
    members.update({n: getattr(SILENT, n) for n in exported}, __getattr__=SILENT.__getattr__)
