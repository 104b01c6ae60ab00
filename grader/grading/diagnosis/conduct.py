"""Faults in how the code goes about its work: what it reads, changes and calls."""

from ...course.requirements import breach_in
from ..results import Headline
from .evidence import Diagnosis, Evidence

FEWEST_DATA_SETS = 2


def broken_requirement(evidence: Evidence) -> Diagnosis | None:
    """Finds an argument that was changed, a call too many, or a call that is missing."""
    for answer in evidence.failing:
        if answer.verdict.breach and (breach := breach_in(answer.case, answer.outcome)):
            name, text, general, advice = breach
            return Diagnosis(Headline("interface", text, advice, name, general, general), answer)
    return None


def global_for_parameter(evidence: Evidence) -> Diagnosis | None:
    """Finds a function that never reads a parameter, and reads a global variable."""
    for read in evidence.globals_read:
        if read.unused:
            headline = Headline(
                "interface",
                f"Your `{read.function}` reads the global variable `{read.variable}`, and never "
                f"uses its parameter `{read.unused}`.",
                "It then works only on the data in your own file. Use the parameter instead.",
                "global_for_parameter",
                cause="Your function reads a global variable in place of its parameter.",
            )
            return Diagnosis(headline, evidence.failing[0])
    return None


def doubts_on_globals(evidence: Evidence) -> list[str]:
    """A question about a global variable, for a function that may well mean to read it."""
    return [
        f"`{read.function}` reads the global variable `{read.variable}`. Did you mean a parameter?"
        for read in evidence.globals_read[:1]
    ]


def read_to_the_end(evidence: Evidence) -> Diagnosis | None:
    """Finds code that tries to take all the items of an endless iterator."""
    for answer in evidence.crashed:
        if answer.outcome.raised and "this iterator never ends" in answer.outcome.raised.message:
            headline = Headline(
                "interface",
                "Your code reads on and on from an iterator that never ends.",
                "`list`, `len` and `np.array` want all its items at once. Loop over it, and "
                "`yield` each result before you take the next item.",
                "reads_everything",
            )
            return Diagnosis(headline, answer)
    return None


def typed_in_value(evidence: Evidence) -> Diagnosis | None:
    """Finds a variable that stays the same when the work is run on other data."""
    rerun = [answer for answer in evidence.answered if answer.case.call.files]
    if not evidence.contract.variables or len(rerun) < FEWEST_DATA_SETS:
        return None
    for name, wrong in evidence.wrong.items():
        mine = {repr(answer.verdict.results[name]) for answer in rerun}
        right = {repr(answer.case.expected[name]) for answer in rerun}
        if len(mine) == 1 < len(right):
            files = ", ".join(f"`{file}`" for file in rerun[0].case.call.files)
            headline = Headline(
                "relation",
                f"Your `{name}` stays the same when your work is run on other data.",
                f"Compute it from {files}, and type in no number that you read off an output.",
                "typed_in_value",
            )
            return Diagnosis(headline, wrong[0])
    return None
