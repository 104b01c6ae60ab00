"""Tests share one server for each kind of database, and each works in a course of its own."""

import secrets
import shutil
from contextlib import ExitStack, closing

import pytest

from grader.server.web.limits import Rates
from tests.lms.lti.lms import Lms
from tests.server.harness import SAMPLE_COURSE, running_server
from tests.server.postgres import running_postgres


@pytest.fixture(scope="package")
def course_folder(tmp_path_factory):
    return shutil.copytree(SAMPLE_COURSE, tmp_path_factory.mktemp("course") / "course")


@pytest.fixture(scope="package", params=["sqlite", "postgresql"])
def new_database(request):
    """Makes an empty database and returns its URL, which is None for the default SQLite file."""
    if request.param == "sqlite":
        yield lambda: None
    else:
        with running_postgres() as postgres:
            yield postgres.new_database


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory, new_database, course_folder):
    with running_server(tmp_path_factory.mktemp("data"), new_database(), course_folder) as server:
        yield server


@pytest.fixture
def server(shared_server):
    shared_server.app.state.rates = Rates()
    return shared_server


@pytest.fixture
def course(server):
    return server.new_course()


@pytest.fixture
def student(course):
    return course.member("Student One")


@pytest.fixture
def staff(course):
    return course.member("Teacher One", "staff")


@pytest.fixture
def new_lms(server):
    with ExitStack() as stack:

        def new_lms(kind="canvas", registered=True):
            lms = stack.enter_context(closing(Lms(kind, server.url)))
            # A port, and so an issuer, may come round again.
            lms.client_id = secrets.token_hex(4)
            if registered:
                server.register(lms)
            return lms

        yield new_lms


@pytest.fixture
def lms(new_lms):
    return new_lms()


@pytest.fixture
def edit_course(course_folder):
    """Replaces text in a course file until the test ends. The server is not told."""
    originals = {}

    def edit(name, old, new):
        text = (course_folder / name).read_text()
        assert old in text
        originals.setdefault(name, text)
        (course_folder / name).write_text(text.replace(old, new))

    yield edit
    for name, text in originals.items():
        (course_folder / name).write_text(text)
