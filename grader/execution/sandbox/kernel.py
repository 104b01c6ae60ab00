"""Linux calls that Python's standard library does not offer."""

import ctypes
import os
import struct
from pathlib import Path

PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_GET_SECCOMP, PR_SET_SECCOMP = 1, 4, 21, 22
PR_SET_NO_NEW_PRIVS = 38
CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_KILL, CAP_SETGID, CAP_SETUID, CAP_SYS_CHROOT = 0, 1, 5, 6, 7, 18

_MADV_COLLAPSE = 25
_CAPABILITIES_OF_SELF = struct.pack("Ii", 0x20080522, 0)
_CAPABILITY_SETS = struct.Struct("6I")

libc = ctypes.CDLL(None, use_errno=True)
libc.syscall.restype = ctypes.c_long
libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


def checked(result: int) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result


def syscall(number: int, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    return checked(libc.syscall(ctypes.c_long(number), *words))


def prctl(option: int, first: int = 0, second: int = 0) -> int:
    return checked(libc.prctl(option, first, second, 0, 0))


def has_capabilities(*wanted: int) -> bool:
    sets = ctypes.create_string_buffer(_CAPABILITY_SETS.size)
    checked(libc.capget(_CAPABILITIES_OF_SELF, sets))
    effective = _CAPABILITY_SETS.unpack(sets.raw)[0]
    return all(effective >> capability & 1 for capability in wanted)


def keep_capabilities(*kept: int) -> None:
    mask = sum(1 << capability for capability in kept)
    checked(libc.capset(_CAPABILITIES_OF_SELF, _CAPABILITY_SETS.pack(mask, mask, 0, 0, 0, 0)))


def use_huge_pages() -> None:
    """Gather this process's heap into huge pages, which leaves a fork far less to copy.

    Where Linux refuses, as it does before 6.1, the pages stay as they are.
    """
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, access, _, _, _, *name = line.split()
        if access == b"rw-p" and name in ([], [b"[heap]"]):
            start, end = (int(address, 16) for address in span.split(b"-"))
            libc.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), _MADV_COLLAPSE)


def cpu_clock(pid: int) -> int:
    """The clock, for `time.clock_gettime`, that counts the CPU time of all a process's threads."""
    clock = ctypes.c_int()
    if code := libc.clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(code, os.strerror(code))
    return clock.value
