"""Turning a trial into a function of its inputs."""

import ast
import math
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from ..loading.tracebacks import frames_of
from ..protocol import Frame, Task, Trial

# What a traceback gives as the file of a trial's own lines.
TRIAL_FILE = "<the test>"
_MARK = "__trial__"
# Marks a scope whose code is the author's, though it is no trial.
AUTHORS_SCOPE = {_MARK: Trial(())}


class Computed(NamedTuple):
    """Stands for a variable of the course's own, which is worked out anew for each trial."""

    compute: Callable[[], object]


@lru_cache(maxsize=1024)
def compile_body(source: str, parameters: tuple[str, ...] = ()) -> CodeType:
    """Compile statements with `return` into a module that defines the function `body`."""
    module = ast.parse(f"def body({', '.join(parameters)}): pass")
    assert isinstance(module.body[0], ast.FunctionDef)
    module.body[0].body = ast.parse(source).body or module.body[0].body
    return compile(module, TRIAL_FILE, "exec")


def unset_variables(task: Task) -> dict[str, None]:
    """None for each wanted variable, so that a missing one does not cost the others' marks."""
    return {wanted.name: None for wanted in task.functions if wanted.variable}


def function_of(trial: Trial, names: Mapping[str, Any], parameters: Iterable[str]) -> Any:
    """The trial as a function, working on what `names` holds."""
    if trial.body is None:
        return names[trial.uses[0]]
    scope = {"np": np, "math": math, **{name: names[name] for name in trial.uses}, _MARK: trial}
    defined: dict[str, Any] = {}
    exec(compile_body(trial.body, tuple(parameters)), scope, defined)
    return defined["body"]


def trial_of(frame: FrameType) -> Trial | None:
    """The trial whose own lines the frame is running, if any."""
    trial = frame.f_globals.get(_MARK)
    return trial if isinstance(trial, Trial) else None


def failing_line(trial: Trial, error: BaseException) -> tuple[Frame, ...]:
    """The line of the trial's body at which `error` came up, if it came up there."""
    lines = dict(enumerate((trial.body or "").split("\n"), 1))
    for frame, line in frames_of(error):
        if trial_of(frame) is trial:
            return (Frame(TRIAL_FILE, None, line, "", lines.get(line, "").strip()),)
    return ()
