"""Reading an otter-grader master notebook, whose marker cells enclose each question's parts.

A marker is a raw cell, or an `otter` fence in Markdown. Older masters instead have a
`BEGIN QUESTION` fence in the prompt, and tests that start with `# TEST`.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from ...course.notebooks import markers, syntax
from ...course.notebooks.outline import Test
from ...course.notebooks.probes import tidy_output
from ...course.notebooks.sources import ANSWER_TAG, SOLUTION_TAG
from ...errors import GraderError
from ...execution.submission.notebooks import cell_text
from .imported import ImportedExercise, ImportedQuestion, ImportedSource

_MARKER = re.compile(
    r"#?\s*(?:(begin|end)\s+(question|prompt|solution|tests|assignment)|(assignment)\s+config)\b",
    re.IGNORECASE,
)
_FENCE = re.compile(
    r"^[ \t]*```(?:otter[ \t]*\n|[ \t]*\n(?=BEGIN (?:QUESTION|ASSIGNMENT)))(.*?)^[ \t]*```[ \t]*$",
    re.MULTILINE | re.DOTALL,
)
_IGNORED_CELL = re.compile(r"#+\s*ignore\b", re.IGNORECASE)
_OLD_TEST = re.compile(r"#+\s*(hidden\s+)?test\b", re.IGNORECASE)
_HIDDEN_TEST = re.compile(r"\s*#.*\bhidden\b", re.IGNORECASE)
_OLD_SOLUTION = re.compile(r"\s*(<strong>|\*\*)solution:?(</strong>|\*\*)", re.IGNORECASE)
_TEST_CONFIG = re.compile(
    r"\A[^\n]*BEGIN\s*TEST\s*CONFIG[^\n]*\n(.*?)^[^\n]*END\s*TEST\s*CONFIG[^\n]*\n?",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_RESPONSE = "_Type your answer here, replacing this text._"


@dataclass
class _Question:
    name: str
    config: dict[str, Any]
    id: str
    where: str
    is_old_style: bool
    tests: list[tuple[Test, float | None]] = field(default_factory=list)
    prompt: list[str] = field(default_factory=list)
    has_solution: bool = False
    has_response: bool = False

    @property
    def is_manual(self) -> bool:
        return bool(self.config.get("manual"))

    @property
    def answer_id(self) -> str:
        return f"{self.id}-marked" if self.tests else self.id

    def as_question(self) -> ImportedQuestion:
        """Its part that is marked by hand, which has the points only if there are no tests."""
        points = self.config.get("points")
        worth = float(points) if isinstance(points, int | float) and not self.tests else 0
        return ImportedQuestion(self.answer_id, self.name, worth, "\n\n".join(self.prompt))

    def as_exercise(self) -> ImportedExercise:
        weights = _weights(self)
        tests = [replace(test, weight=w) for (test, _), w in zip(self.tests, weights, strict=True)]
        total, all_or_nothing = round(sum(weights), 6), bool(self.config.get("all_or_nothing"))
        return ImportedExercise(self.id, self.name, total, tests, self.where, all_or_nothing)


def is_otter(notebook: Any) -> bool:
    cells = (cell for original in notebook["cells"] for cell in _with_fences_split(original))
    return any(
        cell["cell_type"] == "raw" and _MARKER.match(cell_text(cell).lstrip()) for cell in cells
    )


def read_otter(notebook: Any, source: ImportedSource, prefix: str) -> None:
    source.markers = "otter"
    reader = _MasterReader(source, prefix)
    for number, original in enumerate(notebook["cells"], 1):
        reader.where = f"{source.origin.name}, cell {number}"
        try:
            for cell in _with_fences_split(original):
                reader.read(cell)
        except (ValueError, TypeError, yaml.YAMLError) as error:
            raise GraderError(f"{reader.where}: {error}. Nothing was imported.") from None
    reader.end_question()


class _MasterReader:
    def __init__(self, source: ImportedSource, prefix: str) -> None:
        self.where = ""
        self._source, self._prefix = source, prefix
        self._question: _Question | None = None
        self._block = ""
        self._answers: list[dict[str, Any]] = []
        self._uses_doctests = True

    def read(self, cell: Any) -> None:
        kind, text, question = cell["cell_type"], cell_text(cell), self._question
        if kind != "markdown" and _IGNORED_CELL.match(text):
            return
        if kind == "raw" and (marker := _MARKER.match(text.lstrip())):
            self._read_marker(marker, text.lstrip())
            return
        is_old_test = question and question.is_old_style and _OLD_TEST.match(text)
        if question and kind == "code" and (self._block == "tests" or is_old_test):
            self._read_test(question, cell)
            return
        if question and question.is_old_style and (question.tests or question.has_solution):
            self.end_question()
        self._read_ordinary(cell, _without_ignored(text))

    def _read_marker(self, marker: re.Match[str], text: str) -> None:
        edge, block = (marker[1] or "begin").lower(), (marker[2] or marker[3]).lower()
        if block == "assignment":
            self._configure(_config(text.partition("\n")[2]))
        elif block == "question":
            self.end_question()
            if edge == "begin":
                config = _config(text.partition("\n")[2])
                if "name" not in config:
                    raise ValueError("the question has no `name`")
                name = str(config["name"])
                id, is_old_style = self._source.new_id(self._prefix, name), not text.startswith("#")
                self._question = _Question(name, config, id, self.where, is_old_style)
                self._question.prompt += [self._source.text_above()] * is_old_style
        elif self._question is None:
            raise ValueError(f"`{marker[0]}` is outside any question")
        else:
            self._block = block if edge == "begin" else ""

    def _read_ordinary(self, cell: Any, text: str) -> None:
        kind, question, source = cell["cell_type"], self._question, self._source
        is_old_style = question and question.is_old_style
        is_old_answer = is_old_style and (kind == "code" or _OLD_SOLUTION.match(text))
        is_solution = self._block == "solution" or bool(is_old_answer)
        # This raises for markers that do not pair up, while the cell can still be named.
        markers.as_handed(text, kind == "code", "otter")
        if question and is_solution:
            question.has_solution = True
        elif question and kind == "markdown" and not self._block:
            question.prompt.append(text)
        is_included = "otter_include" in cell.get("metadata", {}).get("tags", [])
        is_withheld = is_solution and kind != "code" and not is_included
        if question and is_withheld and question.is_manual and not question.has_response:
            self._answers.append(source.add_cell("markdown", _RESPONSE))
        tags = [SOLUTION_TAG] if is_withheld else []
        added = source.add_cell(kind, text, cell.get("id", ""), tags, cell.get("attachments"))
        if question and (is_solution or self._block == "prompt"):
            self._answers += [] if is_withheld else [added]
            question.has_response |= kind != "code"

    def _read_test(self, question: _Question, cell: Any) -> None:
        text = cell_text(cell)
        first, _, rest = text.partition("\n")
        is_hidden = bool(_HIDDEN_TEST.match(first))
        text = rest if is_hidden or (question.is_old_style and _OLD_TEST.match(first)) else text
        config: dict[str, Any] = {}
        if found := _TEST_CONFIG.match(text):
            config, text = _config(found[1]), text[found.end() :]
        hint = str(config.get("failure_message") or _leading_comment(text))
        is_hidden = bool(config.get("hidden", is_hidden))
        test = Test(text.strip("\n") or "pass", is_hidden, isolated=True, hint=hint)
        test = _as_doctest(test, cell.get("outputs", [])) if self._uses_doctests else _as_call(test)
        points = config.get("points")
        question.tests.append((test, None if points is None else float(points)))

    def end_question(self) -> None:
        question, source, answers = self._question, self._source, self._answers
        self._question, self._block, self._answers = None, "", []
        if question is None:
            return
        if question.is_manual:
            for cell in answers:
                cell["metadata"].setdefault("tags", []).append(ANSWER_TAG + question.answer_id)
            source.questions.append(question.as_question())
        if question.tests:
            source.exercises.append(question.as_exercise())
            source.add_cell("code", f'check("{question.id}")', question.name)
        elif not question.is_manual:
            note = f"{question.where}: `{question.name}` has no tests, and so no points."
            source.notes.append(note)

    def _configure(self, config: dict[str, Any]) -> None:
        source = self._source
        if config.get("config_file"):
            path = source.origin.parent / str(config["config_file"])
            if path.is_file():
                config = _config(path.read_text("utf-8-sig", errors="replace")) | config
            else:
                self._note(f"its config_file, {config['config_file']}, is not there")
        generate, seed, tests = (
            each if isinstance(each := config.get(key), dict) else {}
            for key in ("generate", "seed", "tests")
        )
        self._uses_doctests = bool(tests.get("ok_format", True))
        if seed.get("variable"):
            source.settings.update(
                seed=seed.get("autograder_value"), seed_variable=seed["variable"]
            )
        elif generate.get("seed") is not None:
            source.settings |= {k: generate[k] for k in ("seed", "seed_variable") if k in generate}
        given, hidden = ([*map(str, config.get(k) or ())] for k in ("files", "autograder_files"))
        source.listed_files += given + hidden
        source.withheld_files = hidden or source.withheld_files
        for key in ("plugins", "score_threshold", "points_possible"):
            if config.get(key) or generate.get(key):
                self._note(f"`{key}` has no counterpart here, and is left out")

    def _note(self, text: str) -> None:
        self._source.notes.append(f"{self.where}: {text}.")


def _with_fences_split(cell: Any) -> Iterator[Any]:
    """Each fenced marker becomes a raw cell, between the Markdown around it."""
    parts = _FENCE.split(cell_text(cell)) if cell["cell_type"] == "markdown" else []
    if len(parts) < 2:
        yield cell
        return
    for place, part in enumerate(parts):
        if part.strip():
            kind = "raw" if place % 2 else "markdown"
            yield {**cell, "cell_type": kind, "source": part.strip("\n")}


def _config(text: str) -> dict[str, Any]:
    config = yaml.safe_load(text) or {}
    if not isinstance(config, dict):
        raise ValueError("expected `key: value` lines")
    return config


def _without_ignored(text: str) -> str:
    lines = markers.without(text, "IGNORE").split("\n")
    return "\n".join(line for line in lines if not line.rstrip().endswith("# IGNORE"))


def _leading_comment(text: str) -> str:
    """Otter shows a failing test's source, so authors put their advice above it."""
    comment = re.match(r"(\s*#[^\n]*\n)*", text)
    return " ".join(re.sub(r"(?m)^\s*#", "", comment[0] if comment else "").split())


