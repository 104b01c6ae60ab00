"""A run's summary as plain text."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..grades.statistics import ClassStatistics
from ..grading.results import Item, QuestionResult
from ..grading.words import STATUS_LABELS, write_points, write_score
from ..values.markup import printable
from .concerns import NOT_ON_ROSTER
from .folder_course import describe_course
from .summary import Summary

_MOST_LISTED = 10
_BAR_WIDTH = 30
_WIDEST = 300


def class_text(summary: Summary) -> str:
    given = summary.given
    one = _student(summary, given[0]) if len(given) == 1 else ()
    if one and len(summary.scores) == 1:
        return _joined(
            [*one, *_attention(summary), *_changes(summary), *_notes(summary), _course(summary)]
        )
    overview = (*_counts(summary), *(() if one else _distribution(summary.statistics)))
    rest = (*_attention(summary), *_changes(summary), *_notes(summary), *_files(summary))
    return _joined([*one, *overview, *rest])


def adjustment_text(summary: Summary, *, brief: bool) -> str:
    changes = list(_changes(summary)) or ["No final score changed."]
    if not brief:
        return _joined([*changes, *_attention(summary), *_notes(summary), *_files(summary)])
    return _joined([*changes, *_notes(summary), *_causes(summary)])


def refresh_text(summary: Summary) -> str:
    """For a command that brings the folder up to date on its way. Empty if all is well."""
    return _joined([*_changes(summary), *_notes(summary), *_causes(summary)])


def _causes(summary: Summary) -> Iterator[str]:
    if summary.concerns:
        yield "\nStill on the staff page"
    yield from (f"  {_one_line(cause)} ({len(who)})" for cause, who in summary.concerns.items())


def _course(summary: Summary) -> str:
    return f"\nGraded with {describe_course(summary.state.grader.assignment.course.root)}."


def _joined(lines: Sequence[str]) -> str:
    return printable("\n".join(lines).strip("\n"))


def _one_line(text: str) -> str:
    """A student's text cannot pass for a line of ours, or flood the screen."""
    line = " ".join(text.split())
    return line if len(line) <= _WIDEST else f"{line[:_WIDEST]}…"


def _student(summary: Summary, student: str) -> list[str]:
    grade, label = summary.grade(student), summary.state.entry(student).label
    result = grade.result
    lines = [f"{_one_line(label)}: {write_score(grade.score, result.max_score)}"]
    width = max((len(item.title) for item in result.items), default=0)
    for item in result.items:
        (sign, word), score = STATUS_LABELS[item.status], write_score(item.score, item.max_score)
        lines.append(f"  {sign} {item.title:<{width}}  {score:>10}  {word}")
        lines += [f"      {_one_line(text)}" for text in _feedback(item) if text]
    lines += [f"  {_one_line(text)}" for text in (*grade.reasons, *result.notes)]
    return [*lines, f"Report: {_shown(summary.report(student))}", ""]


def _feedback(item: Item) -> tuple[str, ...]:
    if isinstance(item, QuestionResult):
        return (item.feedback,) if item.status != "passed" else ()
    return (item.headline.text, item.headline.advice) if item.headline else ()


def _counts(summary: Summary) -> Iterator[str]:
    total, given, graded = len(summary.scores), len(summary.given), len(summary.graded)
    parts = {"graded now": graded, "unchanged": given - graded, "from earlier runs": total - given}
    counts = ", ".join(f"{count} {words}" for words, count in parts.items() if count)
    unknown = len(summary.concerns.get(NOT_ON_ROSTER, ()))
    title, extra = summary.state.grader.assignment.spec.title, f", {unknown} not on the roster"
    yield f"{title}: {total} submissions ({counts}){extra if unknown else ''}"


def _distribution(statistics: ClassStatistics | None) -> Iterator[str]:
    if not statistics or not (spread := statistics.spread()):
        return
    figures = ", ".join(f"{name.lower()} {write_points(value)}" for name, value in spread.items())
    yield f"Out of {write_points(statistics.max_score)}: {figures}\n"
    bands = statistics.bands()
    tallest = max(count for _, count in bands)
    for label, count in bands:
        yield f"  {label:>7}  {count:>5}  {'#' * -(-count * _BAR_WIDTH // tallest)}".rstrip()
    yield ""
    width = max(len(item.title) for item in statistics.items.values())
    for item in statistics.items.values():
        yield f"  {item.title:<{width}}  {item.passed} of {item.students} passed"


def _attention(summary: Summary) -> Iterator[str]:
    for cause, lines in summary.concerns.items():
        yield f"\n{_one_line(cause)} ({len(lines)})"
        yield from _listed(lines, summary.state.folder.staff_page)


def _changes(summary: Summary) -> Iterator[str]:
    if changes := summary.changes:
        lower = sum(each.is_lower and each.after is not None for each in changes)
        yield f"\nChanged scores ({len(changes)}, of which {lower} lower)"
        lines = [
            f"{summary.state.entry(each.student).label}: {each.written(' -> ')}" for each in changes
        ]
        yield from _listed(lines, summary.state.folder.changes)


def _notes(summary: Summary) -> Iterator[str]:
    if summary.notes:
        yield "\nNotes"
        yield from (f"  {_one_line(note)}" for note in summary.notes)


def _files(summary: Summary) -> Iterator[str]:
    folder = summary.state.folder
    yield _course(summary)
    yield f"Staff page: {_shown(folder.staff_page)}"
    yield f"Grades:     {_shown(folder.grades)}"
    yield f"Feedback:   {_shown(folder.feedback)}"


def _listed(lines: Sequence[str], whole: Path) -> Iterator[str]:
    yield from (f"  {_one_line(line)}" for line in lines[:_MOST_LISTED])
    if len(lines) > _MOST_LISTED:
        yield f"  and {len(lines) - _MOST_LISTED} more, in {whole.name}"


def _shown(path: Path) -> str:
    return str(path).removeprefix(f"{Path.cwd()}{os.sep}")
