"""The last look at a handout, for anything that students must not have."""

import ast
import json
import pickle
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from ..course.exercise import Exercise
from ..course.suite import Suite
from ..errors import CourseError
from .kit import pickles
from .suites import call_key

# Counted without spaces. Anything shorter turns up by chance.
_TELLING_BODY, _TELLING_PASSAGE, _TELLING_SECRET = 16, 60, 12
_LINES_IN_A_PASSAGE = 3


def refuse_leaks(files: Mapping[str, bytes], exercises: Sequence[Exercise], secret: str) -> None:
    telltales = {text: what for each in exercises for text, what in _telltales(each).items()}
    if len(secret) >= _TELLING_SECRET:
        telltales[_squeezed(secret)] = "the course secret"
    for name, content in files.items():
        text = _squeezed(_text_of(name, content))
        for telltale, what in telltales.items():
            if telltale in text:
                raise CourseError(
                    f"The handout's {name} would hold {what}, so nothing was written. "
                    "Take it out of the statement, check or data file that has it."
                )


def refuse_hidden_cases(suite: Suite, hidden: set[bytes]) -> None:
    if any(call_key(case) in hidden for case in suite.cases if not case.fixed):
        raise CourseError(
            f"The handout would hold a hidden case of `{suite.id}`, so nothing was written."
        )


def refuse_reference_objects(suite: Suite, exercise: Exercise) -> None:
    """A function or class of the reference could not be loaded without its source."""
    try:
        is_data = exercise.reference.module.__name__.encode() not in pickles.dumps(suite)
    except (pickle.PicklingError, AttributeError, TypeError):
        is_data = False
    if not is_data:
        raise CourseError(
            f"{exercise.document.name}: a case holds a function or object of the course's own, "
            "which a handout cannot carry. Give checks and properties plain data."
        )


def _text_of(name: str, content: bytes) -> str:
    if name.endswith(".ipynb"):
        return "".join(line for cell in json.loads(content)["cells"] for line in cell["source"])
    return content.decode(errors="ignore")


def _squeezed(text: str) -> str:
    return re.sub(r"\s", "", text)


@lru_cache(maxsize=128)
def _telltales(exercise: Exercise) -> dict[str, str]:
    """Worked out once for a whole class list."""
    return dict(_passages(exercise))


def _passages(exercise: Exercise) -> Iterator[tuple[str, str]]:
    """Of solutions and mistakes. A helper is not one, as a statement may hand it out."""
    reference = exercise.reference
    variants = [*reference.alternatives, *reference.mistakes]
    names = {*reference.solutions, *(variant.name for variant in variants)}
    lines = reference.source.split("\n")
    for function in _functions(ast.parse(reference.source).body, names):
        what = f"the source of `{function.name}` (reference/{exercise.id}.py:{function.lineno})"
        body = function.body[ast.get_docstring(function) is not None :]
        as_typed = [line for step in body for line in lines[step.lineno - 1 : step.end_lineno]]
        for code in ("\n".join(as_typed), "\n".join(map(ast.unparse, body))):
            yield from ((passage, what) for passage in _telling(code, function))


def _functions(body: list[ast.stmt], names: set[str]) -> Iterator[ast.FunctionDef]:
    """The functions with these names, and the methods of such classes."""
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in names:
            inner = node.body if isinstance(node, ast.ClassDef) else [node]
            yield from (each for each in inner if isinstance(each, ast.FunctionDef))


def _telling(code: str, function: ast.FunctionDef) -> Iterator[str]:
    whole = _squeezed(code)
    header = _squeezed(f"def {function.name}({ast.unparse(function.args)}):")
    yield whole if len(whole) >= _TELLING_BODY else header + whole
    lines = [_squeezed(line) for line in code.splitlines() if line.strip()]
    passages = ("".join(lines[i : i + _LINES_IN_A_PASSAGE]) for i in range(len(lines) - 2))
    yield from (passage for passage in passages if len(passage) >= _TELLING_PASSAGE)
