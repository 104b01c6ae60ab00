"""One student's tasks in one process."""

import io
import os
import sys
import threading
import warnings
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any, BinaryIO, NoReturn

import numpy as np

from ...values.encoding import SIZE, Encoder
from ..loading import Program
from ..protocol import Located, Raised, Trial
from ..submission.records import Submission
from . import messages, stops
from .arguments import Arguments, unpack
from .data_files import place_in_upload, set_aside
from .executor import ENDS_TASK, LOADING_SEED, Executor
from .globals_read import global_read_by
from .interception import Ask
from .notebook_steps import NotebookSteps
from .patches import Patches
from .process_state import ProcessState
from .request import TaskHeader
from .sender import LARGE, Sender
from .trials import unset_variables

_exit = os._exit
_NOT_SET = Raised(("NameError",), "with this data, your work does not set the variable")


class Session:
    """Loads an upload, runs its tasks and sends the outcomes. It is its executor's `Host`.

    It holds no upload until `set_submission`, so a warm interpreter can make it before it forks.
    """

    def __init__(self, forbidden: tuple[str, ...], sender: Sender, patches: Patches) -> None:
        self._sender = sender
        self._own_modules: set[str] = set()
        self._executor = Executor(self, patches, forbidden, self._own_modules)
        self._asking = threading.Lock()
        self._limit_threads(patches)

    def set_submission(self, submission: Submission) -> None:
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
            self._parse_upload(headers[0])
            state = ProcessState()
            for header in headers:
                with warnings.catch_warnings(), np.errstate(**np.geterr()):
                    self._run_task(header, requests)
                self._sender.send_time(messages.DONE)
                if header is not headers[-1] and state.has_changed():
                    self._sender.send(messages.NEEDS_RESTART)
                    return
        except ENDS_TASK as error:
            reason = stops.reason_for(error)
        else:
            return
        finally:
            self._program.close()
        # Only here, with the exception gone, is the memory of its frames free again.
        self._stop(reason)

    def _parse_upload(self, first: TaskHeader) -> None:
        """Parse the upload before any of it runs, so that a fault here is known to be ours.

        Only the first task needs this. A later one that ends the process is tried again in a
        fresh one, where it comes first.
        """
        try:
            self._program.parse_for(first.task.functions)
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

    def _load(self, header: TaskHeader, tell: Callable[[Located], None]) -> dict[str, Any]:
        """Load the student's file. Returns the wanted names that it has, with their values."""
        names: dict[str, Any] = unset_variables(header.task)
        self._executor.reset(LOADING_SEED)
        if header.task.step_seconds:
            return NotebookSteps(self._submission, header.task.step_seconds, header.room).names
        for value, located in self._program.load_together(
            header.task.functions, header.task.loading
        ):
            if located.state == "found":
                names[located.name] = value
            read = global_read_by(value)
            tell(replace(located, global_read=read) if read else located)
        if self._program.main:
            # Pickle looks the student's classes and functions up here.
            sys.modules["__main__"] = self._program.main
        self._executor.console.take()
        return names

    def _send_located(self, located: Located) -> None:
        self._sender.send_value(messages.LOCATED, messages.located_fields(located))

    def _run_task(self, header: TaskHeader, requests: BinaryIO) -> None:
        task, ask = header.task, None
        if header.asks:
            # The answers come down the same pipe, after the arguments.
            ask = partial(self._ask, requests, header.room)
            requests = io.BytesIO(requests.read(sum(size for _, _, size, _ in header.calls)))
        varied = header.varied_files
        originals = {name: task.data[name] for name in varied - header.links.keys()}
        self._place(originals)
        names, encoder = self._load(header, self._send_located), Encoder(header.room)
        reloads = any(names[name] is not None for name in unset_variables(task))
        report = partial(self._sender.send_value, messages.FORBIDDEN)
        self._sender.send_time(messages.WORKING)
        with self._executor.forbidden.watching(task.forbidden, report):
            for trial, seed, size, files in header.calls:
                arguments, present = self._read_arguments(requests, size), names
                with self._set_aside(files.keys() & header.links.keys()):
                    if varied:
                        with self._sender.preparing():
                            self._place({**originals, **files})
                            present = self._reload(header, names) if files and reloads else names
                    self._run_call(trial, present, arguments, seed, encoder, ask)
        self._place(originals)

    def _place(self, files: Mapping[str, bytes]) -> None:
        if files:
            place_in_upload(files, self._submission, Path(self._program.root))

    def _set_aside(self, links: set[str]) -> AbstractContextManager[object]:
        if not links:
            return nullcontext()
        return set_aside(links, self._submission, Path(self._program.root))

    def _reload(self, header: TaskHeader, before: Mapping[str, Any]) -> dict[str, Any]:
        """Load the file again, on a case's data. A name that it no longer sets gets a `Raised`."""
        found: list[Located] = []
        names = self._load(header, found.append)
        lost = (
            each for each in found if each.state != "found" and before.get(each.name) is not None
        )
        return {**names, **{each.name: each.raised or _NOT_SET for each in lost}}

    def _ask(self, answers: BinaryIO, room: int, request: object) -> bytes:
        """Send a call of an earlier exercise's function to the grader, and wait for its result."""
        chunks = Encoder(room).encode(request)
        with self._asking:
            self._sender.send(messages.ASKED, chunks)
            return answers.read(*SIZE.unpack(answers.read(SIZE.size)))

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
        ask: Ask | None,
    ) -> None:
        if any(name not in names for name in trial.uses):
            self._sender.send(messages.SKIPPED)
            return
        if errors := [names[name] for name in trial.uses if type(names[name]) is Raised]:
            self._sender.send_value(messages.RAISED, messages.raised_fields(errors[0]))
            return
        outcome = self._executor.perform(trial, names, arguments, seed, encoder.encode, ask)
        if outcome.changed or outcome.calls:
            self._sender.send_value(messages.NOTED, (outcome.changed, outcome.calls))
        if outcome.printed:
            self._sender.send_value(messages.PRINTED, outcome.printed)
        if outcome.steps:
            self._sender.send_value(messages.STEPS, outcome.steps)
        if outcome.raised:
            self._sender.send_value(messages.RAISED, messages.raised_fields(outcome.raised))
        else:
            self._sender.send(messages.RETURNED, outcome.value)
