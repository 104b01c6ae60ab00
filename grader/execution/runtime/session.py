"""One student's tasks in one process."""

import os
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import BinaryIO, NoReturn

from ...values.encoding import Encoder, TooLarge
from ..loading import Program
from ..submission.records import Submission
from . import messages, stops
from .arguments import unpack
from .calls import Stage, invoke
from .patches import Patches
from .request import Order
from .sender import LARGE, Sender
from .traces import Traces, may_patch

_LOADING_SEED = 0
_exit = os._exit

Function = Callable[..., object]


class Session:
    """It knows of no student until `admit`, so a warm interpreter can make it before it forks."""

    def __init__(self, forbidden: tuple[str, ...], sender: Sender, patches: Patches) -> None:
        self._sender = sender
        self._own_modules: set[str] = set()
        self._stage = Stage(patches, forbidden, lambda code: self._program.owns(code))
        self._stage.follow_imports(self._own_modules, sender.preparing)
        self._limit_threads(patches)

    def admit(self, submission: Submission) -> None:
        """Call it in the folder that holds the submission's files. No student code runs yet."""
        code = "\n".join(cell.text for source in submission.sources for cell in source.code)
        # Code that does not mention randomness is seeded once a task, which repeats just as well.
        self._seeds_each_call = "random" in code
        self._may_patch = may_patch(code)
        paths = [*submission.files, *(source.path for source in submission.sources)]
        self._own_modules.update(part.partition(".")[0] for p in paths for part in p.split("/"))
        self._program = Program(submission)

    def perform(self, orders: list[Order], requests: BinaryIO) -> None:
        """Return early if the remaining tasks need a fresh process."""
        self._sender.send_time(messages.STARTED)
        try:
            self._survey(orders[0])
            for order in orders:
                spoiled = self._perform(order, requests, is_last=order is orders[-1])
                self._sender.send_time(messages.DONE)
                if spoiled:
                    self._sender.send(messages.RETIRED)
                    return
        except (MemoryError, SystemExit, TooLarge) as error:
            reason = stops.reason_for(error)
        else:
            return
        # Only here, with the exception gone, is the memory of its frames free again.
        self._stop(reason)

    def _survey(self, first: Order) -> None:
        """A later task that ends the process is tried again in a fresh one, and is then first."""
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

    def _load(self, order: Order) -> dict[str, Function | None]:
        functions = {}
        self._stage.silence_warnings()
        self._stage.console.attach()
        self._stage.seeder.seed(_LOADING_SEED)
        for function, located in self._program.load_together(order.task.functions):
            functions[located.name] = function
            self._sender.send_value(messages.LOCATED, messages.located_fields(located))
        if self._program.main:
            # Pickle looks the student's classes and functions up here.
            sys.modules["__main__"] = self._program.main
        self._stage.console.take()
        return functions

    def _perform(self, order: Order, requests: BinaryIO, is_last: bool) -> bool:
        """Whether the calls have spoiled the process for the tasks that follow."""
        functions = self._load(order)
        traces = None if is_last else Traces(self._may_patch)
        encoder = Encoder(order.room)
        report = partial(self._sender.send_value, messages.FORBIDDEN)
        self._sender.send_time(messages.WORKING)
        with self._stage.watch.armed(order.task.forbidden, report):
            for name, seed, size in order.calls:
                self._call(functions.get(name), seed, requests, size, encoder)
        return traces is not None and traces.changed()

    def _call(
        self, function: Function | None, seed: int, requests: BinaryIO, size: int, encoder: Encoder
    ) -> None:
        if size < LARGE:
            args, kwargs = unpack(requests.read(size))
        else:
            with self._sender.preparing():
                args, kwargs = unpack(requests.read(size))
        if function is None:
            self._sender.send(messages.SKIPPED)
            return
        self._stage.console.attach()
        if self._seeds_each_call:
            self._stage.seeder.seed(seed)
        try:
            kind, body = messages.RETURNED, encoder.encode(invoke(function, args, kwargs))
        except (MemoryError, SystemExit, TooLarge):
            raise
        except BaseException as error:
            raised = self._program.raised(error)
            kind, body = messages.RAISED, encoder.encode(messages.raised_fields(raised))
        if printed := self._stage.console.take():
            self._sender.send_value(messages.PRINTED, printed)
        self._sender.send(kind, body)
