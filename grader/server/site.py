"""The running server's parts, put together."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from sqlalchemy import select

from ..batch.workers import WorkerSettings
from ..course.course import Course
from ..lms.lti.keysets import KeySets
from ..lms.lti.parties import Tool
from ..lms.lti.services import Services
from ..lms.lti.transport import Transport
from . import grades, people, tokens
from .catalogue import Catalogue
from .data_folder import DataFolder
from .grade_sender import Courier
from .queue import Queue
from .storage.database import Database
from .storage.tables import Activity, Cohort

TOOL_NAME = "eigen-grader"


@dataclass(frozen=True)
class Site:
    database: Database
    catalogue: Catalogue
    queue: Queue
    tool: Tool
    transport: Transport
    keysets: KeySets
    services: Services

    def link(self, secret: str) -> str:
        return sign_in_link(self.tool.url, secret)

    def apply_policies(self) -> None:
        """Derive grades again wherever an assignment's deadline or rules have changed."""
        with self.database.reading() as db:
            activities = db.scalars(select(Activity)).all()
        cause = grades.Cause("Course files", "The assignment's rules changed")
        usable = {assignment.id for assignment in self.catalogue.assignments()}
        for activity in activities:
            if activity.assignment in usable:
                grades.apply_policy(self.database, self.catalogue.terms(activity), cause)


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
        hidden = [folder.path, *database.files]
        catalogue = Catalogue(course, settings, folder.path / "course-copies", hidden)
        stack.callback(catalogue.close)
        tool = Tool(TOOL_NAME, url, folder.key())
        transport = stack.enter_context(closing(Transport(url)))
        services = Services(tool, transport)
        courier = stack.enter_context(closing(Courier(database, services)))
        queue = stack.enter_context(closing(Queue(database, catalogue)))
        site = Site(database, catalogue, queue, tool, transport, KeySets(transport), services)
        site.apply_policies()
        courier.start()
        queue.start()
        yield site


def _add_first_cohort(database: Database) -> None:
    with database.writing() as db:
        if db.scalar(select(Cohort.id).limit(1)) is None:
            people.add_cohort(db, Cohort(title="My course"))
