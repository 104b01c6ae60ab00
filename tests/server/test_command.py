import stat
import subprocess
from contextlib import closing

import pytest

from grader.errors import GraderError
from grader.server.serving import listen, public_url
from tests.batch.workers.cluster import Cluster
from tests.lms.lti.lms import Lms
from tests.server.harness import RIGHT, SAMPLE_COURSE, User, eventually, running_server, words
from tests.server.process import ServeProcess

SLOW = "import time\n" + RIGHT.replace("return x + x", "time.sleep(0.1)\n    return x + x")


def test_after_a_kill_every_acknowledged_upload_is_graded_and_delivered(tmp_path, new_database):
    data = tmp_path / "data"
    server = ServeProcess(SAMPLE_COURSE, data, new_database())
    with closing(Lms("moodle")) as lms, closing(server.start()):
        server.register(lms)
        names = [f"student-{number}" for number in range(6)]
        students = [server.launched(lms, user=name) for name in names]
        apis = [student.api() for student in students]
        lms.faults.append("hang")
        students[0].submit()
        eventually(lambda: not lms.faults)
        for api in apis[1:]:
            assert api.post("/assignments/lab/submissions", data={"code": SLOW}).status_code == 202
        keys, old_link = students[0].get("/lti/jwks").json(), server.link
        server.kill()
        assert lms.grade(names[0]) is lms.grade(names[-1]) is None

        server.start()
        eventually(lambda: all(lms.grade(name) == 1 for name in names))
        assert all("Attempts used 1" in student.read("assignments/lab") for student in students)
        assert students[0].get("/lti/jwks").json() == keys
        assert students[0].http.get(old_link).status_code == 401
        for path, mode in ((data, 0o700), (data / "lti-key.pem", 0o600)):
            assert stat.S_IMODE(path.stat().st_mode) == mode

        asked = [*server.command, "--link"]
        link = subprocess.check_output(asked, env=server.environment, text=True).strip()
        assert "My course" in server.signed_in(link).read()
        assert server.close() == 0


def test_grading_on_a_cluster(tmp_path):
    with Cluster(tmp_path / "cluster") as cluster, closing(Lms()) as lms:
        cluster.add_worker()
        options = ("--scheduler", cluster.address)
        with closing(
            ServeProcess(SAMPLE_COURSE, tmp_path / "data", None, options).start()
        ) as server:
            server.register(lms)
            student = server.launched(lms)
            assert "Lab 20 / 20" in words(student.submit())
            assert list(cluster.folder.rglob("lab.yaml"))


def test_behind_https_cookies_are_secure_and_links_are_public(tmp_path):
    with running_server(tmp_path, None, public_url="https://grader.example.edu") as server:
        link = server.new_course().link("Student One")[1]
        assert link.startswith("https://grader.example.edu/sign-in/")
        path = link.removeprefix("https://grader.example.edu")
        response = User(server.url).get(path, follow_redirects=False)
    cookie = response.headers["Set-Cookie"]
    assert cookie.startswith("__Host-")
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))
    assert "Strict-Transport-Security" in response.headers


@pytest.mark.parametrize(
    ("url", "host", "cause"),
    [
        (None, "0.0.0.0", "HTTPS proxy"),
        ("http://grader.example.edu", "127.0.0.1", "https://"),
        ("grader.example.edu", "127.0.0.1", "https://"),
        ("https://example.edu/grader", "127.0.0.1", "no path"),
    ],
)
def test_an_unsafe_address_is_refused(url, host, cause):
    with pytest.raises(GraderError, match=cause):
        public_url(url, host, 8000)


def test_the_public_address_is_written_as_browsers_write_origins():
    assert public_url("https://Grader.example.edu:443/", "::", 1) == "https://grader.example.edu"


def test_a_port_in_use_is_named():
    with listen("127.0.0.1", 0) as taken, pytest.raises(GraderError, match="Cannot listen"):
        listen(*taken.getsockname())
