"""One exercise of a course: its YAML, its reference file and its data."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from types import ModuleType

from ..errors import CourseError
from ..execution.protocol import Observe, Trial, Wanted
from ..values.rule import DEFAULT_DRAWS
from .documents import Document, Key
from .exercise_spec import ExerciseSpec, FunctionSpec, OneFunctionSpec, SeveralFunctionsSpec
from .location import stays_inside
from .notebooks.outline import TestedExercise
from .notebooks.spec import TestsAndFunctionSpec, TestsAndFunctionsSpec, TestsSpec
from .prelude import needed_for, prelude_of
from .reference import MODULE_PREFIX, Reference, load_reference
from .suite import Case, Contract, GroupCheck, Picture, Property, Snippet
from .yaml_folder import YamlFolder


@dataclass(frozen=True)
class Part:
    """One trial of an exercise, with its cases. `place` is its path within the YAML."""

    spec: FunctionSpec
    exercise: "Exercise"
    place: tuple[Key, ...]

    @property
    def name(self) -> str:
        return self.spec.signature.name

    @property
    def prelude(self) -> str:
        return self.exercise.prelude

    @cached_property
    def trial(self) -> Trial:
        spec = self.spec
        earlier = {n: each.wanted(n) for each in self.exercise.earlier for n in each.functions}
        called = {name: self.exercise.wanted(name) for name in spec.must_call}
        taken = (*spec.definitions, *spec.signature.parameters)
        body = spec.lines and needed_for(self.prelude, spec.lines, taken) + spec.lines
        counted = tuple((called | earlier).values())
        return Trial(tuple(spec.definitions), body, counted, observe=self._observe())

    def _observe(self) -> Observe:
        rules, parameters = self.spec.results.values(), self.spec.signature.parameters
        return Observe(
            sum(not rule.is_observed for rule in rules),
            tuple((parameters.index(r.gradient), r.gradient) for r in rules if r.gradient),
            any(rule.compare == "figure" for rule in rules),
            sum(rule.draws or DEFAULT_DRAWS for rule in rules if rule.compare == "distribution"),
        )

    def with_group_check(self, case: Case, name: str) -> Case:
        """The case with its group's `across` and `cost`, if the group has either."""
        group, trial = self.spec.cases[name], case.call.trial
        if not (group.across or group.cost):
            return case
        across = self.snippet(group.across, "cases", name, "across") if group.across else None
        cost = self.snippet(group.cost.strip(), "cases", name, "cost") if group.cost else None
        trial = replace(trial, observe=replace(trial.observe, steps=bool(cost)))
        check = GroupCheck(group.count, tuple(group.same), across, cost)
        return replace(case, call=replace(case.call, trial=trial), group_check=check)

    def origin(self, *path: Key) -> str:
        return self.exercise.document.origin(*self.place, *path)

    def snippet(self, source: str, *path: Key) -> Snippet:
        return Snippet(source, self.origin(*path), needed_for(self.prelude, source))

    def group_title(self, group: str) -> str:
        return f"{self.name}: {group}" if self.place else group

    @cached_property
    def contract(self) -> Contract:
        spec, snippet = self.spec, self.snippet
        properties = (
            Property(
                snippet(p.measure, "properties", i),
                snippet(p.equals, "properties", i),
                p.says,
                p.mistake,
            )
            for i, p in enumerate(spec.properties)
        )
        pictures = (
            Picture(
                p.kind,
                p.caption,
                {k: snippet(source, "pictures", i, "shows", k) for k, source in p.shows.items()},
            )
            for i, p in enumerate(spec.pictures)
        )
        # A result that only `across` judges must still have the right form in each case.
        is_left_open = any(rule.weight and not rule.judges_value for rule in spec.results.values())
        check = spec.check or ("return 1" if is_left_open else None)
        return Contract(
            self.name,
            " and ".join(spec.definitions.values()),
            spec.results,
            snippet(check, "check") if check else None,
            tuple(properties),
            {words: snippet(test, "conditions", words) for words, test in spec.conditions.items()},
            tuple(pictures),
            variables=spec.variables,
            unchanged=spec.left_unchanged,
            must_call=tuple(spec.must_call),
        )


