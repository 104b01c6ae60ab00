"""A plain run of a notebook that pauses after each cell, so that tests can see it as it then is."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType

from ..protocol import Loading, Raised
from ..submission.records import Submission
from .interrupts import Interrupter, TookTooLong
from .running import Load, unattended
from .statements import Statement
from .timing import Slowness, Timekeeper
from .uploads import UploadFolder


class _StepTimekeeper(Timekeeper):
    """Allows each step its own time, and skips nothing."""

    deadline = 0.0

    def is_due(self) -> bool:
        return time.process_time() > self.deadline

    def was_needed(self, stopped: Statement) -> bool:
        return True


class SteppedLoad(Load):
    """Runs the cells of the submission's first source, in whatever order it is asked to.

    `tests_file` starts the file name of the tests' own code, which can be interrupted too.
    """

    def __init__(self, submission: Submission, tests_file: str) -> None:
        upload = UploadFolder(submission)
        script = upload.script(submission.sources[0], as_main=True)
        # A script is one cell, and one failing line must not end all of it.
        loading = Loading("never", repairs=not script.is_notebook)
        super().__init__(upload, script, (), loading, Slowness())

        def owns(code: CodeType) -> bool:
            return upload.owns(code) or code.co_filename.startswith(tests_file)

        self.timekeeper = self._clock = _StepTimekeeper(
            script, "never", Slowness(), lambda _: False
        )
        self._interrupter = Interrupter(self._clock.is_due, owns)
        self._prepare(script, self.main)

    @contextmanager
    def step(self, seconds: float) -> Iterator[None]:
        """Code inside is interrupted with `TookTooLong` after `seconds` of CPU time."""
        self._clock.deadline = time.process_time() + seconds
        location = self.upload.location(self.script.source)
        with unattended(self.main, location), self._interrupter.polling():
            yield
        # Jupyter closes a cell's figures once it has shown them.
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def run_cell(self, index: int) -> Raised | None:
        """The first error of the source's code cell at `index`, if it has one."""
        place, first = self.script.places[index], None
        if unparsed := [each for each in self.script.unparsed if each.place is place]:
            first = unparsed[0].raised
            if not self.repairs:
                return first
        for statement in self.script.statements:
            if statement.place is not place:
                continue
            if (error := self._run_statement(statement, self.script, vars(self.main))) is not None:
                self.failures[statement] = self.describe(error)
                first = first or self.failures[statement]
                if not self.repairs or isinstance(error, TookTooLong):
                    break
        return first
