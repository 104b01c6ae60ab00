"""Choosing the one thing to tell a student whose calls finished, but not all rightly."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..results import Headline
from . import (
    conduct,
    exceptions,
    interface,
    mistakes,
    observed,
    patterns,
    properties,
    relations,
    shortcuts,
    tables,
)
from .evidence import Diagnosis, Evidence

Detector = Callable[[Evidence], Diagnosis | None]

# By priority. A declared mistake comes early because it has to explain every case, shapes and
# errors included, and a relation comes before a wrong shape because a transpose explains one.
DETECTORS: tuple[Detector, ...] = (
    conduct.global_for_parameter,
    conduct.typed_in_value,
    mistakes.declared_mistake,
    conduct.broken_requirement,
    conduct.read_to_the_end,
    shortcuts.lookup_table,
    exceptions.interface_error,
    interface.missing_return,
    interface.wrong_results,
    interface.swapped_results,
    exceptions.mostly_errors,
    observed.cut_gradient,
    observed.wrong_figure,
    observed.wrong_distribution,
    observed.too_many_steps,
    tables.reshaped_table,
    shortcuts.ignored_inputs,
    mistakes.miscounted_steps,
    mistakes.mistake_in_first_result,
    relations.exact_relation,
    interface.malformed_result,
    mistakes.mistake_in_most_cases,
    relations.non_finite_result,
    exceptions.first_error,
    properties.broken_property,
    relations.varying_factor,
    properties.failed_check,
    patterns.shared_by_failures,
)
FORM_ONLY: tuple[Detector, ...] = (interface.wrong_results, interface.malformed_result)


def diagnose(evidence: Evidence) -> Diagnosis:
    """The first diagnosis. A detector that raises is skipped, and listed in `evidence.faults`."""
    with np.errstate(all="ignore"):
        for detect in FORM_ONLY if evidence.oversized else DETECTORS:
            with evidence.recording_faults(detect.__name__):
                if diagnosis := detect(evidence):
                    return _worded(_with_context(diagnosis, evidence), evidence)
        return _worded(_first_difference(evidence), evidence)


def _worded(diagnosis: Diagnosis, evidence: Evidence) -> Diagnosis:
    """Where the answer is a variable, there is no function to speak of."""
    if not evidence.contract.variables or diagnosis.headline.kind == "mistake":
        return diagnosis
    old = diagnosis.headline
    text, advice, general, cause = (
        words.replace("Your function", "Your code").replace("Call it yourself", "Run it yourself")
        for words in (old.text, old.advice, old.general, old.cause)
    )
    new = replace(old, text=text, advice=advice, general=general, cause=cause)
    return Diagnosis(new, diagnosis.answer)


def _with_context(diagnosis: Diagnosis, evidence: Evidence) -> Diagnosis:
    headline, answer = diagnosis
    if headline.kind == "mistake" or headline.mistake in ("lookup_table", "global_for_parameter"):
        return diagnosis
    sentences = [*conduct.doubts_on_globals(evidence), headline.advice]
    if headline.kind == "pattern":
        return Diagnosis(replace(headline, advice=" ".join(filter(None, sentences))), answer)
    if evidence.crashed and not answer.outcome.raised:
        sentences.append(
            f"Your function also raises an error{evidence.how_often(evidence.crashed)}."
        )
    # A relation already tells why, so only a perfect split adds to it.
    if pattern := patterns.shared_by_failures(evidence, perfect=headline.kind == "relation"):
        sentences.append(pattern.headline.text)
    return Diagnosis(replace(headline, advice=" ".join(filter(None, sentences))), answer)


def _first_difference(evidence: Evidence) -> Diagnosis:
    answer = evidence.failing[0]
    general = "A result differs from the expected one on hidden cases."
    advice = "Work a small case by hand, and compare each step with your code's."
    rules = evidence.contract.results
    right = [name for name in rules if rules[name].judges_value and name not in evidence.wrong]
    if right and evidence.wrong and len(evidence.answered) == len(evidence.answerable):
        advice = f"Your `{right[0]}` is right in every case. {advice}"
    advice = " ".join([*conduct.doubts_on_globals(evidence), advice])
    text = answer.verdict.first_difference or "Your function raised an error."
    cause = "A wrong result that matches no known mistake."
    return Diagnosis(Headline("difference", text, advice, general=general, cause=cause), answer)
