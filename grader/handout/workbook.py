"""The script and the notebook in which a student works."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import indent

from ..course.course import Assignment
from ..course.exercise import Exercise
from ..course.exercise_spec import FunctionSpec
from ..course.images import without_images
from ..course.notebooks.writing import new_cell, notebook_text
from ..course.signature import parse_signature
from ..values.markup import printable
from .sheet import HandoutCell, Problem, Sheet, examples_of

IMPORTS = "import numpy as np"
FOR_STAFF = "SOLUTIONS: for staff only."


def question_cells(assignment: Assignment, student: str | None) -> Sequence[HandoutCell]:
    if not assignment.spec.questions:
        return ()
    from .questions import handout_cells

    return handout_cells(assignment, student)


def script(sheet: Sheet, questions: Sequence[HandoutCell], solutions: Mapping[str, str]) -> str:
    """`solutions` is empty, or holds each exercise's code by id."""
    advice = "Fill in each function, and keep its name. Check your work with: python check.py"
    lead = [f"{sheet.title} ({sheet.worth})", sheet.introduction, advice if sheet.problems else ""]
    header = _docstring("\n\n".join(filter(None, [FOR_STAFF * bool(solutions), *lead])))
    blocks = [f"{header}\n\n{IMPORTS}"]
    for number, problem in enumerate(sheet.problems, 1):
        code = solutions.get(problem.exercise.id) or "\n\n\n".join(script_stubs(problem))
        blocks.append(f"{_comment(_heading(number, problem))}\n{code}")
    slots = (text if kind == "code" else _comment(text) for kind, text in questions)
    text = "\n\n\n".join([*blocks, "\n\n".join(slots)]).rstrip() + "\n"
    return without_images(text, "the handout's .html file")


def notebook(
    sheet: Sheet, questions: Sequence[HandoutCell], solutions: Mapping[str, str], setup: str
) -> str:
    """`setup` is the code that brings in `check`."""
    warning = f"**{FOR_STAFF}**" * bool(solutions)
    lead = [f"# {sheet.title} ({sheet.worth})", warning, sheet.introduction]
    cells: list[HandoutCell] = [("markdown", "\n\n".join(filter(None, lead)))]
    cells += [("code", setup), ("code", IMPORTS)] if sheet.problems else []
    cells += problem_cells(sheet.problems, solutions)
    # Ids that do not change keep a rebuilt notebook the same, byte for byte.
    numbered = enumerate([*cells, *questions], 1)
    made = (new_cell(kind, text, f"cell-{number}") for number, (kind, text) in numbered)
    return notebook_text(made, language_info={"name": "python"})


def problem_cells(problems: Sequence[Problem], solutions: Mapping[str, str]) -> list[HandoutCell]:
    cells: list[HandoutCell] = []
    for number, problem in enumerate(problems, 1):
        solution = solutions.get(problem.exercise.id)
        cells.append(("markdown", f"## {_heading(number, problem)}\n\n{problem.markdown}"))
        cells += [("code", code) for code in ([solution] if solution else notebook_stubs(problem))]
        cells.append(("code", f"check({check_arguments(problem.exercise)})"))
    return cells


def check_arguments(exercise: Exercise) -> str:
    """A variable goes by its name, since its value could be any other's too."""
    names = exercise.definitions
    return ", ".join(f'"{name}"' if name in exercise.variables else name for name in names)


def script_stubs(problem: Problem) -> Iterator[str]:
    first = next(iter(problem.exercise.definitions))
    for name in problem.exercise.definitions:
        statement = problem.statement if name == first else f"The task is in `{first}`, above."
        parts = [part for part in problem.exercise.parts if part.trial.uses[-1] == name]
        examples = [example for part in parts for example in examples_of(part)]
        heading = ["Examples:"] if examples else []
        lines = "\n\n".join([_summary(problem, name), statement, *heading, *examples]).splitlines()
        yield _stub(problem, name, "\n".join(line for line in lines if not line.startswith("```")))


def notebook_stubs(problem: Problem) -> Iterator[str]:
    return (_stub(problem, name, _summary(problem, name)) for name in problem.exercise.definitions)


def _heading(number: int, problem: Problem) -> str:
    return f"{number}. {problem.title}" + (f" ({problem.worth})" if problem.worth else "")


def _summary(problem: Problem, function: str) -> str:
    """Only where the function is called as it stands are the results its own."""
    called = (
        part
        for part in problem.exercise.parts
        if part.trial.uses == (function,) and not part.trial.body
    )
    names = next((list(part.spec.returns) for part in called), ["result"])
    results = names[0] if len(names) == 1 else f"({', '.join(names)})"
    stop = "" if problem.title.endswith(("?", "!", ".")) else "."
    return (
        f"{problem.title}{stop}" if results == "result" else f"{problem.title}: return {results}."
    )


def _stub(problem: Problem, name: str, description: str) -> str:
    exercise = problem.exercise
    if name in exercise.variables:
        return f"{_comment(description.strip())}\n{name} = ..."
    signature = exercise.definitions[name]
    if name in exercise.functions:
        return _function(signature, _docstring(description))
    specs = [part.spec for part in exercise.parts if part.spec.class_ == signature]
    return _class(signature, specs, _docstring(description))


def _function(signature: str, *lines: str) -> str:
    return f"def {signature}:\n" + indent("\n".join([*lines, "raise NotImplementedError"]), "    ")


def _class(signature: str, specs: Sequence[FunctionSpec], docstring: str) -> str:
    name, base = parse_signature(signature).name, next((s.base for s in specs if s.base), "")
    methods = dict.fromkeys(method for spec in specs for method in spec.methods)
    headers = (
        text.replace("(", "(self, ", 1).replace("(self, )", "(self)")
        for text in [signature.replace(name, "__init__", 1), *methods]
    )
    body = indent("\n\n".join([docstring, *map(_function, headers)]), "    ")
    lead = f"import {base.rpartition('.')[0]}\n\n\n" if "." in base else ""
    return f"{lead}class {name}{f'({base})' if base else ''}:\n{body}"


def _docstring(text: str) -> str:
    """Raw where it holds LaTeX. The text never ends in a quote or a backslash."""
    text = printable(text).replace('"""', "'''")
    raw, end = "r" * ("\\" in text), "\n" * ("\n" in text)
    return f'{raw}"""{text}{end}"""'


def _comment(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in printable(text).splitlines())
