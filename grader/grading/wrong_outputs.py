"""Digests of what a wrong answer returns, by which two students' mistakes can be matched."""

import hashlib
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from ..values.description import write_value
from ..values.numbers import as_inexact, as_numbers, is_finite, largest
from .diagnosis.evidence import CaseAnswer, Evidence
from .results import FailingCase, Headline, WrongOutputs

_MOST_CASES = 4
_MOST_ENTRIES = 200
_DIGITS = 5


def wrong_outputs(evidence: Evidence, headline: Headline) -> WrongOutputs | None:
    """The digest, or None if no failing case gave a value: anyone can raise the same exception."""
    answers = sorted((a for a in evidence.failing if a.verdict.results), key=lambda a: a.place)
    # Only public and fixed cases are met by everyone, whatever the draw.
    recurring = [answer for answer in answers if answer.case.public or answer.case.fixed]
    if not answers:
        return None
    return WrongOutputs(_digest(recurring or answers), bool(recurring), _is_usual(headline))


def wrong_outputs_in_test(case: FailingCase, headline: Headline) -> WrongOutputs | None:
    """The digest of a notebook's failed test. Only a number of several digits makes it unusual."""
    written = " ".join(case.actual.values())
    if not written:
        return None
    digest = hashlib.blake2b(ascii((case.group, written)).encode(), digest_size=8).hexdigest()
    is_usual = _is_usual(headline) or not re.search(r"\d\.\d{3}", written)
    return WrongOutputs(digest, True, is_usual)


def _is_usual(headline: Headline) -> bool:
    """Whether the mistake is a known one. Being out by some arbitrary constant is not."""
    is_by_a_constant = headline.mistake in ("scaled", "shifted") and bool(headline.general)
    return headline.kind in ("mistake", "interface", "relation") and not is_by_a_constant


def _digest(answers: Iterable[CaseAnswer]) -> str:
    digest = hashlib.blake2b(digest_size=8)
    for answer in islice(answers, _MOST_CASES):
        digest.update(ascii((answer.case.group, answer.place)).encode())
        digest.update(ascii([*map(_rounded, answer.verdict.results.values())]).encode())
    return digest.hexdigest()


def _rounded(value: Any) -> object:
    """A key that is equal for a list and an array, and for results that differ by rounding."""
    numbers = as_numbers(value)
    if numbers is None:
        return write_value(value, _DIGITS)
    entries = as_inexact(numbers.flat[:_MOST_ENTRIES])
    scale = largest(entries)
    if not (scale and is_finite(entries)):
        return entries.tolist()
    with np.errstate(all="ignore"):
        return f"{scale:.{_DIGITS}g}", (np.round(entries / scale, _DIGITS) + 0.0).tolist()
