import re
import xml.etree.ElementTree as ET
import zipfile
from html import unescape

import pytest
import qti2latex
from moodle_xml_parser.parser import parse_file

from grader import Course
from grader.authoring.exports.conversion import as_menu
from grader.cli import main
from grader.course.questions.kinds import Numbers, Written
from grader.course.questions.paper import paper_for
from tests.course.questions.bank import DRAWN, FIXED, HALF_WRITTEN, write_bank

MOODLE_FRACTIONS = {0, 100, 50, 33.33333, 25, 20, 16.66667, 14.28571, 12.5, 11.11111, 10}
QUESTIONS = {
    **FIXED,
    **DRAWN,
    "either": "kind: number\nanswer: 2.5\ncompare: up_to_sign",
    "mixed": HALF_WRITTEN,
}


def export(course, format, out, variants=3, assignment="hw", *more):
    where = ["--course", str(course)] if course else []
    words = ["--format", format, "--variants", str(variants), "--out", str(out), *more]
    assert main(["quiz", assignment, *where, *words]) == 0
    return out


def canvas_groups(package):
    """Each group's title, with its count, points and items as qti2latex reads them."""
    with zipfile.ZipFile(package) as files:
        manifest = ET.fromstring(files.read("imsmanifest.xml"))
        named = [ET.fromstring(files.read(f.get("href"))) for f in manifest.findall(".//{*}file")]
    quiz = named[0].findall("{*}assessment/{*}section/{*}section")
    return {group.get("title")[3:]: qti2latex.get_group(group) for group in quiz}


def canvas_score(item, *responses):
    """Runs the item's response processing, as the QTI standard describes it."""

    def holds(test):
        kind = test.tag.partition("}")[2]
        if kind in ("and", "or", "not"):
            return {"and": all, "or": any, "not": lambda r: not any(r)}[kind](map(holds, test))
        compare = {"varequal": float.__eq__, "vargte": float.__ge__, "varlte": float.__le__}
        return kind == "other" or any(compare[kind](float(r), float(test.text)) for r in responses)

    rules = item.findall(".//{*}respcondition")
    met = [rule for rule in rules if all(map(holds, rule.find("{*}conditionvar")))]
    return sum(float(score.text) for rule in met for score in rule.findall("{*}setvar"))


def numbers_in(html):
    text = re.sub(r'<img [^>]*data-equation-content="([^"]*)">', r"\1", html)
    return [float(n) for n in re.findall(r"-?\d+\.?\d*", re.sub("<[^>]*>", "", text))]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return write_bank(tmp_path_factory.mktemp("course"), **QUESTIONS).course.root


@pytest.fixture(scope="module")
def canvas(course):
    return canvas_groups(export(course, "qti", course / "quiz.zip"))


@pytest.fixture(scope="module")
def moodle(course):
    return export(course, "moodle", course / "quiz.xml")


def test_canvas_gets_a_group_of_variants_for_each_question(canvas):
    assert list(canvas) == [id for id in QUESTIONS if id != "mixed"]
    assert {(count, points, len(items)) for count, points, items in canvas.values()} == {(1, 1, 3)}
    assert len({qti2latex.get_item_stem(item) for item in canvas["doubled"][2]}) == 3


@pytest.mark.parametrize(
    ("id", "right", "wrong"),
    [
        ("count", [10**9 + 2], [10**9, 10**9 + 1]),
        ("third", [0.33, 0.34, 0.3333], [0.32, 0.35]),
        ("either", [2.5, -2.5, 2.49, -2.51], [0, 2.52]),
    ],
)
def test_canvas_numbers_have_the_stated_tolerance(canvas, id, right, wrong):
    item = canvas[id][2][0]
    assert qti2latex.get_qti_metadata(item)["question_type"] == "numerical_question"
    assert [canvas_score(item, x) for x in right + wrong] == [100] * len(right) + [0] * len(wrong)


def test_in_canvas_only_the_right_vector_scores(canvas):
    for item in canvas["doubled"][2]:
        doubled = [2 * x for x in numbers_in(qti2latex.get_item_stem(item))]
        choices = qti2latex.get_choices(item)
        assert len(choices) == 4
        scoring = [numbers_in(text) for ident, text in choices if canvas_score(item, ident)]
        assert scoring == [doubled]
        assert "You square" in ET.tostring(item, "unicode")


