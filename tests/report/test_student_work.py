"""What students wrote stays inert."""

import pytest
from bs4 import BeautifulSoup

from grader.report.student_work import markdown_html, source_html


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script> <img src=x onerror=x> [a](javascript:x) ![a](https://a.invalid/a)",
        r"$\text{<script>x</script>}$ $\text{&#x3c;script&#x3e;}$ $a<b$",
        r"$\href{javascript:x}{a}$ $\style{position:fixed}{a}$ $\class{notice}{a}$",
        "\\begin{align}\\text{<img src=x>}\\end{align}\n\n```python\n'</code><script>'\n```",
    ],
)
def test_markdown_and_maths_hold_nothing_that_runs_loads_or_links(text):
    page = BeautifulSoup(markdown_html(text), "html.parser")
    assert not page.select("script, img, a, [href], [src], [style], .notice")


def test_maths_is_rendered_in_each_spelling_but_macros_are_not_expanded():
    assert markdown_html(r"$x^2$ and \(y\) and \[z\]").count("<math") == 3
    assert "<math" not in markdown_html(r"$\def\a{\a\a}\a$")


def test_highlighting_keeps_every_line_in_its_place():
    code = '\n\ns = """a\n<b>"""\n\nx = 1'
    lines = BeautifulSoup(source_html(code), "html.parser").select("code")
    assert [line.text for line in lines] == code.split("\n")
