"""Reading a child's replies in the trusted process, and holding it to its time limits."""

import hashlib
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import GraderError
from ...values.decoding import Decoder, Malformed
from ...values.encoding import REAL, SIZE, TooLarge
from ..protocol import Located, Outcome, Run, Stop, Task
from ..runtime import messages, stops
from ..runtime.messages import HEADER

_MAX_NOTE_BYTES = 1 << 20
_MAX_MESSAGES = 100_000
_STARTING_SECONDS = 120
# A child that wants the CPU and is not getting it is given this many times its CPU limit.
_STARVATION = 60
# What the outcomes are read from.
_OF_OUTCOMES = frozenset(
    (
        messages.RETURNED,
        messages.RAISED,
        messages.SKIPPED,
        messages.PRINTED,
        messages.NOTED,
        messages.STEPS,
    )
)


@dataclass
class _Account:
    limit: float
    cpu: float = 0.0
    idle: float = 0.0
    wall: float = 0.0


class _Answers:
    """One task's answers so far."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.located: list[Located] = []
        self.outcomes: list[Outcome | None] = []
        self.digest = hashlib.sha256()
        self.printed = ""
        self.noted: dict[str, Any] = {}
        self.forbidden: str | None = None
        self.decoder = Decoder(messages.reply_room(task))
        self.messages_left = _MAX_MESSAGES + 6 * len(task.calls)
        # The upload may be loaded again for each call that has files of its own.
        loads = 1 + sum(bool(call.files) for call in task.calls)
        self.preparing = _Account(loads * stops.PREPARING_SECONDS)
        self.working = _Account(task.seconds)

    def locate(self, fields: object) -> None:
        if len(self.located) == len(self.task.functions):
            raise Malformed
        name = self.task.functions[len(self.located)].name
        self.located.append(messages.read_located(name, fields))

    def answer(self, outcome: Outcome | None) -> None:
        if len(self.located) < len(self.task.functions) or self.is_complete():
            raise Malformed
        self.outcomes.append(outcome)
        self.printed, self.noted = "", {}

    def is_complete(self) -> bool:
        task = self.task
        return len(self.located) == len(task.functions) and len(self.outcomes) == len(task.calls)

    def run(self, stop: Stop | None) -> Run:
        # A stop always belongs to a call, even one that comes to light after the last has returned.
        outcomes = self.outcomes[:-1] if stop and self.is_complete() else self.outcomes
        cpu, other = self.working.cpu, self.working.idle + self.preparing.idle + self.preparing.cpu
        digest = self.digest.digest()
        return Run(
            tuple(self.located), tuple(outcomes), stop, self.forbidden, cpu, other, digest=digest
        )


class ReplyReader:
    """Turns a child's messages into runs. Once `closed`, the tasks left need another child.

    `unsent` holds what the child has asked for, until the runner takes it.
    """

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.runs: list[Run] = []
        self.unsent: list[bytes] = []
        self._has_answered = False
        self.closed = False
        self.started = False
        self.reported_cpu = 0.0
        self._is_trusted = True
        self._tasks = tasks
        self._answers = self._last_answers = _Answers(tasks[0])
        self._account = self._answers.preparing
        self._charged_until = 0.0
        self._buffer = bytearray()

    @property
    def task(self) -> Task:
        return self._answers.task

    @property
    def mid_message(self) -> bool:
        return bool(self._buffer)

    def receive(self, data: bytes, cpu: float = math.inf) -> None:
        """Take in bytes from a child that has used at most `cpu` seconds."""
        self._buffer += data
        try:
            del self._buffer[: self._read_messages(cpu)]
        except Malformed:
            self.stop(stops.GARBLED)
        except TooLarge:
            self.stop(stops.TOO_LARGE)

    def tick(self, cpu: float, elapsed: float, idle: bool, is_stuck: bool = False) -> None:
        """Enforce the time limits on a child that has used at least `cpu` seconds.

        One that `is_stuck` can never wake, and is treated as if it had waited out its limit.
        """
        account = self._account
        account.wall += elapsed
        if not self.started:
            if account.wall > _STARTING_SECONDS:
                raise GraderError("The process for student code did not start in time.")
            return
        self._charge(cpu)
        # A child that waits for our answer has not chosen to.
        account.idle += elapsed if idle and not self._has_answered else 0
        self._has_answered = False
        patience = 3 + 2 * account.limit
        account.idle += patience if is_stuck else 0
        if account.cpu > account.limit:
            self.stop(stops.out_of_cpu(self.task, account is self._answers.working))
        elif account.idle > patience:
            self.stop(stops.out_of_time(patience))
        elif account.wall > _STARVATION * (1 + account.limit):
            raise GraderError("The machine was too busy to give the student's code its CPU time.")

    def stop(self, stop: Stop) -> None:
        """End the task in hand, unless the child has finished already."""
        if self.closed:
            return
        if not self.started:
            raise GraderError("The process for student code ended before it was ready.")
        self.runs.append(self._answers.run(stop))
        self.closed = True

    def overrule(self, stop: Stop) -> None:
        """Stop the last task that ran, for something found after the child was gone."""
        if self.runs[-1].stop is None:
            self.runs[-1] = self._last_answers.run(stop)

    def _read_messages(self, cpu: float) -> int:
        at, view = 0, memoryview(self._buffer)
        while not self.closed and len(view) - at >= HEADER.size:
            kind, size = HEADER.unpack_from(view, at)
            is_value = kind in (messages.RETURNED, messages.ASKED)
            if size > (self._answers.decoder.room if is_value else _MAX_NOTE_BYTES):
                raise TooLarge if is_value else Malformed
            start = at + HEADER.size
            if start + size > len(view):
                break
            if kind in _OF_OUTCOMES:
                self._answers.digest.update(view[at : start + size])
            at = start + size
            self._read_message(kind, view[start:at], cpu)
        return at

    def _read_message(self, kind: int, body: memoryview, cpu: float) -> None:
        answers = self._answers
        answers.messages_left -= 1
        if answers.messages_left < 0:
            raise Malformed
        match kind:
            case messages.RETURNED:
                value = answers.decoder.decode(body)
                answers.answer(Outcome(value, None, answers.printed, **answers.noted))
            case messages.NOTED:
                answers.noted |= messages.read_noted(answers.decoder.decode(body))
            case messages.STEPS:
                answers.noted["steps"] = messages.read_number(answers.decoder.decode(body))
            case messages.ASKED:
                self._answer(Decoder(answers.decoder.room).decode(body))
            case messages.PREPARING | messages.WORKING | messages.DONE | messages.STARTED:
                self._switch(kind, min(_read_time(body), cpu))
            case messages.LOCATED:
                answers.locate(answers.decoder.decode(body))
            case messages.PRINTED:
                answers.printed = messages.read_text(answers.decoder.decode(body))
            case messages.RAISED:
                raised = messages.read_raised(answers.decoder.decode(body))
                answers.answer(Outcome(None, raised, answers.printed))
            case messages.SKIPPED:
                answers.answer(None)
            case messages.HEARTBEAT:
                self.reported_cpu = _read_time(body)
            case messages.RUNNING if self._is_trusted:
                self._is_trusted = False
            case messages.NEEDS_RESTART if self.runs:
                self.closed = True
            case _:
                self._read_complaint(kind, messages.read_text(answers.decoder.decode(body)))

    def _answer(self, request: object) -> None:
        """The time that the answer takes counts as the student's."""
        if self.task.answer is None or self.unsent:
            raise Malformed
        start, working = time.thread_time(), self._answers.working
        answer = self.task.answer(request)
        working.cpu += time.thread_time() - start
        self.unsent += SIZE.pack(len(answer)), answer
        self._has_answered = True

    def _read_complaint(self, kind: int, text: str) -> None:
        if kind == messages.FAULT and self._is_trusted:
            raise GraderError(f"The process for student code could not be set up: {text}")
        if kind == messages.FORBIDDEN and text in self.task.forbidden:
            self._answers.forbidden = self._answers.forbidden or text
        elif kind == messages.STOP:
            self.stop(stops.from_reason(text, self.task))
        else:
            raise Malformed

    def _charge(self, cpu: float) -> None:
        if cpu > self._charged_until:
            self._account.cpu += cpu - self._charged_until
            self._charged_until = cpu

    def _switch(self, kind: int, cpu: float) -> None:
        if kind == messages.STARTED and not self.started:
            self.started, self._charged_until = True, cpu
        self._charge(cpu)
        if kind == messages.DONE:
            self._finish_task()
        self._account = (
            self._answers.working if kind == messages.WORKING else self._answers.preparing
        )

    def _finish_task(self) -> None:
        answers = self._last_answers = self._answers
        if not answers.is_complete():
            raise Malformed
        late = answers.working.cpu > answers.task.seconds
        self.runs.append(answers.run(stops.out_of_cpu(answers.task, True) if late else None))
        if len(self.runs) == len(self._tasks):
            self.closed = True
        else:
            self._answers = _Answers(self._tasks[len(self.runs)])


def _read_time(body: memoryview) -> float:
    seconds: float = REAL.unpack(body)[0] if len(body) == REAL.size else math.nan
    if not math.isfinite(seconds):
        raise Malformed
    return seconds
