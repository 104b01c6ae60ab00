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
from ...execution.protocol import Run, Runner, Task
from ...execution.submission import Submission
from ...grading.notebooks.verdicts import TestVerdict
from ..notebook_validation import own_verdicts, why_it_fails
from . import autotests
from .imported import ImportedSource

_LONGEST_SECONDS = 300
# A step's time limit is the first of these that is well above the solution's whole run.
_LIMITS, _HEADROOM = (5, 15, 60, _LONGEST_SECONDS), 3
_MOST_ROUNDS = 3


class _TimedRunner:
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
        if error := next(filter(None, (_syntax_error(t.code) for t in exercise.tests)), None):
            source.exercises.remove(exercise)
            source.cells = [c for c in source.cells if c["source"] != f'check("{exercise.id}")']
            source.notes.append(
                f"{exercise.where}: `{exercise.title}` and its {exercise.points:g} points are not "
                f"carried over, as {error}."
            )


def _syntax_error(code: str) -> str | None:
    try:
        compile(ast.Module(syntax.parse_test(code, False), []), "", "exec")
    except SyntaxError as error:
        return error.msg
    return None


class SolutionRuns:
    """Changes `source` in place. `outline` is its own, and `others` those of its assignment."""

    def __init__(
        self, runner: Runner, source: ImportedSource, outline: Outline, others: Sequence[Outline]
    ) -> None:
        self._runner, self._source, self._others = _TimedRunner(runner), source, others
        self._outline = replace(outline, seconds=_LONGEST_SECONDS / 5)
        self._exercises = {each.id: each for each in source.exercises}

    def complete(self) -> None:
        self._fill_autotests()
        self._find_partial_credit()
        self._prove()
        for (id, index), split in Plan(self._outline_with({})).whole.items():
            if split.unsealed:
                self._exercises[id].unsealed.setdefault(index, split.unsealed)
        least = _HEADROOM * self._runner.longest
        seconds = next((limit for limit in _LIMITS if limit >= least), _LONGEST_SECONDS)
        self._outline = replace(self._outline, seconds=seconds)
        self._source.settings |= {"seconds": seconds} if seconds > _LIMITS[0] else {}
        blank = own_verdicts(self._runner, self._outline_with({}), self._others, solved=False)
        for id, exercise in self._exercises.items():
            if all(blank[id, index].passed for index in range(len(exercise.tests))):
                self._note(id, "passes on the blank handout too, so it tests nothing")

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

    def _note(self, id: str, text: str) -> None:
        exercise = self._exercises[id]
        self._source.notes.append(f"{exercise.where}: `{exercise.title}` {text}.")

    def _last_values(self, codes: Mapping[TestKey, str]) -> dict[TestKey, Any]:
        """What the last expression of each gives, when the solution runs it in its test's place."""
        tests = {
            key: replace(test, code=codes[key], partial_credit=True)
            for key, test in self._tests()
            if key in codes and not _syntax_error(codes[key])
        }
        verdicts = self._run(tests) if tests else {}
        values = {}
        for key in tests:
            with suppress(Exception):
                values[key] = verdicts[key].reply.seen(verdicts[key].split.credit or 0)
        return values

    def _fill_autotests(self) -> None:
        """One run finds the type of each snippet, and another the texts to compare."""
        tests = {key: test for key, test in self._tests() if autotests.snippets_in(test.code)}
        if not tests:
            return
        templates = autotests.read_templates(self._source.origin)

        def texts_of(wanted: Mapping[TestKey, list[autotests.Autotest]]) -> dict[TestKey, Any]:
            codes = {key: autotests.recording(tests[key].code, wanted[key]) for key in wanted}
            return self._last_values(codes)

        types = texts_of({key: autotests.types_in(test.code) for key, test in tests.items()})
        wanted = {k: autotests.from_templates(tests[k].code, types[k], templates) for k in types}
        texts = texts_of(wanted)
        for key, test in tests.items():
            if key in texts:
                code = autotests.with_assertions(test.code, wanted[key], texts[key])
            else:
                code = f"{test.code}\nraise NotImplementedError('AUTOTEST')"
                self._note(key[0], "has AUTOTEST lines on which the solution fails")
            self._set(key, replace(test, code=code))

    def _find_partial_credit(self) -> None:
        tests = {key: test for key, test in self._tests() if self._may_give_credit(key[0], test)}
        for key, value in self._last_values({key: t.code for key, t in tests.items()}).items():
            if not isinstance(value, Real) or isinstance(value, bool):
                continue
            if abs(float(value) - self._exercises[key[0]].points) < 1e-9:
                self._set(key, replace(tests[key], partial_credit=True))
            else:
                note = f"ends in {value}, which is not its points, so it gives no partial credit"
                self._note(key[0], note)

    def _may_give_credit(self, id: str, test: Test) -> bool:
        exercise, last = self._exercises[id], syntax.last_expression(test.code)
        if not (exercise.may_give_credit and exercise.points and last):
            return False
        is_text = isinstance(last.value, ast.Constant) and isinstance(last.value.value, str)
        return not (is_text or syntax.gives_no_value(last.value))

    def _prove(self) -> None:
        """A test that the solution fails when it is split is tried whole."""
        tried: dict[TestKey, Test] = {}
        for _ in range(_MOST_ROUNDS):
            verdicts = self._run(tried)
            failing = {k: tried.get(k, test) for k, test in self._tests() if not verdicts[k].passed}
            mended = {key: self._mended(test, verdicts[key]) for key, test in failing.items()}
            if mended == failing:
                break
            tried |= mended
        for key, test in list(self._tests()):
            if key in failing:
                self._set(key, replace(test, solution_fails=True))
                self._note(key[0], f"FAILS ON THE SOLUTION: {why_it_fails(verdicts[key])}")
                continue
            self._set(key, new := tried.get(key, test))
            if new.sealed != test.sealed:
                id, index = key
                self._exercises[id].unsealed[index] = "what it compares cannot leave that process"
            if (new.shows, new.prints) != (test.shows, test.prints):
                self._note(key[0], "has an outdated stored output, so the solution's is used")

    def _mended(self, test: Test, verdict: TestVerdict) -> Test:
        """The test with the output that the solution gives, or else left unsealed."""
        check = verdict.failed
        if check is None or "tidy" not in check.constants:
            return test if verdict.split.unsealed else replace(test, sealed=False)
        (number,) = check.values
        text = str(verdict.reply.seen(number))
        return replace(test, prints=text) if number else replace(test, shows=text)
