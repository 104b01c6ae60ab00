"""Builds uploads for the loader's tests. Every answer is a function `f` that should give 42."""

import json
from textwrap import dedent

from grader.execution.loading import Program
from grader.execution.protocol import Loading, Wanted
from grader.execution.submission import Submission, read_submission

ANSWER = "def f():\n    return 42\n"
WRONG = "def f():\n    return 0\n"
STUB = 'def f():\n    """Return the answer."""\n    raise NotImplementedError\n'

_open = []


def notebook(*cells):
    """A cell that starts with `md:` is a Markdown cell."""
    return json.dumps(
        {
            "cells": [
                {
                    "cell_type": "markdown" if cell.startswith("md:") else "code",
                    "source": cell.removeprefix("md:"),
                }
                for cell in cells
            ]
        }
    )


def submission(upload):
    """From a script's text, a list of cells, or texts by file name."""
    if isinstance(upload, str):
        upload = {"hw.py": dedent(upload)}
    elif isinstance(upload, list):
        upload = {"hw.ipynb": notebook(*upload)}
    return read_submission({name: text.encode() for name, text in upload.items()})


def close_programs():
    while _open:
        _open.pop().close()


def program(upload):
    close_programs()
    _open.append(Program(upload if isinstance(upload, Submission) else submission(upload)))
    return _open[0]


def load(upload, name="f", aliases=(), **loading):
    return program(upload).load_together([Wanted(name, aliases)], Loading(**loading))[0]


def answer(upload, **loading):
    """Like the runner, this loads again with repairs if the plain run's answer raises."""
    function, located = load(upload, **loading)
    assert located.state == "found", located
    try:
        return function()
    except (Exception, SystemExit):
        if not located.is_repairable:
            raise
    return answer(upload, **loading, repairs=True)
