"""Every route, as each kind of person who must not get in.

The routes are read from the application, and one that is not listed here counts as staff-only.
"""

import re

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import select

from grader.server.storage.tables import Appeal, File, Link, RubricComment, StoredSubmission
from grader.server.web.limits import Rate
from tests.server.harness import RIGHT, answers, shown_secret, words

COURSE = "/courses/{course}"
ASSIGNMENT = COURSE + "/assignments/{assignment}"
SUBMISSION = COURSE + "/submissions/{submission}"

PUBLIC = {
    "GET /",
    "GET /health",
    "GET /api/docs",
    "GET /api/openapi.json",
    "GET /lti/jwks",
    "GET /lti/canvas.json",
    "GET /lti/login",
    "POST /lti/login",
    "POST /lti/launch",
    "POST /lti/choose",
}
ANY_MEMBER = {
    f"GET {COURSE}",
    f"GET {COURSE}/standing",
    f"POST {COURSE}/token",
    f"POST {COURSE}/sign-out",
    f"GET {ASSIGNMENT}",
    f"GET {ASSIGNMENT}/handout",
    f"GET {ASSIGNMENT}/draft",
    f"POST {ASSIGNMENT}/draft",
    f"POST {ASSIGNMENT}/submissions",
    "GET /api/v1/me",
    "GET /api/v1/assignments",
    "GET /api/v1/assignments/{assignment}/questions",
    "GET /api/v1/assignments/{assignment}/submissions",
    "POST /api/v1/assignments/{assignment}/submissions",
}
OWNER = {
    f"GET {SUBMISSION}",
    f"GET {SUBMISSION}/report",
    f"GET {SUBMISSION}/appeals",
    f"POST {SUBMISSION}/appeals",
    f"GET {SUBMISSION}/files/{{file}}",
    "GET /api/v1/submissions/{submission}",
}
ROW_IDS = re.compile(r"{(submission|member|file|link|comment|appeal)}")

# Enough for any form to be valid, so that a refusal is never just about a missing field.
FIELDS = {
    "assignment": "mixed",
    "batch": "1",
    "code": RIGHT,
    "edits": "[]",
    "name": "Intruder",
    "points": 1,
    "item": "double",
    "reason": "Because",
    "reply": "Intruder",
    "score": 1,
    "subject": "intruder",
    "text": "Intruder",
    "title": "Intruder",
    "visible": "false",
}


class World:
    """A course in which "Owner" has been graded, and a way to try routes against it."""

    def __init__(self, server, enter):
        self.server, self.enter = server, enter
        self.owner = enter("Owner", "student", 1)
        report = self.owner.submit(RIGHT, "mixed", **answers(self.owner, "mixed", essay="Words"))
        submission = int(report.url.path.rpartition("/")[2])
        course = int(self.owner.home.rpartition("/")[2])
        with server.backend.database.writing() as db:
            coursework = db.get(StoredSubmission, submission).coursework_id
            comment = RubricComment(
                coursework_id=coursework, question="essay", text="Good", points=1
            )
            owners = {"coursework_id": coursework, "member_id": self.owner.id}
            texts = {"item": "double", "title": "Double", "reason": "Because"}
            appeal = Appeal(**owners, submission_id=submission, **texts)
            db.add_all([comment, appeal])
            db.flush()
            self.ids = {
                "course": course,
                "assignment": "mixed",
                "submission": submission,
                "member": self.owner.id,
                "file": db.scalar(select(File.id).filter_by(submission_id=submission)),
                "link": db.scalar(select(Link.id).filter_by(course_id=course)) or 1,
                "question": "essay",
                "comment": comment.id,
                "appeal": appeal.id,
                "platform": 1,
                "secret": "0" * 48,
            }
        self.routes = {
            f"{method} {route.path}"
            for route in iter_route_contexts(server.app.routes)
            for method in route.methods or ()
        }

    def tries(self, user, routes, **ids):
        """Each route's response. A user takes their API token to the API."""
        token = {"Authorization": f"Bearer {shown_secret(user.do('token'))}"} if user.home else {}
        responses = {}
        # Signing out goes last.
        for route in sorted(routes, key=lambda route: ("sign-out" in route, route)):
            method, path = route.format(**{**self.ids, **ids}).split()
            responses[route] = user.http.request(
                method,
                path,
                data={**FIELDS, "csrf": user.csrf} if method == "POST" else None,
                headers=token if path.startswith("/api") else {},
                follow_redirects=False,
            )
        assert responses
        return responses

    def statuses(self, user, routes, **ids):
        return {key: each.status_code for key, each in self.tries(user, routes, **ids).items()}

    def assert_refused(self, user, routes, statuses, **ids):
        responses = self.tries(user, routes, **ids)
        wrong = {key: each for key, each in responses.items() if each.status_code not in statuses}
        assert wrong == {}
        assert not any("Owner" in each.text for each in responses.values())


