"""Whether this machine can confine student code."""

import sys

from ...errors import ConfinementUnavailable

_WAYS_FORWARD = (
    "Grade on Linux 5.13 or later with Landlock enabled "
    "(on Windows, WSL 2; on a Mac, a virtual machine or a container), "
    "or on Gradescope with `grader gradescope`. If you trust every submission, `--unconfined` runs "
    "them with the same time limits and with full access to your files."
)


def require_confinement() -> None:
    """Raise `ConfinementUnavailable` if the system lacks something that confinement needs."""
    if obstacle := _obstacle():
        raise unavailable(obstacle)


def unavailable(cause: str) -> ConfinementUnavailable:
    """The error that names the cause and the ways forward."""
    return ConfinementUnavailable(f"Student code cannot be confined here: {cause}. {_WAYS_FORWARD}")


def _obstacle() -> str | None:
    if sys.platform != "linux":
        return "confinement needs Linux"

    import ctypes

    from . import jail, kernel, landlock

    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return "libseccomp is missing (install the system package libseccomp2, or libseccomp)"
    try:
        kernel.prctl(kernel.PR_GET_SECCOMP)
    except OSError:
        return "this kernel has no seccomp"
    if not landlock.version() and not jail.is_possible():
        return "this kernel has no Landlock, and without it the grader must run as root"
    return None


def can_confine() -> bool:
    """Whether this system offers confinement. A runner still proves it before its first upload."""
    return not _obstacle()
