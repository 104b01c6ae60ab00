"""Naming a mistake by matching a student's outputs with those of known wrong solutions."""

from collections.abc import Collection, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from ...course.suite import Case, KnownMistake, Suite
from ...course.verdicts import Verdict, has_right_form, judge_all
from ...execution.protocol import Raised
from ...values import Rule, Target
from ..results import Headline
from ..words import split_hint
from .evidence import CaseAnswer, Diagnosis, Evidence, has_non_finite

# Where a second fault is at work, a mistake must still explain this many failing cases exactly.
FEWEST_EXPLAINED = 6
LEAST_SHARE_EXPLAINED = 0.75

# same: the same wrong values, or the same error. alike: both break down, as many causes could
# make them. other: the student is wrong in another way. spared: only the mistake is wrong.
Likeness = Literal["right", "same", "alike", "other", "spared"]


class _Match(NamedTuple):
    mistake: KnownMistake
    answer: CaseAnswer
    same: int
    unexplained: int


def declared_mistake(evidence: Evidence) -> Diagnosis | None:
    """Finds the `@mistake` of the reference that gives the student's results on every case."""
    matches = _best_matches(evidence, "mistake", evidence.contract.results)
    if len(matches) < 2:
        return _diagnosis(matches[0]) if matches else None
    text = "Your results fit more than one common mistake, and these cases cannot tell which."
    advice = " ".join(f"({n}) {match.mistake.hint}" for n, match in enumerate(matches, 1))
    return Diagnosis(Headline("mistake", text, advice), matches[0].answer)


def miscounted_steps(evidence: Evidence) -> Diagnosis | None:
    """Finds results that are the reference's after another number of iterations."""
    matches = _best_matches(evidence, "relation", evidence.contract.results)
    return _diagnosis(matches[0]) if matches else None


def mistake_in_first_result(evidence: Evidence) -> Diagnosis | None:
    """Finds a mistake that explains the first wrong result, though not the later ones."""
    if len(evidence.wrong) < 2 or evidence.crashed:
        return None
    names, first = list(evidence.contract.results), next(iter(evidence.wrong))
    matches = _best_matches(evidence, "mistake", names[: names.index(first) + 1])
    if len(matches) != 1 or matches[0].same < 2:
        return None
    return _diagnosis(matches[0], more=f"That explains `{first}`, but there is a second fault too.")


def mistake_in_most_cases(evidence: Evidence) -> Diagnosis | None:
    """Finds a mistake that explains most of the failing cases, though not all."""
    failing = len(evidence.failing)
    slack = min(int((1 - LEAST_SHARE_EXPLAINED) * failing), failing - FEWEST_EXPLAINED)
    matches = (
        _best_matches(evidence, "mistake", evidence.contract.results, slack) if slack > 0 else []
    )
    if len(matches) != 1 or matches[0].same < FEWEST_EXPLAINED:
        return None
    explained = failing - matches[0].unexplained
    return _diagnosis(
        matches[0], scope=f"That explains {explained} of the {failing} cases that fail."
    )


def _diagnosis(match: _Match, scope: str = "", more: str = "") -> Diagnosis:
    mistake = match.mistake
    first, rest = split_hint(mistake.hint)
    text, advice = f"{first} {scope}".strip(), f"{rest} {more}".strip()
    return Diagnosis(Headline(mistake.kind, text, advice, mistake.name, cause=first), match.answer)


def _best_matches(
    evidence: Evidence, kind: str, names: Collection[str], slack: int = 0
) -> list[_Match]:
    """Mistakes with one hint are forms of one mistake, and count once."""
    with evidence.suite.running_mistakes():
        matches = list(_matches(evidence, kind, names, slack))
    best = max((match.same for match in matches), default=0)
    by_hint = {match.mistake.hint: match for match in reversed(matches) if match.same == best}
    return list(by_hint.values())[::-1]


