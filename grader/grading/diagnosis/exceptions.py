"""Exceptions in plain words: what happened, what it means, and what to try."""

import builtins
import re

from ...course.suite import Case
from ...execution.protocol import Raised
from ...execution.runtime.trials import TRIAL_FILE
from ..results import Headline
from .evidence import CaseAnswer, Diagnosis, Evidence
from .explanations import EXPLANATIONS, REMOVED_FROM_NUMPY, Explanation

_REMOVED = re.compile(
    r"module 'numpy' has no attribute '(\w+)'|`np\.(\w+)` was removed"
    r"|cannot import name '(\w+)' from 'numpy'"
)
_BAD_CALL = re.compile(
    r"\(\) (takes .* positional argument|missing \d+ required|got an unexpected keyword"
    r"|got multiple values)"
)


def interface_error(evidence: Evidence) -> Diagnosis | None:
    """Finds a call that fits no signature, an `assert` of the trial, or a removed NumPy name."""
    for answer in evidence.crashed:
        raised = _raised(answer)
        no_line_ran = all(frame.file == TRIAL_FILE for frame in raised.frames)
        if no_line_ran and "TypeError" in raised.types and _BAD_CALL.search(raised.message):
            headline = Headline(
                "interface",
                f"Your function cannot be called as `{evidence.contract.signature}`.",
                "Give it exactly these parameters, in this order. Any others need default values.",
                "wrong_arguments",
            )
            return Diagnosis(headline, answer)
        if no_line_ran and (demand := _failed_assertion(raised, answer.case)):
            text = f"Your answer fails a line of the test: {demand}."
            return Diagnosis(Headline("interface", text, mistake="wrong_form"), answer)
        if no_line_ran and (member := _missing_member(raised, answer.case)):
            text = f"The test uses `.{member}`, which your answer does not have."
            advice = (
                "Check its name against the task. A method must be indented inside its class, "
                "and an attribute must be stored on `self`."
            )
            return Diagnosis(Headline("interface", text, advice, "missing_member"), answer)
        if removed := _removed_alias(raised):
            return Diagnosis(removed, answer)
    return None


def mostly_errors(evidence: Evidence) -> Diagnosis | None:
    """Explains the first exception, where most of the failures are exceptions."""
    if 2 * len(evidence.crashed) > len(evidence.failing):
        return _explained(evidence, evidence.crashed[0])
    if all(answer.case.raises for answer in evidence.failing):
        return _not_raised(evidence.failing[0])
    return None


def first_error(evidence: Evidence) -> Diagnosis | None:
    """Explains the exception, or the lack of one, in the smallest failing case."""
    answer = evidence.failing[0]
    if answer.case.raises:
        return _not_raised(answer)
    return _explained(evidence, answer) if answer.outcome.raised else None


def _raised(answer: CaseAnswer) -> Raised:
    assert answer.outcome.raised is not None
    return answer.outcome.raised


def _failed_assertion(raised: Raised, case: Case) -> str:
    """The message of a failed `assert`, if the trial itself spells it out."""
    is_quoted = any(f"{mark}{raised.message}{mark}" in case.code for mark in "\"'")
    return raised.message.rstrip(".") if "AssertionError" in raised.types and is_quoted else ""


def _missing_member(raised: Raised, case: Case) -> str:
    """The method or attribute that the trial uses and the student's class lacks, if any."""
    found = re.match(r"'(\w+)' object has no attribute '(\w+)'", raised.message)
    if not found or "AttributeError" not in raised.types or found[1] not in case.call.trial.uses:
        return ""
    return found[2] if re.search(rf"\.{found[2]}\b", case.code) else ""


def _removed_alias(raised: Raised) -> Headline | None:
    found = _REMOVED.search(raised.message)
    name = found and found[found.lastindex or 0]
    if name not in REMOVED_FROM_NUMPY or not {"AttributeError", "ImportError"} & {*raised.types}:
        return None
    return Headline(
        "interface",
        f"Your code uses `np.{name}`, which has been removed from NumPy.",
        f"Older tutorials still show it. Its place is taken by `{REMOVED_FROM_NUMPY[name]}`.",
        "removed_numpy_alias",
    )


def _not_raised(answer: CaseAnswer) -> Diagnosis:
    does = "raises another kind of error" if answer.outcome.raised else "returns a value"
    headline = Headline(
        "interface",
        f"Your function {does} where it should raise `{answer.case.raises}`.",
        "See which inputs the task says to refuse, and test for them before anything else.",
        "missing_exception",
    )
    return Diagnosis(headline, answer)


def _explained(evidence: Evidence, answer: CaseAnswer) -> Diagnosis:
    raised = _raised(answer)
    explanation, quoted = _explanation(raised)
    alike = [
        other
        for other in map(_raised, evidence.crashed)
        if other.types == raised.types and _explanation(other) == (explanation, quoted)
    ]
    # A class of the student's own could carry a hidden input out in its name.
    known = (name for name in raised.types if hasattr(builtins, name) or name == "LinAlgError")
    what = f"Your function raised `{next(known, 'Exception')}`"
    often = what + evidence.how_often(alike)
    if explanation is None:
        advice = "Call it yourself on a small case, and look at the values on the line that fails."
        return Diagnosis(Headline("run", f"{often}.", advice, cause=f"{what}."), answer)
    means = explanation.means.format(quoted or explanation.unquoted)
    general = f"{often}: {explanation.means.format(explanation.unquoted)}."
    headline = Headline(
        "run",
        f"{often}: {means}.",
        explanation.advice,
        explanation.name,
        general,
        f"{what}: {means}.",
    )
    return Diagnosis(headline, answer)


def _explanation(raised: Raised) -> tuple[Explanation | None, str]:
    """The first explanation that fits, and the name that it quotes from the message, if any."""
    for explanation in EXPLANATIONS:
        if explanation.type in raised.types and (
            found := re.search(explanation.pattern, raised.message[:300])
        ):
            return explanation, f"`{found[1]}`" if found.lastindex and found[1] else ""
    return None, ""
