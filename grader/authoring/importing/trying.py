"""Running the author's solution, to complete the imported tests and to prove each one."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import Any

from ...course.notebooks import syntax
from ...course.notebooks.outline import Outline, Test, TestedExercise
from ...course.notebooks.plan import Plan, TestKey
from ...execution.loading.names import last_name
from ...execution.protocol import Run, Runner, Task
from ...execution.submission import Submission
from ...grading.notebooks.verdicts import TestVerdict
from ..notebook_validation import own_verdicts, why_it_fails
from . import autotests
from .imported import ImportedExercise, ImportedSource

_LONGEST_SECONDS = 300
# A step's time limit is the first of these that is well above the solution's whole run.
_LIMITS, _HEADROOM = (5, 15, 60, _LONGEST_SECONDS), 3
_MOST_ROUNDS = 3
_KEPT = "__solution_gives__"


class _Timed:
    """A runner that remembers its longest run."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self.close, self.longest = runner, runner.close, 0.0

    def run(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        runs = self._runner.run(submission, tasks)
        self.longest = max(self.longest, *(run.cpu_seconds for run in runs))
        return runs


def drop_unparsed(source: ImportedSource) -> None:
    """A test that is not Python could only fail, for every student."""
    for exercise in list(source.exercises):
        try:
            for test in exercise.tests:
                compile(ast.Module(syntax.parse_test(test.code, False), []), "", "exec")
        except SyntaxError as error:
            source.exercises.remove(exercise)
            source.cells = [c for c in source.cells if c["source"] != f'check("{exercise.id}")']
            source.notes.append(
                f"{exercise.where}: `{exercise.title}` and its {exercise.points:g} points are not "
                f"carried over, as {error.msg}."
            )


class Trying:
    """Changes `source` in place. `outline` is its own, and `others` those of its assignment."""

    def __init__(
        self, runner: Runner, source: ImportedSource, outline: Outline, others: Sequence[Outline]
    ) -> None:
        self._runner, self._source, self._others = _Timed(runner), source, others
        self._outline = replace(outline, seconds=_LONGEST_SECONDS / 5)
        self._exercises = {each.id: each for each in source.exercises}

    def complete(self) -> None:
        self._fill_autotests()
        self._find_partial_credit()
        self._prove()
        for (id, index), split in Plan(self._outline_with({})).whole.items():
            if split.unsealed:
                self._exercises[id].unsealed.setdefault(index, split.unsealed)
        seconds = next(
            (s for s in _LIMITS if s >= _HEADROOM * self._runner.longest), _LONGEST_SECONDS
        )
        self._outline = replace(self._outline, seconds=seconds)
        self._source.settings |= {"seconds": seconds} if seconds > _LIMITS[0] else {}
        blank = own_verdicts(self._runner, self._outline_with({}), self._others, solved=False)
        for id, exercise in self._exercises.items():
            if all(blank[id, index].passed for index in range(len(exercise.tests))):
                self._note(exercise, "passes on the blank handout too, so it tests nothing")

    def _tests(self) -> Iterator[tuple[TestKey, Test]]:
        for id, exercise in self._exercises.items():
            yield from (((id, index), test) for index, test in enumerate(exercise.tests))

    def _outline_with(self, changed: Mapping[TestKey, Test]) -> Outline:
        exercises = {
            id: TestedExercise(
                id, each.title, tuple(changed.get((id, at), t) for at, t in enumerate(each.tests))
            )
            for id, each in self._exercises.items()
        }
        return replace(self._outline, exercises=exercises)

    def _run(self, changed: Mapping[TestKey, Test]) -> dict[TestKey, TestVerdict]:
        points = {id: each.points for id, each in self._exercises.items()}
        return own_verdicts(self._runner, self._outline_with(changed), self._others, points=points)

    def _set(self, key: TestKey, test: Test) -> None:
        self._exercises[key[0]].tests[key[1]] = test

    def _note(self, exercise: ImportedExercise, text: str) -> None:
        self._source.notes.append(f"{exercise.where}: `{exercise.title}` {text}.")

    def _last_values(self, tests: Mapping[TestKey, Test]) -> dict[TestKey, Any]:
        """What the last expression of each gives in the solution, where it gets that far."""
        verdicts = (
            self._run({key: replace(t, partial_credit=True) for key, t in tests.items()})
            if tests
            else {}
        )
        values = {}
        for key in tests:
            with suppress(Exception):
                values[key] = verdicts[key].reply.seen(verdicts[key].split.credit or 0)
        return values

    def _texts(self, wanted: Mapping[TestKey, Mapping[int, list[str]]]) -> dict[TestKey, Any]:
        """For each test, the solution's text of each `(line, expression)` that is wanted."""
        tests = {}
        for key, test in self._tests():
            if key in wanted:
                old = test.code.split("\n")
                lines = {
                    at: [
                        f"{old[at].partition('#')[0]}{_KEPT}[{at}, {each!r}] = str({each})"
                        for each in expressions
                    ]
                    for at, expressions in wanted[key].items()
                }
                tests[key] = replace(
                    test, code=f"{_KEPT} = {{}}\n{autotests.with_lines(test.code, lines)}\n{_KEPT}"
                )
        with suppress(SyntaxError):
            return self._last_values(
                {k: t for k, t in tests.items() if syntax.parse_test(t.code, False)}
            )
        return {}

    def _fill_autotests(self) -> None:
        wanted = {
            key: found for key, test in self._tests() if (found := autotests.snippets_in(test.code))
        }
        if not wanted:
            return
        templates = autotests.read_templates(self._source.origin)
        types = self._texts(
            {
                k: {at: [f"type({s})" for s in each] for at, each in found.items()}
                for k, found in wanted.items()
            }
        )
        checks = {
            key: {
                at: [
                    c
                    for s in each
                    for c in autotests.checks_for(s, types[key].get((at, f"type({s})")), templates)
                ]
                for at, each in wanted[key].items()
            }
            for key in types
        }
        texts = self._texts(
            {
                k: {at: [e for e, _ in each] for at, each in found.items()}
                for k, found in checks.items()
            }
        )
        for key, test in list(self._tests()):
            if key in texts:
                old = test.code.split("\n")
                lines = {
                    at: [
                        autotests.assertion(old[at], e, message, texts[key].get((at, e), ""))
                        for e, message in each
                    ]
                    for at, each in checks[key].items()
                }
                self._set(key, replace(test, code=autotests.with_lines(test.code, lines)))
            elif key in wanted:
                self._set(
                    key, replace(test, code=f"{test.code}\nraise NotImplementedError('AUTOTEST')")
                )
                self._note(
                    self._exercises[key[0]], "has AUTOTEST lines on which the solution fails"
                )

    def _find_partial_credit(self) -> None:
        tests = {key: test for key, test in self._tests() if self._may_give_credit(key, test)}
        for key, value in self._last_values(tests).items():
            exercise = self._exercises[key[0]]
            if not isinstance(value, Real) or isinstance(value, bool):
                continue
            if abs(float(value) - exercise.points) < 1e-9:
                self._set(key, replace(tests[key], partial_credit=True))
            else:
                self._note(
                    exercise,
                    f"ends in {value}, which is not its points, so it gives no partial credit",
                )

    def _may_give_credit(self, key: TestKey, test: Test) -> bool:
        exercise = self._exercises[key[0]]
        *_, last = syntax.statements_of(test.code) or [ast.Pass()]
        if not (exercise.may_give_credit and exercise.points and isinstance(last, ast.Expr)):
            return False
        is_text = isinstance(last.value, ast.Constant) and isinstance(last.value.value, str)
        is_print = last_name(getattr(last.value, "func", last)) == "print"
        return not (is_text or is_print or syntax.is_assertion_call(last.value))

    def _prove(self) -> None:
        """A test that the solution fails when it is split is tried whole."""
        tried: dict[TestKey, Test] = {}
        for _ in range(_MOST_ROUNDS):
            verdicts = self._run(tried)
            failing = {
                key: tried.get(key, test) for key, test in self._tests() if not verdicts[key].passed
            }
            mended = {key: self._mended(test, verdicts[key]) for key, test in failing.items()}
            if mended == failing:
                break
            tried |= mended
        for key, test in list(self._tests()):
            exercise, new = self._exercises[key[0]], tried.get(key, test)
            if key in failing:
                self._set(key, replace(test, solution_fails=True))
                self._note(exercise, f"FAILS ON THE SOLUTION: {why_it_fails(verdicts[key])}")
                continue
            self._set(key, new)
            if new.sealed != test.sealed:
                exercise.unsealed[key[1]] = "what it compares cannot leave that process"
            if (new.shows, new.prints) != (test.shows, test.prints):
                self._note(
                    exercise,
                    "has an outdated stored output, so the solution's is used",
                )

    def _mended(self, test: Test, verdict: TestVerdict) -> Test:
        check = verdict.failed
        if check is None or "tidy" not in check.constants:
            return test if verdict.split.unsealed else replace(test, sealed=False)
        (number,) = check.values
        text = str(verdict.reply.seen(number))
        return replace(test, prints=text) if number else replace(test, shows=text)
