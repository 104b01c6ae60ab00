"""Taking the cells out of a notebook that is written in Markdown: Quarto, MyST or Jupytext."""

import re
from collections.abc import Iterator
from textwrap import dedent

from .records import Cell, Source

_OPENING = re.compile(r"[ \t]*(`{3,}|~{3,}|:{3,}(?=\{code-cell\}))[ \t]*([^`]*)")
_QUARTO = re.compile(r"\{python\b.*\}")
_MYST = re.compile(r"\{code-cell\}( +i?python\d?)?", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\s*---\n.*?\n---\n", re.DOTALL)
_MYST_OPTIONS = re.compile(r"---\n.*?\n---\n|(:[\w-]+:.*?\n)+", re.DOTALL)
_QUARTO_OPTIONS = re.compile(r"(#\|.*\n)*")
_NOT_RUN = re.compile(r"\beval *[:=] *(false|F\b)|skip-execution", re.IGNORECASE)


def read_text_notebook(path: str, text: str) -> Source | None:
    """None if the text has no Python cell. Text and code that is only quoted become prose."""
    front_matter = _FRONT_MATTER.match(text)
    is_jupytext = bool(front_matter and re.search(r"format_name: markdown", front_matter[0]))
    code: list[Cell] = []
    prose: list[Cell] = []
    is_notebook = False
    for number, (label, body) in enumerate(_blocks(text), 1):
        is_myst = _MYST.fullmatch(label)
        is_cell = (
            is_myst or _QUARTO.fullmatch(label) or (is_jupytext and label.startswith("python"))
        )
        is_notebook |= bool(is_cell)
        found = (_MYST_OPTIONS if is_myst else _QUARTO_OPTIONS).match(body)
        options = found[0] if found else ""
        if is_cell and not _NOT_RUN.search(f"{label}\n{options}"):
            # Blank lines take the options' place, so that the others keep their numbers.
            code.append(Cell("\n" * options.count("\n") + body[len(options) :], number))
        else:
            prose.append(Cell(body, number))
    return Source(path, tuple(code), tuple(prose)) if is_notebook else None


def _blocks(text: str) -> Iterator[tuple[str, str]]:
    """Each fenced block with its label, and the text between them with an empty one."""
    fence, label, lines = "", "", list[str]()
    for line in text.split("\n"):
        opening = None if fence else _OPENING.fullmatch(line)
        closes = fence and line.strip().startswith(fence) and not line.strip().strip(fence[0])
        if not opening and not closes:
            lines.append(line + "\n")
            continue
        if closes or "".join(lines).strip():
            yield label, dedent("".join(lines))
        fence, label, lines = (opening[1], opening[2].strip(), []) if opening else ("", "", [])
    if "".join(lines).strip():
        yield label, dedent("".join(lines))
