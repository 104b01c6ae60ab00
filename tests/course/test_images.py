from base64 import b64encode

import pytest

from grader import Course, Grader, render_report
from grader.cli import main
from grader.course.images import LARGEST_IMAGE
from grader.handout.build import Handouts
from grader.handout.statement import statement_html
from tests.courses import DOUBLE, DOUBLE_REFERENCE, upload, write_course

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'
SHOWN = f"data:image/svg+xml;base64,{b64encode(SVG).decode()}"


def course_with(root, markdown, path="data/a b.svg", content=SVG):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(content)
    spec = DOUBLE.replace("Return $2x$.", f"|\n  Look: {markdown}")
    return write_course(root, double=(spec, DOUBLE_REFERENCE)).assignments["hw"]


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("a%20b.svg", "data/a b.svg"),
        ("<a b.svg>", "data/a b.svg"),
        ('data/a.svg "A title"', "data/a.svg"),
        ("../data/a.svg", "data/a.svg"),
        ("figures/A.SVG", "exercises/figures/A.SVG"),
    ],
)
def test_an_image_is_found_where_authors_keep_it(tmp_path, link, path):
    hw = course_with(tmp_path, f"![A disc]({link})", path)
    assert f'<img src="{SHOWN}" alt="A disc"' in statement_html(hw)
    assert tmp_path / path in hw.exercises.candidates["double"].document.images.paths


def test_an_image_shows_in_the_report_and_the_handout(tmp_path):
    hw = course_with(tmp_path, "![A disc](a%20b.svg)")
    with Grader(hw) as grader:
        assert SHOWN in render_report(grader.grade(upload("def double(x): return x"), "s"), hw)
    files = {
        name: content.decode(errors="ignore") for name, content in Handouts(hw).files().items()
    }
    assert SHOWN in files["hw.html"] and SHOWN in files["hw.ipynb"]
    assert "[A disc: see the handout's .html file]" in files["hw.py"]


def test_a_quoted_link_stays_text(tmp_path):
    hw = course_with(tmp_path, "`![A disc](a%20b.svg)`")
    assert "<code>![A disc](a%20b.svg)</code>" in statement_html(hw)


@pytest.mark.parametrize(
    ("link", "path", "size"),
    [
        ("missing.svg", "data/a.svg", 1),
        ("https://example.org/a.svg", "data/a.svg", 1),
        ("../../a.svg", "../a.svg", 1),
        ("a.svg", "data/a.svg", LARGEST_IMAGE + 1),
        ("../reference/double.py", "data/a.svg", 1),
    ],
)
def test_an_image_that_cannot_be_shown_fails_validation(tmp_path, capsys, link, path, size):
    course_with(tmp_path / "course", f"![A disc]({link})", path, bytes(size))
    assert "data:" not in Course(tmp_path / "course").exercises["double"].spec.statement
    assert main(["validate", "--course", str(tmp_path / "course"), "--seeds", "1"]) == 1
    assert f"the image {link} would not be shown" in " ".join(capsys.readouterr().out.split())
