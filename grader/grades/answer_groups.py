"""Which answers are alike, kept as a line of JSON an item so that a class is listed quickly."""

import ast
import hashlib
import io
import json
import tokenize
import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from ..execution.loading.names import DEFINITIONS
from ..grading.results import ExerciseResult, Item, QuestionResult
from ..grading.reviews import FENCED_CODE
from .grades import Grade
from .outcomes import failure_of

State = Literal["waiting", "marked", "automatic"]


class AnswerSummary(NamedTuple):
    """Answers with one `same` differ only in names and spacing. Empty keys match nothing.

    Those with one `failure` fail in the same way, which `cause` says in words.
    """

    item: str
    state: State
    score: float | None
    same: str
    failure: str
    cause: str


def summary_text(grade: Grade) -> str:
    raw = {item.id: item for item in grade.attempt.result.items}
    touched = {each.item for each in grade.attempt.adjustments}
    lines = []
    for item in grade.result.items:
        state: State = "marked" if item.id in touched else "automatic"
        state = "waiting" if item.status == "needs_marking" else state
        tested = raw.get(getattr(item, "exercise", ""), raw[item.id])
        summary = AnswerSummary(item.id, state, item.score, _same(raw[item.id]), *_failure(tested))
        lines.append(json.dumps(summary) + "\n")
    return "".join(lines)


def summary_of(text: str, item: str) -> AnswerSummary | None:
    """None if the student was not given the item."""
    start = text.find(_line_start(item))
    return _parsed(text[start : text.index("\n", start)]) if start >= 0 else None


def count(texts: Iterable[str], item: str, state: State) -> int:
    start = f'{_line_start(item)}"{state}"'
    return sum(start in text for text in texts)


def code_form(code: str) -> str:
    """The same for code that differs only in its own names and its spacing."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(code)
            tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))
        comments = [each.string[1:].split() for each in tokens if each.type == tokenize.COMMENT]
        return repr((ast.dump(_renamed(tree)), comments))
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        return code


@lru_cache(256)
def _line_start(item: str) -> str:
    return f"[{json.dumps(item)}, "


@lru_cache(4096)
def _parsed(line: str) -> AnswerSummary:
    return AnswerSummary(*json.loads(line))


def _same(item: Item) -> str:
    if not isinstance(item, QuestionResult) or item.status != "needs_marking" or item.staff_message:
        return ""
    return _digest(_form(item.answer, bool(item.exercise)), item.images_digest, item.score)


@lru_cache(256)
def _form(answer: str, is_code: bool) -> str:
    if is_code:
        return code_form(answer)
    parts = enumerate(FENCED_CODE.split(answer))
    return repr([code_form(part) if index % 2 else part.split() for index, part in parts])


def _failure(item: Item) -> tuple[str, str]:
    """A wrong result that has no explanation is like another only if the outputs are the same."""
    if item.status in ("passed", "needs_marking", "not_attempted"):
        return "", ""
    evidence: object = item.mistake
    if isinstance(item, ExerciseResult) and not evidence:
        is_explained = not item.headline or item.headline.kind != "difference"
        evidence = is_explained or item.wrong_outputs
    cause = failure_of(item)
    return (_digest(cause, evidence, item.score) if evidence else ""), cause


def _renamed(tree: ast.Module) -> ast.Module:
    """Number the names that the code binds, in the order in which they first appear."""
    nodes = list(ast.walk(tree))
    defined = {node.name for node in nodes if isinstance(node, DEFINITIONS)}
    own = defined | {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    calls = (n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") in defined)
    keywords = {keyword for call in calls for keyword in call.keywords}
    numbers: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, (ast.Name, ast.arg, *DEFINITIONS)) or node in keywords:
            field = next(each for each in ("id", "arg", "name") if each in node._fields)
            if (name := getattr(node, field)) in own:
                setattr(node, field, numbers.setdefault(name, str(len(numbers))))
    return tree


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
