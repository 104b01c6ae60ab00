"""Closing the file system with Landlock.

The kernel is called directly because the rules are built once, in the fork server, and
each child only takes them on. The wrapper libraries do both in one step.
"""

import os
import stat
import struct
from collections.abc import Iterator, Set
from contextlib import suppress
from pathlib import Path

from . import kernel, shared_data
from .readable import Readable

# The same on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_WRITE, _READ, _LIST, _REMOVE_FOLDER, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_FOLDER, _MAKE_FILE, _MOVE, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
# For a link to shared data, which may be renamed. Seccomp keeps student code from making others.
_MAKE_LINK = 1 << 12
_IN_SCRATCH = (
    _WRITE | _READ | _LIST | _REMOVE_FOLDER | _REMOVE_FILE | _MAKE_FOLDER | _MAKE_FILE | _MOVE
) | (_TRUNCATE | _MAKE_LINK)
# How many kinds of access each version knows. Seccomp refuses what the older ones miss.
_KINDS = {1: 13, 2: 14}
_KINDS_SINCE_3 = 15


def version() -> int:
    """The kernel's version of Landlock, or zero where there is none."""
    try:
        return kernel.syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


class Ruleset:
    """Rules that allow reading the readable files and shared data, and writing in `scratch`."""

    def __init__(self, readable: Readable, scratch: Path) -> None:
        self.home = str(scratch)
        self._known = (1 << _KINDS.get(version(), _KINDS_SINCE_3)) - 1
        self._descriptor = kernel.syscall(_CREATE_RULESET, struct.pack("Q", self._known), 8, 0)
        self._capabilities = _needed_capabilities(readable)
        self._allow(scratch, _IN_SCRATCH)
        (shared := scratch.with_name(shared_data.FOLDER)).mkdir(exist_ok=True)
        self._allow(shared, _READ)
        self._allow(Path(os.devnull), _READ | _WRITE)
        around_hidden = {folder for path in readable.hidden for folder in path.parents}
        for root in (*readable.roots, Path("/dev/urandom")):
            for path, access in _grants(root.resolve(), readable.hidden, around_hidden):
                with suppress(FileNotFoundError, PermissionError):
                    self._allow(path, access)

    def _allow(self, path: Path, access: int) -> None:
        target = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        try:
            rule = struct.pack("=Qi", access & self._known, target)
            kernel.syscall(_ADD_RULE, self._descriptor, _PATH_BENEATH, rule, 0)
        finally:
            os.close(target)

    def enter(self) -> None:
        """Confine this process, which then finds the scratch folder at `home`."""
        kernel.syscall(_RESTRICT_SELF, self._descriptor, 0)
        kernel.keep_capabilities(*self._capabilities)

    def close(self) -> None:
        os.close(self._descriptor)


def _needed_capabilities(readable: Readable) -> list[int]:
    """The capabilities to keep: none, unless root runs a Python in another user's private folder.

    Landlock's rules hold whatever is kept.
    """
    folders = [folder.stat() for root in readable.roots for folder in root.resolve().parents]
    closed = any(one.st_uid != os.geteuid() and not one.st_mode & stat.S_IXOTH for one in folders)
    needed = closed and kernel.has_capabilities(kernel.CAP_DAC_OVERRIDE)
    return [kernel.CAP_DAC_OVERRIDE] if needed else []


def _grants(path: Path, hidden: Set[Path], around_hidden: Set[Path]) -> Iterator[tuple[Path, int]]:
    """Landlock can only allow, so a folder with something hidden is allowed piece by piece."""
    if path in hidden or path.is_symlink():
        return
    if not path.is_dir():
        yield path, _READ
    elif path not in around_hidden:
        yield path, _READ | _LIST
    else:
        yield path, _LIST
        for child in path.iterdir():
            yield from _grants(child, hidden, around_hidden)
