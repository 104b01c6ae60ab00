"""Sorting a file's global names by whether their values can be changed in place."""

import ast
import re
from collections.abc import Callable

from . import calls
from .scripts import Script
from .standins import is_for_display
from .steps import DEFINITIONS, IMPORTS

# For a module of the upload, whether it keeps state. None for any other module.
HelperState = Callable[[str], bool | None]

_BEFORE_ATTRIBUTE = re.compile(r"\b(\w+)\.(?!__name__|__doc__)\w")
_CONSTANT_PARTS = (
    ast.Constant,
    ast.Tuple,
    ast.BinOp,
    ast.UnaryOp,
    ast.operator,
    ast.unaryop,
    ast.Load,
)
_SELF_REFERENCES = frozenset({"__class__", "classmethod", "type"})


class Kinds:
    """A name in none of `constants`, `libraries` and `stateless` may hold changing state."""

    def __init__(self, script: Script, helper_state: HelperState) -> None:
        self.stateless: set[str] = set()
        self.helpers: dict[str, str] = {}
        self.stateful_helpers: set[str] = set()
        self.displays: set[str] = set()
        self.methods: set[str] = set()
        self.bound = script.names
        for step in script.steps:
            if isinstance(step.node, ast.ClassDef):
                self.methods.update(getattr(inner, "name", "") for inner in step.node.body)
            for name, module in imported_modules(step.node):
                if is_for_display(module):
                    self.displays.add(name)
                if (state := helper_state(module)) is not None:
                    self.helpers[name] = module.partition(".")[0]
                    self.stateful_helpers.update([name] if state else [])
        self._binders = {
            name: [step.node for step in steps]
            for name, steps in script.binders.items()
            if name not in script.bound_by_functions and name not in self.stateful_helpers
        }
        self.libraries = self._names_bound_only_by(lambda node: isinstance(node, IMPORTS))
        self.constants = self._names_bound_only_by(sets_constant)
        self.definitions = self._names_bound_only_by(lambda node: isinstance(node, DEFINITIONS))
        texts = [cell.text for cell in script.source.code]
        with_attributes = {name for text in texts for name in _BEFORE_ATTRIBUTE.findall(text)}
        for name, nodes in self._binders.items():
            if name not in with_attributes and all(map(self._makes_stateless, nodes)):
                self.stateless.add(name)
        self.definitions |= self.stateless

    def may_change(self, name: str) -> bool:
        return not (name in self.constants or name in self.libraries or name in self.stateless)

    def _names_bound_only_by(self, test: Callable[[ast.stmt], bool]) -> set[str]:
        return {name for name, nodes in self._binders.items() if all(map(test, nodes))}

    def _makes_stateless(self, node: ast.stmt) -> bool:
        """Whether it makes a function or class that remembers nothing from call to call."""
        match node:
            case ast.FunctionDef(_, arguments, _, decorators):
                return self._has_fixed_defaults(arguments) and all(
                    map(self._only_wraps, decorators)
                )
            case ast.Assign([ast.Name()], ast.Lambda(arguments)):
                return self._has_fixed_defaults(arguments)
            case ast.Assign([ast.Name()], ast.Name(other)):
                return other in self.stateless
            case ast.ClassDef(_, [], [], body, decorators):
                return all(map(self._only_wraps, decorators)) and all(
                    map(self._is_fixed_member, body)
                )
        return False

    def _is_fixed_member(self, node: ast.stmt) -> bool:
        if not isinstance(node, ast.FunctionDef):
            return sets_constant(node) or isinstance(node, (ast.Expr, ast.Pass))
        words = {getattr(part, "id", getattr(part, "attr", "")) for part in ast.walk(node)}
        return self._makes_stateless(node) and _SELF_REFERENCES.isdisjoint(words)

    def _has_fixed_defaults(self, arguments: ast.arguments) -> bool:
        return all(map(self._is_fixed, (*arguments.defaults, *arguments.kw_defaults)))

    def _is_fixed(self, node: ast.expr | None) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        if isinstance(node, ast.Name):
            return (
                node.id not in self.bound or node.id in self.constants or node.id in self.libraries
            )
        return _is_constant(node)

    def _only_wraps(self, decorator: ast.expr) -> bool:
        if isinstance(decorator, ast.Call):
            arguments = [*decorator.args, *(keyword.value for keyword in decorator.keywords)]
            return self._is_fixed(decorator.func) and all(map(self._is_fixed, arguments))
        if isinstance(decorator, ast.Name) and decorator.id in self.stateless:
            definitions = self._binders[decorator.id]
            return all(isinstance(d, ast.FunctionDef) and not _may_store(d) for d in definitions)
        return self._is_fixed(decorator)


def imported_modules(node: ast.stmt) -> list[tuple[str, str]]:
    """Each name that an import binds, with the module that it comes from."""
    if isinstance(node, ast.Import):
        return [(alias.asname or alias.name.partition(".")[0], alias.name) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(alias.asname or alias.name, node.module or alias.name) for alias in node.names]
    return []


def sets_constant(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return _is_constant(node.value) and all(isinstance(t, ast.Name) for t in node.targets)
    if isinstance(node, ast.AnnAssign):
        return _is_constant(node.value) and isinstance(node.target, ast.Name)
    return False


def _is_constant(node: ast.expr | None) -> bool:
    return node is None or all(isinstance(part, _CONSTANT_PARTS) for part in ast.walk(node))


def _may_store(function: ast.AST) -> bool:
    return any(
        isinstance(node, (ast.Nonlocal, ast.List, ast.Dict, ast.Set))
        or (isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store))
        or (isinstance(node, ast.Attribute) and calls.changes_receiver(node.attr))
        for node in ast.walk(function)
    )
