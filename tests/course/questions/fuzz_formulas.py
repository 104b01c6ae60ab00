"""Any text gives a verdict or a request to answer again, and what is read can be shown.

`test_formulas.py` runs `judge` on seeded inputs. For a search guided by coverage, install atheris:

    python -m tests.course.questions.fuzz_formulas -max_total_time=120 -timeout=5
"""

import random
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from grader.course.questions.paper import paper_for
from grader.course.questions.spelling import Unclear
from tests.course.questions.bank import write_bank
from tests.course.questions.formula_cases import CASES

PIECES = [*"()[]{}|,;^*/+-.!'_= \\xyzwXTe01279²√·\n", "^T", "sin", "frac", "||", "inf", "^-1", ""]


def formula_paper(folder):
    return paper_for(write_bank(folder, **{id: text for id, (text, _) in CASES.items()}), "s")


def schemes_in(folder):
    asked = (item.variant for item in formula_paper(folder).questions)
    return {variant.question.id: variant.parts[0].scheme for variant in asked}


def mangled(count, seed=0):
    """Pairs of a question's id and one of its texts, with a few pieces put in or replaced."""
    rng = random.Random(seed)
    texts = [(id, text) for id, (_, credits) in CASES.items() for text in credits]
    for id, text in rng.choices(texts, k=count):
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(PIECES) + text[at + rng.randrange(2) :]
        yield id, text


def judge(scheme, text):
    with suppress(Unclear):
        assert scheme.mark(text).credit in (0, 1)
        html = scheme.written(scheme.read(text)).inline()
        assert "bad-maths" not in html and "<mi>\\" not in html, text
    scheme.may_be_right(text)


def main():
    import atheris

    for name, module in list(sys.modules.items()):
        if name.startswith("grader.course.questions.formulas."):
            for owner in module, *(v for v in vars(module).values() if isinstance(v, type)):
                for each in vars(owner).values():
                    if hasattr(each, "__code__") and each.__module__ == name:
                        atheris.instrument_func(each)
    with tempfile.TemporaryDirectory() as folder:
        schemes = list(schemes_in(Path(folder) / "course").values())
        corpus = Path(folder) / "corpus"
        corpus.mkdir()
        for at, (_, credits) in enumerate(CASES.values()):
            for number, text in enumerate(credits):
                (corpus / f"{at}-{number}").write_bytes(bytes([at]) + text.encode())

        def one(data):
            judge(schemes[sum(data[:1]) % len(schemes)], data[1:].decode(errors="ignore"))

        atheris.Setup([*sys.argv, str(corpus)], one)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
