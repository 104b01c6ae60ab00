"""Closing the file system as root where there is no Landlock: a chroot, and an unprivileged user.

Containers rarely allow mounts, so the jail is filled with hard links to the readable files.
"""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...errors import GraderError
from . import kernel
from .readable import Readable

NOBODY = 65534

_NEVER_IMPORTED = (".a", ".opt-1.pyc", ".opt-2.pyc", ".pyi", ".h")
_LINKS_TO_LIBRARIES = (Path("/lib"), Path("/lib64"))


def is_possible() -> bool:
    return os.geteuid() == 0 and kernel.has_capabilities(
        kernel.CAP_CHOWN,
        kernel.CAP_KILL,
        kernel.CAP_SETGID,
        kernel.CAP_SETUID,
        kernel.CAP_SYS_CHROOT,
    )


@contextmanager
def as_jailed_user() -> Iterator[None]:
    """Access files as the jail's user. Root in a container may not read that user's /proc entry."""
    kernel.libc.setfsgid(NOBODY)
    kernel.libc.setfsuid(NOBODY)
    try:
        yield
    finally:
        kernel.libc.setfsuid(os.geteuid())
        kernel.libc.setfsgid(os.getegid())


class Jail:
    """A chroot of the readable files, built in the folder that holds `scratch`.

    Building it is slow, so one that an earlier fork server left there is kept if it is the same.
    """

    def __init__(self, readable: Readable, scratch: Path) -> None:
        self._root, self._scratch = scratch.parent, scratch
        self.home = f"/{scratch.name}"
        self._hidden = set(map(str, readable.hidden))
        self._filled: set[str] = set()
        self._listing = self._root.with_name("jail-contents")
        contents = ascii((sorted(readable.roots), sorted(self._hidden)))
        if not self._listing.exists() or self._listing.read_text() != contents:
            self.close()
            self._build(readable)
            self._listing.write_text(contents)

    def _build(self, readable: Readable) -> None:
        if os.statvfs(self._root).f_flag & os.ST_NOEXEC:
            raise GraderError(
                f"Libraries cannot load from {self._root}. Set TMPDIR to another disk."
            )
        self._root.chmod(0o755)
        os.chown(self._scratch, NOBODY, NOBODY)
        for root in readable.roots:
            real = root.resolve()
            self._inside(real).parent.mkdir(parents=True, exist_ok=True)
            self._fill(str(real))
        for alias in (*_LINKS_TO_LIBRARIES, *readable.roots):
            self._link_alias(alias)
        self._make_devices()

    def _inside(self, path: Path) -> Path:
        return self._root / path.relative_to("/")

    def _fill(self, source: str) -> None:
        if source in self._hidden or source in self._filled or source.endswith(_NEVER_IMPORTED):
            return
        target, mode = f"{self._root}{source}", os.lstat(source).st_mode
        if stat.S_ISDIR(mode):
            self._filled.add(source)
            Path(target).mkdir(exist_ok=True)
            for name in os.listdir(source):  # noqa: PTH208
                self._fill(f"{source}/{name}")
        elif stat.S_ISLNK(mode):
            Path(target).symlink_to(Path(source).readlink())
        elif stat.S_ISREG(mode):
            _link_or_copy(source, target, mode)

    def _link_alias(self, alias: Path) -> None:
        """Recreate a symbolic link, as a relative one so that it never leads out of the jail."""
        real = alias.resolve()
        if real != alias and not self._inside(alias).exists():
            self._inside(alias).parent.mkdir(parents=True, exist_ok=True)
            route = os.path.relpath(self._inside(real), self._inside(alias).parent.resolve())
            with suppress(FileExistsError):
                self._inside(alias).symlink_to(route)

    def _make_devices(self) -> None:
        self._inside(Path("/dev")).mkdir(exist_ok=True)
        for device in (Path(os.devnull), Path("/dev/urandom")):
            with suppress(OSError):
                os.mknod(self._inside(device), stat.S_IFCHR, device.stat().st_rdev)
                self._inside(device).chmod(0o666)

    def enter(self) -> None:
        """Confine this process, which then finds the scratch folder at `home`."""
        os.chroot(self._root)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        kernel.keep_capabilities()
        kernel.prctl(kernel.PR_SET_DUMPABLE, 1)

    def close(self) -> None:
        self._listing.unlink(missing_ok=True)
        for entry in self._root.iterdir():
            if entry.is_symlink() or entry.is_file():
                entry.unlink()
            elif entry != self._scratch:
                shutil.rmtree(entry)


def _link_or_copy(source: str, target: str, mode: int) -> None:
    if mode & stat.S_IROTH and not mode & (stat.S_IWOTH | stat.S_IWGRP):
        try:
            return os.link(source, target)
        except FileExistsError:
            return None
        except OSError:
            pass  # The file is on another file system.
    shutil.copyfile(source, target)
    # Python trusts a compiled file only while its source keeps its time.
    times = Path(source).stat()
    os.utime(target, ns=(times.st_atime_ns, times.st_mtime_ns))
    return Path(target).chmod(0o644)
