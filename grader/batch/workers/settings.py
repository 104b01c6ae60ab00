"""Where and how work is done, as `grade` and `serve` are told."""

import argparse
import math
import os
import sys
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path

from ...errors import GraderError
from ...execution.sandbox import require_confinement

# macOS has fork too, but its system libraries do not survive one.
CAN_FORK = sys.platform == "linux"


@dataclass(frozen=True)
class WorkerSettings:
    """The worker options of `grade` and `serve`.

    `jobs` counts local processes. TLS files that are not given come from Dask's settings.
    """

    jobs: int | None = None
    confined: bool = True
    scheduler: str | None = None
    tls_ca_file: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None

    @classmethod
    def from_options(cls, options: argparse.Namespace) -> "WorkerSettings":
        return cls(**{field.name: getattr(options, field.name) for field in fields(cls)})

    @property
    def processes(self) -> int:
        return self.jobs or usable_cores()

    @property
    def tls_files(self) -> list[Path]:
        return list(filter(None, (self.tls_ca_file, self.tls_cert, self.tls_key)))

    def check(self) -> None:
        """Refuse, before any work is done, what cannot be done as asked."""
        if self.jobs is not None and self.jobs < 1:
            raise GraderError(f"--jobs must be at least 1, not {self.jobs}.")
        if self.tls_files and not self.scheduler:
            raise GraderError("The --tls options go with --scheduler.")
        if self.confined and not self.scheduler:
            require_confinement()


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A container sees every core of its host, whatever share it is allowed.
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores or 1, math.ceil(quota / period))
    return cores or 1


def add_worker_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("workers").add_argument
    add("--jobs", type=int, metavar="N", help="how many to grade at once (default: one a core)")
    add(
        "--unconfined",
        dest="confined",
        action="store_false",
        help="give student code full access to the machine; only for code that you trust",
    )
    add("--scheduler", metavar="ADDRESS", help="grade on the Dask cluster at this address")
    add("--tls-ca-file", type=Path, metavar="FILE", help="the cluster's certificate authority")
    add("--tls-cert", type=Path, metavar="FILE", help="the certificate to show the scheduler")
    add("--tls-key", type=Path, metavar="FILE", help="that certificate's private key")
