"""Any bytes give a value that is safe to compare and show, or a clean refusal.

`test_codec.py` runs `read` on seeded inputs. For a search guided by coverage, install atheris:

    python -m tests.values.fuzz_decoder -max_total_time=120 -timeout=5 -rss_limit_mb=1024
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from grader.values import Opaque, Rule, Target, as_results, as_shown, compare
from grader.values.decoding import Decoder, Malformed
from grader.values.description import LONGEST_TEXT, write_value
from grader.values.encoding import Encoder, TooLarge
from grader.values.kinds.sparse import Sparse
from grader.values.kinds.tables import Table

ROOM = 1 << 20
EXPECTED = [
    np.eye(2),
    [1.0] * 9,
    {"a": (1, 2.0, None), "b": {frozenset([1])}, "c": [1j, b"x", True]},
    Table(["a", ("b", 1)], ["x", 2], [np.array([1.0, np.nan]), ["p", None]]),
    Table(np.array([4, 4]), [None], [np.array([1, 0])], True),
    Sparse((2, 3), np.array([1, 3]), np.array([2.0, 1.0])),
]
RULES = [
    Rule(),
    Rule("exact", row_order=False),
    Rule("permutation", row_labels=False),
    Rule("up_to_scale"),
    Rule("clustering"),
    Rule("any"),
]
SEEDS = [b"".join(Encoder(ROOM).encode(value)) for value in [*EXPECTED, Opaque("Thing", "why")]]


def read(data):
    try:
        value = Decoder(ROOM).decode(data)
    except (Malformed, TooLarge):
        return
    as_results(value)
    for expected in EXPECTED:
        for rule in RULES:
            difference = compare(rule, value, expected)
            with np.errstate(all="ignore"):
                assert Target(rule, expected).accepts(value) == (difference is None)
            for shown in as_shown(rule, value, expected):
                assert len(write_value(shown)) <= LONGEST_TEXT + 1


def main():
    import atheris

    for name, module in list(sys.modules.items()):
        for member in vars(module).values() if name.startswith("grader.values") else ():
            for function in vars(member).values() if isinstance(member, type) else [member]:
                if hasattr(function, "__code__") and function.__module__ == name:
                    atheris.instrument_func(function)
    corpus = Path(tempfile.mkdtemp(prefix="decoder-corpus-"))
    for number, seed in enumerate(SEEDS):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([*sys.argv, str(corpus)], read)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
