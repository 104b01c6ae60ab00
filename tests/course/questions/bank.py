"""A small course with a question of every kind."""

from textwrap import dedent

from grader.course.questions.kinds import Written
from grader.course.questions.paper import paper_for
from grader.course.questions.spelling import Unclear
from tests.courses import DOUBLE, DOUBLE_REFERENCE, write_course

REFERENCE = f'''{DOUBLE_REFERENCE}
from grader import mistake

@mistake
def squares(x):
    """You square `x`."""
    x *= x
    return x
'''

FIXED = {
    "count": "kind: number\nanswer: 10**9 + 2\nunit: numbers",
    "third": "kind: number\nanswer: 1 / 3",
    "figures": "kind: number\nanswer: 0.0012345\nfigures: 3",
    "percent": "kind: number\nanswer: 25.0\nunit: '%'",
    "sign": "kind: vector\nanswer: [0.6, 0.8]\ncompare: up_to_sign",
    "scale": "kind: vector\nanswer: [1, 2]\ncompare: up_to_scale",
    "unordered": "kind: vector\nanswer: [1, 2, 3]\ncompare: permutation",
    "rows": "kind: matrix\nanswer: [[1, 2], [3, 4]]\ncompare: signed_permutation",
    "columns": "kind: matrix\nanswer: [[1, 2], [3, 4]]\ncompare: up_to_sign\neach: column",
    "bits": "kind: number\nanswer: 6960\nunit: bits",
    "three": "kind: number\nanswer: 3",
    "near": "kind: vector\nanswer: [1.0, 1.15]\ncompare: permutation\ntolerance: 0.1",
    "near_rows": "kind: matrix\nanswer: [[1, 0], [1.15, 0]]\ncompare: permutation\ntolerance: 0.1",
    "word": """
        kind: text
        answer: eigenvector
        accept: [characteristic vector]
        mistakes: [{name: value, answer: eigenvalue, hint: That is the number.}]
        """,
    "slope": """
        kind: formula
        variables: {w: real, y: real, n: positive}
        answer: 2 * (w - y) / n
        mistakes: [{name: adds, answer: 2 (w + y) / n, hint: Subtract $y$.}]
        """,
    "one": """
        kind: choice
        shuffle: false
        choices:
          - {text: 'x < y & "z" </script>', hint: Look again.}
          - {text: '$\\frac{1}{2}$ #~}', right: true}
          - Neither
        """,
    "several": """
        kind: multiple
        shuffle: false
        choices: [{text: w, right: true}, {text: x, right: true}, y, z]
        """,
    "steps": "kind: order\nsteps: [first, second, third, fourth]",
    "essay": "kind: written\nrubric: {Says why: 3, Gives $x$: 1}",
}

DRAWN = {
    "doubled": """
        kind: vector
        uses: [double]
        values: {x: "whole(3, 900, 2)"}
        prompt: Double $x = {{ x }}$.
        answer: double(x)
        mistakes: [squares]
        solution: It is ${{ answer }}$.
        """,
    "picked": """
        kind: choice
        values: {n: "rng.integers(1, 900)"}
        prompt: What follows {{ n }}?
        answer: n + 1
        mistakes: [{name: goes_back, answer: n - 1, hint: "That comes before {{ n }}."}]
        """,
    "two-parts": """
        kind: parts
        values: {n: "rng.integers(1, 900)"}
        prompt: Let $n = {{ n }}$.
        parts:
          - {kind: number, prompt: Find $2n$., answer: 2 * n, weight: 3}
          - {kind: order, prompt: Sort these., steps: ["{{ n }}", "{{ n + 1 }}", "{{ n + 2 }}"]}
        """,
}

CARRYING = """
    kind: parts
    variables: {x: real, y: real}
    parts:
      - {kind: number, name: total, prompt: a, answer: 24}
      - {kind: number, name: third, prompt: b, answer: 7, carried: total / 3 - 1}
      - {kind: formula, name: f, prompt: c, answer: 7 x^2 + y, carried: third x^2 + y}
      - {kind: formula, prompt: d, answer: 49 x^4 + 14 x^2 y + y^2, carried: f^2}
      - {kind: number, prompt: e, answer: 31, carried: f, at: {x: 2, y: 3}}
    """

HALF_WRITTEN = """
    kind: parts
    parts:
      - {kind: number, prompt: a, answer: 1}
      - {kind: written, prompt: b, rubric: {c: 3, d: 1}}
    """


def write_bank(root, assignment=None, **questions):
    """The assignment `hw`, which by default asks all of `questions` and has no exercise."""
    (root / "question_bank").mkdir(parents=True, exist_ok=True)
    for name, text in questions.items():
        text = dedent(text).strip()
        defaults = {"title": name, "prompt": "What is it?", "solution": "Think."}
        lacking = (f"{k}: {v}\n" for k, v in defaults.items() if f"\n{k}:" not in f"\n{text}")
        (root / "question_bank" / f"{name}.yaml").write_text(f"{text}\n{''.join(lacking)}")
    listed = assignment or f"exercises: []\nquestions: [{', '.join(questions)}]"
    return write_course(root, listed, double=(DOUBLE, REFERENCE)).assignments["hw"]


def credit(scheme, text):
    """None if the answer is unclear."""
    try:
        return scheme.mark(text).credit
    except Unclear:
        return None


def right_answers(assignment, student):
    return {
        item.field(part): "Because." if isinstance(part.scheme, Written) else part.scheme.key
        for item in paper_for(assignment, student).questions
        for part in item.variant.parts
    }
