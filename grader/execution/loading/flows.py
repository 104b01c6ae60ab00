"""How values flow through one step: which variables come to share an object, and which change.

A variable is a global's name, or a local's name behind a prefix that is unique to the step.
"""

import ast
import builtins
from collections.abc import Iterable
from dataclasses import dataclass, field

from . import calls
from .kinds import Kinds
from .steps import DEFINITIONS, Step

# Variables for state that no one name holds.
EVERYTHING = "<everything>"
FILES = "<files>"

_NAMESPACES = ("globals", "locals", "vars")
_SEQUENCES = (ast.List, ast.Tuple, ast.Set)


@dataclass
class Activity:
    """The variables whose objects are changed, and the global names that may be called."""

    changes: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)


class Flow:
    """`now` happens as the step runs, and `later` when a function that it defines is called."""

    def __init__(self, step: Step, kinds: Kinds) -> None:
        self.now, self.later = Activity(), Activity(set(step.names.later_binds))
        self.shared: list[list[str]] = []
        self._step, self._kinds = step, kinds
        # One variable stands for all the parameters and results of the step's functions.
        self._own = f"{id(step)}:"
        self._enter(inside=False)
        self._visit(step.own)

    def _enter(self, inside: bool) -> None:
        names = self._step.names
        self._inside = inside
        self._activity = self.later if inside else self.now
        self._globals = names.later_reads | names.later_binds
        if not inside:
            self._globals |= names.reads | names.binds

    def _visit(self, root: ast.AST) -> None:
        pending, discarded, called = [root], set(), set()
        while pending:
            node = pending.pop()
            if isinstance(node, (ast.Name, ast.Constant)):
                continue
            if isinstance(node, DEFINITIONS):
                pending += self._define(node)
                continue
            if isinstance(node, ast.Call):
                self._call(node, node in discarded)
                called.add(node.func)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                # A method that is kept for later, as in `add = items.append`.
                if node not in called and calls.changes_receiver(node.attr):
                    self.later.changes.update(self._shares(node))
            elif isinstance(node, ast.Expr):
                value = node.value
                discarded.add(value.elt if isinstance(value, ast.ListComp) else value)
            else:
                self._assign(node)
            pending += ast.iter_child_nodes(node)

    def _define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> list[ast.AST]:
        """Returns the parts of the definition that are still to be visited."""
        self.shared.append([self._own, *self._named(node.name)])
        itself = ast.Name(node.name)
        parts: list[ast.AST] = [ast.Call(d, [itself], []) for d in node.decorator_list]
        if isinstance(node, ast.ClassDef):
            bases = [*node.bases, *(keyword.value for keyword in node.keywords)]
            values = [getattr(inner, "value", None) for inner in node.body]
            self.shared.append([self._own, *self._sharing([*bases, *values])])
            return [*parts, *(ast.Call(base, [], []) for base in bases), *node.body]
        was_inside = self._inside
        self._visit(node.args)
        self._enter(inside=True)
        self.shared.append([self._own, *(self._variable(name) for name in _parameters(node.args))])
        for statement in node.body:
            self._visit(statement)
        self._enter(was_inside)
        return parts

    def _assign(self, node: ast.AST) -> None:
        match node:
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                self._change(node.value)
            case ast.Assign(targets, value):
                self.shared.append(self._sharing([*targets, value]))
            case ast.AugAssign(target, _, value):
                self._activity.changes.update(self._shares(target))
                if isinstance(value, (*_SEQUENCES, ast.Dict)):
                    self.shared.append(self._sharing([target, value]))
            case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value):
                self.shared.append(self._sharing([target, value]))
            case ast.For(target, value) | ast.comprehension(target, value):
                self.shared.append(self._sharing([target, value]))
            case ast.withitem(value, target):
                self.shared.append(self._sharing([target, value]))
            case ast.Return(value) | ast.Yield(value) | ast.YieldFrom(value):
                self.shared.append([self._own, *self._shares(value)])
            case ast.arguments(defaults=defaults, kw_defaults=more):
                self.shared.append([self._own, *self._sharing([*defaults, *more])])
            case ast.Lambda(arguments, body):
                parameters = [self._variable(name) for name in _parameters(arguments)]
                self.shared.append([self._own, *parameters, *self._shares(body)])

    def _change(self, node: ast.expr) -> None:
        self._activity.changes.update(self._shares(node))
        if root := _root(node):
            self._activity.changes.add(self._variable(root))
            self._activity.calls.add(self._variable(root))

    def _call(self, call: ast.Call, discarded: bool) -> None:
        name, root = _last_name(call.func), _root(call.func)
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        is_own = self._is_own(call.func)
        changes = self._activity.changes
        self._activity.calls.add(self._variable(root))
        if calls.CHANGES_FILES.fullmatch(name) and not self._inside:
            changes.add(FILES)
        if not is_own and (calls.is_read_only(name) or root in self._kinds.displays):
            return
        self._activity.calls.update(self._variable(_root(argument)) for argument in arguments)
        changes.update(self._sharing(k.value for k in call.keywords if k.arg == "out"))
        unexplained = discarded and not (
            isinstance(call.func, ast.Name) and name in self._kinds.definitions
        )
        if unexplained or calls.changes_argument(name) or root in self._kinds.helpers:
            changes.update(self._sharing(arguments))
        if name in ("setattr", "delattr") and call.args:
            self._change(call.args[0])
        if self._is_library(root) and not isinstance(getattr(call.func, "value", 0), ast.Call):
            self._call_library(call, name, root)
        elif is_own or name not in calls.FRESH:
            self.shared.append(self._sharing([call.func, *arguments]))
            if isinstance(call.func, ast.Attribute) and (
                unexplained or calls.changes_receiver(name)
            ):
                changes.update(self._shares(call.func))

    def _call_library(self, call: ast.Call, name: str, root: str) -> None:
        changes = self._activity.changes
        is_search_path = (root, _last_name(getattr(call.func, "value", call))) == ("sys", "path")
        if name == "exec" or is_search_path or calls.PROCESS_SETTING.fullmatch(name):
            changes.add(EVERYTHING)
        elif name in ("setdefault", "append", "insert") and root in ("dict", "list"):
            changes.update(self._sharing(call.args))
        elif not self._inside and calls.LIBRARY_SETTING.fullmatch(name):
            changes.add(root)

    def _is_own(self, function: ast.expr) -> bool:
        """Whether it may be the student's code, whatever its name suggests."""
        if isinstance(function, ast.Attribute):
            return function.attr in self._kinds.methods and not self._is_library(_root(function))
        root = _root(function)
        return not self._is_library(root) and (
            root in self._kinds.bound or root not in self._globals
        )

    def _is_library(self, name: str) -> bool:
        kinds = self._kinds
        is_builtin = hasattr(builtins, name) and name not in kinds.bound
        return name in self._globals and (is_builtin or name in kinds.libraries)

    def _variable(self, name: str) -> str:
        return name if name in self._globals else self._own + name

    def _named(self, name: str) -> list[str]:
        if name not in self._globals:
            return [self._own + name]
        # Using a function without state does not make one depend on what it was called with.
        if name in self._kinds.stateless:
            return [f"{name}()"]
        return [] if name in self._kinds.constants or self._is_library(name) else [name]

    def _sharing(self, nodes: Iterable[ast.expr | None]) -> list[str]:
        return [variable for node in nodes for variable in self._shares(node)]

    def _shares(self, node: ast.expr | None) -> list[str]:
        """The variables whose objects the expression's value may be, hold or be part of."""
        match node:
            case ast.Name(name):
                return self._named(name)
            case ast.Attribute(ast.Name("sys"), "modules"):
                return [EVERYTHING]
            case ast.Attribute(_, "shape" | "ndim" | "size" | "dtype"):
                return []
            case (
                ast.Attribute(value) | ast.Subscript(value) | ast.Starred(value) | ast.Await(value)
            ):
                return self._shares(value)
            case ast.Call(ast.Name(name), []) if name in _NAMESPACES:
                return [EVERYTHING]
            case ast.Call(function, arguments, keywords):
                if _last_name(function) in calls.FRESH and not self._is_own(function):
                    return []
                return self._sharing([function, *arguments, *(k.value for k in keywords)])
            case ast.BinOp(left, _, right) if {type(left), type(right)} & {*_SEQUENCES, ast.Dict}:
                return self._sharing([left, right])
            case ast.Lambda():
                return [self._own]
        return self._sharing(_possible_values(node))


def _possible_values(node: ast.expr | None) -> list[ast.expr]:
    match node:
        case ast.List(values) | ast.Tuple(values) | ast.Set(values) | ast.BoolOp(_, values):
            return values
        case ast.Dict(_, values):
            return values
        case ast.IfExp(_, first, second):
            return [first, second]
        case ast.NamedExpr(_, value) | ast.DictComp(_, value):
            return [value]
        case ast.ListComp(value) | ast.SetComp(value) | ast.GeneratorExp(value):
            return [value]
    return []


def _parameters(arguments: ast.arguments) -> list[str]:
    named = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
    return [item.arg for item in (*named, arguments.vararg, arguments.kwarg) if item]


def _root(node: ast.expr) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Starred, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _last_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")
