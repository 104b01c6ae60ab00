import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UnreadableUpload
from grader.execution.submission import read_submission
from grader.execution.submission.text_entries import pasted_text

CODE = "def f(x):\n    if x < 0 and x > -9:\n        return 'a & b'\n"
LINES = html.escape(CODE).splitlines()
HARD_SPACES = [line.replace("  ", "&nbsp; ") for line in LINES]
CANVAS = """<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN"
        "x.dtd">
<html>
<head>
  <meta charset="utf-8" />
  <title>Lab: Student One</title>
</head>
<body>
<h1>Lab: Student One</h1>
<div style="width: 600px">
  {}
</div>
</body>
</html>"""
MOODLE = '<!DOCTYPE html><html><head><meta charset="UTF-8"></head><body>{}</body></html>'


@pytest.mark.parametrize(("name", "page"), [("text.html", CANVAS), ("onlinetext.html", MOODLE)])
@pytest.mark.parametrize(
    "entry",
    [
        "\n".join(f"<p>{line}</p>" for line in HARD_SPACES),
        f"<p>{'<br />'.join(HARD_SPACES)}</p>",
        "<P>" + "<BR>\r\n".join(LINES) + "</P>",
        f'<pre class="language-python"><code>{html.escape(CODE)}</code></pre>',
        "".join(f"<div><span>{line[:3]}</span><b>{line[3:]}</b></div>" for line in LINES),
    ],
    ids=["paragraphs", "breaks", "breaks and newlines", "code block", "coloured"],
)
def test_pasted_code_is_read_as_it_was_written(name, page, entry):
    (source,) = read_submission({name: page.format(entry).encode()}).sources
    assert source.code[0].text == CODE


def test_an_entry_gives_way_to_a_file():
    entry = MOODLE.format(f"<pre>{html.escape(CODE)}</pre>").encode()
    submission = read_submission({"onlinetext.html": entry, "hw.py": b"def f(x): return x"})
    assert [source.path for source in submission.sources] == ["hw.py"]


def test_an_entry_without_code_says_so():
    with pytest.raises(UnreadableUpload, match="text entry that defines no function"):
        read_submission({"text.html": CANVAS.format("<p>I sent it by email.</p>").encode()})


def test_an_endless_character_number_stays_text():
    text = f"&#{'1' * 5000};"
    assert pasted_text(text) == f"{text}\n"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("ab <>&;#/'\t", min_size=1).filter(str.strip), max_size=5))
def test_escaped_lines_come_back_whole(lines):
    page = "".join(f"<p>{html.escape(line)}</p>\n" for line in lines)
    assert pasted_text(page) == "".join(f"{line}\n" for line in lines)
