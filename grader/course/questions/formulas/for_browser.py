"""The tables from which `formula.js` reads and judges formulas, as data for JSON."""

import re
from functools import cache, lru_cache
from typing import Any

from ....values.numbers import Array
from ...markdown import mathml
from ..spelling import LONGEST_ANSWER
from ..typed_numbers import LARGEST_NUMBER
from . import equality, evaluation, parsing, sets, vocabulary, writing
from .sample_points import SamplePoints
from .vocabulary import Vocabulary


@cache
def formula_rules() -> dict[str, Any]:
    """What is the same for every question."""
    layouts = {
        sign: (re.sub(r"<mn>99(\d)</mn>", r"{\1}", _markup(layout.format(990, 991))), least)
        for sign, (layout, least) in writing.LATEX.items()
    }
    return {
        "spelling": vocabulary.SPELLING._asdict(),
        "messages": vocabulary.MESSAGES,
        "verbs": vocabulary.VERBS,
        "shapes": vocabulary.SHAPES,
        "operations": vocabulary.OPERATIONS,
        "longest": LONGEST_ANSWER,
        "largest": LARGEST_NUMBER,
        "readings": parsing.READINGS,
        "mostTokens": parsing.MOST_TOKENS,
        "deepest": parsing.DEEPEST,
        "tallestTower": parsing.TALLEST_TOWER,
        "constants": evaluation.CONSTANTS,
        "nudge": evaluation.NUDGE,
        "highestMatrixPower": evaluation.HIGHEST_MATRIX_POWER,
        "longestVector": evaluation.LONGEST_VECTOR,
        "mostPieces": sets.MOST_PIECES,
        "roughest": equality.ROUGHEST,
        "tiniest": equality.TINIEST,
        "decidingShare": equality.DECIDING_SHARE,
        "layouts": layouts,
        "binding": writing.BINDING,
    }


def samples_for_browser(samples: SamplePoints, most: int | None = None) -> dict[str, Any]:
    points = [
        {name: _rows(value[at]) for name, value in group.points.items()}
        for group in samples.groups
        for at in range(group.size)[:most]
    ]
    return {**vars(samples.meanings), "has_arrays": samples.has_arrays, "points": points}


@lru_cache(maxsize=256)
def symbols(words: Vocabulary) -> dict[str, str]:
    """The MathML of the question's own names."""
    own = (*words.names, *(name for name in words.arity if name not in vocabulary.ARITY))
    return {name: _markup(writing.name_latex(name)) for name in own}


def _rows(matrix: Array) -> list[list[Any]]:
    return [[[z.real, z.imag] if z.imag else z.real for z in row] for row in matrix.tolist()]


def _markup(latex: str) -> str:
    return re.sub("^<math[^>]*>|</math>$", "", mathml(latex, {"display_mode": False}))
