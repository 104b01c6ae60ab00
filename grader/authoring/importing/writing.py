"""An imported assignment as the files of a course."""

import re
from collections.abc import Iterator
from dataclasses import MISSING, fields
from textwrap import indent

import yaml

from ...course.notebooks.outline import Test
from ...course.notebooks.sources import FOLDER
from ...course.notebooks.writing import notebook_text
from ..scaffold import yaml_file, yaml_scalar
from .imported import Imported, ImportedExercise, ImportedQuestion, ImportedSource

_IMAGE = re.compile(r"!\[[^\]]*\]\([^)]*\)|<img\b[^>]*>")
_FIT_FOR_A_BLOCK = re.compile(
    "[\t\n\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\U00010000-\U0010ffff]+"
)


def course_files(imported: Imported) -> dict[str, bytes]:
    texts = {f"assignments/{imported.id}.yaml": _assignment(imported)}
    files: dict[str, bytes] = {}
    for source in imported.sources:
        folder = f"{FOLDER}/{imported.id}"
        texts[f"{folder}/{source.name}"] = _source(source)
        files |= {f"{folder}/{name}": content for name, content in source.files.items()}
        texts |= {f"exercises/{each.id}.yaml": _exercise(each, source) for each in source.exercises}
        texts |= {f"question_bank/{each.id}.yaml": _question(each) for each in source.questions}
    return files | {name: text.encode(errors="replace") for name, text in texts.items()}


def _assignment(imported: Imported) -> str:
    sources = imported.sources
    names = " and ".join(f"`{source.name}`" for source in sources)
    lines = [
        _pair("title", imported.title),
        _pair("introduction", f"The tasks are in the handout's {names}."),
        "sources:",
    ]
    for source in sources:
        entry = {"file": f"{imported.id}/{source.name}", "markers": source.markers}
        text = yaml.safe_dump([entry | source.settings], sort_keys=False, allow_unicode=True)
        lines.append(indent(text, "  ").rstrip())
    exercises = [(each.id, each.points) for source in sources for each in source.exercises]
    questions = [(each.id, each.points) for source in sources for each in source.questions]
    for key, items in {"exercises": exercises, "questions": questions}.items():
        lines += [f"{key}:"] * bool(items)
        lines += [f"  - {{id: {yaml_scalar(id)}, points: {points:.10g}}}" for id, points in items]
    return yaml_file("assignment", [*lines, "reveal: everything  # or hints, groups, score"])


def _exercise(exercise: ImportedExercise, source: ImportedSource) -> str:
    lines = [_pair("title", exercise.title), _pair("statement", f"The task is in `{source.name}`.")]
    lines += ["all_or_nothing: true"] * exercise.all_or_nothing + ["tests:"]
    for index, test in enumerate(exercise.tests):
        first, *rest = _test(test, exercise.unsealed.get(index, ""))
        lines += [f"  - {indent(first, '    ').lstrip()}", *(indent(line, "    ") for line in rest)]
    return yaml_file("exercise", lines)


def _test(test: Test, unsealed: str) -> Iterator[str]:
    yield _pair("code", test.code.strip("\n") + "\n")
    for field in fields(test):
        value = getattr(test, field.name)
        if field.name == "sealed" and (unsealed or not value):
            yield f"sealed: false  # It runs beside the student's code, as {unsealed}."
        elif field.default is not MISSING and value != field.default:
            yield _pair(field.name, value)


def _question(question: ImportedQuestion) -> str:
    # In a question, `{{` would start an expression.
    prompt = re.sub(r"\{(?=\{)", "{ ", _IMAGE.sub("", question.prompt)).expandtabs(4).strip()
    return yaml_file(
        "question",
        [
            _pair("title", question.title),
            "kind: written",
            _pair("prompt", f"{prompt or question.title}\n"),
            "rubric:\n  The answer is right and complete.: 1",
            "# Students' reports show this. The model answer is in the assignment's notebook.",
            "solution: The course staff mark this by hand.",
        ],
    )


def _source(source: ImportedSource) -> str:
    if source.name.endswith(".py"):
        return str(source.cells[0]["source"])
    return notebook_text(source.cells)


def _pair(key: str, value: object) -> str:
    """A line of YAML, or a block for text that ends its line."""
    text = value if isinstance(value, str) else ""
    if text.endswith("\n") and text.strip() and _FIT_FOR_A_BLOCK.fullmatch(text):
        lines = "\n".join(line and f"  {line}" for line in text.rstrip("\n").split("\n"))
        return f"{key}: |{'2' * text[0].isspace()}\n{lines}"
    return f"{key}: {yaml_scalar(value)}"
