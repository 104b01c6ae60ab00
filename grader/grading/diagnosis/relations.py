"""Relations between a wrong result and the right one that hold wherever it is wrong."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ...values.numbers import as_numbers, largest
from ...values.rule import FREEDOMS
from ..results import Headline
from .evidence import CaseAnswer, Diagnosis, Evidence, has_non_finite
from .factors import guessed_relations
from .transforms import (
    EXACT,
    IMPRECISE,
    MULTIPLE,
    NOT_NORMALISED,
    REORDERED,
    Relation,
    ResultPair,
    pair_of,
)

# A relation must hold in two cases at least, and of three different expected numbers. Small
# whole numbers coincide easily, so any other counts double.
FEWEST_NUMBERS = 3
FEWEST_CASES = 2


class _WrongResult:
    """One wrong result in all the cases. Each case becomes arrays only when a test reaches it."""

    def __init__(self, evidence: Evidence, name: str) -> None:
        self.evidence, self.name, self.wrong = evidence, name, evidence.wrong[name]
        self._pairs: dict[int, ResultPair | None] = {}

    def pair(self, answer: CaseAnswer) -> ResultPair | None:
        if answer.place not in self._pairs:
            self._pairs[answer.place] = pair_of(answer, self.name)
        return self._pairs[answer.place]

    def obeys(self, relation: Relation, answers: Iterable[CaseAnswer]) -> bool:
        return all((pair := self.pair(answer)) and relation.holds(pair) for answer in answers)

    def smallest_convincing(self, answers: list[CaseAnswer]) -> ResultPair | None:
        """The smallest pair to show, if there are enough that a relation is no coincidence."""
        numbers: set[float] = set()
        pairs = []
        for pair in filter(None, map(self.pair, answers)):
            if pair.right.any() and pair.mine.any() and not np.array_equal(pair.mine, pair.right):
                pairs.append(pair)
                numbers.update(pair.right.flat[:100].tolist())
            if len(pairs) >= FEWEST_CASES and sum(map(_weight, numbers)) >= FEWEST_NUMBERS:
                return next((each for each in pairs if each.right.size > 1), pairs[0])
        return None


def _weight(number: float) -> int:
    return 1 if number.is_integer() and abs(number) < 100 else 2


def exact_relation(evidence: Evidence) -> Diagnosis | None:
    """Finds a result that is the right one transposed, negated, scaled, rounded or the like."""
    for name in evidence.wrong:
        result = _WrongResult(evidence, name)
        exact = _first_that_holds(result, _exact_candidates)
        if diagnosis := exact or _unnormalised_and_overflowing(result):
            return diagnosis
    return _in_first_result(evidence, IMPRECISE)


def varying_factor(evidence: Evidence) -> Diagnosis | None:
    """Finds a result that has the right direction in every case, but not the right size."""
    return _in_first_result(evidence, MULTIPLE)


def non_finite_result(evidence: Evidence) -> Diagnosis | None:
    """Finds a result that holds NaN or infinity in most of the failing cases."""
    failing = [answer for answer in evidence.failing if answer.verdict.results]
    for name, wrong in evidence.wrong.items():
        non_finite = [
            answer
            for answer in wrong
            if has_non_finite(answer.verdict.results[name])
            and not has_non_finite(answer.case.expected[name])
        ]
        if non_finite and 2 * len(non_finite) > len(failing):
            headline = Headline(
                "relation",
                f"Your `{name}` holds NaN or infinity{evidence.how_often(non_finite)}.",
                "These come from dividing by zero, the mean of nothing, the root of a negative "
                "number, or values that outgrow floating point. Find the first one to appear.",
                "not_finite",
                cause=f"Your `{name}` holds NaN or infinity.",
            )
            return Diagnosis(headline, non_finite[0])
    return None


def _in_first_result(evidence: Evidence, relation: Relation) -> Diagnosis | None:
    """Tries a loose relation on the first wrong result only, since later ones inherit from it."""
    name = next(iter(evidence.wrong), None)
    return _first_that_holds(_WrongResult(evidence, name), lambda _: [relation]) if name else None


def _exact_candidates(pair: ResultPair) -> Iterator[Relation]:
    yield from EXACT
    yield from guessed_relations(pair)
    yield from NOT_NORMALISED
    yield REORDERED


def _first_that_holds(
    result: _WrongResult, candidates: Callable[[ResultPair], Iterable[Relation]]
) -> Diagnosis | None:
    """The first relation that holds on all cases, or else on all the wrong ones."""
    shown = result.smallest_convincing(result.wrong)
    if shown is None:
        return None
    right = [t for t in result.evidence.answered if result.name not in t.verdict.differences]
    partly = None
    for relation in candidates(shown):
        if relation.holds(shown) and result.obeys(relation, result.wrong):
            if result.obeys(relation, right):
                return _diagnosis(result, relation, shown, always=True)
            partly = partly or relation
    return _diagnosis(result, partly, shown, always=False) if partly else None


def _unnormalised_and_overflowing(result: _WrongResult) -> Diagnosis | None:
    """Finds a vector that is never rescaled, and so overflows or vanishes in some cases."""
    wrong = result.wrong
    in_range = [answer for answer in wrong if _is_in_range(answer.verdict.results[result.name])]
    if not len(wrong) / 2 < len(in_range) < len(wrong):
        return None
    if not all(pair and pair.fits for pair in map(result.pair, wrong)):
        return None
    shown, relation = result.smallest_convincing(in_range), NOT_NORMALISED[0]
    if shown is None or not result.obeys(relation, in_range):
        return None
    advice = f"In some cases it even leaves the range of floating point. {relation.advice}"
    return _diagnosis(result, relation._replace(advice=advice), shown, always=True)


def _is_in_range(value: object) -> bool:
    numbers = as_numbers(value)
    return numbers is not None and 1e-290 < largest(numbers) < np.inf


def _diagnosis(
    result: _WrongResult, relation: Relation, shown: ResultPair, always: bool
) -> Diagnosis:
    name = result.name
    lead = f"Your `{name}`" if always else f"Where your `{name}` is wrong, it"
    says = relation.says + relation.number(shown)
    if (free := FREEDOMS.get(shown.rule.compare)) and not relation.holds(shown.as_shown()):
        says += f" (allowing for {free})"
    advice = " ".join([relation.advice, *_on_other_results(result.evidence, name)])
    general = relation.general and f"{lead} {relation.general}."
    cause = general if relation.number(shown) else f"{lead} {relation.says}."
    headline = Headline("relation", f"{lead} {says}.", advice, relation.name, general, cause)
    return Diagnosis(headline, shown.answer)


def _on_other_results(evidence: Evidence, name: str) -> Iterator[str]:
    for other, rule in evidence.contract.results.items():
        if other != name and rule.judges_value and rule.centres != name:
            yield f"Your `{other}` is {'not right yet' if other in evidence.wrong else 'right'}."
