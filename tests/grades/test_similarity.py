import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.disguises import as_notebook, disguised
from benchmarks.similar import read_class
from grader.execution.submission import Submission, read_submission
from grader.grades.similarity.fingerprints import GivenWork, fingerprint, read_handout
from grader.grades.similarity.pairs import Student, find_pairs
from grader.grading.results import WrongOutputs

NAMES = {"storage_counts", "project", "power_iteration", "msp", "kmeans_vq"}
HANDOUT = GivenWork({name: (name,) for name in sorted(NAMES)})
CODES, SOURCES = read_class("headline")
HONEST = {id: code for id, code in CODES.items() if id not in SOURCES}
PLAIN = """import numpy as np
def project(x, w):
    top = np.dot(x, w)
    size = np.dot(w, w)
    p = top / size * w
    return p, np.sum((x - p) ** 2)
"""


def print_of(code, handout=HANDOUT):
    return fingerprint(Submission.of_script(code).sources, handout)


def hashes(code):
    return set(print_of(code).code[:, 0].tolist())


def pairs(codes, handout=HANDOUT, **details):
    work = [
        (replace(Student(id, id), **details.get(id, {})), print_of(code, handout))
        for id, code in codes.items()
    ]
    return {
        "+".join(sorted(each.id for each in pair.students)): {each.kind for each in pair.reasons}
        for pair in find_pairs(work)
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("top", "numerator"),
        ("** 2)\n", "** 2)\nv = np.ones(3)\nnp.testing.assert_equal(project(v, v)[1], 0)\n"),
        ("import numpy as np\n", "import numpy as np\nx = np.ones(3)\nprint(project(x, x))\n"),
        (
            "    top = np.dot(x, w)\n    size = np.dot(w, w)",
            "    size = np.dot(w, w)\n    top = np.dot(x, w)",
        ),
        ("    p =", "    unused = [n * n for n in x]\n    unused.append(3)\n    p ="),
        ("    p =", "    if False:\n        size = 3\n    if 1 > 2:\n        return 0\n    p ="),
        ("    p =", "    print('size', size)  # debug\n    assert size\n    size = size\n    p ="),
        ("    p =", "    for n in range(3):\n        if n:\n            break\n    p ="),
        ("** 2)\n", "** 2)\n    size += 1\ndef never_called(a):\n    return a[::2]\n"),
        ("top / size * w", "w * (top / size)"),
        (
            "import numpy as np\n",
            "import numpy as np\n%matplotlib inline\ndef broken(:\n    pass\n",
        ),
    ],
)
def test_names_order_and_dead_code_change_no_feature(old, new):
    assert old in PLAIN
    assert hashes(PLAIN.replace(old, new)) == hashes(PLAIN) != set()


def test_import_aliases_and_notebooks_change_no_feature():
    assert hashes(
        PLAIN.replace("import numpy as np", "from numpy import dot, sum").replace("np.", "")
    ) == hashes(PLAIN)
    notebook = read_submission({"a.ipynb": as_notebook(PLAIN).encode()})
    assert set(fingerprint(notebook.sources, HANDOUT).code[:, 0].tolist()) == hashes(PLAIN)


def test_an_answer_that_is_a_variable_or_a_class_has_features_and_its_helpers_count():
    code = "def half(a):\n    return a / 2\nrows = load()\nrows.sort()\nproject = half(rows)\nz = 1"
    shown = [excerpt.lines[0] for excerpt in print_of(code).excerpts]
    assert shown == ["def half(a):", "rows = load()", "rows.sort()", "project = half(rows)"]
    assert hashes("class msp:\n    def fit(self, X):\n        self.mean = X.mean(0)")


def test_copies_disguised_by_hand_are_found_and_no_honest_pair_is():
    assert set(pairs(CODES)) == {"+".join(sorted(pair)) for pair in SOURCES.items()}


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(HONEST)), st.integers(1, 3), st.integers(0, 1000))
def test_a_copy_disguised_by_program_is_the_only_pair(source, level, seed):
    copy = disguised(HONEST[source], NAMES, random.Random(seed), level)
    assert set(pairs({**HONEST, "zz": copy})) == {f"{source}+zz"}


