"""The outputs that were saved in a notebook. Markers see them, and no score depends on them."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from .notebooks import cell_text, cells_of
from .records import Submission

MOST_OUTPUTS = 12
MOST_CHARACTERS = 2_000_000
LONGEST_TEXT = 4000

_BASE64 = re.compile(r"[A-Za-z0-9+/]+={0,2}")
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Output:
    """An image is a `data:` address, and so runs no script even if it is SVG."""

    kind: Literal["image", "text"]
    content: str


def saved_outputs(submission: Submission, is_wanted: Callable[[str], bool]) -> tuple[Output, ...]:
    """Those of the cells whose code `is_wanted`. HTML and scripts give way to their plain text."""
    kept: list[Output] = []
    room, has_left_out = MOST_CHARACTERS, False
    for output in _outputs(submission, is_wanted):
        if len(kept) < MOST_OUTPUTS and len(output.content) <= room:
            kept.append(output)
            room -= len(output.content)
        else:
            has_left_out = True
    return (*kept, *[Output("text", "(More output is in the notebook itself.)")] * has_left_out)


def _outputs(submission: Submission, is_wanted: Callable[[str], bool]) -> Iterator[Output]:
    for data in submission.notebooks.values():
        # A notebook that is written as text, such as Jupytext's, saves none.
        with suppress(ValueError, RecursionError):
            for cell in cells_of(json.loads(data, strict=False)):
                saved = cell.get("outputs") if isinstance(cell, dict) else None
                if saved and isinstance(saved, list) and is_wanted(cell_text(cell)):
                    found = (_output(each) for each in saved if isinstance(each, dict))
                    yield from (each for each in found if each.content)


def _output(saved: dict[str, Any]) -> Output:
    data = saved["data"] if isinstance(saved.get("data"), dict) else {}
    images = {kind: "".join(_joined(data.get(f"image/{kind}")).split()) for kind in ("png", "jpeg")}
    images["svg+xml"] = base64.b64encode(_joined(data.get("image/svg+xml")).encode()).decode()
    for kind, encoded in images.items():
        if _BASE64.fullmatch(encoded):
            return Output("image", f"data:image/{kind};base64,{encoded}")
    error = ": ".join(filter(None, (_joined(saved.get(key)) for key in ("ename", "evalue"))))
    text = _joined(saved.get("text")) or _joined(data.get("text/plain")) or error
    cut = text[:LONGEST_TEXT] + "…" * (len(text) > LONGEST_TEXT)
    return Output("text", _COLOURS.sub("", cut).rstrip())


def _joined(value: object) -> str:
    parts = value if isinstance(value, list) else [value]
    return (
        "".join(part for part in parts if isinstance(part, str)).encode(errors="replace").decode()
    )