def _matches(evidence: Evidence, kind: str, names: Collection[str], slack: int) -> Iterator[_Match]:
    # The very smallest cases are special, and tell mistakes apart less well than an ordinary one.
    probes = evidence.failing[len(evidence.failing) // 3 :: 3][: 2 if slack else 1]
    function = evidence.contract.name
    for mistake in evidence.suite.mistakes:
        for probe in probes if mistake.kind == kind and mistake.function == function else ():
            if likeness(evidence.suite, probe, mistake, names) != "other":
                yield from filter(None, [_match(evidence, mistake, names, slack)])
                break


def _match(
    evidence: Evidence, mistake: KnownMistake, names: Collection[str], slack: int
) -> _Match | None:
    found: dict[Likeness, list[CaseAnswer]] = {"right": [], "same": [], "alike": [], "other": []}
    for answer in evidence.answers:
        how = likeness(evidence.suite, answer, mistake, names)
        if how == "spared" or (how == "other" and len(found[how]) == slack):
            return None
        found[how].append(answer)
    # Wrong values display a mistake better than the error that it causes in an edge case.
    same = sorted(found["same"], key=lambda answer: answer.outcome.raised is not None)
    # Breakdowns alone show a common cause only where both get through the same other cases.
    same_cases = len(found["right"]) >= 2 and (same or len(found["alike"]) >= 2)
    if not same_cases and all(answer.outcome.value is None for answer in same):
        return None
    shown = min([*same[:1], *found["alike"][:1]], key=lambda t: bool(t.outcome.raised))
    return _Match(mistake, shown, len(same), len(found["other"]))


class _MistakesAnswer:
    """What a mistake did on one case."""

    def __init__(self, suite: Suite, place: int, mistake: KnownMistake) -> None:
        self._case = case = suite.cases[place]
        self.outcome = mistake.outcomes[place]
        places = [place]
        if case.group_check:
            places = [at for at, other in enumerate(suite.cases) if other.group == case.group]
        cases = [suite.cases[at] for at in places]
        outcomes = [mistake.outcomes[at] for at in places]
        self.verdict = judge_all(cases, outcomes)[places.index(place)]
        self.faults = frozenset(self.verdict.differences)
        self.non_finite = any(map(has_non_finite, self.verdict.results.values()))
        self._targets: dict[str, Target] = {}

    def target(self, name: str) -> Target:
        if name not in self._targets:
            rule = _rule_between(self._case, name, self.verdict)
            self._targets[name] = Target(rule, self.verdict.results[name])
        return self._targets[name]


def likeness(
    suite: Suite, answer: CaseAnswer, mistake: KnownMistake, names: Collection[str]
) -> Likeness:
    """How the answer compares with the mistake's on one case, in the results called `names`."""
    case, mine = answer.case, answer.verdict
    theirs = case.once(mistake, lambda: _MistakesAnswer(suite, answer.place, mistake))
    if case.call.trial.observe.draws and mine.passed != theirs.verdict.passed:
        # Of two samples from one slightly wrong distribution, one may pass and the other fail.
        both = [name for name in names if name in mine.results and name in theirs.verdict.results]
        if both and all(theirs.target(name).accepts(mine.results[name]) for name in both):
            return "right"
    if mine.passed:
        elsewhere = theirs.faults and theirs.faults.isdisjoint(names)
        return "right" if theirs.verdict.passed or elsewhere else "spared"
    if answer.outcome.raised or theirs.outcome.raised:
        return _of_errors(answer.outcome.raised, theirs.outcome.raised)
    if mine.breach != theirs.verdict.breach:
        return "other"
    if mine.results and theirs.verdict.results:
        return _of_results(answer, theirs, names)
    return "same" if Target(Rule(), theirs.outcome.value).accepts(answer.outcome.value) else "other"


def _of_errors(mine: Raised | None, theirs: Raised | None) -> Likeness:
    if mine is None or theirs is None or mine.types[:1] != theirs.types[:1]:
        return "other"
    return "same" if mine.message == theirs.message else "alike"


def _of_results(answer: CaseAnswer, theirs: _MistakesAnswer, names: Collection[str]) -> Likeness:
    mine, results = answer.verdict, answer.verdict.results
    if mine.breach and not mine.differences and not theirs.faults:
        return "same"
    # A check may fail results that no comparison does.
    if mine.remark or theirs.verdict.remark:
        suspects = names
    else:
        suspects = [name for name in names if name in theirs.faults or name in mine.differences]
    if not suspects:
        return "right"
    if theirs.non_finite:
        return "alike" if any(map(has_non_finite, results.values())) else "other"
    if theirs.verdict.passed:
        return "other"
    pairs = None
    for name in suspects:
        target = theirs.target(name)
        if target.rule.ties or target.rule.centres:
            pairs = {other: (results[other], theirs.verdict.results[other]) for other in results}
        if not target.accepts(results[name], pairs):
            return "other"
    return "same"


def _rule_between(case: Case, name: str, verdict: Verdict) -> Rule:
    """The exercise's own rule, where it makes sense with the mistake's value as expected."""
    rule = case.contract.results[name]
    plainly = rule.compared_as("close")
    if not rule.judges_value:
        return plainly
    if rule.compare in ("exact", "close"):
        return rule
    if not all(has_right_form(case, verdict, n) for n in (name, rule.ties, rule.centres) if n):
        return plainly
    if rule.centres and _outside(verdict.results[name], case.expected[rule.centres]):
        return plainly
    return rule


def _outside(labels: Any, centres: Any) -> bool:
    """Labels that do not index the centres cannot be renumbered along with them."""
    return not 0 <= np.min(labels) <= np.max(labels) < len(centres)
