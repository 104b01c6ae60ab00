"""Small nbgrader and otter-grader notebooks, and a course to import them into."""

import json
from textwrap import dedent

from grader.authoring.importing.importer import import_assignments
from grader.course.course import Course
from grader.grading.grader import Grader


def cell(text, kind="code", outputs=(), **flags):
    made = {"cell_type": kind, "metadata": {"nbgrader": flags} if flags else {}}
    return made | {"source": dedent(text).strip("\n"), "outputs": list(outputs)}


def prose(text, **flags):
    return cell(text, "markdown", **flags)


def answer(name, text):
    return cell(text, grade_id=name, solution=True)


def graded(name, text, points=1):
    return cell(text, grade_id=name, grade=True, locked=True, points=points)


def shows(text, value):
    return cell(text, outputs=[{"output_type": "execute_result", "data": {"text/plain": value}}])


def question(config, solution, *tests):
    parts = [
        cell(f"# BEGIN QUESTION\n{config}", "raw"),
        cell("# BEGIN SOLUTION", "raw"),
        solution,
        cell("# END SOLUTION", "raw"),
    ]
    parts += [cell("# BEGIN TESTS", "raw"), *tests, cell("# END TESTS", "raw")] if tests else []
    return [*parts, cell("# END QUESTION", "raw")]


def notebook(cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2}).encode()


def edited(cells, old, new):
    assert any(old in each["source"] for each in cells)
    return [each | {"source": each["source"].replace(old, new)} for each in cells]


class Imported:
    """The assignment `hw`, from cells or from the files that are in `folder`/old."""

    def __init__(self, folder, runner, cells=None, files=()):
        self.old, self.root, self._runner = folder / "old", folder / "course", runner
        self.cells = cells
        for name, text in (
            dict(files) | ({"work.ipynb": notebook(cells).decode()} if cells else {})
        ).items():
            (self.old / name).parent.mkdir(parents=True, exist_ok=True)
            (self.old / name).write_text(dedent(text))
        (self.record,) = import_assignments(self.old, self.root, "hw", runner)
        sources = self.record.sources
        self.notes = "\n".join([*(n for each in sources for n in each.notes), *self.record.notes])
        self.unsealed = {e.id[3:] for each in sources for e in each.exercises if e.unsealed}

    @property
    def assignment(self):
        return Course(self.root).assignments["hw"]

    def grade(self, work):
        files = work if isinstance(work, dict) else {"mine.ipynb": notebook(work)}
        return Grader(self.assignment, runner=self._runner).grade(files, "ada")

    def scores(self, work):
        return {each.id[3:]: each.score for each in self.grade(work).exercises}

    def result(self, work, id):
        return next(each for each in self.grade(work).exercises if each.id == f"hw-{id}")
