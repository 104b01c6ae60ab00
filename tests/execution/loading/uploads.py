"""Builds uploads for the loader's tests. Every answer is a function `f` that should give 42."""

import json
from textwrap import dedent

from grader.execution.loading import Program
from grader.execution.protocol import Wanted
from grader.execution.submission import read_submission

ANSWER = "def f():\n    return 42\n"
WRONG = "def f():\n    return 0\n"
STUB = 'def f():\n    """Return the answer."""\n    raise NotImplementedError\n'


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


def program(upload):
    """From a script's text, a list of cells, or texts by file name."""
    if isinstance(upload, str):
        upload = {"hw.py": dedent(upload)}
    elif isinstance(upload, list):
        upload = {"hw.ipynb": notebook(*upload)}
    return Program(read_submission({name: text.encode() for name, text in upload.items()}))


def load(upload, name="f", aliases=()):
    return program(upload).load(Wanted(name, aliases))


def answer(upload):
    function, located = load(upload)
    assert located.state == "found", located
    return function()
