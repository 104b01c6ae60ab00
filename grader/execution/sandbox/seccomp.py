"""The system calls that student code may make. Nearly all others fail with "not permitted"."""

import ctypes
import errno
import fcntl
import mmap
import os
import signal
import struct
import tempfile
import termios
from contextlib import suppress

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

from . import kernel

# Names that an architecture does not have are passed over.
_ALLOWED = """
    write read munmap brk mremap mprotect madvise futex clock_gettime
    close newfstatat fstat stat lstat statx lseek getdents64 getdents readlink readlinkat
    access faccessat faccessat2 getcwd chdir fchdir pread64 pwrite64 readv writev
    mkdir mkdirat rmdir unlink unlinkat rename renameat ftruncate fsync fdatasync msync umask
    dup dup2 dup3 pipe pipe2 poll ppoll select pselect6
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack setitimer getitimer alarm pause restart_syscall
    nanosleep clock_nanosleep clock_getres gettimeofday time times getrusage getrlimit
    getpid gettid getppid getuid geteuid getgid getegid uname getrandom getcpu
    sched_yield set_robust_list rseq exit exit_group
""".split()  # noqa: SIM905
# The C library falls back to older calls, whose arguments a filter can read.
_PRETEND_ABSENT = ("clone3", "openat2")
# These report success and do nothing, so that sqlite3, shelve and the like work. A real lock or
# mode would show on files that all students share, and one process needs no lock against itself.
_PRETEND_DONE = ("flock", "chmod", "fchmod", "fchmodat")
_SET_LOCK = (fcntl.F_SETLK, fcntl.F_SETLKW)
_FCNTL = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL)
_IOCTL = (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS)
# Zero only asks whether the process exists. A child that dies of a signal that it can neither
# send nor bring about was killed from outside.
_OWN_SIGNALS = (
    0,
    signal.SIGABRT,
    signal.SIGALRM,
    signal.SIGBUS,
    signal.SIGFPE,
    signal.SIGILL,
    signal.SIGSEGV,
)
_CLONE_THREAD = 0x10000
_FILTER_MODE = 2
_AS_A_TREE = 2
_INSTRUCTION_BYTES = 8
# Stands for the child's process id, which is not known when the program is built.
_OWN_PID = 0x7E57AB1E


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Filter:
    """Built once, in the warm interpreter, and applied by each child."""

    def __init__(self) -> None:
        rules = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))
        # The kernel tries the program on every call's number as it takes it on. Older
        # libraries cannot make it a tree, which only costs time.
        with suppress(OSError):
            rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, _AS_A_TREE)
        for action, calls in (
            (ALLOW, _allowed()),
            (ERRNO(errno.ENOSYS), [(name,) for name in _PRETEND_ABSENT]),
            (ERRNO(0), [(name,) for name in _PRETEND_DONE]),
            (ERRNO(0), [("fcntl", Arg(1, EQ, command)) for command in _SET_LOCK]),
        ):
            for name, *conditions in calls:
                if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) >= 0:
                    rules.add_rule(action, name, *conditions)
        with tempfile.TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            self._instructions = file.read()

    def apply(self) -> None:
        code = self._instructions.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid()))
        program = _Program(len(code) // _INSTRUCTION_BYTES, code)
        kernel.prctl(kernel.PR_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(program))


def _allowed() -> list[tuple[object, ...]]:
    """Each allowed call's name, followed by any conditions on its arguments."""
    rules: list[tuple[object, ...]] = [(name,) for name in _ALLOWED]
    # Before its third version, Landlock lets a file opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.append((name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0)))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.append((name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode)))
    rules += [("fcntl", Arg(1, EQ, command)) for command in _FCNTL]
    rules += [("ioctl", Arg(1, EQ, request)) for request in _IOCTL]
    for name, number in (("kill", 1), ("tgkill", 2)):
        rules += [(name, Arg(0, EQ, _OWN_PID), Arg(number, EQ, one)) for one in _OWN_SIGNALS]
    return [
        *rules,
        # SQLite reads the answer. It is never a student's lock, as none is ever really taken.
        ("fcntl", Arg(1, EQ, fcntl.F_GETLK)),
        # Shared anonymous memory stays allocated when unmapped in part, unseen by the limit.
        ("mmap", Arg(3, MASKED_EQ, mmap.MAP_SHARED, 0)),
        ("mmap", Arg(3, MASKED_EQ, mmap.MAP_ANONYMOUS, 0)),
        ("clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)),
        ("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0)),
        ("sched_getaffinity", Arg(0, EQ, 0)),
    ]