def _as_doctest(test: Test, outputs: list[Any]) -> Test:
    """The cell's stored output is the expectation. `True` becomes an assertion."""
    printed = "".join("".join(o.get("text", "")) for o in outputs if o.get("name") == "stdout")
    results = (o.get("data", {}) for o in outputs if o.get("output_type") == "execute_result")
    shown = "".join("".join(data.get("text/plain", "")) for data in results)
    test = replace(test, prints=printed or None)
    if not (last := syntax.last_expression(test.code)):
        return test
    is_condition = isinstance(last.value, ast.BoolOp) or syntax.compares(last.value)
    truth = tidy_output(shown) if outputs else "True" * is_condition
    if truth in ("True", "False") and last.col_offset == 0:
        text = ast.get_source_segment(test.code, last) or ast.unparse(last)
        forms = {"True": text, "False": f"not ({text})"}
        condition = forms[truth] if is_condition else f"({text}) == {truth}"
        above = test.code.split("\n")[: last.lineno - 1]
        return replace(test, code="\n".join([*above, f"assert {condition}"]))
    return test if syntax.gives_no_value(last.value) and not shown else replace(test, shows=shown)


def _as_call(test: Test) -> Test:
    """A test function is called with the notebook's values for its parameters."""
    match syntax.statements_of(test.code):
        case [ast.FunctionDef() as function, *_]:
            names = [each.arg for each in function.args.args]
            arguments = ", ".join("globals()" if name == "env" else name for name in names)
            lines = test.code.split("\n")[: function.end_lineno]
            return replace(test, code="\n".join([*lines, "", f"{function.name}({arguments})"]))
    return test


def _weights(question: _Question) -> list[float]:
    """Each test's points. Those that name none share what is left of the question's."""
    total, named = question.config.get("points"), [points for _, points in question.tests]
    if isinstance(total, dict):
        total = total.get("each", 1) * len(named)
    if isinstance(total, list):
        if len(total) != len(named):
            raise GraderError(f"{question.where}: expected a number in `points` for each test.")
        return list(map(float, total))
    given = sum(points or 0 for points in named)
    left = max(0, (float(total) if total is not None else given or 1) - given)
    return [left / named.count(None) if points is None else points for points in named]
