"""Writing notebooks as Jupyter saves them, so that an edit there changes few lines."""

import json
from collections.abc import Iterable
from typing import Any

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def new_cell(kind: str, text: str, id: str) -> dict[str, Any]:
    cell = {"cell_type": kind, "id": id, "metadata": {}, "source": text}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def notebook_text(cells: Iterable[dict[str, Any]], **metadata: object) -> str:
    notebook = {
        "cells": [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in cells],
        "metadata": {"kernelspec": _KERNEL, **metadata},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