@pytest.fixture(params=["roster", "lms"])
def world(request, server, new_lms):
    if request.param == "lms":
        lms = new_lms()
        return World(
            server,
            lambda name, role, number: server.launched(
                lms, user=name, role=role, course=str(number), assignment="mixed"
            ),
        )
    courses = {1: server.new_course(), 2: server.new_course()}
    return World(server, lambda name, role, number: courses[number].member(name, role))


def test_the_lists_here_name_real_routes(world):
    assert world.routes > PUBLIC | ANY_MEMBER | OWNER


def test_a_stranger_gets_nothing(world):
    world.assert_refused(world.server.stranger(), world.routes - PUBLIC, {401})


def test_anyone_gets_the_scripts_of_pages(world):
    stranger = world.server.stranger()
    for name in ("app.js", "formula.js"):
        response = stranger.http.get(f"/static/{name}")
        assert response.status_code == 200
        assert "javascript" in response.headers["Content-Type"]


def test_another_student_gets_only_their_own(world):
    other = world.enter("Other", "student", 1)
    world.assert_refused(other, world.routes - PUBLIC - ANY_MEMBER, {401, 403, 404})
    for route, response in world.tries(other, ANY_MEMBER).items():
        assert response.status_code < 400, route
        assert "Owner" not in response.text
        assert not re.search(rf"/submissions/{world.ids['submission']}\b", response.text)


def test_the_owner_reaches_their_work_and_no_staff_page(world):
    assert set(world.statuses(world.owner, OWNER).values()) == {200, 303}
    for_staff = world.routes - PUBLIC - ANY_MEMBER - OWNER
    assert set(world.statuses(world.owner, for_staff).values()) == {401, 403}


def test_staff_of_another_course_get_nothing(world):
    outsider = world.enter("Outsider", "staff", 2)
    private = world.routes - PUBLIC
    api = {route for route in private if " /api/" in route}
    world.assert_refused(outsider, private - api, {401})
    assert not any("Owner" in each.text for each in world.tries(outsider, api).values())


def test_staff_cannot_reach_another_course_through_their_own(world):
    outsider = world.enter("Outsider", "staff", 2)
    own = int(outsider.home.rpartition("/")[2])
    world.assert_refused(outsider, filter(ROW_IDS.search, world.routes), {400, 404}, course=own)


def test_staff_can_read_their_own_course_but_not_run_the_server(world):
    staff = world.enter("Teacher", "staff", 1)
    pages = {route for route in world.routes if re.match("GET /(courses|api/v1)", route)}
    assert {key: each for key, each in world.statuses(staff, pages).items() if each != 200} == {}
    world.assert_refused(staff, [route for route in world.routes if "/admin" in route], {401})


def test_every_form_needs_its_csrf_token(world):
    administrator = world.server.administrator()
    forms = [route for route in world.routes - PUBLIC if re.match("POST /(?!api)", route)]
    administrator.home = None
    for token in ("", world.owner.csrf):
        administrator.csrf = token
        statuses = world.statuses(administrator, forms)
        assert {key: each for key, each in statuses.items() if each != 403} == {}


def test_every_response_has_the_security_headers(world):
    for route, response in world.tries(world.owner, world.routes).items():
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'; script-src 'self';" in policy, route
        assert response.headers["Cache-Control"] == "no-store"
        assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_a_file_is_only_served_with_its_own_submission(world):
    other = world.enter("Other", "student", 1)
    own = other.submit().url.path
    assert other.get(f"{own}/files/{world.ids['file']}").status_code == 404


