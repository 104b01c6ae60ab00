"""What a statement may leave behind in a library, for the answer to find there.

The tables list what is known to be harmless. Whatever they leave out may change anything, and so
is run: a missing entry costs time, and never a mark.
"""

import ast
import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from importlib.machinery import PathFinder
from itertools import filterfalse
from numbers import Number
from typing import NamedTuple

import numpy as np

from . import standins
from .dependencies import Dependencies
from .libraries import KNOWN_LIBRARIES
from .names import DEFINITIONS, IMPORTS, bound_names, imported_modules, last_name, root_name
from .statements import Statement

# The functions of these modules work on their arguments, on files and on the global random
# generators, which are seeded before each call. `_SETTINGS` has the exceptions.
_COMPUTING_MODULES = re.compile(
    r"""
      abc | bisect | cmath | collections(\.abc)? | copy | dataclasses | datetime | enum | fractions
    | functools | hashlib | heapq | itertools | json | math | numbers | operator | pickle | pprint
    | random | re | statistics | string | textwrap | time | types | typing
    | numpy(\.(fft|linalg|polynomial|random|testing|typing|lib\.stride_tricks))?
    | pandas(\.testing)?
    | scipy\.(fft|integrate|interpolate|linalg|ndimage|optimize|signal|special|stats)
    | scipy\.(sparse(\.linalg)?|spatial(\.distance)?)
    | sklearn\.(?!experimental|externals|utils)[a-z]\w+
    | torch(\.((cuda\.)?amp|autograd|distributions|fft|linalg|special|testing|utils\.data))?
    | torch\.(nn(\.(functional|init|parameter|utils(\.rnn)?))?|optim(\.lr_scheduler)?)
    | tqdm(\.(auto|autonotebook|notebook))? | IPython(\.core)?\.display | packaging\.version
    """,
    re.VERBOSE,
)
_SETTINGS = re.compile(
    r"(re)?set(?!diff1d|xor1d)\w*|(use|register|enable|disable|init|prepare|clear)(?!_output)(_\w+)?"
    r"|\w*detect_anomaly|autocast_\w+|non_deterministic|tzset|pandas|test|_(?!_name__)\w*"
)
_OTHER_HARMLESS = re.compile(
    r"warnings\.warn|io\.(Bytes|String)IO|os\.getenv|gc\.collect|timeit\.default_timer"
    r"|\w+\.__version__|platform\.(python_version|system|platform|processor|machine)"
    r"|sys\.(exit|maxsize|getsizeof|version\w*|float_info\.\w+|std(out|err)(\.(write|flush))?)"
    r"|torch\.cuda\.(current_device|device_count|get_device_name|(max_)?memory_allocated)"
    r"|torch\.(cuda|mps|backends\.mps)\.(is_available|empty_cache|synchronize|manual_seed\w*)"
    rf"|matplotlib\.pyplot\.({'|'.join(standins.PYPLOT_NAMES)})"
)
# Whatever these change, only their own users and the readers of files can see.
_SELF_CONTAINED = re.compile(
    r"""(
      argparse | concurrent | csv | glob | joblib | logging | multiprocessing | pathlib | shutil
    | queue | tempfile | threading | os\.(path|cpu_count|getcwd|listdir|makedirs|mkdir|remove)
    | PIL | catboost | check | cv2 | flax | gym | gymnasium | ipywidgets | jax | keras | lightgbm
    | matplotlib | mpl_toolkits | networkx | optax | packaging | plotly | pylab | scipy | seaborn
    | skimage | sklearn | statsmodels | sympy | tensorflow | torchvision | xgboost
    )(\..+)?""",
    re.VERBOSE,
)
# Of those, the only ones whose settings SciPy's and scikit-learn's computing functions read.
_NUMERICAL = re.compile(r"(joblib|scipy|sklearn)(\..+)?")
_CONSTANT_TYPES = ("NoneType", "str", "dtype", "CClass", "RClass", "MGridClass", "NAType")
# A store into one of these is no patch of a library's class or module.
_DATA_ATTRIBUTES = frozenset({"columns", "data", "grad", "index", "name", "requires_grad", "shape"})
_OWN_OBJECTS = ("self", "cls", "ctx")
_NOT_LOADED = object()


