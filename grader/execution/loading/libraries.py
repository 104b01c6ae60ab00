"""Telling a real library that is not installed from a misspelt name or a file left at home."""

import re
import sys
from collections.abc import Collection, Iterator, Mapping
from importlib.machinery import PathFinder
from types import ModuleType

from ..protocol import Raised
from .names import imported_modules
from .scripts import Script
from .standins import Silent
from .statements import Statement, outside_definitions
from .tracebacks import frames_of

_MAX_CAUSES = 5
_SAME_NAME = """
    IPython accelerate altair arviz astropy autograd bokeh cartopy catboost control cvxopt cvxpy
    dask datascience duckdb einops emcee fastai flax folium gensim geopandas graphviz gym gymnasium
    h5py imageio ipywidgets jax joblib keras librosa lightgbm lightning lxml marimo matplotlib
    mlxtend mpmath netCDF4 networkx nltk numba numexpr openpyxl optax optuna pandas patsy pingouin
    plotly plotnine polars pulp pyarrow pydantic pymc pytest qiskit requests rich scipy seaborn
    shap shapely spacy sqlalchemy statsmodels sympy tabulate tensorboard tensorflow tiktoken timm
    tokenizers torch torchaudio torchinfo torchmetrics torchtext torchvision tqdm transformers
    typing_extensions uncertainties wandb xarray xgboost xlrd
""".split()  # noqa: SIM905

# The name to install each library by, from the name that it is imported by.
KNOWN_LIBRARIES = {
    **{name: name for name in _SAME_NAME},
    "Bio": "biopython",
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "imblearn": "imbalanced-learn",
    "mpl_toolkits": "matplotlib",
    "pylab": "matplotlib",
    "pytorch_lightning": "pytorch-lightning",
    "pywt": "PyWavelets",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "umap": "umap-learn",
    "yaml": "PyYAML",
}


def is_installed(package: str, path: list[str] | None = None) -> bool:
    """Whether Python finds a top-level package on `path`, or on its own path."""
    if package in sys.stdlib_module_names:
        return True
    spec = PathFinder.find_spec(package, path)
    return bool(spec and spec.origin)


def library_behind(
    error: BaseException,
    scripts: Collection[Script],
    failures: Mapping[Statement, Raised],
    stand_ins: Collection[str],
) -> str | None:
    """The known library, if any, whose absence explains `error`."""
    modules = [*_modules_not_found(error), *_stand_ins_used(error, scripts, stand_ins)]
    if type(error) is NameError and isinstance(error.name, str):
        modules += _modules_meant_to_give(error.name, scripts, failures)
    packages = (module.partition(".")[0] for module in modules)
    return next((p for p in packages if p in KNOWN_LIBRARIES and not is_installed(p)), None)


def _modules_not_found(error: BaseException | None) -> Iterator[str]:
    """A library that lacks another, as pandas may lack openpyxl, raises an error of its own."""
    for _ in range(_MAX_CAUSES):
        if type(error) is ModuleNotFoundError and isinstance(error.name, str):
            yield error.name
        if not issubclass(type(error), ImportError):
            return
        error = vars(BaseException)["__context__"].__get__(error)


def _modules_meant_to_give(
    name: str, scripts: Collection[Script], failures: Mapping[Statement, Raised]
) -> Iterator[str]:
    binders = [statement for script in scripts for statement in script.binders.get(name, ())]
    for statement in binders or [s for s in failures if s.is_star_import]:
        if statement in failures:
            yield failures[statement].missing_library or ""
        for node in outside_definitions(statement.node):
            yield from (module for bound, module in imported_modules(node) if bound == name)


def _stand_ins_used(
    error: BaseException, scripts: Collection[Script], stand_ins: Collection[str]
) -> Iterator[str]:
    """The stand-ins that may be at fault, if the student's failing line names part of one."""
    if not stand_ins or type(error) is NameError:
        return
    places = {place.filename: place for script in scripts for place in script.places}
    own = [(frame, line) for frame, line in frames_of(error) if frame.f_code.co_filename in places]
    for frame, line in own[-1:]:
        visible = {**frame.f_globals, **frame.f_locals}
        for word in re.findall(r"\w+", places[frame.f_code.co_filename].frame(line or 0).text):
            value = visible.get(word)
            if type(value) is ModuleType and value.__name__.partition(".")[0] in stand_ins:
                yield value.__name__
            elif issubclass(type(value), Silent) and word != "display":
                yield from sorted(stand_ins)
