"""The parts of a running server that requests use: database, workers, queue and LTI tool."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from sqlalchemy import select

from ..batch.workers import WorkerSettings
from ..course.course import Course
from ..lms.lti.launch import KeySets
from ..lms.lti.parties import Tool
from ..lms.lti.services import Services
from ..lms.lti.transport import Transport
from . import grades, members, regrades, tokens
from .assignments import FILES_CAUSE, Assignments
from .data_folder import DataFolder
from .grade_sender import GradeSender
from .queue import Queue
from .similar import Comparisons
from .storage.database import Database
from .storage.tables import CourseInstance, Coursework, Regrade
from .workers import ServerWorkers

TOOL_NAME = "eigen-grader"


@dataclass(frozen=True)
class Backend:
    database: Database
    assignments: Assignments
    workers: ServerWorkers
    queue: Queue
    tool: Tool
    transport: Transport
    keysets: KeySets
    services: Services
    comparisons: Comparisons

    def link(self, secret: str) -> str:
        return sign_in_link(self.tool.url, secret)


def sign_in_link(url: str, secret: str) -> str:
    return f"{url}/sign-in/{secret}"


def new_administrator_link(database: Database, url: str) -> str:
    with database.writing() as db:
        return sign_in_link(url, tokens.replace(db, "link", None))


@contextmanager
def open_backend(
    course: Course, settings: WorkerSettings, folder: DataFolder, database: Database, url: str
) -> Iterator[Backend]:
    """Start the backend. Grading and the sending of grades run until the block ends."""
    with ExitStack() as stack:
        stack.enter_context(folder.owned())
        stack.enter_context(database.owned())
        database.migrate()
        _add_first_course(database)
        copies = folder.path / "course-copies"
        assignments = Assignments(course, database, copies)
        hidden = [course.root, course.private_folder, folder.path, *database.files]
        workers = ServerWorkers(Course(copies, secret=course.secret), settings, database, hidden)
        stack.callback(workers.close)
        tool = Tool(TOOL_NAME, url, folder.key())
        transport = stack.enter_context(closing(Transport(url)))
        services = Services(tool, transport)
        queue = stack.enter_context(closing(Queue(database, assignments, workers)))
        sender = stack.enter_context(closing(GradeSender(database, services, queue.is_behind)))
        comparisons = stack.enter_context(closing(Comparisons(database)))
        keysets = KeySets(transport)
        backend = Backend(
            database, assignments, workers, queue, tool, transport, keysets, services, comparisons
        )
        _resume(database, assignments)
        sender.start()
        queue.start()
        yield backend


def _add_first_course(database: Database) -> None:
    with database.writing() as db:
        if db.scalar(select(CourseInstance.id).limit(1)) is None:
            members.add_course(db, CourseInstance(title="My course"))


def _resume(database: Database, assignments: Assignments) -> None:
    """Give an upgraded database its versions, and finish what a crash cut short."""
    with database.reading() as db:
        all_coursework = db.scalars(select(Coursework)).all()
        applying = set(db.scalars(select(Regrade.coursework_id).filter_by(state="applying")))
    assignments.set_first_versions(all_coursework)
    for coursework in all_coursework:
        if not assignments.is_usable(coursework.version):
            continue
        if coursework.id in applying:
            regrades.finish(database, assignments, coursework.id)
        else:
            grades.apply_policy(database, assignments.rules(coursework), FILES_CAUSE)