@pytest.mark.parametrize("ids", [[], ["abel"], ["abel", "oskar"], ["abel", "oskar", "hugo"]])
def test_plain_answers_in_a_tiny_class_are_no_pair(ids):
    assert pairs({id: HONEST[id] for id in ids}) == {}


def test_a_ring_is_found_but_what_much_of_the_class_has_counts_for_nothing():
    def with_copies(count):
        codes = HONEST | {f"z{n}": HONEST["sven"] for n in range(count)}
        return pairs(codes, **{f"z{n}": {"digest": "same"} for n in range(count)})

    assert len(with_copies(3)) == 6
    assert with_copies(15) == {}


def test_handout_code_counts_for_nothing_even_in_identical_files():
    codes = HONEST | {"y": CODES["ulla"], "z": CODES["ulla"]}
    same = {id: {"digest": "same"} for id in "yz"}
    handout = read_handout(HANDOUT.wanted, Submission.of_script(CODES["ulla"]).sources)
    assert pairs(codes, **same)["y+z"] >= {"identical", "code"}
    assert pairs(codes, handout, **same) == {}


def test_rare_comments_are_a_reason():
    code = HONEST["abel"].replace("A = A0", "A = A0  # teh first guess is given")
    assert "comments" in pairs(HONEST | {"abel": code, "z": code})["abel+z"]


@pytest.mark.parametrize(
    ("sharing", "recurring", "usual", "draws", "is_pair"),
    [
        (2, True, False, "own", True),
        (2, False, False, "one", True),
        (2, True, True, "one", False),
        (6, True, False, "one", False),
        (2, False, False, "own", False),
        (2, False, False, "theirs alone", False),
    ],
)
def test_wrong_outputs_make_a_pair_only_if_rare_among_those_who_met_the_cases(
    sharing, recurring, usual, draws, is_pair
):
    details = {id: {"draw": id if draws == "own" else "1"} for id in HONEST}
    for id in list(HONEST)[:sharing]:
        details[id]["wrong_outputs"] = {"msp": WrongOutputs("odd", recurring, usual)}
        details[id] |= {"draw": "2"} if draws == "theirs alone" else {}
    assert set(pairs(HONEST, **details)) == ({"abel+bina"} if is_pair else set())


def test_a_handout_names_its_owner_unless_much_of_the_class_holds_it():
    def holding(*holders):
        line = "# These questions were drawn for: `Abel`\n"
        codes = {id: line * (id in holders) + code for id, code in HONEST.items()}
        return pairs(codes, **{id: {"ids": frozenset([id])} for id in HONEST})

    assert holding("abel") == {}
    assert holding("abel", "sven") == {"abel+sven": {"handout"}}
    assert holding(*HONEST) == {}


def test_two_students_of_an_earlier_term_are_no_pair():
    earlier = {id: {"is_earlier": True} for id in ("carlos", "ulla", "dara")}
    assert set(pairs(CODES, **earlier)) == {"dara+wen", "greta+xia", "jamal+vik"}


PIECES = [
    *("def project(x, *a, k=1):", "class msp:", "if True:", "if x:", "else:", "while 0:", "try:"),
    *("except E as e:", "finally:", "for a, *b in x:", "with a as b:", "match x:", "case [a]:"),
    *("return", "break", "project = lambda: [a for a in x if a]", "a.b[1:] += f'{x!r:>3}'"),
    *("msp: int", "x = yield", "global x", "f(*a, **k)", "from . import *", "(", "\0", "\f", "\r"),
    *("x = {**a, 1: 1e999, 2: 0x" + "f" * 5000 + "}", "async def msp(): await x", "@x", "'''"),
]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(PIECES)), max_size=8))
def test_any_text_gives_features_that_point_into_its_excerpts(lines):
    found = print_of("\n".join("    " * depth + text for depth, text in lines))
    assert all(0 <= index < len(found.excerpts) for index in found.code[:, 1])
