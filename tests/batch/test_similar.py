import json
import shutil
import time

import nbformat
import pytest

from benchmarks.disguises import as_notebook
from benchmarks.similar import read_class
from grader.batch import comparison
from grader.cli import main
from grader.course.course import Course
from grader.handout.build import Handouts
from tests.batch.harness import RIGHT, WRONG, contents

LONG = read_class("headline")[0]["carlos"].replace("def kmeans_vq", "def double")
ODD = "def double(x): return 2 * x + 0.37 * x[0] ** 2\n"
ODD_TOO = "def double(x):\n    first = x[0]\n    return [v + v + first * first * 0.37 for v in x]\n"
MARKUP = "book = np.array(init) + len('</pre><script>alert(1)</script>')"


def similar(room, *options, code=0):
    printed = room._run(["similar", str(room.out), *map(str, options)], code)
    if code:
        return printed
    found = json.loads((room.out / "similar.json").read_bytes())
    return {
        tuple(pair["students"]): {reason["kind"] for reason in pair["reasons"]}
        for pair in found["pairs"]
    }


def test_a_folder_gives_its_pairs_strongest_first_and_nothing_else_changes(room):
    code = LONG.replace("book = np.array(init)", MARKUP)
    room.fill(9)
    room.hand_in({"ada.py": code, "bob/other.py": code, "odd.py": ODD})
    room.grade()
    room.hand_in({"cy.ipynb": as_notebook(code.replace("groups", "bins")), "late.py": ODD_TOO})
    room.grade()
    shutil.rmtree(room.uploads)
    before = contents(room.out)
    found = similar(room)
    assert next(iter(found)) == ("ada", "bob")
    assert "identical" in found["ada", "bob"]
    assert found["late", "odd"] == {"outputs"}
    after = contents(room.out)
    page = after.pop("similar.html").decode()
    assert after.pop("similar.json") and after == before
    assert "<script>" not in page and "&lt;script&gt;" in page and "<mark" in page


def test_earlier_terms_are_compared_with_this_one(room, tmp_path):
    room.hand_in({"old.py": LONG, "plain.py": RIGHT})
    room.grade(out=tmp_path / "spring")
    (room.uploads / "old.py").unlink()
    room.hand_in({"new.py": LONG.replace("book", "palette")})
    room.grade()
    assert similar(room) == {}
    assert list(similar(room, "--earlier", tmp_path / "spring")) == [("new", "spring/old")]
    assert "Leave it out" in similar(room, "--earlier", room.out, code=1)
    assert "not a results folder" in similar(room, "--earlier", room.uploads, code=1)


def test_work_in_anothers_personal_handout_is_a_pair(room, tmp_path):
    room.set_course("questions: [sum]\n")
    (room.course / "question_bank").mkdir(exist_ok=True)
    question = "title: Sum\nkind: number\nprompt: What is 1 + 1?\nanswer: 2\nsolution: Add.\n"
    (room.course / "question_bank" / "sum.yaml").write_text(question)
    handouts = Handouts(Course(room.course).assignments["hw"])
    texts = {id: handouts.files(id)["hw.py"].decode() for id in ("ada", "cy", "di")}
    room.hand_in({f"{id}.py": text for id, text in texts.items()})
    room.hand_in({"bob.py": texts["ada"].replace("`ada`", "`bob`")})
    room.grade()
    assert similar(room) == {("ada", "bob"): {"handout"}}


def test_a_folder_without_code_says_what_to_run(room, capsys):
    assert main(["similar", str(room.uploads)]) == 1
    assert "not a results folder" in capsys.readouterr().err
    room.hand_in({"ada.py": RIGHT, "bob.py": WRONG, "cy.ipynb": '{"nbformat": 4, "cells": ['})
    room.grade()
    (room.out / "state" / "sources" / "ada.json").write_text("{")
    similar(room)
    page = (room.out / "similar.html").read_text()
    assert "lacks their code: 1 (ada)" in page and "match none: 1." in page
    shutil.rmtree(room.out / "state" / "sources")
    assert "Run `grader grade` again" in similar(room, code=1)


@pytest.mark.skipif(not hasattr(comparison.signal, "setitimer"), reason="It needs a CPU timer.")
def test_an_upload_that_takes_too_long_or_nests_too_deeply_costs_only_its_own_place(
    room, monkeypatch
):
    def slow(sources, handout):
        end = time.process_time() + 3 * ("slow" in sources[0].code[0].text)
        while time.process_time() < end:
            pass
        return real(sources, handout)

    deep = f"def double(x): return {' + '.join(['x'] * 900)}\n"
    room.hand_in({"a.py": RIGHT + "# slow", "b.py": LONG, "c.py": LONG, "d.py": deep})
    room.grade()
    real = comparison.fingerprint
    monkeypatch.setattr(comparison, "fingerprint", slow)
    monkeypatch.setattr(comparison, "SECONDS_FOR_AN_UPLOAD", 0.3)
    assert list(similar(room)) == [("b", "c")]
    assert "nested to compare: a, d." in (room.out / "similar.html").read_text()


def test_an_assignments_own_notebook_is_handout_code_but_for_its_answers(room, tmp_path):
    given, cell = read_class("headline")[0]["sven"], nbformat.v4.new_code_cell
    solution = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    marks = {"grade_id": "t", "grade": True, "points": 1}
    cells = [
        cell(given),
        cell(solution, metadata={"nbgrader": {"grade_id": "a", "solution": True}}),
        cell("assert double(21.5) == 43", metadata={"nbgrader": marks}),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "hw.ipynb")
    room.course = tmp_path / "imported"
    room._run(["import", str(tmp_path / "hw.ipynb"), "--course", str(room.course)], 0)
    uses_given = "def double(x):\n    return x + x if kmeans_vq else msp"
    answers = {"ada": LONG, "bob": LONG.replace("groups", "bins"), "cy": uses_given}
    answers |= {"di": uses_given.replace("x + x", "x * 2"), **dict.fromkeys("uvwx", RIGHT)}
    answers |= {"odd": RIGHT.replace("2 *", "2.0371 *"), "too": "double = lambda x: x * 2.0371"}
    for id, answer in answers.items():
        own = [cell(given), cell(answer), cell("assert double(21.5) == 43")]
        room.hand_in({f"{id}.ipynb": nbformat.writes(nbformat.v4.new_notebook(cells=own))})
    room.grade()
    found = similar(room)
    assert found.keys() == {("ada", "bob"), ("odd", "too")} and "outputs" in found["odd", "too"]
    assert "find_codes" not in (room.out / "similar.html").read_text()
