"""The pieces that all pictures are made of. Colours come from the stylesheet."""

import base64
import math
import struct
import zlib
from collections.abc import Iterable
from html import escape

import numpy as np

from ...values.numbers import Array

_COLOUR_TYPES = {1: 0, 3: 2, 4: 6}

Spot = tuple[float, float]

# Outlines of markers, with a radius `r` and a diameter `d`.
CIRCLE = "m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0-{d} 0"
CROSS = "m-{r}-{r}l{d} {d}m0-{d}l-{d} {d}"
MARKERS = (
    CIRCLE,
    "m-{r}-{r}h{d}v{d}h-{d}z",
    "m0-{r}l{r} {d}h-{d}z",
    "m0-{r}l{r} {r}-{r} {r}-{r}-{r}z",
    "m0 {r}l{r}-{d}h-{d}z",
    "m-{r}-{r}l{d} {r}-{d} {r}z",
)


def svg(width: float, height: float, content: Iterable[str], kind: str) -> str:
    return f'<svg class="{kind}" viewBox="0 0 {width:g} {height:g}">{"".join(content)}</svg>'


def path(classes: str, strokes: Iterable[str]) -> str:
    outline = "".join(strokes)
    return f'<path class="{classes}" d="{outline}"/>' if outline else ""


def markers(classes: str, shape: str, radius: float, spots: Iterable[Spot | None]) -> str:
    outline = shape.format(r=radius, d=2 * radius)
    return path(classes, (f"M{spot[0]:.1f} {spot[1]:.1f}{outline}" for spot in spots if spot))


def segment(start: Spot, end: Spot) -> str:
    return f"M{start[0]:.1f} {start[1]:.1f}L{end[0]:.1f} {end[1]:.1f}"


def panels(labelled: Iterable[tuple[str, str]], kind: str = "") -> str:
    """Drawings side by side, which wrap on a narrow screen."""
    parts = (
        f"<div><span>{escape(label.replace('_', ' '))}</span>{drawing}</div>"
        for label, drawing in labelled
    )
    return f'<div class="panels {kind}">{"".join(parts)}</div>'


def legend(entries: Iterable[tuple[str, str]]) -> str:
    """Each entry is a sample, drawn in a box of 28 by 16, and its meaning."""
    parts = (f"<span>{svg(28, 16, [sample], 'key')}{words}</span>" for sample, words in entries)
    return f'<div class="legend">{"".join(parts)}</div>'


def bitmap(pixels: Array, width: float, height: float) -> str:
    """Grey, RGB or RGBA bytes as a PNG, stretched to a box."""
    data = base64.b64encode(_png(pixels)).decode()
    return (
        f'<image width="{width:g}" height="{height:g}" preserveAspectRatio="none" '
        f'href="data:image/png;base64,{data}"/>'
    )


def tick_step(least: float) -> float:
    """The smallest distance between ticks that is 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(n * power for n in (1, 2, 5, 10, 20) if n * power >= least)


def short_number(value: float) -> str:
    """The number in about five characters at most."""
    if value != value:
        return "NaN"
    # Without its last bits, 1.425 rounds the same way however it was computed.
    value = float(f"{value:.9g}") + 0
    if abs(value) >= 1e4 or 0 < abs(value) < 0.005:
        text = f"{value:.0e}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    else:
        places = (
            0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2 if abs(value) >= 0.1 else 3
        )
        text = f"{round(value, places):g}"
    return text.replace("-", "−")


def _png(pixels: Array) -> bytes:
    height, width = pixels.shape[:2]
    channels = pixels.size // (height * width)
    # Each row starts with the number of its filter, and 0 is none.
    rows = np.zeros((height, 1 + width * channels), dtype=np.uint8)
    rows[:, 1:] = pixels.reshape(height, -1)
    header = struct.pack(">IIBBBBB", width, height, 8, _COLOUR_TYPES[channels], 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 1), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
