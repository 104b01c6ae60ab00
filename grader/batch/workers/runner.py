"""A runner that can be handed out, forked and pickled before its sandbox has started."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...execution.protocol import Run, Task
from ...execution.sandbox import ProcessRunner, open_runner
from ...execution.submission.records import Submission


class LazyRunner:
    def __init__(self, confined: bool, hidden: Sequence[Path]) -> None:
        self.confined = confined
        self._hidden = [path.resolve() for path in hidden]
        self._runner: ProcessRunner | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return LazyRunner, (self.confined, self._hidden)

    def start(self) -> ProcessRunner:
        self._runner = self._runner or open_runner(confined=self.confined, hidden=self._hidden)
        return self._runner

    def hide(self, paths: Sequence[Path]) -> None:
        self._hidden += paths
        if self._runner:
            self._runner.hide(paths)

    def run(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        return self.start().run(submission, tasks)

    def close(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            runner.close()
