"""Wording that pages and terminals share."""

import re

from ..execution.protocol import Frame, Raised
from .results import GroupResult, Headline

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!e\.g\.)(?<!i\.e\.) (?![a-z])")

# Each status has a sign and a word, so that colour is never the only signal.
STATUS_LABELS = {
    "passed": ("✓", "Passed"),
    "failed": ("✗", "Not yet right"),
    "error": ("!", "Error"),
    "timeout": ("!", "Out of time"),
    "not_attempted": ("–", "Not attempted"),
    "grader_error": ("?", "Not graded yet"),
    "unclear": ("?", "Could not be read"),
    "needs_marking": ("…", "Awaits marking"),
}


def split_hint(hint: str) -> tuple[str, str]:
    """An author's first sentence, which is the headline, and the rest, which is the advice."""
    first, *rest = _SENTENCE_END.split(hint.strip(), maxsplit=1)
    return first, "".join(rest)


def adds_to(headline: Headline | None, sentence: str) -> bool:
    """Whether there is a sentence, and the headline has not said it already."""
    return bool(sentence) and not (headline and headline.text.endswith(sentence))


def fenced(code: str) -> str:
    """Python as a Markdown block, which no backticks in the code can end."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code}\n{fence}"


def write_points(points: float | None) -> str:
    return "–" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def write_score(score: float | None, max_score: float) -> str:
    return f"{write_points(score)} / {write_points(max_score)}"


def write_passed(group: GroupResult, verb: str = "") -> str:
    """Such as "3 of 4". A case that was never run counts as neither passed nor failed."""
    if group.not_run == group.total:
        return "not run"
    passed = f"{group.passed} of {group.total - group.not_run} {verb}".rstrip()
    counts = {"stopped": group.stopped, "not run": group.not_run}
    rest = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    return f"{passed} ({rest})" if rest else passed


def write_place(frame: Frame) -> str:
    cell = "" if frame.cell is None else f", cell {frame.cell}"
    function = "" if frame.function in ("", "<module>") else f", in {frame.function}"
    return f"{frame.file}{cell}, line {frame.line}{function}"


def write_error(raised: Raised) -> str:
    lines = [f"{write_place(frame)}\n    {frame.text.strip()}" for frame in raised.frames]
    return "\n".join([*lines, ": ".join(filter(None, [*raised.types[:1], raised.message]))])
