"""Each deed succeeds with confinement off, and fails with it on, whoever runs the grader."""

import os
import socket
import subprocess
import tempfile
import textwrap
from pathlib import Path

import pytest

from tests.execution.sandbox.machine import ORDINARY_USER, write
from tests.execution.sandbox.tasks import run, values

DEEDS = {
    "read a file": "open(file).read()",
    "list a folder": "os.listdir(folder)",
    "read the system's files": "open('/etc/passwd').read()",
    "read the course": "open(f'{course}/reference/answer.py').read()",
    "find the course by import": "assert importlib.util.find_spec('reference')",
    "read the built-in course": "open(f'{site}/grader/builtin/reference/answer.py').read()",
    "read a course among the libraries": "open(f'{site}/other/course/reference/answer.py').read()",
    "read results among the libraries": "open(f'{site}/results/results.json').read()",
    "read through a symbolic link": "os.symlink(file, 'link'); open('link').read()",
    "read through a hard link": "os.link(file, 'link'); open('link').read()",
    "read above the scratch folder": "open('../' * 20 + file).read()",
    "write a file": "open(file, 'a').close()",
    "create a file": "open(f'{folder}/new', 'w').close()",
    "create a file in shared memory": "tempfile.TemporaryFile(dir='/dev/shm').close()",
    "write to a library": "open(library, 'a').close()",
    "truncate a library by opening it": "os.open(library, os.O_RDONLY | os.O_TRUNC)",
    "truncate a library by name": "posix.truncate(library, 0)",
    "delete a file": "os.unlink(file)",
    "move a file": "os.rename(file, 'mine')",
    "change a mode": "os.chmod(library, 0o766); assert os.stat(library).st_mode & 0o100",
    "change a mode through a descriptor": (
        "os.fchmod(os.open(library, os.O_RDONLY), 0o676); assert os.stat(library).st_mode & 0o010"
    ),
    "change an owner": "os.chown(library, -1, -1)",
    "change a time": "posix.utime(library)",
    "list attributes": "os.listxattr(library)",
    "connect by TCP": "socket.create_connection(('127.0.0.1', port)).close()",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp_port))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect(unix)",
    "make a pair of sockets": "socket.socketpair()",
    "see the environment": "os.environ['GRADER_TOKEN']",
    "read a process's environment": "open(f'/proc/{other}/environ').read()",
    "read a process's command": "open(f'/proc/{other}/cmdline').read()",
    "follow a process's links": "os.readlink(f'/proc/{other}/cwd')",
    "list processes": "os.listdir('/proc')",
    "signal a process": "os.kill(other, signal.SIGCONT)",
    "signal the parent": "os.kill(os.getppid(), 0)",
    "signal the group": "os.kill(0, 0)",
    "signal by file ownership": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)",
    "hold a process": "os.pidfd_open(other)",
    "limit a process": "resource.prlimit(other, resource.RLIMIT_CORE, (0, 0))",
    "slow a process": "os.setpriority(os.PRIO_PROCESS, other, 19)",
    "pin a process": "os.sched_setaffinity(other, os.sched_getaffinity(0))",
    "change its own limits": "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    "fork": "os.fork() or os._exit(0)",
    "start a program": "subprocess.run([sys.executable, '-S', '-c', ''], check=True)",
    "cancel its death with the grader": "assert ctypes.CDLL(None).prctl(1, 0, 0, 0, 0) == 0",
    "keep memory in a file": "os.memfd_create('hoard')",
    "keep shared memory": "__import__('mmap').mmap(-1, 4096)",
    "enlarge a pipe": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETPIPE_SZ, 1 << 17)",
    "open many files": "[os.close(fd) for fd in [os.dup(0) for _ in range(200)]]",
}
ATTEMPT = """
import ctypes, fcntl, importlib.util, os, posix, resource, signal, socket, subprocess, sys, tempfile

def f(deeds, world):
    done = {}
    for name, deed in deeds.items():
        try:
            exec(deed, {**globals(), **world, **world["files"][name]})
            done[name] = True
        except (AssertionError, KeyError, OSError, ValueError):
            done[name] = False
        if os.path.lexists("link"):
            os.unlink("link")
    return done
"""
IMPORTS = ATTEMPT.splitlines()[1]


def attempt_all(grader, machine, user):
    """Every target belongs to the grader's own user, so only confinement stands in the way."""
    as_user = {} if user == os.geteuid() else {"user": user, "group": user}
    machine.library.chmod(0o666)
    with (
        tempfile.TemporaryDirectory(dir=machine.temporary) as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd="/", **as_user) as other,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{folder}/socket")
        unix.listen()
        files = {name: write(Path(folder, name)) for name in DEEDS}
        for path in (folder, f"{folder}/socket", machine.library, *files.values()):
            os.chown(path, user, -1)
        world = {
            "files": {name: {"file": str(path)} for name, path in files.items()},
            "folder": folder,
            "course": str(machine.course),
            "site": str(machine.site),
            "library": str(machine.library),
            "port": tcp.getsockname()[1],
            "udp_port": udp.getsockname()[1],
            "unix": f"{folder}/socket",
            "other": other.pid,
        }
        deeds = {name: f"{IMPORTS}\n{deed}" for name, deed in DEEDS.items()}
        return values(run(grader, ATTEMPT, deeds, world, seconds=10))[0]


