"""Processes that grade, on this machine or on a cluster. Importing this loads nothing heavy."""

from .pools import Pool, WorkerLost, open_pool
from .settings import WorkerSettings, add_worker_arguments

__all__ = ["Pool", "WorkerLost", "WorkerSettings", "add_worker_arguments", "open_pool"]
