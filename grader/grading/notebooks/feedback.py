"""Explaining a failed test. Nothing of a hidden line's text goes into a result."""

import builtins
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from ...course.notebooks.conditions import Check
from ...course.suite import Case, Contract, Suite
from ...course.verdicts import judge_all
from ...execution.protocol import Call, Outcome, Task, Trial
from ...values import Rule
from ...values.codec import plain
from ...values.description import shorten, write_value
from ...values.snapshots import Foreign, TypeName
from ..diagnosis import diagnose
from ..diagnosis.evidence import CaseAnswer, Evidence
from ..failing_case import failing_case
from ..results import FailingCase, Headline
from .running import Reply
from .verdicts import TestVerdict, holds

_HIDDEN_TEST = "# a hidden test"
_FAILS_HIDDEN = "A hidden test fails."
_READ_AGAIN = "Read the task again, and try your answer on cases of your own."
_LONGEST_QUOTE = 120
_MOST_CASES = 20


def explain(
    verdict: TestVerdict, verdicts: Sequence[TestVerdict], group: str
) -> tuple[Headline, FailingCase]:
    """`verdicts` are the whole exercise's. A hidden case is `fixed`, so only staff see it."""
    check, is_hidden = verdict.failed, verdict.is_hidden
    if check is None:
        headline, case = _ended(verdict)
    else:
        found = None
        # The score is settled, and an odd value must not turn it into a fault of ours.
        with suppress(Exception):
            found = _difference(check, verdict.reply, verdicts)
        headline, case, check = found or (*_false(check, verdict.reply), check)
        case = replace(case, call=check.text, inputs=_written(check.inputs))
        if check.hint and not is_hidden:
            headline = replace(headline, advice=f"{check.hint.strip()} {headline.advice}".strip())
    case = replace(case, group=group, public=not is_hidden, fixed=is_hidden, smallest=False)
    if is_hidden:
        return headline, replace(case, call=_HIDDEN_TEST, inputs={})
    return headline, replace(case, printed=shorten(verdict.reply.printed))


def failed_unseen() -> Headline:
    """For a test that ran with its source beside the student's code, which may repeat it."""
    return Headline("difference", _FAILS_HIDDEN, _READ_AGAIN)


def _ended(verdict: TestVerdict) -> tuple[Headline, FailingCase]:
    reply, lines = verdict.reply, verdict.split.lines
    text = lines[reply.line].text if 0 <= reply.line < len(lines) else ""
    raised = None if reply.stop else reply.raised
    case = FailingCase("", True, text, {}, {}, {}, raised=raised)
    if reply.stop:
        return Headline("run", reply.stop.message), case
    if raised is None:
        return Headline("difference", "Your answer earns part of this test's points."), case
    kind = next((name for name in raised.types if hasattr(builtins, name)), "an error")
    if verdict.is_hidden:
        return Headline("run", f"A hidden test ends with {kind}.", _READ_AGAIN), case
    if kind == "AssertionError" and not raised.frames:
        return Headline("difference", f"The test fails at `{_quoted(text)}`."), case
    advice = "A cell above ended with the error shown below." if reply.earlier else ""
    if kind == "NameError" and not advice:
        advice = "Define that name above the test, spelt as the task spells it."
    cause = f"The test ends with {kind}."
    return Headline("run", f"{kind}: {_quoted(raised.message)}", advice, cause=cause), case


def _difference(
    check: Check, reply: Reply, verdicts: Sequence[TestVerdict]
) -> tuple[Headline, FailingCase, Check] | None:
    """The usual diagnosis, from this comparison and the others that call the same function."""
    related = [(check, reply)] + [
        (other, each.reply)
        for each in verdicts
        for other in each.split.checks
        if other is not check and other.is_hidden == check.is_hidden
        if other.called and other.called == check.called
    ]
    pairs = [(each, pair) for each, own in related[:_MOST_CASES] if (pair := _sides(each, own))]
    # A shape is not a vector, and advice about vectors would not fit it.
    if not pairs or pairs[0][0] is not check or check.subject.endswith(".shape"):
        return None
    name = "result" if check.is_hidden or len(pairs) > 1 else _quoted(check.subject)
    # A relation must hold in two cases. One fixed answer has only one, so its entries must do.
    pairs *= 2 if len(pairs) == 1 else 1
    for rule in [Rule()] * check.is_approximate + [Rule("exact", strict_shape=True)]:
        contract, call = Contract(name, name, {name: rule}), Call(Trial((name,), name), b"", 0)
        cases = [Case(contract, "", call, {}, {}, {name: right}) for _, (_, right) in pairs]
        outcomes = [Outcome(mine) for _, (mine, _) in pairs]
        answers = tuple(map(CaseAnswer, count(), cases, outcomes, judge_all(cases, outcomes)))
        if not answers[0].verdict.passed:
            suite = Suite("", "", tuple(cases), {}, Task((), (call,) * len(cases)))
            headline, answer = diagnose(Evidence(suite, answers))
            general = headline.general or _FAILS_HIDDEN * (
                check.is_hidden and headline.kind != "relation"
            )
            case = replace(failing_case(answer, smallest=False), repeat="")
            return replace(headline, general=general), case, pairs[answer.place][0]
    return None


def _sides(check: Check, reply: Reply) -> tuple[Any, Any] | None:
    """The student's value and the expected one. They are one where the test itself is content."""
    with suppress(Exception):
        mine, right = (_as_data(check.evaluate(reply.seen, side)) for side in check.sides or ())
        return right if holds(check, reply) else mine, right
    return None


def _false(check: Check, reply: Reply) -> tuple[Headline, FailingCase]:
    values, expected = {}, {}
    for place, (number, text) in enumerate(check.values.items(), 1):
        with suppress(Exception):
            values[f"value {place}" if check.is_hidden else _quoted(text)] = reply.seen(number)
    text = f"`{_quoted(check.text)}` is not true."
    if check.raises:
        text = f"`{_quoted(check.text)}` should raise {' or '.join(check.raises)}."
        values, expected = _error_seen(check, reply), {"raises": " or ".join(check.raises)}
    elif check.sides:
        with suppress(Exception):
            expected = _written({next(iter(values)): check.evaluate(reply.seen, check.sides[1])})
    case = FailingCase("", True, "", {}, expected, _written(values))
    return failed_unseen() if check.is_hidden else Headline("difference", text), case


def _error_seen(check: Check, reply: Reply) -> dict[str, Any]:
    with suppress(Exception):
        (kind, *_), message = reply.seen(next(iter(check.values)))
        return {"raises": f"{kind}: {message}"}
    return {"raises": None}


def _as_data(value: Any) -> Any:
    """Raises TypeError for what has no plain form."""
    if isinstance(value, type | TypeName | Foreign) or value is ...:
        raise TypeError
    # `pytest.approx` holds the value that it stands for.
    return plain(getattr(value, "expected", value) if "Approx" in type(value).__name__ else value)


def _written(values: Mapping[str, Any]) -> dict[str, str]:
    def write(value: Any) -> str:
        try:
            return write_value(_as_data(value))
        except TypeError:
            return "..." if value is ... else shorten(getattr(value, "__name__", repr(value)))

    return {name: write(value) for name, value in values.items()}


def _quoted(text: str) -> str:
    return shorten(" ".join(text.replace("`", "'").split()), _LONGEST_QUOTE)