def test_canvas_choices_keep_their_text_and_their_key(canvas):
    item = canvas["one"][2][0]
    first, second, _ = qti2latex.get_choices(item)
    assert unescape(first[1]) == 'x < y & "z" </script>' and "<" not in first[1]
    assert 'data-equation-content="\\frac{1}{2}"' in second[1]
    assert (canvas_score(item, first[0]), canvas_score(item, second[0])) == (0, 100)
    several = canvas["several"][2][0]
    texts = dict(qti2latex.get_choices(several))
    assert {texts[ident] for ident in qti2latex.get_correct_idents(several)} == {"w", "x"}


def test_canvas_parts_are_dropdowns_whose_keys_are_right(canvas):
    for item in canvas["two-parts"][2]:
        stem, labels = qti2latex.get_item_stem(item), dict(qti2latex.get_choices(item))
        keys = sorted(qti2latex.get_correct_idents(item))
        doubles, steps = (
            numbers_in(listed)
            for listed in re.findall("<ol.*?</ol>", stem.replace("</li>", " </li>"))
        )
        letter, order = (labels[key] for key in keys)
        n = numbers_in(stem)[0]
        assert doubles["ABCD".index(letter)] == 2 * n
        assert [steps["ABC".index(step)] for step in order.split(", ")] == [n, n + 1, n + 2]
        assert canvas_score(item, *keys) == 100 and "[part_a]" in stem and "[part_b]" in stem


def test_moodle_gets_a_category_for_each_question(moodle):
    questions = ET.parse(moodle).getroot()
    categories = [each.text for each in questions.findall("*/category/text")]
    assert categories[0] == "$course$/top/Homework/01 count (1 mark)"
    assert len(questions) == 4 * len(categories) == 4 * (len(QUESTIONS) - 1)
    numerical = {
        each.findtext("name/text"): [
            (a.findtext("text"), a.findtext("tolerance")) for a in each.findall("answer")
        ]
        for each in questions.findall("*[@type='numerical']")
    }
    assert numerical["count (1)"] == [("1000000002", "0")]
    assert [value for value, _ in numerical["either (1)"]] == ["2.5", "-2.5"]
    assert "Says why (75%)" in questions.findtext("*[@type='essay']/graderinfo/text")


def test_moodle_gaps_and_choices_hold_the_right_answers(moodle):
    read = parse_file(str(moodle))
    by_name = {each.name: each for each in read["cloze"] + read["multichoice"]}
    doubled = by_name["doubled (1)"]
    x = numbers_in(doubled.text_pre_parse)[:2]
    gaps = [gap.options[0] for gap in doubled.gaps if gap.sub_type == "NUMERICAL"]
    assert [(float(gap.answer.split(":")[0]), gap.score) for gap in gaps] == [
        (2 * v, 100) for v in x
    ]
    parts = [gap for gap in by_name["two-parts (1)"].gaps if gap.sub_type != "UNKNOWN"]
    assert [(gap.sub_type, gap.sub_grade) for gap in parts] == [
        ("NUMERICAL", 3),
        ("MULTICHOICE", 1),
    ]
    several = by_name["several (1)"]
    assert [o.score_fraction for o in several.options] == [50, 50, -50, -50] and not several.single
    # Gaps would refuse the other sign.
    right = [numbers_in(o.answer) for o in by_name["sign (1)"].options if o.score_fraction]
    assert right == [[0.6, 0.8]]


def test_what_is_converted_or_left_out_is_listed(course, tmp_path, capsys):
    export(course, "qti", tmp_path)
    said = capsys.readouterr().out
    assert "Left out mixed" in said and "Converted sign: it is a multiple choice." in said
    assert "Converted third" not in said