class Effect(IntEnum):
    """How far the state that some code changes, or reads, may reach."""

    NONE = 0
    OWN_LIBRARY = 1
    ANYTHING = 2


class LibraryName(NamedTuple):
    """A dotted name in a library, such as `numpy.linalg.norm`, and what the code does with it."""

    path: str
    is_called: bool
    is_assigned: bool = False

    @property
    def is_self_contained(self) -> bool:
        return bool(_SELF_CONTAINED.fullmatch(self.path))

    @property
    def is_numerical(self) -> bool:
        return bool(_NUMERICAL.fullmatch(self.path))

    @property
    def is_yet_to_be_found(self) -> bool:
        """Whether the file may still write the module, or add its folder to the path."""
        is_known = self.path.partition(".")[0] in (*KNOWN_LIBRARIES, *standins.LIBRARIES)
        return not is_known and _is_absent(self.path)

    @property
    def effect(self) -> Effect:
        if _is_absent(self.path) or (not self.is_assigned and self._is_harmless()):
            return Effect.NONE
        return Effect.OWN_LIBRARY if self.is_self_contained else Effect.ANYTHING

    def _is_harmless(self) -> bool:
        if _OTHER_HARMLESS.fullmatch(self.path):
            return True
        module, members = _split(self.path)
        if not members or any(map(_SETTINGS.fullmatch, members)):
            return False
        member = getattr(sys.modules.get(module), "__dict__", {}).get(members[0], _NOT_LOADED)
        if member is _NOT_LOADED:
            return len(members) == 1 and (self.is_called or members[0][0].isupper())
        # A table or a submodule could be changed through another name.
        is_constant = isinstance(member, Number) or type(member).__name__ in _CONSTANT_TYPES
        return callable(member) or is_constant


