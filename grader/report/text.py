"""One exercise's feedback as plain text, for terminals and for systems that take no HTML."""

from collections.abc import Iterator, Mapping
from textwrap import indent

from ..grading.results import ExerciseResult, FailingCase, Headline
from ..grading.words import adds_to, write_error, write_passed
from ..values.markup import printable

# Longer ones would flood a terminal, and are left to the HTML report.
_LONGEST_REPEAT = 5000


def feedback_text(result: ExerciseResult) -> str:
    """Everything below the exercise's heading."""
    return printable("\n".join(_lines(result)))


def _lines(result: ExerciseResult) -> Iterator[str]:
    if result.headline:
        yield from filter(None, (result.headline.text, result.headline.advice))
    if result.load_error:
        yield indent(write_error(result.load_error), "  ")
    yield from (f"Note: {note}" for note in result.notes)
    if result.case:
        yield from _case_lines(result.case, result.headline)
    for group in result.groups:
        if group.passed < group.total:
            yield f"{group.name}: {write_passed(group, 'passed')}"


def _case_lines(case: FailingCase, headline: Headline | None) -> Iterator[str]:
    call = "\n" + indent(case.call, "    ") if "\n" in case.call else f" {case.call}"
    yield f"{'Smallest' if case.smallest else 'A'} failing case:{call}"
    yield from _value_lines("input", case.inputs)
    yield from _value_lines("expected", case.expected)
    yield from _value_lines("your", case.actual)
    if adds_to(headline, case.difference):
        yield f"  First difference: {case.difference}"
    if case.raised:
        yield indent(write_error(case.raised), "  ")
    if case.printed:
        yield "  Your code printed:\n" + indent(case.printed.rstrip(), "    ")
    if 0 < len(case.repeat) <= _LONGEST_REPEAT:
        yield "  To repeat it, run:\n" + indent(case.repeat, "    ")


def _value_lines(label: str, values: Mapping[str, str]) -> Iterator[str]:
    for name, text in values.items():
        lead = f"  {label:<8} {name} = "
        yield lead + text.replace("\n", "\n" + " " * len(lead))
