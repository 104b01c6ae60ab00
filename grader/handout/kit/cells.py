"""`check(project)`: checking functions that already exist, as in a notebook."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

from ...course.suite import Suite
from ...errors import GraderError
from ...execution.protocol import Run, Wanted
from ...execution.runtime.live import run_live
from ...grading.results import ExerciseResult
from .practice import HANDOUT, KIT, SUFFIX, Practice, load_practice, task_of
from .summary import all_passed, summary_html, summary_text
from .tests import check_open

# A variable is given by its name, and an exercise that has tests by its id.
Function = Callable[..., Any] | str
_NOT_RERUN = (
    "This checks your value for the data at hand. To run your work on other data, as grading "
    "will, save it and run: python check.py"
)


@dataclass(frozen=True)
class Checked:
    """True if every check passed."""

    passed: bool

    def __bool__(self) -> bool:
        return self.passed

    def _ipython_display_(self) -> None:
        """The feedback is already on show."""


def check(assignment: str, functions: Sequence[Function], scope: dict[str, Any]) -> Checked:
    """With no `functions`, checks every exercise. `scope` holds the caller's names."""
    try:
        own = load_practice(assignment)
        ids = [each for each in functions if isinstance(each, str) and each in own.points]
        others = [each for each in functions if not (isinstance(each, str) and each in ids)]
        results = list(check_open(own, ids, scope)) if ids or not functions else []
        results += _results(own, others, scope) if others or not functions else []
    except GraderError as error:
        print(error, file=sys.stderr)
        return Checked(False)
    if results:
        _show(results)
    else:
        print("There is nothing to check here. Its tests are hidden, and run when you hand in.")
    return Checked(all_passed(results))


def _results(
    own: Practice, functions: Sequence[Function], scope: Mapping[str, Any]
) -> list[ExerciseResult]:
    chosen = {} if functions else {suite.id: (own, suite) for suite in own.suites}
    given = {}
    for function in functions:
        practice, suite, name = _exercise_of(function, own, scope)
        chosen[suite.id] = practice, suite
        given.update({name: function} if callable(function) else {})
    return [_result(practice, suite, {**scope, **given}) for practice, suite in chosen.values()]


def _result(practice: Practice, suite: Suite, scope: Mapping[str, Any]) -> ExerciseResult:
    """A notebook cannot be run again from inside, so cases with other data are left out."""
    kept = [i for i, c in enumerate(suite.cases) if not (c.contract.variables and c.call.files)]
    if len(kept) == len(suite.cases):
        return practice.result(suite, _run(suite, scope))
    suite = suite.only(kept)
    result = practice.result(suite, _run(suite, scope))
    return replace(result, notes=(*result.notes, _NOT_RERUN))


def _exercise_of(
    function: Function, own: Practice, scope: Mapping[str, Any]
) -> tuple[Practice, Suite, str]:
    names = {name for name, value in scope.items() if value is function and name[0] != "_"}
    names.add(function if isinstance(function, str) else getattr(function, "__name__", ""))
    # Another assignment's handout may have been unpacked over this one.
    others = (load_practice(path.stem) for path in sorted(KIT.glob(f"*{SUFFIX}")))
    for practice in chain([own], others):
        for suite in practice.suites:
            for wanted in suite.task.functions:
                if names.intersection(_names(wanted)) and (wanted.variable or callable(function)):
                    return practice, suite, wanted.name
    if not callable(function):
        raise GraderError(
            "Give check the function itself, with no quotes and no call after it, or the name of "
            "a variable in quotes."
        )
    known = ", ".join(wanted.name for suite in own.suites for wanted in suite.task.functions)
    raise GraderError(f"No exercise asks for a function of that name. Use one of: {known}.")


def _names(wanted: Wanted) -> tuple[str, ...]:
    return wanted.name, *wanted.aliases


def _run(suite: Suite, scope: Mapping[str, Any]) -> Run:
    functions = {
        wanted.name: scope[name]
        for wanted in suite.task.functions
        for name in reversed(_names(wanted))
        if (name in scope if wanted.variable else callable(scope.get(name)))
    }
    task, before = task_of(suite), Path.cwd()
    os.chdir(HANDOUT if task.data else before)
    try:
        blank = {name for name, value in functions.items() if value is None or value is ...}
        return _with_stubs_marked(suite, run_live(task, functions), blank)
    finally:
        os.chdir(before)


def _with_stubs_marked(suite: Suite, run: Run, blank: set[str]) -> Run:
    """A function that only ever raises NotImplementedError is not attempted, as in a file."""
    if run.stop:
        return run
    answered = {
        name
        for call, outcome in zip(suite.task.calls, run.outcomes, strict=True)
        if outcome and not (outcome.raised and outcome.raised.types[0] == "NotImplementedError")
        for name in call.trial.uses
    } - blank
    return replace(
        run,
        located=tuple(
            replace(found, state="stub")
            if found.state == "found" and found.name not in answered
            else found
            for found in run.located
        ),
        outcomes=tuple(
            outcome if (answered | blank).issuperset(call.trial.uses) else None
            for call, outcome in zip(suite.task.calls, run.outcomes, strict=True)
        ),
    )


def _show(results: Sequence[ExerciseResult]) -> None:
    ipython = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        forms = {"text/html": str(summary_html(results)), "text/plain": summary_text(results)}
        import_module("IPython.display").display(forms, raw=True)
    else:
        print(summary_text(results))
