"""One exercise of a course: its YAML, its reference file and its data."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType

from ..errors import CourseError
from ..execution.protocol import Trial
from .documents import Document, Key
from .exercise_spec import ExerciseSpec, FunctionSpec, OneFunctionSpec, SeveralFunctionsSpec
from .notebooks.outline import TestedExercise
from .notebooks.spec import TestsAndFunctionSpec, TestsAndFunctionsSpec, TestsSpec
from .observations import observe_for
from .reference import MODULE_PREFIX, Reference, load_reference
from .suite import Contract, Picture, Property, Snippet


@dataclass(frozen=True)
class Part:
    """One trial of an exercise, with its cases. `place` is its path within the YAML."""

    spec: FunctionSpec
    document: Document
    place: tuple[Key, ...]

    @property
    def name(self) -> str:
        return self.spec.signature.name

    @cached_property
    def trial(self) -> Trial:
        return Trial(tuple(self.spec.definitions), self.spec.run, observe=observe_for(self.spec))

    def origin(self, *path: Key) -> str:
        return self.document.origin(*self.place, *path)

    def snippet(self, source: str, *path: Key) -> Snippet:
        return Snippet(source, self.origin(*path))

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
        is_left_open = not all(rule.judges_value for rule in spec.returns.values())
        check = spec.check or ("return 1" if is_left_open else None)
        return Contract(
            self.name,
            " and ".join(spec.definitions.values()),
            spec.returns,
            snippet(check, "check") if check else None,
            tuple(properties),
            {words: snippet(test, "conditions", words) for words, test in spec.conditions.items()},
            tuple(pictures),
        )


class Exercise:
    """An exercise. Its reference is loaded on first use, so a fault there spares the others."""

    def __init__(self, root: Path, path: Path) -> None:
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
                Part(function, self.document, ("functions", index))
                for index, function in enumerate(several.functions)
            )
        else:
            one = self.document.parse(TestsAndFunctionSpec if has_tests else OneFunctionSpec)
            self.spec, self.parts = one, (Part(one, self.document, ()),)

    @cached_property
    def tested(self) -> TestedExercise | None:
        """Its tests, if it has any. They run in the notebook of the assignment that lists it."""
        if not isinstance(spec := self.spec, TestsSpec):
            return None
        return TestedExercise(self.id, spec.title, tuple(spec.tests), spec.all_or_nothing)

    @cached_property
    def definitions(self) -> dict[str, str]:
        """The signature of each function that the student writes, by its name."""
        return {name: text for part in self.parts for name, text in part.spec.definitions.items()}

    @cached_property
    def data(self) -> dict[str, bytes]:
        files = {}
        for index, name in enumerate(self.spec.data):
            path = self.root / "data" / name
            if Path(name).is_absolute() or ".." in Path(name).parts or not path.is_file():
                origin = self.document.origin("data", index)
                raise CourseError(f"{origin}: expected `{name}` to be a file inside data/")
            files[name] = path.read_bytes()
        return files

    @cached_property
    def reference(self) -> Reference:
        if not self.parts:
            return Reference("", ModuleType(MODULE_PREFIX + self.id), {}, (), ())
        with self.beside_data():
            return load_reference(self.reference_path, list(self.definitions))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the YAML, the reference and the data: all that could change a grade."""
        paths = [self.reference_path, *(self.root / "data" / name for name in self.spec.data)]
        digest = hashlib.sha256(self.document.content)
        for path in paths:
            digest.update(hashlib.sha256(path.read_bytes() if path.is_file() else b"").digest())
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
