"""All the files of one handout."""

import io
import sys
import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..course.course import Assignment
from ..course.exercise import Exercise
from ..course.packages import require_libraries
from ..course.suite import Suite
from ..errors import CourseError
from ..execution.loading.libraries import KNOWN_LIBRARIES
from ..execution.submission.ignored_files import KIT_FOLDER
from . import workbook
from .kit import bootstrap, pickles
from .kit.practice import SUFFIX, Practice
from .leaks import refuse_hidden_cases, refuse_leaks, refuse_reference_objects
from .own_notebooks import imported_libraries, own_files
from .sheet import Sheet, sheet_for
from .solutions import solutions_of
from .statement import TEMPLATES, statement_html
from .suites import hidden_calls, practice_suite

# What the checks import. `tests/handout` runs them with nothing but these and NumPy.
_KIT_CODE = (
    "errors.py",
    "threads.py",
    "values/**/*.py",
    "execution/**/*.py",
    "course/__init__.py",
    "course/group_checks.py",
    "course/notebooks/*.py",
    "course/requirements.py",
    "course/snippets.py",
    "course/suite.py",
    "course/time_limit.py",
    "course/verdicts.py",
    "grading/**/*.py",
    "report/__init__.py",
    "report/html.py",
    "report/style.css",
    "report/text.py",
    "handout/__init__.py",
    "handout/kit/*.py",
)


class Handouts:
    """One assignment's handouts. Cases that students share are drawn once."""

    def __init__(self, assignment: Assignment) -> None:
        require_libraries(assignment.id, assignment.used_exercises)
        self._assignment = assignment
        self._suites: dict[str, Suite] = {}

    def files(self, student: str | None = None, *, solutions: bool = False) -> dict[str, bytes]:
        """Raises CourseError rather than give students anything that they must not have."""
        assignment = self._assignment
        sheet = sheet_for(assignment, student)
        exercises = [problem.exercise for problem in sheet.problems]
        files = self._written(sheet, student, solutions_of(exercises) if solutions else None)
        files[f"{KIT_FOLDER}/{assignment.id}{SUFFIX}"] = self._practice(sheet, student)
        for exercise in exercises:
            if taken := sorted(files.keys() & exercise.data.keys()):
                origin = exercise.document.origin("data")
                raise CourseError(f"{origin}: the handout has a `{taken[0]}` of its own")
        files.update(item for exercise in exercises for item in exercise.data.items())
        refuse_leaks(files, [] if solutions else exercises, assignment.course.secret)
        return {**files, **_kit()}

    def _written(
        self, sheet: Sheet, student: str | None, solutions: Mapping[str, str] | None
    ) -> dict[str, bytes]:
        assignment, id = self._assignment, self._assignment.id
        if id.lower() in ("check", "numpy", KIT_FOLDER):
            raise CourseError(f"{assignment.document.name}: rename it, as `{id}.py` is taken")
        exercises = [problem.exercise for problem in sheet.problems]
        tested = [id for source in assignment.sources for id in source.checked]
        example = workbook.check_arguments(exercises[0]) if exercises else ""
        facts = {
            "id": id,
            "title": sheet.title,
            "solutions": solutions is not None,
            "sources": [source.path.name for source in assignment.sources],
            "practice": f"{id}{SUFFIX}",
            "exercises": list(dict.fromkeys([*tested, *(exercise.id for exercise in exercises)])),
            "function": f'"{tested[0]}"' if tested else example,
            "declared": sorted({name for each in exercises for name in each.spec.packages}),
            "packages": _packages(exercises, imported_libraries(assignment)),
        }
        setup, check, test, readme = (
            _templates().get_template(f"{name}.jinja").render(facts)
            for name in ("setup.py", "check.py", "test.py", "README.md")
        )
        questions = workbook.question_cells(assignment, student)
        texts = {
            f"{id}.html": statement_html(assignment, student),
            f"test_{id}.py": test,
            "check.py": check,
            "README.md": readme,
        }
        if assignment.sources:
            work = own_files(assignment, sheet, questions, solutions, setup.strip())
        else:
            work = {
                f"{id}.ipynb": workbook.notebook(
                    sheet, questions, solutions or {}, setup.strip()
                ).encode(),
                f"{id}.py": workbook.script(sheet, questions, solutions or {}).encode(),
            }
        for name in sorted(work.keys() & texts.keys() - {"README.md"}):
            raise CourseError(f"{assignment.document.name}: the handout has a `{name}` of its own")
        return work | {name: text.encode() for name, text in texts.items()}

    def _practice(self, sheet: Sheet, student: str | None) -> bytes:
        suites = tuple(self._suite(problem.exercise, student) for problem in sheet.problems)
        assignment = self._assignment
        outlines = tuple(source.outline.public_part() for source in assignment.sources)
        given = assignment.exercises_for(student or "")
        points = {each.id: worth for each, worth in given if each.tested}
        return pickles.dumps(
            Practice(assignment.id, assignment.spec.reveal, suites, outlines, points)
        )

    def _suite(self, exercise: Exercise, student: str | None) -> Suite:
        if self._assignment.spec.cases == "per_student" or exercise.id not in self._suites:
            hidden = hidden_calls(self._assignment, exercise, student)
            self._suites[exercise.id] = practice_suite(self._assignment, exercise, hidden)
            refuse_hidden_cases(self._suites[exercise.id], hidden)
            refuse_reference_objects(self._suites[exercise.id], exercise)
        return self._suites[exercise.id]


def handout_zip(assignment: Assignment, student: str | None = None) -> bytes:
    """Runs the course's code, which may change directory: call it from one thread at a time."""
    return zipped(Handouts(assignment).files(student))


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _packages(exercises: list[Exercise], imported: set[str]) -> list[str]:
    names = (name.partition(".")[0] for each in exercises for name in each.spec.packages)
    extra = {
        KNOWN_LIBRARIES.get(name, name) for name in names if name not in sys.stdlib_module_names
    }
    return ["numpy", *sorted((extra | imported) - {"numpy"})]


@cache
def _kit() -> dict[str, bytes]:
    """The grader's own loading and comparison code, under another name."""
    package = Path(__file__).parents[1]
    paths = [path for pattern in _KIT_CODE for path in sorted(package.glob(pattern))]
    code = zipped({path.relative_to(package).as_posix(): path.read_bytes() for path in paths})
    return {
        f"{KIT_FOLDER}/__init__.py": Path(bootstrap.__file__).read_bytes(),
        f"{KIT_FOLDER}/{bootstrap.ARCHIVE}": code,
    }


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["python"] = repr
    return templates