class LibraryUse:
    """How the statements of an upload use libraries. A name means all that it is imported as.

    `names` holds what each statement refers to, in the functions that it defines too.
    """

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._paths: dict[str, set[str]] = defaultdict(set)
        self._starred: set[str] = set()
        imports = [node for use in dependencies.usage.values() for node in use.imports]
        for node in filterfalse(dependencies.imports_helper, imports):
            self._add_import(node)
        for node in filter(dependencies.imports_helper, imports):
            for alias in node.names:
                if alias.asname and alias.name in self._paths:
                    self._paths[alias.asname] |= self._paths[alias.name]
        self._own_attributes = _DATA_ATTRIBUTES | {
            node.attr
            for use in dependencies.usage.values()
            for node in use.all(ast.Attribute)
            if isinstance(node.ctx, ast.Store) and root_name(node) == "self"
        }
        self.names = {each: set(self._library_names(each)) for each in dependencies.statements}

    def effect(self, statement: Statement) -> Effect:
        """Of the statement, and of the functions that it defines."""
        use = self._dependencies.usage[statement]
        # A generator that pauses inside `with torch.no_grad():` leaves that setting on.
        may_pause = use.all(ast.With) and use.all(ast.Yield, ast.YieldFrom)
        if may_pause or any(map(self._may_patch, use.all(ast.Attribute))):
            return Effect.ANYTHING
        return max((each.effect for each in self.names[statement]), default=Effect.NONE)

    def _add_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                package = alias.name.partition(".")[0]
                self._paths[alias.asname or package].add(alias.name if alias.asname else package)
            elif alias.name == "*":
                self._starred.add(node.module or "")
            else:
                self._paths[alias.asname or alias.name].add(f"{node.module}.{alias.name}")

    def _library_names(self, statement: Statement) -> Iterator[LibraryName]:
        use = self._dependencies.usage[statement]
        for node in filterfalse(self._dependencies.imports_helper, use.imports):
            yield from _unknown_imports(node)
        visible = use.reads | bound_names(*use.imports)
        left_out = {node.value for node in use.all(ast.Attribute)}
        # As a context, this setting undoes itself.
        contexts = (getattr(item.context_expr, "func", item) for item in use.all(ast.withitem))
        left_out |= {node for node in contexts if last_name(node) == "set_grad_enabled"}
        called = {node.func for node in use.all(ast.Call)}
        for node in use.all(ast.Attribute, ast.Name):
            if node not in left_out and (parts := _dotted(node)) and parts[0] in visible:
                is_assigned = len(parts) > 1 and not isinstance(node.ctx, ast.Load)
                for path in self._resolve(parts):
                    yield LibraryName(path, node in called, is_assigned)

    def _resolve(self, parts: list[str]) -> list[str]:
        name, *rest = parts
        binders = self._dependencies.binders.get(name, ())
        paths = self._paths.get(name, set()) | ({"numpy"} if name == "np" else set())
        if not binders and not hasattr(builtins, name):
            paths |= {f"{module}.{name}" for module in self._starred if _may_give(module, name)}
        if not paths and rest and any(self._dependencies.imports_helper(s.node) for s in binders):
            return self._resolve(rest)
        return [_without_pylab(".".join([path, *rest])) for path in paths]

    def _may_patch(self, node: ast.Attribute) -> bool:
        """Whether it sets an attribute of what could be a library's class under another name."""
        if isinstance(node.ctx, ast.Load):
            return False
        owner = root_name(node)
        if node.attr in self._own_attributes or owner in _OWN_OBJECTS or owner in self._paths:
            return False
        binders = self._dependencies.binders.get(owner, ())
        return not binders or not all(_makes_an_object(each.node) for each in binders)


def _split(path: str) -> tuple[str, list[str]]:
    """The longest computing module that `path` starts with, if any, and the names after it."""
    parts = path.split(".")
    for length in range(len(parts), 0, -1):
        if _COMPUTING_MODULES.fullmatch(module := ".".join(parts[:length])):
            return module, parts[length:]
    return "", []


def _is_absent(path: str) -> bool:
    package = path.partition(".")[0]
    is_present = package in sys.modules or package in sys.stdlib_module_names
    return not is_present and not PathFinder.find_spec(package)


def _may_give(module: str, name: str) -> bool:
    return module not in sys.modules or hasattr(sys.modules[module], name)


def _without_pylab(path: str) -> str:
    """`pylab` holds NumPy's names and pyplot's."""
    if not (found := re.match(r"(?:matplotlib\.)?pylab\.(\w+)", path)):
        return path
    if found[1] in ("np", "numpy"):
        return "numpy" + path[found.end() :]
    return ("numpy." if found[1] in vars(np) else "matplotlib.pyplot.") + path[found.start(1) :]


def _unknown_imports(node: ast.Import | ast.ImportFrom) -> Iterator[LibraryName]:
    """Importing a module runs its code, and some patch other libraries."""
    for package in (module.partition(".")[0] for _, module in imported_modules(node)):
        is_known = _COMPUTING_MODULES.fullmatch(package) or _SELF_CONTAINED.fullmatch(package)
        if not is_known and package not in {*sys.stdlib_module_names, *standins.LIBRARIES}:
            yield LibraryName(package, is_called=False)


def _dotted(node: ast.AST) -> list[str]:
    """The parts of `a.b.c`, and none for any other node."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute):
        parts.insert(0, node.attr)
        node = node.value
    return [node.id, *parts] if isinstance(node, ast.Name) else []


def _makes_an_object(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(value=ast.Call(callee)):
            return root_name(callee) != "type"
    return isinstance(node, (*DEFINITIONS, *IMPORTS))
