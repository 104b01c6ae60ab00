import pytest

from grader.execution.submission import read_submission

QUOTED = "Hint:\n\n```python\nK = 0\n```\n"
JUPYTEXT = (
    "---\njupyter:\n  jupytext:\n    text_representation:\n      format_name: markdown\n---\n"
)


def code_of(name, text, **others):
    files = {name: text.encode(), **{f"{n}.py": t.encode() for n, t in others.items()}}
    source = next(s for s in read_submission(files).sources if s.path == name)
    return [cell.text for cell in source.code]


@pytest.mark.parametrize(
    ("name", "cell", "code"),
    [
        ("hw.qmd", "```{python}\nK = 1\n```", "K = 1\n"),
        ("hw.qmd", "::: {.note}\n```{python}\n#| echo: false\nK = 1\n```\n:::", "\nK = 1\n"),
        ("hw.qmd", "1. Item\n\n   ```{python}\n   K = 1\n   ```", "K = 1\n"),
        ("hw.Rmd", "```{python setup, echo=FALSE}\nK = 1\n```", "K = 1\n"),
        ("hw.md", "```{code-cell} ipython3\n:tags: [hide-input]\n\nK = 1\n```", "\n\nK = 1\n"),
        ("hw.md", "```{code-cell}\n---\ntags: [a]\n---\nK = 1\n```", "\n\n\nK = 1\n"),
        ("hw.md", ":::{code-cell} python\nK = 1\n:::", "K = 1\n"),
        ("hw.md", "````{code-cell}\ns = '''\n```\n'''\n````", "s = '''\n```\n'''\n"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_executable_cells_are_code(name, cell, code, line_end):
    text = f"It's a (title\n\n{cell}\n\n{QUOTED}".replace("\n", line_end)
    assert code_of(name, text, helper="x = 1") == [code]


@pytest.mark.parametrize(
    "cell",
    [
        "```{python}\n#| eval: false\nK = 0\n```",
        "```{python, eval=FALSE}\nK = 0\n```",
        "```{code-cell} ipython3\n:tags: [skip-execution]\nK = 0\n```",
        "```{r}\nK = 0\n```",
        "````markdown\n```{python}\nK = 0\n```\n````",
    ],
)
def test_a_cell_that_rendering_would_not_run_is_not_code(cell):
    assert code_of("hw.qmd", f"```{{python}}\nK = 1\n```\n{cell}") == ["K = 1\n"]


def test_jupytext_markdown_runs_its_python_blocks():
    assert code_of("hw.md", JUPYTEXT + QUOTED) == ["K = 0\n"]


def test_a_script_that_quotes_a_cell_is_still_a_script():
    text = '"""\n```{python}\nK = 0\n```\n"""\n'
    assert code_of("hw.py", text) == [text]
