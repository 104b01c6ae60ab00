import hashlib

import pytest

from grader import Course
from grader.authoring.question_validation import validate_question
from grader.course.questions.notation import latex, typed
from grader.course.questions.paper import paper_for
from grader.course.questions.templates import Template, tex
from grader.course.questions.variants import draw
from grader.errors import CourseError
from tests.course.questions.bank import CARRYING, DRAWN, FIXED, write_bank

WITH_A_HELPER = "kind: number\nvalues: {half: 'lambda v: v / 2'}\nanswer: half(5)"
BUILT_IN = Course(secret="tests")


def faults_of(root, text):
    try:
        course = write_bank(root, q=text).course
        return "\n".join(validate_question(course.questions["q"], course.seeds, 20))
    except CourseError as fault:
        return str(fault)


@pytest.mark.parametrize("id", BUILT_IN.questions)
def test_built_in_questions_are_sound(id):
    assert validate_question(BUILT_IN.questions[id], BUILT_IN.seeds, 25) == []


def test_the_two_quizzes_share_out_the_whole_bank_and_every_kind():
    concepts, derivations = (
        BUILT_IN.assignments[id].questions.candidates for id in ("concepts", "derivations")
    )
    assert sorted([*concepts, *derivations]) == sorted(BUILT_IN.questions)
    assert len({question.spec.kind for question in BUILT_IN.questions.values()}) == 10
    kinds = [{q.spec.kind, *(part.kind for part in q.spec.parts)} for q in derivations.values()]
    assert sum("formula" in each for each in kinds) >= 12


def test_concepts_gives_the_questions_and_codes_that_version_0_1_0_gave():
    papers = (paper_for(BUILT_IN.assignments["concepts"], f"s{n}") for n in range(20))
    fields = [
        q.field(part) for paper in papers for q in paper.questions for part in q.variant.parts
    ]
    assert hashlib.sha256(" ".join(fields).encode()).hexdigest()[:16] == "5b4dbdeda4880b53"


@pytest.mark.parametrize("text", [*FIXED.values(), *DRAWN.values(), WITH_A_HELPER, CARRYING])
def test_sound_questions_pass(tmp_path, text):
    assert faults_of(tmp_path, text) == ""


NUMBER = "kind: number\nanswer: 2\n"
FORMULA = "kind: formula\nvariables: {x: real}\n"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("kind: number", "q.yaml:1: kind: `number` needs `answer`"),
        (NUMBER + "steps: [a, b]", "q.yaml:3: steps: this key does not go with"),
        (NUMBER + "tolerence: 1", "did you mean `tolerance`?"),
        (NUMBER + "tolerance: 1\nfigures: 2", "but not both"),
        (NUMBER + "prompt: a {{ 1 + }}", "q.yaml:3: prompt: expected Python"),
        (NUMBER + "prompt: a {{ y }}", "q.yaml:3: NameError"),
        (NUMBER + "prompt: a {{ 1 }", "q.yaml:3: it holds an expression that was not filled in"),
        (NUMBER + "solution: a {{ None }}", "to give text or finite numbers"),
        (NUMBER + "solution: $\\fraq{1}{2}$", "q.yaml:3: it holds a formula that cannot be set"),
        (NUMBER + "uses: [duoble]", "no exercise `duoble`; did you mean `double`?"),
        (NUMBER + "uses: [double]\nmistakes: [square]", "did you mean `squares`?"),
        (NUMBER + "mistakes: [{name: m, answer: 2, hint: h}]", "`m` gives the right answer"),
        (
            NUMBER + "mistakes: [{name: m, answer: 3, hint: h}, {name: n, answer: 3, hint: h}]",
            "`n` gives the same as `m`",
        ),
        (NUMBER + "values: {n: 1}\nrequire: n > 1", "q.yaml:4: not true in any"),
        (NUMBER + "values: {n: np.random.rand()}\nprompt: a {{ n }}", "use `rng`"),
        ("kind: vector\nanswer: 2", "q.yaml:2: expected a vector"),
        ("kind: number\nanswer: np.nan", "the answer is undefined"),
        ("kind: number\nanswer: 0.004", "0 passes for 0.004"),
        ("kind: choice\nchoices: [a, b]", "expected one right choice, but 0 are right"),
        ("kind: choice\nchoices: [{text: a, right: true}, a]", "read the same"),
        (FORMULA + "answer: 2 y", "q.yaml:3: `2 y`: This has a name or sign that is not known"),
        (FORMULA + "values: {a: 2}\nanswer: a + asin(x)", "write `arcsin` or `a sin`"),
        (FORMULA + "answer: ln(-x^2)", "This is undefined"),
        (FORMULA + "answer: [x, 1]", "put quotes around it"),
        (FORMULA + "answer: sin(x)\nforbid: [trig]", "without trigonometric functions"),
        (FORMULA + "answer: x\nforbid: [sine]", "did you mean `sin`?"),
        (FORMULA + "answer: x\nmistakes: [m]", "expected an `answer` and a `hint`"),
        (FORMULA + "answer: 2x\nmistakes: [{name: m, answer: x + x, hint: h}]", "gives the right"),
        (FORMULA + "answer: x\ncompare: permutation", "for a formula"),
        ("kind: formula\nvariables: {x: positiv}\nanswer: x", "did you mean `positive`?"),
        ("kind: formula\nvariables: {X: matrix(n, d)}\nanswer: X", "matrix n x d"),
        ("kind: formula\nvariables: {X: matrix}\nanswer: X X", "The shapes do not fit"),
        ("kind: text\nanswer: a b\nmistakes: [{name: m, answer: AB, hint: h}]", "gives the right"),
        (CARRYING.replace("3 - 1", "3"), "`carried` does not give this part's answer"),
        (CARRYING.replace(", y: 3", ""), "give its variables values under `at`"),
        (CARRYING.replace("name: f", "name: x"), "a variable has this name"),
        ("kind: order\nsteps: [a, a]", "two of the steps read the same"),
    ],
)
def test_faults_are_named_with_their_place(tmp_path, text, fault):
    assert fault in faults_of(tmp_path, text)


