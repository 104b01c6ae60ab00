"""Validating many subjects at once."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from .findings import Findings
from .subjects import Piece, Subject, pieces
from .workers import Worker, Workers

DEFAULT_SEEDS = 30


def validate(
    workers: Workers,
    subjects: Sequence[Subject],
    *,
    seeds: int = DEFAULT_SEEDS,
    mutants: bool = False,
) -> Iterator[tuple[Subject, Findings]]:
    """Each subject's findings, in order, as soon as they are complete."""
    work = [piece for subject in subjects for piece in pieces(subject, seeds, mutants)]
    crashed = Findings()
    crashed.fault("its code crashes Python, or runs out of memory")
    done = workers.map(_perform, work, crashed)
    for subject, own in groupby(work, key=lambda piece: piece.subject):
        findings = Findings()
        for _ in own:
            findings.merge(next(done))
        yield subject, findings


def _perform(worker: Worker, piece: Piece) -> Findings:
    return piece.perform(worker)