def test_no_converted_option_is_a_second_right_answer(course):
    assignments = [Course(course).assignments["hw"]]
    assignments += (Course().assignments[id] for id in ("concepts", "derivations"))
    items = [i for each in assignments for s in "abcdefgh" for i in paper_for(each, s).questions]
    for variant in (item.variant for item in items):
        for scheme in (
            part.scheme for part in variant.parts if not isinstance(part.scheme, Written)
        ):
            menu = as_menu(scheme, variant.seeds)
            assert sum(option.right for option in menu.options) == 1 < len(menu.options)
            if isinstance(scheme, Numbers) or menu.listed:
                texts = [option.text.markdown.replace(r"\,", "") for option in menu.options]
                # An option shows four figures, which a finer tolerance would refuse.
                wrong = [t for t, o in zip(texts, menu.options, strict=True) if not o.right]
                assert all(scheme.mark(text).credit < 1 for text in wrong)


def test_concepts_exports_whole_and_repeatably(tmp_path):
    package = export(None, "qti", tmp_path / "a.zip", 10, "concepts")
    assert (
        package.read_bytes() == export(None, "qti", tmp_path / "b.zip", 10, "concepts").read_bytes()
    )
    groups = canvas_groups(package).values()
    concepts = Course().assignments["concepts"]
    assert sum(points for _, points, _ in groups) == concepts.points
    titles = [{item.get("title").rpartition(" (")[0] for item in items} for *_, items in groups]
    assert sum(map(len, titles)) == len(set().union(*titles)) == len(concepts.questions.candidates)
    assert not any(r"\(" in qti2latex.get_item_stem(i) for *_, items in groups for i in items)
    answers = ET.parse(export(None, "moodle", tmp_path / "a.xml", 10, "concepts")).iter("answer")
    assert {abs(float(answer.get("fraction"))) for answer in answers} <= MOODLE_FRACTIONS


@pytest.mark.parametrize("format", ["qti", "moodle"])
def test_an_export_reveals_no_more_than_the_assignment(tmp_path, format):
    write_bank(
        tmp_path, "exercises: []\nquestions: [picked]\nreveal: score", picked=DRAWN["picked"]
    )
    out = export(tmp_path, format, tmp_path / "out")
    files = zipfile.ZipFile(out) if format == "qti" else None
    content = b"".join(map(files.read, files.namelist())) if files else out.read_bytes()
    assert (
        b"What follows" in content and b"Think." not in content and b"comes before" not in content
    )


def test_exams_differ_and_their_keys_are_kept_apart(course, tmp_path):
    export(course, "html", tmp_path, 2)
    exams = [path.read_text("utf-8") for path in sorted(tmp_path.glob("*.html"))]
    key = (tmp_path / "keys" / "hw-2-key.html").read_text("utf-8")
    drawn = [re.search(r"What follows (\d+)\?", exam)[1] for exam in exams]
    assert len(set(drawn)) == 2 and re.search(
        rf"Answer:</strong> [AB]\. {int(drawn[1]) + 1}\b", key
    )
    assert not any(secret in exams[0] for secret in ("Think.", "Says why", "Look again", "<script"))


def test_versions_in_one_file_print_on_pages_of_their_own(browser, tmp_path):
    write_bank(tmp_path, third=FIXED["third"])
    page = browser.new_page()
    page.goto(export(tmp_path, "html", tmp_path / "exam.html", 3).as_uri())
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 3
    assert "Think." in (tmp_path / "exam-key.html").read_text("utf-8")


def test_an_assignment_without_questions_is_refused(tmp_path, capsys):
    assert main(["quiz", "headline", "--out", str(tmp_path / "out")]) == 1
    assert "lists no `questions`" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_text_becomes_a_short_answer_with_every_spelling(canvas, moodle):
    spellings = ["eigenvector", "characteristic vector"]
    item = canvas["word"][2][0]
    assert qti2latex.get_qti_metadata(item)["question_type"] == "short_answer_question"
    assert [each.text for each in item.findall(".//{*}varequal")] == spellings
    answers = ET.parse(moodle).find("question[@type='shortanswer']").findall("answer")
    assert [a.findtext("text") for a in answers if a.get("fraction") == "100"] == spellings


def test_an_exam_has_a_grid_for_a_matrix_and_no_advice_on_typing(course, tmp_path):
    exam = export(course, "html", tmp_path / "exam.html", 1).read_text("utf-8")
    assert "<caption>Answer</caption>" + "<tr><td></td><td></td></tr>" * 2 in exam
    assert not re.search("semicolons|commas|Type ", exam)