class Exercise:
    """An exercise. Its reference is loaded on first use, so a fault there spares the others."""

    def __init__(self, root: Path, path: Path, needed_by: tuple[str, ...] = ()) -> None:
        self._needed_by = needed_by
        self.id = path.stem
        self.root = root
        self.document = Document(path, path.relative_to(root).as_posix())
        self.reference_path = root / "reference" / f"{self.id}.py"
        self.spec: ExerciseSpec
        self.parts: tuple[Part, ...] = ()
        has_tests = "tests" in self.document.data
        if has_tests and self.document.data.keys() <= TestsSpec.model_fields.keys():
            self.spec = self.document.parse(TestsSpec)
        elif "functions" in self.document.data:
            model = TestsAndFunctionsSpec if has_tests else SeveralFunctionsSpec
            self.spec = several = self.document.parse(model)
            self.parts = tuple(
                Part(function, self, ("functions", index))
                for index, function in enumerate(several.functions)
            )
        else:
            one = self.document.parse(TestsAndFunctionSpec if has_tests else OneFunctionSpec)
            self.spec, self.parts = one, (Part(one, self, ()),)

    @cached_property
    def tested(self) -> TestedExercise | None:
        """Its tests, if it has any. They run in the notebook of the assignment that lists it."""
        if not isinstance(spec := self.spec, TestsSpec):
            return None
        return TestedExercise(self.id, spec.title, tuple(spec.tests), spec.all_or_nothing)

    @cached_property
    def definitions(self) -> dict[str, str]:
        """Each name that the student defines, with its signature if it has one."""
        return {name: text for part in self.parts for name, text in part.spec.definitions.items()}

    @cached_property
    def variables(self) -> list[str]:
        return [name for part in self.parts for name in part.spec.variables]

    @cached_property
    def functions(self) -> list[str]:
        classes = {part.spec.class_ for part in self.parts}
        defined = self.definitions.items()
        return [
            name for name, text in defined if name not in self.variables and text not in classes
        ]

    def wanted(self, name: str) -> Wanted:
        parts = [part for part in self.parts if name in part.spec.definitions]
        aliases = tuple(alias for part in parts for alias in part.spec.aliases)
        return Wanted(name, aliases, name in self.variables)

    @cached_property
    def prelude(self) -> str:
        return prelude_of(self.spec.packages, self.spec.helpers)

    @cached_property
    def earlier(self) -> list["Exercise"]:
        """The exercises that this one builds on, directly or not."""
        chain, found = (*self._needed_by, self.id), {}
        read = partial(Exercise, self.root, needed_by=chain)
        folder = YamlFolder(self.root / "exercises", "exercise", read)
        for index, id in enumerate(self.spec.builds_on):
            origin = self.document.origin("builds_on", index)
            if id in chain or id not in folder:
                fault = "builds on this one" if id in chain else "is not in the course"
                raise CourseError(f"{origin}: `{id}` {fault}")
            if self.variables or not folder[id].functions:
                raise CourseError(f"{origin}: only functions and classes can build on functions")
            found.update({each.id: each for each in (*folder[id].earlier, folder[id])})
        return list(found.values())

    @cached_property
    def data(self) -> dict[str, bytes]:
        files = {}
        for index, name in enumerate(self.spec.data):
            path = self.root / "data" / name
            if not stays_inside(name) or not path.is_file():
                origin = self.document.origin("data", index)
                raise CourseError(f"{origin}: expected `{name}` to be a file inside data/")
            files[name] = path.read_bytes()
        return files

    @cached_property
    def reference(self) -> Reference:
        if not self.parts:
            return Reference("", ModuleType(MODULE_PREFIX + self.id), {}, (), ())
        given = {n: each.reference.solutions[n] for each in self.earlier for n in each.functions}
        with self.beside_data():
            names = list(self.definitions)
            return load_reference(self.reference_path, names, self.variables, given)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the YAML, the reference and the data: all that could change a grade."""
        paths = [self.reference_path, *(self.root / "data" / name for name in self.spec.data)]
        digest = hashlib.sha256(self.document.content)
        for path in paths:
            digest.update(hashlib.sha256(path.read_bytes() if path.is_file() else b"").digest())
        with suppress(CourseError):
            digest.update("".join(each.fingerprint for each in self.earlier).encode())
        return digest.hexdigest()

    @contextmanager
    def beside_data(self) -> Iterator[None]:
        """Let the course's code open data files by the same names as students do."""
        if not self.data:
            yield
            return
        before = Path.cwd()
        os.chdir(self.root / "data")
        try:
            yield
        finally:
            os.chdir(before)
