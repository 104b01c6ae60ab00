"""A grader in a process of its own, which serves runs over its standard streams."""

import errno
import os
import pickle
import sys
from pathlib import Path


def refuse(*calls):
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in calls:
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
    rules.load()


def become_container():
    """No Landlock, no namespaces, no mounts, and no right to look into other users' processes."""
    from grader.execution.sandbox import kernel

    cap_sys_ptrace, drop_from_bounding_set = 19, 24
    if os.geteuid() == 0:
        kernel.prctl(drop_from_bounding_set, cap_sys_ptrace)
    refuse(444, 445, 446, "unshare", "mount")


def serve(mode, hidden):
    from grader.errors import GraderError
    from grader.execution.sandbox import open_runner

    with open_runner(confined=mode != "unconfined", hidden=list(map(Path, hidden))) as runner:
        while sys.stdin.buffer.peek(1):
            try:
                reply = runner.run(*pickle.load(sys.stdin.buffer))
            except GraderError as error:
                reply = error
            pickle.dump(reply, sys.stdout.buffer)
            sys.stdout.flush()


if __name__ == "__main__":
    if sys.argv[1] == "--container":
        become_container()
        os.execvp(sys.argv[2], sys.argv[2:])
    serve(sys.argv[1], sys.argv[2:])
