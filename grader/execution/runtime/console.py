"""A console that keeps the start of what is printed, and has nothing to read."""

import builtins
import io
import sys
from typing import Any

from .messages import MAX_TEXT

_CUT = "\n[the rest of the output is cut]"
_KEPT = MAX_TEXT - len(_CUT)
_print = builtins.print


class Console(io.TextIOBase):
    encoding = "utf-8"
    errors = "replace"

    def __init__(self) -> None:
        self._text = ""
        self._no_input = io.StringIO()
        self.buffer = _BinaryConsole(self)

    def attach(self) -> None:
        sys.stdout = sys.stderr = self
        sys.stdin = self._no_input

    def take(self) -> str:
        """What was printed since the last time."""
        text, self._text = self._text, ""
        return text if len(text) <= _KEPT else text[:_KEPT] + _CUT

    def print(self, *values: object, **options: Any) -> None:
        """Stands in for `print`, as formatting arrays that nobody will see takes a long time."""
        if len(self._text) <= _KEPT or (options.get("file") or sys.stdout) is not self:
            _print(*values, **options)

    def write(self, text: str) -> int:
        if len(self._text) <= _KEPT:
            self._text += text[: _KEPT + 1]
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """Progress bars ask, to measure the terminal. In a child it leads nowhere."""
        return 1

    def close(self) -> None:
        """Stay open for the calls that follow."""

    def reconfigure(self, **options: object) -> None:
        """Scripts call this to choose an encoding, which text kept in memory does not have."""


class _BinaryConsole(io.RawIOBase):
    def __init__(self, console: Console) -> None:
        self._console = console

    def write(self, data: Any) -> int:
        self._console.write(bytes(data[: 4 * MAX_TEXT]).decode(errors="replace"))
        return len(data)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open when a wrapper around this stream is collected."""
