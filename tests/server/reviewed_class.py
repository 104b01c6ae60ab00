"""A class with code, a figure and a written answer to mark, on the server or in a folder."""

import json
import re
import threading
from contextlib import contextmanager

import uvicorn

from grader.batch.adjusting import Results
from grader.batch.mark_store import MarkedFolder
from grader.server.folder_review import FolderReview
from grader.server.serving import listen

ASSIGNMENT = """\
title: Reviewed
exercises: [{id: double, rubric: {Clear names: 1, No needless work: 2}}]
questions: [{id: essay, points: 3}]
"""
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="  # noqa: E501
SCRIPT = "<script>document.title='ran'</script>"
ESSAY = rf"The **mean** $\bar x^2$ {SCRIPT} $\text{{<img src=x>}}$ [a](https://example.invalid)"
CODE = {
    "ann": "def double(x):\n    twice = x + x\n    return twice\n",
    "bob": "def double(v):\n\n  y=v+v\n  return y\n",
    "cleo": f"def double(x):\n    # by cleo {SCRIPT}\n    return -x\n",
    "dan": "def double(x):\n    return 0 - x\n",
}


def notebook(student):
    """Their code with a saved figure and some HTML, and their written answer."""
    saved = [{"data": {"image/png": PIXEL}}, {"data": {"text/html": SCRIPT, "text/plain": SCRIPT}}]
    cells = [(CODE[student], []), ("double(1)", saved), (f'answer_essay = r"""{ESSAY}"""', [])]
    cells = [{"cell_type": "code", "source": text, "outputs": each} for text, each in cells]
    return json.dumps({"nbformat": 4, "cells": cells})


def answer_links(page):
    """Each name in a list of answers, with its address."""
    return {name: url for url, name in re.findall(r'href="([^"]*)"><bdi>([^<]*)', page.text)}


@contextmanager
def reviewing(folder):
    """The address of the marking pages on a results folder."""
    marked = MarkedFolder(Results(folder))
    with listen("127.0.0.1", 0) as socket, FolderReview(marked, socket.getsockname()[1]) as review:
        server = uvicorn.Server(uvicorn.Config(review.app, log_config=None, lifespan="off"))
        thread = threading.Thread(target=server.run, args=([socket],))
        thread.start()
        try:
            yield review.url
        finally:
            server.should_exit = True
            thread.join()
