"""Questions about a test's syntax tree."""

import ast
import re
from collections.abc import Iterable

from ...execution.loading.names import bound_names, in_same_scope, last_name, read_names, root_name
from ...execution.loading.parsing import Place, Unparsed, parse
from .markers import hidden_lines

COMPARING_FUNCTIONS = frozenset(
    "allclose approx array_equal array_equiv equal equals is_isomorphic isclose".split()  # noqa: SIM905
)
_ASSERTION = re.compile(r"assert\w*|ok_|eq_|raises|fail")


class Unsealed(Exception):
    """The test cannot be split. The message completes the words "it is not sealed, as"."""


def statements_of(text: str) -> list[ast.stmt]:
    """Those of a cell that parse, with IPython's magics made plain."""
    return [item for item in parse(Place("", 1, text)) if not isinstance(item, Unparsed)]


def last_expression(text: str) -> ast.Expr | None:
    """A cell's last statement, if that is an expression."""
    *_, last = statements_of(text) or [ast.Pass()]
    return last if isinstance(last, ast.Expr) else None


def parse_test(code: str, is_hidden: bool) -> list[ast.stmt]:
    """Raises SyntaxError. `hidden` then answers for each statement."""
    items, lines = list(parse(Place("", 1, code))), hidden_lines(code)
    statements = []
    for item in items:
        if isinstance(item, Unparsed):
            raise SyntaxError(f"line {item.line} is not Python: {item.raised.message}")
        statements.append(item)
        for node in ast.walk(item):
            if isinstance(node, ast.stmt):
                vars(node)["is_hidden"] = is_hidden or node.lineno in lines
    return statements


def hidden(statement: ast.stmt) -> bool:
    return bool(vars(statement).get("is_hidden"))


def template(text: str, **parts: ast.expr) -> ast.stmt:
    """The statement in `text`, with each of the names in `parts` replaced."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return parts.get(node.id, node)

    filled: ast.stmt = Filler().visit(ast.parse(text).body[0])
    return filled


def expression(text: str, **parts: ast.expr) -> ast.expr:
    value: ast.expr = vars(template(text, **parts))["value"]
    return value


def changed_names(node: ast.AST) -> set[str]:
    """Those whose value a statement binds, assigns into, or calls a method of for its effect."""
    changed: list[ast.AST] = []
    for part in in_same_scope([node]):
        match part:
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                changed.append(part)
            case ast.Expr(ast.Call(ast.Attribute(receiver))):
                changed.append(receiver)
    return bound_names(node) | {name for part in changed if (name := root_name(part))}


def is_assertion_call(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and bool(_ASSERTION.fullmatch(last_name(node.func)))


def gives_no_value(node: ast.expr) -> bool:
    """Whether it calls `print` or an assertion."""
    return is_assertion_call(node) or last_name(getattr(node, "func", node)) == "print"


def asserts(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Assert) or is_assertion_call(part) for part in ast.walk(node))


def judges(node: ast.AST) -> bool:
    """Whether it asserts or raises."""
    return asserts(node) or any(isinstance(part, ast.Raise) for part in ast.walk(node))


def compares(node: ast.AST) -> bool:
    """Whether it holds a comparison, other than one that only selects entries."""
    if isinstance(node, ast.Compare):
        return True
    if isinstance(node, ast.Call) and last_name(node.func) in COMPARING_FUNCTIONS:
        return True
    children = [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node)
    return any(map(compares, children))


def is_failure(statement: ast.stmt) -> bool:
    match statement:
        case ast.Raise() | ast.Assert(ast.Constant(False | 0)):
            return True
        case ast.Expr(ast.Call(function)):
            return last_name(function) == "fail"
    return False


def message_in(*nodes: ast.AST | None) -> str:
    """The first fixed text that the author gave as a reason."""
    for node in filter(None, nodes):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return node.value
        if not isinstance(node, ast.JoinedStr | ast.BinOp | ast.Attribute) and (
            found := message_in(*ast.iter_child_nodes(node))
        ):
            return found
    return ""


def needed_for(users: Iterable[ast.AST], module: list[ast.stmt]) -> list[ast.stmt]:
    """The module's statements that `users` depend on, in their order."""
    names = {name for user in users for name in read_names(user)}
    needed: list[ast.stmt] = []
    while more := [s for s in module if s not in needed and changed_names(s) & {*names, "*"}]:
        needed += more
        names.update(name for statement in more for name in read_names(statement))
    return [statement for statement in module if statement in needed]
