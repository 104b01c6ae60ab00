"""Benchmarks. Run one from the project's root: `python -m benchmarks.NAME`."""

import os

from grader.threads import ONE_THREAD

# Arithmetic that is timed in this process must run as it does in the grader's.
os.environ.update(ONE_THREAD, MPLBACKEND="agg")
