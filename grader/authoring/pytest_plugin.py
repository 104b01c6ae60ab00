"""Lets `pytest` validate a course: each exercise, question and assignment is a test.

Every pytest run on the machine loads this, so it imports the grader only inside a course.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path

import pytest

from .layout import NOUN_OF_FOLDER

# Stricter than the commands are: another project may well have exercises and assignments.
_SIGNS_OF_A_COURSE = (("exercises", "reference"), ("question_bank", "assignments"))


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("eigen-grader").addoption
    add("--grader-seeds", type=int, metavar="N", help="how many sets of cases to draw")
    add("--grader-mutants", action="store_true", help="also put slips into each reference")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_yaml = file_path.suffix.lower() in (".yaml", ".yml") and not file_path.name.startswith(".")
    if not is_yaml or file_path.parent.name not in NOUN_OF_FOLDER:
        return None
    root = file_path.parents[1]
    if not any(all((root / name).is_dir() for name in pair) for pair in _SIGNS_OF_A_COURSE):
        return None
    return CourseFile.from_parent(parent, path=file_path)


class CourseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield Validation.from_parent(self, name=self.path.stem)


class Validation(pytest.Item):
    def runtest(self) -> None:
        from ..course.course import Course
        from ..execution.sandbox import open_runner
        from ..execution.sandbox.support import can_confine
        from .validation import DEFAULT_SEEDS, Subject, validate
        from .workers import ThisProcess

        seeds = self.config.getoption("grader_seeds")
        if seeds is not None and seeds < 1:
            pytest.fail("--grader-seeds must be 1 or more", pytrace=False)
        course = Course(self.path.parents[1])
        with open_runner(confined=can_confine(), hidden=[course.root]) as runner:
            [(_, findings)] = validate(
                ThisProcess(course, runner),
                [Subject(NOUN_OF_FOLDER[self.path.parent.name], self.path.stem)],
                seeds=seeds or DEFAULT_SEEDS,
                mutants=self.config.getoption("grader_mutants"),
            )
        if findings.missing:
            pytest.skip(f"needs {', '.join(sorted(findings.missing))}")
        if not findings.sound:
            pytest.fail(findings.written(), pytrace=False)
        for finding in findings.found.values():
            warnings.warn_explicit(finding.written(), UserWarning, str(self.path), 1)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{NOUN_OF_FOLDER[self.path.parent.name]} {self.name}"
