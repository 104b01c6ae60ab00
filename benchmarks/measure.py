"""What a command costs, counting every process beneath it."""

import os
import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from grader.threads import ONE_THREAD

GRADER = Path(sys.executable).with_name("grader")
SAMPLE_SECONDS = 0.25
ENVIRONMENT = {
    **os.environ,
    **ONE_THREAD,
    "GRADER_SECRET": "benchmark",
    # As for any user, Python may keep what it has compiled.
    "PYTHONDONTWRITEBYTECODE": "",
}


@dataclass(frozen=True)
class Cost:
    """`memory_mb` is the peak proportional set size of all processes, `root_mb` the first's RSS."""

    wall: float
    cpu: float
    memory_mb: float = 0
    root_mb: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.wall + other.wall,
            self.cpu + other.cpu,
            max(self.memory_mb, other.memory_mb),
            max(self.root_mb, other.root_mb),
        )


def measure(
    *command: str | Path | int, cwd: Path | None = None, exit_code: int = 0, **environment: str
) -> Cost:
    peaks, finished = [0.0, 0.0], threading.Event()
    cpu, start = _children_cpu(), time.perf_counter()
    with subprocess.Popen(
        [str(word) for word in command],
        cwd=cwd,
        env={**ENVIRONMENT, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        watcher = threading.Thread(target=_watch, args=(process.pid, peaks, finished))
        watcher.start()
        output, _ = process.communicate()
    wall = time.perf_counter() - start
    finished.set()
    watcher.join()
    if process.returncode != exit_code:
        sys.exit(f"{command} exited with {process.returncode}:\n{output[-3000:]}")
    return Cost(wall, _children_cpu() - cpu, *peaks)


def median_cost(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.wall)[len(costs) // 2]


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _watch(pid: int, peaks: list[float], finished: threading.Event) -> None:
    while not finished.wait(SAMPLE_SECONDS):
        with suppress(psutil.Error):
            root = psutil.Process(pid)
            peaks[1] = max(peaks[1], root.memory_info().rss / 2**20)
            peaks[0] = max(peaks[0], sum(map(_share_mb, [root, *root.children(recursive=True)])))


def _share_mb(process: psutil.Process) -> float:
    try:
        return float(process.memory_full_info().pss / 2**20)
    except psutil.Error:
        return 0
