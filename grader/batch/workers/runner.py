"""A runner that can be handed out, forked and pickled before its sandbox has started."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...execution.protocol import Run, Task
from ...execution.sandbox import ProcessRunner, open_runner
from ...execution.submission.records import Submission

if TYPE_CHECKING:
    from ...execution.sandbox.warm import WarmInterpreter


class LazyRunner:
    def __init__(
        self, confined: bool, hidden: Sequence[Path], shared: "WarmInterpreter | None" = None
    ) -> None:
        self.confined = confined
        self._hidden = [path.resolve() for path in hidden]
        self._shared = shared
        self._runner: ProcessRunner | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return LazyRunner, (self.confined, self._hidden, self._shared)

    @property
    def descriptors(self) -> Sequence[int]:
        """What a subprocess must inherit in order to use a pickle of this."""
        return self._shared.descriptors if self._shared else ()

    def warm_up(self, packages: Collection[str] = (), nicer_by: int = 0) -> None:
        """Start the warm interpreter that this runner and its later copies share.

        It imports `packages` while this process does other work.
        """
        if not self.confined:
            return
        from ...execution.sandbox.warm import WarmInterpreter

        # If it cannot start, the runner tries again when it is needed, and then reports the cause.
        with suppress(OSError):
            self._shared = self._shared or WarmInterpreter(nicer_by)
            if packages:
                self._shared.load(packages)

    def start(self) -> ProcessRunner:
        self._runner = self._runner or open_runner(
            confined=self.confined, hidden=self._hidden, shared=self._shared
        )
        return self._runner

    def hide(self, paths: Sequence[Path]) -> None:
        self._hidden += paths
        if self._runner:
            self._runner.hide(paths)

    def run(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        return self.start().run(submission, tasks)

    def close(self) -> None:
        if self._runner:
            self._runner.close()
        if self._shared:
            self._shared.close()
        self._runner = self._shared = None