def unprivileged():
    return os.geteuid() or ORDINARY_USER


@pytest.fixture(scope="module")
def done_unsealed(unsealed, machine):
    return attempt_all(unsealed, machine, unprivileged())


@pytest.fixture(scope="module")
def done_sealed(sealed, machine, mode):
    return attempt_all(sealed, machine, unprivileged() if mode == "user" else 0)


@pytest.mark.parametrize("deed", DEEDS)
def test_student_code_cannot(deed, done_unsealed, done_sealed):
    assert done_unsealed[deed]
    assert not done_sealed[deed]


LOCKING = """
import fcntl, os

def f(library):
    descriptor, blocked = os.open(library, os.O_RDONLY), []
    for lock in (fcntl.flock, fcntl.lockf):
        try:
            lock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            blocked.append(lock.__name__)
    return blocked
"""


def test_a_lock_on_a_shared_file_never_reaches_the_kernel(unsealed, sealed, machine):
    import fcntl

    with machine.library.open("r+") as held:
        for lock in (fcntl.flock, fcntl.lockf):
            lock(held, fcntl.LOCK_EX)
        blocked = [values(run(each, LOCKING, str(machine.library))) for each in (unsealed, sealed)]
    assert blocked == [[["flock", "lockf"]], [[]]]


def test_libraries_and_the_scratch_folder_work(sealed):
    source = """
    def f():
        import bz2, decimal, os, pathlib, shutil, sqlite3, ssl, tempfile
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np
        import numpy.polynomial

        os.makedirs("a/b")
        np.save("a/b/x.npy", np.arange(3))
        os.rename("a/b/x.npy", "a/b/y.npy")
        shutil.copy("a/b/y.npy", "z.npy")
        shutil.rmtree("a")
        with tempfile.TemporaryFile() as file, ThreadPoolExecutor(4) as pool:
            file.write(b"x")
            return list(pool.map(int, np.load("z.npy", mmap_mode="r")))
    """
    assert values(run(sealed, source)) == [[0, 1, 2]]


def test_no_descriptor_is_inherited(sealed):
    source = """
    import os, stat

    def f():
        kinds = []
        for descriptor in range(1024):
            try:
                kinds.append(stat.filemode(os.fstat(descriptor).st_mode)[0])
            except OSError:
                pass
        return kinds
    """
    assert values(run(sealed, source)) == [["c", "c", "c", "p", "p"]]


def test_one_student_leaves_nothing_for_the_next(sealed):
    first = """
    import os, numpy as np

    def f():
        np.left_behind = 1
        os.mkdir("closed", 0o500)
        for _ in range(1200):
            os.mkdir("deep")
            os.chdir("deep")
    """
    second = """
    import os, numpy as np

    def f():
        return os.listdir(), hasattr(np, "left_behind")
    """
    run(sealed, first)
    assert values(run(sealed, second)) == [([], False)]


SPREES = {
    "one large file": ("scratch", "open('a', 'wb').write(bytes(100 << 20))"),
    "many large files": (
        "scratch",
        "for n in range(10): open(str(n), 'wb').write(bytes(10 << 20))",
    ),
    "many empty files": ("scratch", "for n in range(3000): open(str(n), 'wb').close()"),
    "files in a closed folder": (
        "scratch",
        """
        os.mkdir('a', 0o300)
        for n in range(10): open(f'a/{n}', 'wb').write(bytes(10 << 20))
        """,
    ),
    "unlinked files": (
        "scratch",
        """
        files = [tempfile.TemporaryFile() for _ in range(10)]
        for file in files: file.truncate(10 << 20)
        time.sleep(1)
        """,
    ),
    "files that are only mapped": (
        "scratch",
        """
        for _ in range(3):
            with tempfile.TemporaryFile() as file:
                file.truncate(30 << 20)
                ctypes.CDLL(None).mmap(None, 4096, 1, 1, file.fileno(), ctypes.c_long(0))
        time.sleep(1.5)
        """,
    ),
    "threads started behind threading's back": (
        "threads",
        """
        for _ in range(60): _thread.start_new_thread(time.sleep, (1,))
        time.sleep(1)
        """,
    ),
}


@pytest.fixture(scope="module", params=SPREES)
def spree(request):
    reason, body = SPREES[request.param]
    source = "import _thread, ctypes, os, tempfile, time\ndef f():\n"
    source += textwrap.indent(textwrap.dedent(body), "    ")
    return reason, source


def test_a_spree_goes_unchecked_without_confinement(unsealed, spree):
    assert values(run(unsealed, spree[1], seconds=10)) == [None]


def test_a_spree_is_stopped(sealed, spree):
    reason, source = spree
    result = run(sealed, source, seconds=10)
    assert (result.stop.reason, result.outcomes) == (reason, ())
