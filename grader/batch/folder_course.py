"""Keeping a results folder to the course and the secret that it was graded with."""

import os
from dataclasses import replace
from pathlib import Path

from ..course.course import Course
from ..course.location import builtin_root, find_root, is_course
from ..course.seeds import SECRET_VARIABLE
from ..errors import GraderError
from ..grading.grader import Grader
from .folder import Manifest, ResultsFolder


class CourseUnavailable(GraderError):
    """The folder's course has moved, or has another secret here."""


def course_for(folder: ResultsFolder, given: Course | str | Path | None) -> Course:
    """The course that is `given`, or else the folder's own. Refuses any other course or secret."""
    if not folder.exists:
        return given if isinstance(given, Course) else Course(given)
    manifest = folder.read_manifest()
    own = _own_root(manifest)
    course = given if isinstance(given, Course) else Course(given or _found(folder, own))
    if not (manifest.secret or isinstance(given, Course) or _has_secret(course)):
        raise _other_secret(folder, course)
    if course.root != own and not _can_replace(course, own, manifest):
        raise GraderError(
            f"{folder.root} was graded with {describe_course(own)}, not with "
            f"{describe_course(course.root)}. Leave out --course, or grade into a new folder."
        )
    if manifest.secret not in ("", secret_digest(course)):
        raise _other_secret(folder, course)
    return course


def with_course(manifest: Manifest, course: Course) -> Manifest:
    """The built-in course is recorded without a path, since it moves with the install."""
    root = "" if course.root == builtin_root() else str(course.root)
    return replace(manifest, course=root, secret=secret_digest(course))


def secret_digest(course: Course) -> str:
    """Tells secrets apart, and reveals nothing of them or of the cases."""
    return course.seeds.branch("results folder").key.hex()


def describe_course(root: Path) -> str:
    return "the built-in course" if root == builtin_root() else f"the course in {root}"


def _own_root(manifest: Manifest) -> Path:
    root = Path(manifest.course)
    # Before manifests had a secret, they held the path of the install's built-in course.
    in_install = root.parts[-2:] == ("grader", "builtin") or (root / "grader" / "cli").is_dir()
    was_builtin = in_install and not manifest.secret and not (root / ".grader").exists()
    return builtin_root() if was_builtin or not manifest.course else root


def _found(folder: ResultsFolder, own: Path) -> Path:
    """A course that has moved may be the current folder, but is never the built-in one."""
    if is_course(own):
        return own
    if (here := find_root()) != builtin_root():
        return here
    raise CourseUnavailable(
        f"{folder.root} was graded with the course in {own}, which is no longer there. "
        "Give its new place with --course."
    )


def _can_replace(course: Course, own: Path, manifest: Manifest) -> bool:
    """Whether `course` may be the folder's own after a move, or is a copy that grades alike."""
    if not is_course(own):
        return course.root != builtin_root() or not manifest.secret
    id, courses = manifest.assignment, (Course(own), course)
    versions = [each.assignments[id] for each in courses if id in each.assignments]
    contents = [(each.document.content, Grader(each).fingerprint) for each in versions]
    return len(contents) == 2 and contents[0] == contents[1]


def _has_secret(course: Course) -> bool:
    return bool(os.environ.get(SECRET_VARIABLE)) or (course.private_folder / "secret").exists()


def _other_secret(folder: ResultsFolder, course: Course) -> CourseUnavailable:
    path = course.private_folder / "secret"
    remedy = (
        f"Set {SECRET_VARIABLE} as it was then, or unset it."
        if os.environ.get(SECRET_VARIABLE)
        else f"Copy the secret from the machine that graded it to {path}, "
        f"or set {SECRET_VARIABLE} to it."
    )
    return CourseUnavailable(
        f"{folder.root} was graded under another course secret, which decides the cases and "
        f"what each student is given. {remedy} If it is lost, grade into a new folder."
    )
