"""Resource limits that Linux enforces on this process."""

import resource
from pathlib import Path


def address_space() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()


def limit_memory(megabytes: int, in_use: int | None = None) -> None:
    """Allow `megabytes` beyond what Python and its libraries have mapped already."""
    lower(resource.RLIMIT_AS, (in_use or address_space()) + (megabytes << 20))


def lower(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))
