"""Lines that a student can paste to repeat a case."""

import ast
from collections.abc import Iterator, Mapping
from textwrap import indent
from typing import Any

from ..course.suite import Case
from ..execution.runtime.given_functions import GivenFunction
from ..values.source import write_source

LARGEST_CASE = 1 << 18
_DRAWS_SHOWN = 50
_TOO_LARGE = "# The inputs of this case are too large to write out."


def repeating_lines(case: Case) -> str:
    """Lines that rebuild the inputs, run the trial, and print all that the case is judged on."""
    call = case.call
    if len(call.arguments) + sum(map(len, call.files.values())) > LARGEST_CASE:
        return _TOO_LARGE
    imports = {"import numpy as np"}
    lines = [*_file_lines(call.files, imports), *assignments(case.inputs, imports)]
    for name in case.most_calls:
        imports.add("from unittest.mock import Mock")
        lines.append(f"{name} = Mock(wraps={name})")
    if call.files and case.contract.variables:
        lines.append("# Run your work again from the top, and then:")
    elif not case.contract.variables:
        lines.append(f"np.random.seed({call.seed % 2**32})")
    if "import torch" in imports:
        lines.append(f"torch.manual_seed({call.seed})")
    lines += _trial_lines(case, imports)
    lines += [f'print("calls of {name}:", {name}.call_count)' for name in case.most_calls]
    lines += [f'print("{name} is now", {name})' for name in _watched(case)]
    if any("math." in line for line in lines):
        imports.add("import math")
    return "\n".join([*sorted(imports, key=lambda line: (line[0] == "f", line)), *lines])


def _trial_lines(case: Case, imports: set[str]) -> Iterator[str]:
    """The trial, and what it takes to see the draws, gradients or figure that are judged."""
    observe, inputs = case.call.trial.observe, list(case.inputs)
    body = case.call.trial.body or f"return {case.code}"
    yield from (f"{name}.requires_grad_(True)" for _, name in observe.gradients)
    if observe.draws:
        yield from _as_function(body, inputs, f"print([{{}} for _ in range({_DRAWS_SHOWN})])")
    elif observe.gradients:
        imports.add("import torch")
        yield from pastable(body, inputs, "result = {}")
        yield "print(result)"
        yield f"output = result{'[0]' * (observe.returned > 1)}"
        yield "count = output.numel()"
        yield "output.backward(torch.arange(1, count + 1).view_as(output) / count)"
        for _, name in observe.gradients:
            is_module = hasattr(case.inputs[name], "parameters")
            gradient = f"[p.grad for p in {name}.parameters()]" if is_module else f"{name}.grad"
            yield f'print("gradient for {name}:", {gradient})'
    else:
        yield from pastable(body, inputs, "print({})" if observe.returned else "{}")
    if observe.figure:
        imports.add("import matplotlib.pyplot as plt")
        yield "plt.show()"


def assignments(values: Mapping[str, Any], imports: set[str]) -> list[str]:
    """Statements that bind each name. A function comes after the values that it reads."""
    lines: list[str] = []
    for name, value in values.items():
        if isinstance(value, GivenFunction):
            lines += filter(None, [value.prelude.strip(), *assignments(value.values, imports)])
        source = value.source if isinstance(value, GivenFunction) else write_source(value, imports)
        lines.append(f"{name} = ({source}\n)" if "\n" in source else f"{name} = {source}")
    return list(dict.fromkeys(lines))


def pastable(body: str, inputs: list[str], show: str = "{}") -> list[str]:
    """A trial's lines in a form that runs outside a function, and ends by showing the results."""
    *first, last = ast.parse(body).body
    if isinstance(last, ast.Return) and last.value and not _needs_function(first, inputs):
        lines = body.splitlines()[: last.lineno - 1]
        results = ast.get_source_segment(body, last.value) or ""
        if not last.col_offset and "\n" not in results:
            return [*lines, show.format(results)]
    return _as_function(body, inputs, show)


def _as_function(body: str, inputs: list[str], show: str) -> list[str]:
    names = ", ".join(inputs)
    return [f"def trial({names}):", indent(body.rstrip(), "    "), show.format(f"trial({names})")]


def _needs_function(statements: list[ast.stmt], inputs: list[str]) -> bool:
    """Whether they return early, or would lose an input by binding its name anew."""
    outer = [each for each in statements if not isinstance(each, ast.FunctionDef | ast.ClassDef)]
    return any(isinstance(n, ast.Nonlocal) for each in statements for n in ast.walk(each)) or any(
        isinstance(node, ast.Return | ast.Yield)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id in inputs)
        for each in outer
        for node in ast.walk(each)
    )


def _watched(case: Case) -> Iterator[str]:
    for name, value in case.inputs.items():
        is_mutable = hasattr(value, "__setitem__") or isinstance(value, set)
        if is_mutable and name in case.contract.unchanged:
            yield name


def _file_lines(files: Mapping[str, bytes], imports: set[str]) -> Iterator[str]:
    for name, content in files.items():
        imports.add("from pathlib import Path")
        path, kept = f"Path({name!r})", f"Path({name + '.original'!r})"
        yield f"if {path}.exists() and not {kept}.exists():  # Rename it back afterwards."
        yield f"    {path}.rename({kept})"
        yield f"{path}.write_bytes({content!r})"
