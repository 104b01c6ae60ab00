"""A real server on loopback, and people who use it over HTTP."""

import csv
import html
import io
import re
import secrets
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx

from grader.batch.workers import WorkerSettings
from grader.course.course import Course
from grader.server import members, platforms, tokens
from grader.server.assignments import ensure_coursework
from grader.server.backend import new_administrator_link, open_backend
from grader.server.data_folder import DataFolder
from grader.server.serving import WebServer, listen
from grader.server.storage.tables import CourseInstance
from tests.lms.lti.lms import Visit, key_pem, query_of

SAMPLE_COURSE = Path(__file__).with_name("samples") / "course"
HALF_RIGHT = "def double(x):\n    return x + x\n"
RIGHT = HALF_RIGHT + "def halve(x):\n    return 0.5 * x\n"
WRONG = "def double(x):\n    return -x\n"

# Loading certificates for each client would be most of a test's time.
_TLS = httpx.create_ssl_context()


def eventually(condition, seconds=60):
    """Wait for background work. The bound only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "This never came about."
        time.sleep(0.02)
    return value


def words(response):
    """A page's text, without its markup."""
    body = response.text.partition("</head>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def field(response, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', response.text)[1])


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def shown_secret(response):
    return re.search(r'class="secret" readonly value="([^"]*)"', response.text)[1]


def answers(user, assignment="quiz", **by_question):
    """Answers under the field names that this user's form has."""
    form = user.get(f"assignments/{assignment}").text
    return {
        re.search(rf'name="(answer_{id}_\w+)"', form)[1]: text for id, text in by_question.items()
    }


class User:
    """A browser without scripts. Paths with no leading slash are within the user's course."""

    def __init__(self, url):
        self.http = httpx.Client(base_url=url, follow_redirects=True, timeout=60, verify=_TLS)
        self.home = self.csrf = self.id = None

    def arrive(self, response):
        assert response.status_code == 200, words(response)
        self.home = re.match(r"/courses/\d+|/admin", response.url.path)[0]
        self.csrf = field(response, "csrf")
        self.landing = response
        return self

    def path(self, path):
        return path if path.startswith("/") else f"{self.home}/{path}".rstrip("/")

    def get(self, path="", **options):
        return self.http.get(self.path(path), **options)

    def post(self, path, files=None, **fields):
        return self.http.post(self.path(path), data={"csrf": self.csrf, **fields}, files=files)

    def do(self, path, files=None, **fields):
        response = self.post(path, files, **fields)
        assert response.status_code == 200, words(response)
        return response

    def read(self, path=""):
        response = self.get(path)
        assert response.status_code == 200, words(response)
        return words(response)

    def submit(self, code=RIGHT, assignment="lab", name="work.py", **fields):
        """The report's page once it is graded, or the refusal."""
        files = code and {"files": (name, code)}
        response = self.post(f"assignments/{assignment}/submissions", files, **fields)
        while "data-live" in response.text:
            response = self.get(response.url.path, params={"wait": True})
        return response

    def preview(self, assignment="lab"):
        """The page of a regrade's finished preview."""
        path = f"assignments/{assignment}/regrade"
        self.do(path)
        eventually(lambda: "Apply the regrade" in self.read(path))
        return self.get(path)

    def apply_edits(self, assignment="lab", **fields):
        batch = field(self.preview(assignment), "batch")
        return self.do(f"assignments/{assignment}/regrade/apply", batch=batch, **fields)

    def api(self):
        token = shown_secret(self.do("token"))
        return httpx.Client(
            base_url=self.http.base_url.join("/api/v1"),
            headers={"Authorization": f"Bearer {token}"},
            timeout=60,
            verify=_TLS,
        )

    def begin_launch(self, lms, visit):
        """The form that the LMS has this browser post to the tool."""
        response = self.http.get(lms.login_url(visit), follow_redirects=False)
        assert response.is_redirect, words(response)
        return lms.authenticate(query_of(response.headers["Location"]))

    def launch(self, lms, **details):
        visit = Visit(**{"assignment": "lab", **details})
        return self.http.post("/lti/launch", data=self.begin_launch(lms, visit))


class Server:
    def __init__(self, backend, app, folder, url):
        self.backend, self.app, self.folder, self.url = backend, app, folder, url

    def stranger(self):
        return User(self.url)

    def signed_in(self, link):
        user = self.stranger()
        return user.arrive(user.http.get(link))

    def administrator(self):
        return self.signed_in(new_administrator_link(self.backend.database, self.url))

    def new_course(self):
        return Class(self)

    def register(self, lms):
        lms.tool_url = self.url
        with self.backend.database.writing() as db:
            platforms.add(db, lms.platform)

    def launched(self, lms, **details):
        user = self.stranger()
        user.arrive(user.launch(lms, **details))
        with self.backend.database.reading() as db:
            course_id = int(user.home.rpartition("/")[2])
            user.id = members.find(db, course_id, details.get("user", Visit.user)).id
        return user


class Class:
    """A course with its own roster, and every assignment open."""

    def __init__(self, server):
        self._server = server
        with server.backend.database.writing() as db:
            self.id = members.add_course(
                db, CourseInstance(title=f"Course {secrets.token_hex(2)}")
            ).id
            ids = [assignment.id for assignment in server.backend.assignments.in_files()]
            opened = [ensure_coursework(db, self.id, id) for id in ids]
            for coursework in opened:
                coursework.visible = True
        server.backend.assignments.set_first_versions(opened)

    def link(self, name, role="student"):
        entry = members.MemberDetails(name.lower().replace(" ", "-"), name, "", role)
        with self._server.backend.database.writing() as db:
            member_id = members.enrol(db, self.id, entry).id
            return member_id, self._server.backend.link(tokens.issue(db, "link", member_id))

    def member(self, name, role="student"):
        member_id, link = self.link(name, role)
        user = self._server.signed_in(link)
        user.id = member_id
        return user


@contextmanager
def running_server(folder, database_url, course=SAMPLE_COURSE, public_url=None, scheduler=None):
    settings = WorkerSettings(2, scheduler=scheduler)
    folder = DataFolder(folder)
    (folder.path / "lti-key.pem").write_text(key_pem("tool"))
    with listen("127.0.0.1", 0) as listener, closing(folder.database(database_url)) as database:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with open_backend(Course(course), settings, folder, database, public_url or url) as backend:
            server = WebServer(backend)
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                yield Server(backend, server.config.app.app, folder.path, url)
            finally:
                server.should_exit = True
                thread.join()
