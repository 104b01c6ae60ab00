"""Finding every name that a forbidden function goes by, and the stand-in that takes its place."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from types import FrameType, MethodType, ModuleType
from typing import Any, NamedTuple

_IMMUTABLE_TYPE = 1 << 8
_WAYS_AROUND = frozenset({"__wrapped__", "_implementation", "__func__", "_cpointer"})
_LAPACK = {
    "eig": "geev|ggev",
    "eigvals": "geev|ggev",
    "eigh": "(sy|he)(ev|gv)[drx]?",
    "eigvalsh": "(sy|he)(ev|gv)[drx]?",
    "svd": "gesdd|gesvd",
    "svdvals": "gesdd|gesvd",
    "qr": "geqrf|geqp3",
    "cholesky": "potrf",
    "inv": "getri",
    "solve": "gesvx?",
    "lstsq": "gels[dsy]?",
}


class ForbiddenCallable(NamedTuple):
    """A callable, the forbidden names that cover it, and the attributes that hold it."""

    original: Any
    names: tuple[str, ...]
    places: list[tuple[object, str]]


def is_compiled_class(value: object) -> bool:
    return isinstance(value, type) and bool(value.__flags__ & _IMMUTABLE_TYPE)


def make_guard(original: Any, notice: Callable[[FrameType | None], None]) -> object:
    """A stand-in for `original` that tells `notice` who calls it, and hides the original."""

    def call(*args: Any, **kwargs: Any) -> Any:
        notice(sys._getframe().f_back)
        return original(*args, **kwargs)

    def look_up(name: str) -> Any:
        if name in _WAYS_AROUND:
            raise AttributeError(name)
        value = getattr(original, name)
        is_method = getattr(value, "__self__", None) is original
        return make_guard(value, notice) if is_method and not name.startswith("_") else value

    if isinstance(original, type):
        return _ClassGuard(call, look_up, original)
    return _Guard(call, look_up, hasattr(original, "__get__"))


class _Guard:
    # The slot is the special method itself, so a call adds one frame and not two.
    __slots__ = ("__call__", "__dict__", "_binds", "_look_up")

    def __init__(
        self, call: Callable[..., Any], look_up: Callable[[str], Any], binds: bool
    ) -> None:
        self.__call__ = call
        self._look_up = look_up
        self._binds = binds

    def __getattr__(self, name: str) -> Any:
        return self._look_up(name)

    def __deepcopy__(self, memo: object) -> object:
        return self

    def __get__(self: Any, instance: object, owner: type | None = None) -> Any:
        return MethodType(self, instance) if self._binds and instance is not None else self


class _ClassGuard(_Guard):
    """Stands in for a class such as `itertools.permutations`, whose methods cannot be replaced."""

    def __init__(self, call: Callable[..., Any], look_up: Callable[[str], Any], kind: Any) -> None:
        super().__init__(call, look_up, False)
        self._kind = kind

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self._kind)

    def __subclasscheck__(self, subclass: type) -> bool:
        return issubclass(subclass, self._kind)

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (self._kind,)

    def __getitem__(self, item: object) -> Any:
        return self._kind[item]

    def __or__(self, other: object) -> Any:
        return self._kind | other

    def __ror__(self, other: object) -> Any:
        return other | self._kind


def find_targets(names: Iterable[str]) -> list[ForbiddenCallable]:
    """The callables that `names` cover in the modules imported so far, unless already guarded."""
    targets: dict[int, ForbiddenCallable] = {}
    for name in names:
        for owner, attribute, value in _callables(name):
            if not isinstance(value, _Guard):
                known = targets.get(id(value), ForbiddenCallable(value, (), []))
                known.places.append((owner, attribute))
                targets[id(value)] = known._replace(names=(*known.names, name))
    # Other modules keep the real class, as they may compare types with it.
    movable = {key for key, target in targets.items() if not isinstance(target.original, type)}
    for module in list(sys.modules.values()) if movable else ():
        if isinstance(module, ModuleType) and not movable.isdisjoint(
            map(id, vars(module).values())
        ):
            for attribute, value in vars(module).items():
                if id(value) in movable and (module, attribute) not in targets[id(value)].places:
                    targets[id(value)].places.append((module, attribute))
    return list(targets.values())


def resolve(name: str) -> tuple[Any, str, Any]:
    """The owner, attribute and value of a dotted name. What is not imported yet is None."""
    first, *rest = name.split(".")
    owner, attribute, value = None, first, sys.modules.get(first)
    for attribute in rest:
        owner = value
        if isinstance(owner, ModuleType):
            value = vars(owner).get(attribute)
        else:
            value = getattr(owner, attribute, None)
    return owner, attribute, value


def _callables(name: str) -> Iterator[tuple[object, str, Any]]:
    owner, attribute, value = resolve(name)
    members = (
        _module_members(name) if isinstance(value, ModuleType) else [(owner, attribute, value)]
    )
    for owner, attribute, value in members:
        if isinstance(value, type) and not is_compiled_class(value):
            if not issubclass(value, BaseException):
                yield from _constructor(value)
        elif callable(value) and not is_compiled_class(owner):
            yield owner, attribute, value
    yield from _routines_beneath(name)


def _constructor(kind: Any) -> Iterator[tuple[object, str, Any]]:
    # An inherited constructor is shared with classes that are allowed, so it is guarded here only.
    if kind.__init__ is not object.__init__:
        own = "__init__" in vars(kind)
        yield kind, "__init__", kind.__init__ if own else _inherited(kind.__init__)


def _inherited(constructor: Callable[..., None]) -> Callable[..., None]:
    return lambda *args, **kwargs: constructor(*args, **kwargs)


def _module_members(package: str) -> Iterator[tuple[object, str, Any]]:
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(f"{package}.") and "._" not in name[len(package) :]:
            exported = vars(module).get("__all__")
            for attribute, value in list(vars(module).items()):
                home = f"{getattr(value, '__module__', None) or name}.".lstrip("_")
                defined_here = not attribute.startswith("_") and home.startswith(f"{package}.")
                if defined_here if exported is None else attribute in exported:
                    yield module, attribute, value


def _routines_beneath(name: str) -> Iterator[tuple[object, str, Any]]:
    """The compiled routines that do the work of a `linalg` function."""
    _, linalg, function = name.partition(".linalg")
    if not linalg or not name.startswith(("numpy.", "scipy.")):
        return
    function = function.lstrip(".")
    lapack = _LAPACK.get(function, "") if function else "|".join(_LAPACK.values())
    patterns = {
        "numpy.linalg._umath_linalg": rf"{re.escape(function) or '[a-z]+'}1?(_\w+)?",
        "scipy.linalg._flapack": f"[sdcz]({lapack})",
    }
    for module_name, pattern in patterns.items():
        if module := sys.modules.get(module_name):
            for attribute in filter(re.compile(pattern).fullmatch, list(vars(module))):
                yield module, attribute, vars(module)[attribute]
