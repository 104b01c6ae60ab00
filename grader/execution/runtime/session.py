"""One student's tasks in one process."""

import os
import sys
import threading
import warnings
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from types import CodeType
from typing import Any, BinaryIO, NoReturn

import numpy as np

from ...values.encoding import Encoder
from ..loading import Program
from ..protocol import Raised, Trial
from ..submission.records import Submission
from . import messages, stops
from .arguments import Arguments, unpack
from .executor import ENDS_TASK, LOADING_SEED, Executor
from .notebook_steps import NotebookSteps
from .patches import Patches
from .process_state import ProcessState
from .request import TaskHeader
from .sender import LARGE, Sender

_exit = os._exit


class Session:
    """Loads an upload, runs its tasks and sends the outcomes. It is its executor's `Host`.

    It knows of no student until `admit`, so a warm interpreter can make it before it forks.
    """

    def __init__(self, forbidden: tuple[str, ...], sender: Sender, patches: Patches) -> None:
        self._sender = sender
        self._own_modules: set[str] = set()
        self._executor = Executor(self, patches, forbidden, self._own_modules)
        self._limit_threads(patches)

    def admit(self, submission: Submission) -> None:
        """Take in an upload, without running it. Call it in the folder that holds its files."""
        paths = [*submission.files, *(source.path for source in submission.sources)]
        self._own_modules.update(part.partition(".")[0] for p in paths for part in p.split("/"))
        self._submission, self._program = submission, Program(submission)

    def owns(self, code: CodeType) -> bool:
        return self._program.owns(code)

    def raised(self, error: BaseException) -> Raised:
        return self._program.raised(error)

    def importing(self) -> AbstractContextManager[object]:
        return self._sender.preparing()

    def perform(self, headers: list[TaskHeader], requests: BinaryIO) -> None:
        """Run the tasks in turn, and return early if the rest need a fresh process."""
        self._sender.send_time(messages.STARTED)
        try:
            self._survey(headers[0])
            state = ProcessState()
            for header in headers:
                with warnings.catch_warnings(), np.errstate(**np.geterr()):
                    self._run_task(header, requests)
                self._sender.send_time(messages.DONE)
                if header is not headers[-1] and state.has_changed():
                    self._sender.send(messages.RETIRED)
                    return
        except ENDS_TASK as error:
            reason = stops.reason_for(error)
        else:
            return
        finally:
            self._program.close()
        # Only here, with the exception gone, is the memory of its frames free again.
        self._stop(reason)

    def _survey(self, first: TaskHeader) -> None:
        """Read the upload for the first task, while a fault can still only be ours.

        A later task that ends the process is tried again in a fresh one, and is then first.
        """
        try:
            self._program.survey(first.task.functions)
        except (MemoryError, SystemError):
            # Some of Python's own code that is refused memory fails without saying why.
            raise MemoryError from None
        except Exception as error:
            self._sender.send_value(messages.FAULT, f"reading the upload raised {error!r}")
            _exit(1)
        self._sender.send(messages.RUNNING)

    def _stop(self, reason: str) -> NoReturn:
        self._sender.send_value(messages.STOP, reason)
        _exit(0)

    def _limit_threads(self, patches: Patches) -> None:
        start = threading.Thread.start

        def start_within_limit(thread: threading.Thread) -> None:
            if threading.active_count() > stops.MAX_THREADS:
                self._stop("threads")
            start(thread)

        patches.set(threading.Thread, "start", start_within_limit)

    def _load(self, header: TaskHeader) -> dict[str, Any]:
        """Load the student's file. Returns the wanted names that it has, with their values."""
        names = {}
        self._executor.reset(LOADING_SEED)
        if header.task.step_seconds:
            return NotebookSteps(self._submission, header.task.step_seconds, header.room).names
        for value, located in self._program.load_together(
            header.task.functions, header.task.loading
        ):
            if located.state == "found":
                names[located.name] = value
            self._sender.send_value(messages.LOCATED, messages.located_fields(located))
        if self._program.main:
            # Pickle looks the student's classes and functions up here.
            sys.modules["__main__"] = self._program.main
        self._executor.console.take()
        return names

    def _run_task(self, header: TaskHeader, requests: BinaryIO) -> None:
        names, encoder = self._load(header), Encoder(header.room)
        report = partial(self._sender.send_value, messages.FORBIDDEN)
        self._sender.send_time(messages.WORKING)
        with self._executor.watch.armed(header.task.forbidden, report):
            for trial, seed, size in header.calls:
                self._run_call(trial, names, self._read_arguments(requests, size), seed, encoder)

    def _read_arguments(self, requests: BinaryIO, size: int) -> Arguments:
        with self._sender.preparing() if size >= LARGE else nullcontext():
            return unpack(requests.read(size))

    def _run_call(
        self,
        trial: Trial,
        names: Mapping[str, Any],
        arguments: Arguments,
        seed: int,
        encoder: Encoder,
    ) -> None:
        if any(name not in names for name in trial.uses):
            self._sender.send(messages.SKIPPED)
            return
        outcome = self._executor.perform(trial, names, arguments, seed, encoder.encode)
        if outcome.printed:
            self._sender.send_value(messages.PRINTED, outcome.printed)
        if outcome.steps:
            self._sender.send_value(messages.STEPS, outcome.steps)
        if outcome.raised:
            self._sender.send_value(messages.RAISED, messages.raised_fields(outcome.raised))
        else:
            self._sender.send(messages.RETURNED, outcome.value)