@pytest.mark.parametrize("id", ["0", "-1", "9" * 30, "x", "%00"])
def test_a_malformed_id_is_not_found(student, id):
    for path in (f"submissions/{id}", f"assignments/{id}", f"/courses/{id}"):
        assert student.get(path).status_code == 404


def test_each_kind_of_secret_does_only_its_own_job(server, course, student):
    link = course.link("Student Two")[1].rpartition("/")[2]
    api_token = shown_secret(student.do("token"))
    (session,) = student.http.cookies.values()

    def status(path, secret):
        headers = {"Authorization": f"Bearer {secret}"}
        return server.stranger().get(path, headers=headers).status_code

    assert [status(student.home, each) for each in (session, api_token, link)] == [200, 401, 401]
    assert [status("/api/v1/me", each) for each in (session, api_token, link)] == [401, 200, 401]
    assert server.stranger().get(f"/sign-in/{api_token}").status_code == 401
    thief = server.stranger()
    thief.http.cookies.set("grader-admin", session)
    assert thief.get("/admin").status_code == 401


def test_signing_out_ends_the_session_on_the_server(student):
    assert "not signed in" in words(student.do("sign-out"))
    assert student.get().status_code == 401


def test_pages_outside_an_lms_cannot_be_framed(student):
    assert "frame-ancestors 'none'" in student.landing.headers["Content-Security-Policy"]


def test_a_link_followed_from_another_site_asks_first(server, course):
    link, visitor = course.link("Student Two")[1], server.stranger()
    response = visitor.http.get(link, headers={"Sec-Fetch-Site": "cross-site"})
    assert "Continue as Student Two" in words(response)
    assert not visitor.http.cookies


def test_rates_are_limited_for_each_client(server, course, student):
    other = course.member("Student Two")
    server.app.state.rates.uploads = Rate(burst=1, per_minute=1)
    server.app.state.rates.address = Rate(burst=1, per_minute=1)
    assert student.submit().status_code == other.submit().status_code == 200
    refusal = student.submit()
    assert (refusal.status_code, int(refusal.headers["Retry-After"]) > 0) == (429, True)
    assert [server.stranger().get("/sign-in/guess").status_code for _ in "12"] == [401, 429]
    server.app.state.rates.member = Rate(burst=1, per_minute=1)
    assert [student.get().status_code for _ in "12"] == [200, 429]


def test_sizes_are_limited(server, student, monkeypatch):
    large = b"#" * 1_500_000
    monkeypatch.setattr("grader.server.web.intake.LARGE_BYTES", 1_000_000)
    assert student.submit(large).status_code == 200
    assert server.stranger().post("/lti/launch", state=large.decode()).status_code == 413
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    chunks = iter([b"a=" + large[:900_000], b"&b=" + large[:900_000]])
    assert student.http.post("/lti/launch", content=chunks, headers=form).status_code == 413
    monkeypatch.setattr("grader.server.web.intake.MAX_UPLOAD_BYTES", 1000)
    assert "limit of 1 MB" in words(student.submit(large))
    monkeypatch.setattr("grader.server.submissions.MAX_STORED_BYTES", len(large) + 10)
    assert student.submit().status_code == 413


def test_student_code_cannot_reach_the_key_or_the_server(server, student, course_folder):
    port = int(server.url.rpartition(":")[2])
    reaches = [
        f"open({str(course_folder / 'reference' / 'double.py')!r}).read()",
        f"open({str(server.folder / 'lti-key.pem')!r}).read()",
        f"__import__('os').listdir({str(server.folder)!r})",
        f"__import__('socket').create_connection(('127.0.0.1', {port}), 2)",
    ]
    if (database_port := server.backend.database.engine.url.port) is not None:
        reaches.append(f"__import__('socket').create_connection(('127.0.0.1', {database_port}), 2)")
    for reach in reaches:
        report = words(student.submit(f"def double(x):\n    {reach}\n    return 2 * x\n"))
        assert "Lab 0 / 20" in report
        assert "PermissionError" in report
