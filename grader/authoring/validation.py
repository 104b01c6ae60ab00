"""Validating a course: what can be validated, and the jobs into which that is split."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ..course.course import Assignment, Course
from ..course.documents import suggestion
from ..course.exercise import Exercise
from ..course.markdown import markdown_html
from ..course.packages import missing_libraries
from ..course.question import Question
from ..errors import CourseError, GraderError
from .exercise_validation import try_seeds, try_upload, validation_seeds
from .findings import Findings
from .layout import folders_by_noun
from .lint import check_maths, lint_exercise
from .notebook_validation import check_tests
from .survivors import try_mutants
from .workers import Worker, Workers

DEFAULT_SEEDS = 30
_SEEDS_A_JOB = 10
_FEWEST_VARIANTS = 50


@dataclass(frozen=True)
class Subject:
    noun: str
    id: str


@dataclass(frozen=True)
class _ValidationJob:
    """Work for one process: `check` is given the exercise, question or assignment."""

    subject: Subject
    check: Callable[[Worker, Any, range, Findings], None]
    seeds: range


def validate(
    workers: Workers,
    subjects: Sequence[Subject],
    *,
    seeds: int = DEFAULT_SEEDS,
    mutants: bool = False,
) -> Iterator[tuple[Subject, Findings]]:
    """Each subject's findings, in order, as soon as they are complete."""
    work = [job for subject in subjects for job in _jobs(subject, seeds, mutants)]
    crashed = Findings()
    crashed.fault("its code crashes Python, or runs out of memory")
    done = workers.map(_perform, work, crashed)
    for subject, own in groupby(work, key=lambda job: job.subject):
        findings = Findings()
        for _ in own:
            findings.merge(next(done))
        yield subject, findings


def choose(course: Course, ids: Sequence[str]) -> list[Subject]:
    """Everything, or what `ids` name. An assignment brings whatever it may hand out."""
    every = [Subject(noun, id) for noun, folder in folders_by_noun(course).items() for id in folder]
    known = [subject.id for subject in every]
    for id in ids:
        if id not in known:
            hint = suggestion(id, known) or "; `grader list` shows what there is"
            raise CourseError(f"{course.root} has no exercise, question or assignment `{id}`{hint}")
    named = [subject for subject in every if subject.id in ids or not ids]
    chosen = {*named, *(part for subject in named for part in _contents(course, subject))}
    return [subject for subject in every if subject in chosen]


def _contents(course: Course, subject: Subject) -> list[Subject]:
    if subject.noun != "assignment":
        return []
    try:
        assignment = course.assignments[subject.id]
    except CourseError:
        # Validating the assignment reports this.
        return []
    return [
        *(Subject("exercise", id) for id in assignment.exercises.candidates),
        *(Subject("question", id) for id in assignment.questions.candidates),
    ]


def _jobs(subject: Subject, seeds: int, mutants: bool) -> Iterator[_ValidationJob]:
    every = range(seeds)
    if subject.noun != "exercise":
        yield _ValidationJob(
            subject, _check_question if subject.noun == "question" else _check_assignment, every
        )
        return
    yield _ValidationJob(subject, _check_files, every)
    yield _ValidationJob(subject, try_upload, every)
    if mutants:
        yield _ValidationJob(subject, try_mutants, every)
    for start in every[::_SEEDS_A_JOB]:
        yield _ValidationJob(subject, try_seeds, every[start : start + _SEEDS_A_JOB])


def _perform(worker: Worker, job: _ValidationJob) -> Findings:
    findings = Findings()
    try:
        item = folders_by_noun(worker.course)[job.subject.noun][job.subject.id]
        findings.missing = set(missing_libraries(item) if isinstance(item, Exercise) else ())
        # An exercise that has only tests is proved with its assignment, where they run.
        if not findings.missing and (not isinstance(item, Exercise) or item.parts):
            job.check(worker, item, job.seeds, findings)
    except (GraderError, OSError) as error:
        findings.fault(str(error))
    except Exception:
        # One odd file must not hide the faults of the others.
        findings.fault("it could not be validated", traceback.format_exc())
    return findings


def _check_files(_: Worker, exercise: Exercise, __: range, findings: Findings) -> None:
    lint_exercise(exercise, findings)
    findings.counts["alternatives"] = len(exercise.reference.alternatives)
    findings.counts["mistakes"] = len(exercise.reference.mistakes)


def _check_question(_: Worker, question: Question, seeds: range, findings: Findings) -> None:
    from .question_validation import validate_question

    findings.counts["variants"] = variants = max(_FEWEST_VARIANTS, len(seeds))
    for fault in validate_question(question, validation_seeds(0), variants):
        findings.fault(fault)


def _check_assignment(worker: Worker, assignment: Assignment, _: range, findings: Findings) -> None:
    if assignment.sources:
        check_tests(worker.runner, assignment, findings)
    origin = assignment.document.origin("introduction")
    check_maths(markdown_html(assignment.spec.introduction), origin, findings)
    owners: dict[str, str] = {}
    for id, exercise in assignment.exercises.candidates.items():
        for name in exercise.definitions:
            if owners.setdefault(name, id) != id:
                findings.fault(
                    f"{assignment.document.origin('exercises')}: `{owners[name]}` and `{id}` "
                    f"both ask for `{name}`, and a student's file can hold only one"
                )
