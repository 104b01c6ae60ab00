"""Running student code in another process. Importing this package does not import NumPy."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import GraderError
from .base import ProcessRunner
from .support import require_confinement

if TYPE_CHECKING:
    from .warm import WarmInterpreter

__all__ = ["ProcessRunner", "open_runner", "prove_confinement", "require_confinement"]


def open_runner(
    *,
    confined: bool = True,
    packages: Sequence[str] = (),
    hidden: Sequence[Path] = (),
    shared: "WarmInterpreter | None" = None,
) -> ProcessRunner:
    """Return at once, with an interpreter starting in the background.

    `packages` are imported ahead of the first task that declares them. `hidden` paths cannot be
    read even if they lie inside a library folder. Runners that are given one `shared` warm
    interpreter import each library once between them.
    """
    try:
        if not confined:
            from .portable import PortableRunner

            return PortableRunner(packages)
        require_confinement()
        from .confined import ConfinedRunner

        return ConfinedRunner(packages, hidden, shared)
    except OSError as error:
        raise GraderError(f"The process for student code could not be started: {error}") from error


def prove_confinement() -> None:
    """Run one real confined task, and raise `ConfinementUnavailable` if that fails."""
    require_confinement()
    from .confined import ConfinedRunner

    with ConfinedRunner((), ()) as runner:
        runner.prove()
