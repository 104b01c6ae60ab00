import json

import pytest

from grader import Grader
from grader.course.questions.slots import LONGEST_TEXT, MOST_ANSWERS, answers_in_files
from grader.execution.submission import Submission, read_submission
from grader.handout.build import Handouts
from tests.course.questions.bank import FIXED, right_answers, write_bank


def texts(script):
    return {each.slot: each.text for each in answers_in_files(Submission.of_script(script))}


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('"3 0"', "3 0"),
        ("'3 0'  # I think", "3 0"),
        ('"3 0"  # not "4 0"', "3 0"),
        ("“3 0”", "3 0"),
        ("‘B’", "B"),
        ('"3 0', "3 0"),
        ('"" 3 0', "3 0"),
        ("11/sqrt(2) # don't round", "11/sqrt(2)"),
        ("[[1, 2],  # first\n [3, 4]]", "[[1, 2],  \n [3, 4]]"),
        ('"[1 2;\n 3 4]"', "[1 2;\n 3 4]"),
        ('"1 2\n3 4"', "1 2\n3 4"),
        ('["A", "C"]', "[A, C]"),
        ("(1, 2", "(1, 2"),
        ('r"\\frac{1}{2}"', "\\frac{1}{2}"),
        ('"It\'s #1, the "best" line."', 'It\'s #1, the "best" line.'),
        ('"""\nOne.\n\n# Two, "so".\n"""', 'One.\n\n# Two, "so".'),
        ('"""It is "so""""', 'It is "so"'),
        ('"""\nNever closed.\n', "Never closed."),
        ('"""\n\n"""', ""),
        ('"""\n\n"""\nWritten below the quotes.', "Written below the quotes."),
        ('""', ""),
        ("None", ""),
        ("", ""),
    ],
)
def test_untidy_slots(written, text):
    script = f'def broken(:\n  answer_a={written}\n\n# Question 2: "next"\nanswer_b = "2"\n'
    assert texts(script) == {"a": text, "b": "2"}


def test_the_last_filled_copy_counts():
    assert texts('answer_a = 1\nanswer_a = 2\nanswer_a = ""\n# answer_a = 3\nanswer_a == 4') == {
        "a": "2"
    }


def test_a_slot_in_a_markdown_cell_counts_unless_code_fills_it():
    cells = [("code", "answer_a = 1"), ("markdown", "answer_a = 2\nanswer_b = 3")]
    notebook = {"cells": [{"cell_type": kind, "source": text} for kind, text in cells]}
    found = answers_in_files(read_submission({"a.ipynb": json.dumps(notebook).encode()}))
    assert {each.slot: each.text for each in found} == {"a": "1", "b": "3"}


def test_files_that_disagree_are_unclear_and_not_the_better_of_two(tmp_path):
    hw = write_bank(tmp_path, third=FIXED["third"])
    (name,) = right_answers(hw, "s")

    def status(*answers):
        files = {f"{n}.py": f"{name} = {text}".encode() for n, text in enumerate(answers)}
        return Grader(hw).grade(files, "s").questions[0].status

    assert [status("1/3", "2"), status("1/3", "0.333"), status("1/3", '""')] == [
        "unclear",
        "passed",
        "passed",
    ]


def test_what_is_kept_is_bounded():
    assert len(texts('answer_a = """' + "x" * 10**6)["a"]) <= LONGEST_TEXT
    assert len(texts("".join(f"answer_{n} = (\n" for n in range(20_000)))) == MOST_ANSWERS


@pytest.mark.parametrize(
    "code",
    [
        "def helper(x):\n    return x\n",
        "print(project(x, w))",
        'if __name__ == "__main__":\n    main()',
        "import numpy as np",
        "x = np.array([\n    1,\n])",
        "@cache\ndef f(): ...",
        "%matplotlib inline",
    ],
)
@pytest.mark.parametrize(
    "below", ["", "Because: the error (x - p) is orthogonal.\n\nx is not zero"]
)
def test_code_after_an_empty_written_slot_is_not_its_answer(code, below):
    assert texts(f'answer_a = """\n\n"""\n{below}\n\n\n{code}') == {"a": below}


def test_latex_in_a_written_slot_leaves_the_script_runnable(tmp_path):
    essay = "title: Why\nkind: written\nprompt: Why?\nsolution: So.\nrubric: {Says why: 1}"
    hw = write_bank(tmp_path, why=essay)
    script = Handouts(hw).files()["hw.py"].decode()
    filled = script.replace('"""\n\n"""', '"""\n$\\xi \\underline{N}$\n"""')
    compile(filled, "hw.py", "exec")
    assert list(texts(filled).values()) == [r"$\xi \underline{N}$"]
