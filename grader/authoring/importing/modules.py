"""Marking the solutions in a solution module, so that students can be handed the rest."""

import ast
from collections.abc import Collection, Iterator

from ...execution.loading.names import FUNCTIONS, IMPORTS, bound_names, read_names


def with_markers(text: str, tested: Collection[str]) -> str:
    """Tested functions keep their headers and docstrings. All else but imports is withheld."""
    if "BEGIN SOLUTION" in text:
        return text
    module, lines = ast.parse(text), text.split("\n")
    headers = (p.args for p in ast.walk(module) if isinstance(p, FUNCTIONS))
    kept = {name for header in headers for name in read_names(header)}
    body = module.body[ast.get_docstring(module) is not None :]
    spans = [span for statement in body for span in _spans(statement, tested, kept)]
    for first, last, lead in reversed(spans):
        line, decorators = lines[first.lineno - 1], getattr(first, "decorator_list", ())
        start = min(each.lineno for each in (first, *decorators)) - 1
        indent, stop = line[: len(line) - len(line.lstrip())], last.end_lineno or last.lineno
        solution = lines[start:stop]
        if header := line.encode()[: first.col_offset].decode().rstrip():
            # The body shares its header's line.
            lead, indent = f"{header}\n", f"{indent}    "
            solution[0] = indent + line[len(header) :].lstrip()
        # Comments above a solution often give it away.
        while start and lines[start - 1].lstrip().startswith("#") and not lead:
            start -= 1
            solution.insert(0, lines[start])
        prompt = "" if indent else " NO PROMPT"
        lines[start:stop] = [
            f"{lead}{indent}### BEGIN SOLUTION{prompt}",
            *solution,
            f"{indent}### END SOLUTION",
        ]
    return "\n".join(lines)


def _spans(
    statement: ast.stmt, tested: Collection[str], kept: Collection[str]
) -> Iterator[tuple[ast.stmt, ast.stmt, str]]:
    """The first and last statement of each solution, and the lines to put above it."""
    names = bound_names(statement)
    is_tested = any(name in tested for name in names)
    if isinstance(statement, IMPORTS) or any(name in kept for name in names):
        return
    if isinstance(statement, ast.ClassDef) and is_tested:
        for method in statement.body:
            if isinstance(method, FUNCTIONS):
                yield from _spans(method, [method.name], ())
    elif isinstance(statement, FUNCTIONS) and is_tested:
        if body := statement.body[ast.get_docstring(statement) is not None :]:
            yield body[0], body[-1], ""
    else:
        blanks = "".join(f"{name} = ...\n" for name in sorted(names) if name in tested)
        yield statement, statement, blanks
