"""Resource limits that Linux enforces on this process."""

import resource
from pathlib import Path

from ...errors import GraderError
from ..protocol import Run, Task


def address_space() -> int:
    """How many bytes this process has mapped."""
    return int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()


def limit_memory(megabytes: int, in_use: int | None = None) -> None:
    """Allow `megabytes` beyond what Python and its libraries have mapped already."""
    lower(resource.RLIMIT_AS, (in_use or address_space()) + (megabytes << 20))


def require_enough_memory(task: Task, run: Run, in_use: int) -> None:
    """Raise GraderError if a run was stopped by the grader's `ulimit -v` and not its own limit."""
    ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
    room_mb = (ceiling - in_use) >> 20
    is_short = ceiling != resource.RLIM_INFINITY and room_mb < task.memory_mb
    if is_short and run.stop and run.stop.reason == "memory":
        raise GraderError(
            f"The code ran out of memory, but the grader's own limit (`ulimit -v`) left only "
            f"{max(room_mb, 0):,} MB of the {task.memory_mb:,} MB that the exercise allows. "
            "Raise that limit, or lower `limits.memory_mb`, and grade again."
        )


def lower(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))
