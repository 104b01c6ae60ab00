"""The running server's parts, put together."""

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
from .catalogue import FILES_CAUSE, Catalogue
from .data_folder import DataFolder
from .grade_sender import GradeSender
from .queue import Queue
from .storage.database import Database
from .storage.tables import Activity, Cohort, Regrade
from .workers import Workers

TOOL_NAME = "eigen-grader"


@dataclass(frozen=True)
class Site:
    database: Database
    catalogue: Catalogue
    workers: Workers
    queue: Queue
    tool: Tool
    transport: Transport
    keysets: KeySets
    services: Services

    def link(self, secret: str) -> str:
        return sign_in_link(self.tool.url, secret)


def sign_in_link(url: str, secret: str) -> str:
    return f"{url}/sign-in/{secret}"


def new_administrator_link(database: Database, url: str) -> str:
    with database.writing() as db:
        return sign_in_link(url, tokens.replace(db, "link", None))


@contextmanager
def open_site(
    course: Course, settings: WorkerSettings, folder: DataFolder, database: Database, url: str
) -> Iterator[Site]:
    """Grading and passback run for as long as this is open."""
    with ExitStack() as stack:
        stack.enter_context(folder.owned())
        stack.enter_context(database.owned())
        database.migrate()
        _add_first_cohort(database)
        copies = folder.path / "course-copies"
        catalogue = Catalogue(course, database, copies)
        hidden = [course.root, course.private_folder, folder.path, *database.files]
        workers = Workers(Course(copies, secret=course.secret), settings, database, hidden)
        stack.callback(workers.close)
        tool = Tool(TOOL_NAME, url, folder.key())
        transport = stack.enter_context(closing(Transport(url)))
        services = Services(tool, transport)
        sender = stack.enter_context(closing(GradeSender(database, services)))
        queue = stack.enter_context(closing(Queue(database, catalogue, workers)))
        site = Site(
            database, catalogue, workers, queue, tool, transport, KeySets(transport), services
        )
        _resume(database, catalogue)
        sender.start()
        queue.start()
        yield site


def _add_first_cohort(database: Database) -> None:
    with database.writing() as db:
        if db.scalar(select(Cohort.id).limit(1)) is None:
            members.add_cohort(db, Cohort(title="My course"))


def _resume(database: Database, catalogue: Catalogue) -> None:
    """Give an upgraded database its versions, and finish what a crash cut short."""
    with database.reading() as db:
        activities = db.scalars(select(Activity)).all()
        applying = set(db.scalars(select(Regrade.activity_id).filter_by(state="applying")))
    catalogue.set_first_versions(activities)
    for activity in activities:
        if not catalogue.is_usable(activity.version):
            continue
        if activity.id in applying:
            regrades.finish(database, catalogue, activity.id)
        else:
            grades.apply_policy(database, catalogue.terms(activity), FILES_CAUSE)
