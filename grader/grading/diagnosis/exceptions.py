"""Exceptions in plain words: what happened, what it means, and what to try."""

import builtins
import re

from ...execution.protocol import Raised
from ..results import Headline
from .evidence import Evidence, Finding, Trial
from .explanations import EXPLANATIONS, REMOVED_FROM_NUMPY, Explanation

_REMOVED = re.compile(
    r"module 'numpy' has no attribute '(\w+)'|`np\.(\w+)` was removed"
    r"|cannot import name '(\w+)' from 'numpy'"
)
_BAD_CALL = re.compile(
    r"\(\) (takes .* positional argument|missing \d+ required|got an unexpected keyword"
    r"|got multiple values)"
)


def interface_error(evidence: Evidence) -> Finding | None:
    """An exception that has nothing to do with the mathematics."""
    for trial in evidence.crashed:
        raised = _raised(trial)
        # With no frame, the call failed before any line of the student's ran.
        if not raised.frames and "TypeError" in raised.types and _BAD_CALL.search(raised.message):
            headline = Headline(
                "interface",
                f"Your function cannot be called as `{evidence.contract.signature}`.",
                "Give it exactly these parameters, in this order. Any others need default values.",
                "wrong_arguments",
            )
            return Finding(headline, trial)
        if removed := _removed_alias(raised):
            return Finding(removed, trial)
    return None


def prevailing_error(evidence: Evidence) -> Finding | None:
    """Where most failures are exceptions, the few values returned tell little."""
    if 2 * len(evidence.crashed) > len(evidence.failing):
        return _explained(evidence, evidence.crashed[0])
    if all(trial.case.raises for trial in evidence.failing):
        return _not_raised(evidence.failing[0])
    return None


def first_error(evidence: Evidence) -> Finding | None:
    trial = evidence.failing[0]
    if trial.case.raises:
        return _not_raised(trial)
    return _explained(evidence, trial) if trial.outcome.raised else None


def _raised(trial: Trial) -> Raised:
    assert trial.outcome.raised is not None
    return trial.outcome.raised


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


def _not_raised(trial: Trial) -> Finding:
    does = "raises another kind of error" if trial.outcome.raised else "returns a value"
    headline = Headline(
        "interface",
        f"Your function {does} where it should raise `{trial.case.raises}`.",
        "See which inputs the task says to refuse, and test for them before anything else.",
        "missing_exception",
    )
    return Finding(headline, trial)


def _explained(evidence: Evidence, trial: Trial) -> Finding:
    raised = _raised(trial)
    explanation, found = _explanation(raised)
    alike = [other for other in evidence.crashed if _raised(other).types == raised.types]
    # A class of the student's own could carry a hidden input out in its name.
    known = (name for name in raised.types if hasattr(builtins, name) or name == "LinAlgError")
    what = f"Your function raised `{next(known, 'Exception')}`{evidence.how_often(alike)}"
    if explanation is None:
        advice = "Call it yourself on a small case, and look at the values on the line that fails."
        return Finding(Headline("run", f"{what}.", advice), trial)
    quoted = f"`{found[1]}`" if found and found.lastindex and found[1] else None
    general = f"{what}: {explanation.means.format(explanation.unquoted)}."
    text = f"{what}: {explanation.means.format(quoted)}." if quoted else general
    return Finding(Headline("run", text, explanation.advice, explanation.name, general), trial)


def _explanation(raised: Raised) -> tuple[Explanation | None, re.Match[str] | None]:
    for explanation in EXPLANATIONS:
        if explanation.type in raised.types and (
            found := re.search(explanation.pattern, raised.message[:300])
        ):
            return explanation, found
    return None, None