def test_a_draw_in_which_a_mistake_is_right_is_never_given(tmp_path):
    text = """
        kind: number
        values: {n: "rng.integers(1, 4)"}
        answer: 2 * n
        mistakes: [{name: squares, answer: n * n, hint: No.}]
        """
    course = write_bank(tmp_path, q=text).course
    drawn = (draw(course.questions["q"], course.seeds.branch(n)) for n in range(40))
    assert {variant.parts[0].scheme.key for variant in drawn} == {"2", "6"}


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("kind: number\nanswer: 3 ^ 2", "answer: `^` is not a power"),
        (NUMBER + "values: {n: 10^6}", "values > n: `^` is not a power"),
        ("kind: number\nanswer: 0,5", "expected one number, with a point for decimals"),
        ("kind: numeric\nanswer: 2", "kind: expected 'number', 'vector'"),
    ],
)
def test_a_new_authors_slips_are_named(tmp_path, text, told):
    assert told in faults_of(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("choices: [{text: True, right: yes}, {text: False, right: no}]", ["True", "False"]),
        ("choices: [{text: 0.10, right: true}, 0.20, 3]", ["0.10", "0.20", "3"]),
    ],
)
def test_choices_are_shown_as_they_were_typed(tmp_path, text, shown):
    course = write_bank(tmp_path, q=f"kind: choice\nshuffle: false\n{text}").course
    scheme = draw(course.questions["q"], course.seeds).parts[0].scheme
    assert ([each.text.markdown for each in scheme.options], scheme.key) == (shown, "A")


@pytest.mark.parametrize("answer", ["answer: 3.10\naccept: [007]", "answer: [3.10, 007]"])
def test_a_text_answer_that_looks_like_a_number_keeps_its_zeros(tmp_path, answer):
    course = write_bank(tmp_path, q=f"kind: text\n{answer}").course
    scheme = draw(course.questions["q"], course.seeds).parts[0].scheme
    assert [scheme.mark(text).credit for text in ("3.10", "007", "3.1", "7")] == [1, 1, 0, 0]


def test_an_id_names_one_thing(tmp_path):
    with pytest.raises(CourseError, match="both an exercise and a question"):
        write_bank(tmp_path, "questions: [double]", double=NUMBER)


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (-1e-17, "0"),
        (10**9 + 2, r"1\,000\,000\,002"),
        (1e-9, "0.000000001"),
        (0.1 + 0.2, "0.3"),
        (-1 / 3, r"-\frac{1}{3}"),
        (2**0.5, "1.4142"),
        ([[1, 2], [3, 4]], r"\begin{bmatrix}1 & 2 \\ 3 & 4\end{bmatrix}"),
    ],
)
def test_notation(value, written):
    assert latex(value) == written


def test_typed_values_drop_rounding_noise():
    assert typed([0.1 + 0.2, -1e-17, 1e9 + 2]) == "[0.3, 0, 1000000002]"


def test_values_are_set_within_and_outside_maths():
    names = {"k": 12, "x": [3, -4.5], "word": "*a* < b"}
    text = Template(r"{{ k }}, {{ word }}, {{ x }}: $2^{{ k }} = \frac{{{ k }}}{2}$", names=names)
    assert text.markdown == r"12, *a* < b, $(3, -4.5)$: $2^{12} = \frac{12}{2}$"
    assert "12, <em>a</em> &lt; b" in text.html() and r"\(2^{12} = \frac{12}{2}\)" in text.html(tex)
    assert "<mn>3</mn>" in text.html() and "<mn>4.5</mn>" in text.html()
    assert text.html().count("<mn>12</mn>") == 2
