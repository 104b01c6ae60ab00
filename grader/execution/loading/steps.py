"""Steps: the top-level statements of a file, and the statements in their blocks."""

import __future__

import ast
import copy
import warnings
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from types import CodeType

from .names import Names, names_in
from .parsing import Place

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_LOOPS = (ast.For, ast.While)
_JUMPS = (ast.Break, ast.Continue, ast.Raise)


@dataclass(eq=False)
class Step:
    """For a statement with blocks, `own` is a simple statement that stands for its first line.

    `requires` holds the steps that decide whether this one is reached.
    """

    place: Place
    node: ast.stmt
    own: ast.stmt
    code: CodeType
    names: Names
    nested: bool
    requires: list["Step"] = field(default_factory=list)
    inner: list["Step"] = field(default_factory=list)

    @property
    def where(self) -> str:
        return self.place.where(self.node.lineno)

    @property
    def overwrites(self) -> bool:
        """Whether it is sure to replace the earlier values of the names that it binds."""
        if self.nested or self.inner:
            return False
        if isinstance(self.node, ast.Import):
            return all(alias.asname or "." not in alias.name for alias in self.node.names)
        if isinstance(self.node, ast.Assign):
            return len(self.names.binds) == sum(map(_count_targets, self.node.targets))
        return isinstance(self.node, (*DEFINITIONS, ast.ImportFrom))

    @property
    def is_plain_function(self) -> bool:
        return isinstance(self.node, FUNCTIONS) and not self.node.decorator_list

    def walk(self) -> Iterator["Step"]:
        yield self
        for step in self.inner:
            yield from step.walk()


def _compile(node: ast.stmt, place: Place, annotations: bool = False) -> CodeType:
    """Annotations are evaluated only on request, since they may name what is not installed."""
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    if not annotations:
        flags |= __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([node], []), place.filename, "exec", flags, True, 0)
    return code


def recompile(node: ast.stmt, place: Place, annotations: bool) -> CodeType:
    """For use once student code has run, which may have turned warnings into errors."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return _compile(node, place, annotations)


def inspects_annotations(node: ast.stmt) -> bool:
    """Decorators and base classes may act on annotations, as `dataclass` does."""
    return isinstance(node, DEFINITIONS) and bool(node.decorator_list or getattr(node, "bases", 0))


def make_step(node: ast.stmt, place: Place, nested: bool = False, whole: bool = False) -> Step:
    """Raises what the compiler raises. A `whole` statement is not split into inner steps."""
    header = None if whole else _header(node)
    if header and not nested:
        _compile(node, place)
    own = header or node
    # Only its names are wanted from a nested step, and a loop around it lets `break` compile.
    alone = _located(ast.While(ast.Constant(True), [own], []), node) if nested else own
    code = _compile(alone, place, inspects_annotations(own))
    step = Step(place, node, own, code, names_in(code), nested)
    if header:
        _add_inner_steps(step)
    return step


def pruned(step: Step, kept: Container[Step]) -> ast.stmt:
    """The statement with only the kept steps left in its blocks."""
    if not step.inner:
        return step.node
    remaining = {inner.node: pruned(inner, kept) for inner in step.inner if inner in kept}
    node = copy.copy(step.node)
    if isinstance(node, ast.Try):
        node.handlers = [copy.copy(handler) for handler in node.handlers]
    for holder, name in _blocks(node):
        block = [remaining[inner] for inner in getattr(holder, name) if inner in remaining]
        if isinstance(node, (*_LOOPS, ast.If)):
            block = [_shielded(inner) if _is_bare_call(inner) else inner for inner in block]
        if getattr(holder, name):
            setattr(holder, name, block or [_located(ast.Pass(), node)])
    return node


def _count_targets(target: ast.expr) -> int:
    if isinstance(target, (ast.Tuple, ast.List)):
        return sum(map(_count_targets, target.elts))
    return isinstance(target, ast.Name)


def _header(node: ast.stmt) -> ast.stmt | None:
    header: ast.stmt
    if isinstance(node, (ast.If, ast.While)):
        header = ast.Assert(node.test, None)
    elif isinstance(node, ast.For):
        header = ast.Assign([node.target], node.iter)
    elif isinstance(node, ast.With):
        header = ast.With(node.items, [ast.Pass()])
    elif isinstance(node, ast.Try):
        kinds = [handler.type for handler in node.handlers if handler.type]
        header = ast.Expr(ast.Tuple(kinds, ast.Load()))
    else:
        return None
    return _located(header, node)


def _blocks(node: ast.stmt) -> list[tuple[ast.AST, str]]:
    handlers = [(handler, "body") for handler in getattr(node, "handlers", ())]
    rest = [(node, name) for name in ("orelse", "finalbody") if hasattr(node, name)]
    return [(node, "body"), *handlers, *rest]


def _add_inner_steps(step: Step) -> None:
    # In a `try`, each statement is reached only if those above it did not fail.
    above = step
    for holder, name in _blocks(step.node):
        is_tried = isinstance(holder, ast.Try) and name == "body"
        for node in getattr(holder, name):
            inner = make_step(node, step.place, nested=True, whole=is_tried)
            inner.requires.append(above)
            step.inner.append(inner)
            above = inner if is_tried else above
    if isinstance(step.node, _LOOPS):
        step.requires += [inner for inner in step.walk() if _may_jump(inner.own)]


def _may_jump(node: ast.stmt) -> bool:
    if isinstance(node, DEFINITIONS) or not hasattr(node, "body"):
        return isinstance(node, (*_JUMPS, ast.Match))
    return any(isinstance(inner, _JUMPS) for inner in ast.walk(node))


def _is_bare_call(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name())):
            return True
    return False


def _shielded(node: ast.stmt) -> ast.stmt:
    """A call of something that is not here, kept in case it mattered, must not end its block."""
    handler = ast.ExceptHandler(ast.Name("NameError", ast.Load()), None, [ast.Pass()])
    return _located(ast.Try([node], [handler], [], []), node)


def _located(new: ast.stmt, old: ast.stmt) -> ast.stmt:
    """Give `old`'s position to the new nodes in `new`, without walking the parsed ones."""
    pending: list[ast.AST] = [new]
    while pending:
        node = ast.copy_location(pending.pop(), old)
        pending += [child for child in ast.iter_child_nodes(node) if not hasattr(child, "lineno")]
    return new
