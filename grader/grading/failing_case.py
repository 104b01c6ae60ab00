"""The case that a report shows: its inputs, and the student's results beside the expected ones."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..course.suite import Case
from ..values import Difference, Rule, as_shown, compare
from ..values.description import DIGITS, GAP, LONGEST_TEXT, MOST_ITEMS, shorten, write_value
from ..values.rule import FREEDOMS
from .diagnosis.evidence import CaseAnswer
from .repeating import repeating_lines
from .results import FailingCase


def unanswered_case(case: Case) -> FailingCase:
    """The case with its inputs and expected values, and nothing of the student's."""

    def written() -> FailingCase:
        rules, pairs = case.contract.results, {n: (None, v) for n, v in case.expected.items()}
        right = {
            name: as_shown(rules[name], *pair, pairs)[1]
            for name, pair in pairs.items()
            if rules[name].weight
        }
        expected = {"raises": case.raises} if case.raises else _written(right)
        files = {name: _file_start(content) for name, content in case.call.files.items()}
        inputs = {**files, **_written(case.inputs)}
        shown = FailingCase(case.group, case.public, case.code, inputs, expected, {})
        return replace(shown, smallest=False, repeat=repeating_lines(case))

    return case.once("written", written)


def failing_case(answer: CaseAnswer, smallest: bool) -> FailingCase:
    case, outcome, verdict = answer.case, answer.outcome, answer.verdict
    shown = replace(
        unanswered_case(case),
        difference=verdict.first_difference,
        raised=outcome.raised,
        printed=shorten(outcome.printed),
        wrong=tuple(verdict.differences),
        smallest=smallest,
    )
    if not verdict.results:
        return (
            shown
            if outcome.raised
            else replace(shown, actual=_written({"returned": outcome.value}))
        )
    mine, right = answer.shown
    actual, expected = {}, {}
    for name in (name for name in mine if case.contract.results[name].weight):
        actual[name], expected[name] = _boxes(
            mine[name], right[name], verdict.differences.get(name)
        )
        expected[name] += _remark(case.contract.results[name], right[name], case.expected[name])
    return replace(shown, actual=actual, expected=expected)


def _remark(rule: Rule, shown: Any, original: Any) -> str:
    """A line for an expected value that is not the only right one."""
    if not rule.judges_value:
        return "\none right answer"
    free = "numbering" if rule.compare == "clustering" else FREEDOMS.get(rule.compare)
    moved = free and compare(Rule(), shown, original)
    return f"\n{free.removeprefix('the choice of ')} matched to yours" if free and moved else ""


def _boxes(mine: Any, right: Any, difference: Difference | None) -> list[str]:
    """Both values, with the digits and the entry that the sentence on their difference quotes."""
    texts = [
        write_value(value, difference.digits if difference else DIGITS) for value in (mine, right)
    ]
    if difference and difference.where:
        for side, entry in enumerate(difference.entries):
            if GAP in texts[side]:
                texts[side] += f"\n{difference.where} is {entry}"
    return texts


def _written(values: Mapping[str, Any]) -> dict[str, str]:
    return {name: write_value(value) for name, value in values.items()}


def _file_start(content: bytes) -> str:
    if b"\0" in content:
        return f"{len(content)} bytes"
    lines = content[: 4 * LONGEST_TEXT].decode(errors="replace").splitlines()
    return shorten("\n".join(lines[:MOST_ITEMS] + [GAP] * (len(lines) > MOST_ITEMS)))
