"""What one student is asked to do, in Markdown. Every form of the handout is written from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import fill
from typing import Literal

from ..course.course import Assignment
from ..course.exercise import Exercise, Part
from ..course.exercise_spec import ExampleSpec
from ..course.inputs import example_values
from ..grading.pools import owner_line
from ..grading.repeating import assignments, pastable
from ..grading.words import fenced, write_points
from ..values.source import write_source

HandoutCell = tuple[Literal["markdown", "code"], str]

_LONGEST_LINE = 84


@dataclass(frozen=True)
class Problem:
    exercise: Exercise
    points: float | None
    rubric: Mapping[str, float]

    @property
    def title(self) -> str:
        return self.exercise.spec.title

    @property
    def worth(self) -> str:
        by_hand = sum(self.rubric.values())
        return "" if self.points is None else _worth(round(self.points + by_hand, 2))

    @property
    def markdown(self) -> str:
        wanted = " and ".join(f"`{text}`" for text in self.exercise.definitions.values())
        verb = "Set" if self.exercise.definitions.keys() <= {*self.exercise.variables} else "Write"
        examples = [text for part in self.exercise.parts for text in examples_of(part)]
        heading = "**Examples**" * bool(examples)
        return "\n\n".join([f"{verb} {wanted}.", self.statement, heading, *examples]).strip()

    @property
    def statement(self) -> str:
        rules = fill(
            " ".join(dict.fromkeys(_rules(self.exercise))), _LONGEST_LINE, break_long_words=False
        )
        criteria = "".join(f"\n- {text} ({_worth(worth)})" for text, worth in self.rubric.items())
        by_hand = criteria and f"\n\nMarked by hand:\n{criteria}"
        return f"{self.exercise.spec.statement.strip()}\n\n{rules}{by_hand}"


@dataclass(frozen=True)
class Sheet:
    title: str
    worth: str
    introduction: str
    problems: tuple[Problem, ...]


def sheet_for(assignment: Assignment, student: str | None) -> Sheet:
    """With no student, every exercise that a pool may give."""
    notes = [assignment.spec.introduction.strip()]
    given = assignment.exercises_for(student or "")
    listed: Sequence[tuple[Exercise, float | None]] = given
    if assignment.exercises.varies and student is None:
        listed = [(exercise, None) for exercise in assignment.exercises.candidates.values()]
        notes.append(f"Each student is graded on {len(given)} of these exercises. Ask which.")
    elif assignment.exercises.varies and student is not None:
        notes.append(f"{owner_line(assignment, student)} Other students may have other ones.")
    # An exercise that has only tests is set out in the assignment's own notebook.
    listed = [(each, worth) for each, worth in listed if each.parts]
    problems = (Problem(each, worth, assignment.rubrics.get(each.id, {})) for each, worth in listed)
    introduction = "\n\n".join(filter(None, notes))
    return Sheet(assignment.spec.title, _worth(assignment.points), introduction, tuple(problems))


def examples_of(part: Part) -> Iterator[str]:
    for index, example in enumerate(part.spec.examples):
        if part.spec.variables and not example.model_fields_set:
            continue
        code = f"{_call(part, index)}\n{_outcome(part, example)}".strip()
        yield f"{fenced(code)}\n\n{example.explanation.strip()}".strip()


def _worth(points: float) -> str:
    return f"{write_points(points)} point{'s' * (points != 1)}"


def _rules(exercise: Exercise) -> Iterator[str]:
    spec = exercise.spec
    if spec.data:
        yield f"Your code may open {_listed(spec.data)}."
    if spec.packages:
        yield f"You may use {_listed(spec.packages)}."
    if spec.forbidden:
        modules = groupby(spec.forbidden, key=lambda name: name.rpartition(".")[0])
        yield f"Not allowed: {'; '.join(_forbidden(home, [*names]) for home, names in modules)}."
    for part in exercise.parts:
        if part.spec.must_call:
            yield f"`{part.name}` must call {_listed(part.spec.must_call)}."
        if part.spec.unchanged is True:
            yield f"Leave the {'other ' * bool(part.spec.changes)}arguments unchanged."
        elif part.spec.unchanged:
            yield f"Leave {_listed(part.spec.unchanged)} unchanged."
    if earlier := [name for each in exercise.earlier for name in each.functions]:
        yield f"When graded, it is also tried with right versions of {_listed(earlier)}."
    if files := [n for part in exercise.parts for g in part.spec.cases.values() for n in g.files]:
        yield f"It is graded with other contents in {_listed(list(dict.fromkeys(files)))}."
    if exercise.definitions.keys() - exercise.variables:
        yield f"All the cases together may take {spec.limits.seconds:g} s."


def _forbidden(module: str, names: list[str]) -> str:
    short = _listed([name.rpartition(".")[2] for name in names])
    if module == "builtins":
        return short
    return f"{short} from `{module}`" if module and len(names) > 1 else _listed(names)


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _call(part: Part, index: int) -> str:
    """Code that a student can paste, with each argument of the type that the grader passes."""
    given, origin = part.spec.examples[index].arguments, part.origin("examples", index)
    found = example_values(given, part.spec.input_types, origin, part.prelude)
    values = {name: found[name] for name in part.spec.signature.parameters if name in found}
    imports: set[str] = set()
    if part.trial.body or any(map(callable, values.values())):
        call = f"return {part.trial.uses[0]}({', '.join(f'{name}={name}' for name in values)})"
        lines = [*assignments(values, imports), *pastable(part.trial.body or call, list(values))]
        return "\n".join([*sorted(imports), *lines])
    arguments = [f"{name}={write_source(value, imports)}" for name, value in values.items()]
    return "\n".join([*sorted(imports), _wrapped(part.trial.uses[0], arguments)])


def _wrapped(function: str, arguments: list[str]) -> str:
    call = f"{function}({', '.join(arguments)})"
    if len(call) <= _LONGEST_LINE:
        return call
    return "\n".join([f"{function}(", *(f"    {argument}," for argument in arguments), ")"])


def _outcome(part: Part, example: ExampleSpec) -> str:
    if example.raises:
        return f"# raises {example.raises}"
    names = list(part.spec.results)
    if not example.states_result:
        return ""
    if len(names) == 1 and isinstance(example.returns, dict):
        stated = example.returns.items()
        if part.trial.observe.figure:
            return f"# draws {', '.join(f'{axis} = {values!r}' for axis, values in stated)}"
        if part.trial.observe.draws:
            return f"# returns {', '.join(f'{v!r} with probability {p}' for v, p in stated)}"
    if len(names) == 1 or not isinstance(example.returns, list):
        return f"# returns {example.returns!r}"
    results = zip(names, example.returns, strict=False)
    return f"# returns {', '.join(f'{name} = {value!r}' for name, value in results)}"
