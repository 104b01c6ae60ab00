import pytest

from grader.cli import main
from tests.server.harness import HALF_RIGHT, RIGHT, WRONG, shown_secret, words


def test_submit_wait_and_read_grades(student, staff):
    api = student.api()
    assert api.get("/me").json()["name"] == "Student One"
    response = api.post("/assignments/exam/submissions", files={"files": ("a.py", HALF_RIGHT)})
    assert (response.status_code, response.json()["state"]) == (202, "queued")
    id = response.json()["id"]
    feedback = api.get(f"/submissions/{id}?wait=20").json()
    assert (feedback["state"], feedback["score"]) == ("graded", 10)
    assert [each["score"] for each in feedback["result"]["exercises"]] == [10, 0]
    assert [each["id"] for each in api.get("/assignments/exam/submissions").json()] == [id]
    exam = next(each for each in api.get("/assignments").json() if each["id"] == "exam")
    assert (exam["score"], exam["attempts_used"], exam["attempt_limit"]) == (10, 1, 2)
    (grade,) = staff.api().get("/assignments/exam/grades").json()
    assert (grade["id"], grade["score"], grade["max_score"]) == ("student-one", 10, 20)


def test_a_repeated_key_returns_the_first_receipt(student):
    api, upload = student.api(), {"data": {"code": RIGHT}, "headers": {"Idempotency-Key": "1"}}
    receipts = [api.post("/assignments/paced/submissions", **upload).json() for _ in range(2)]
    assert receipts[0]["id"] == receipts[1]["id"]


def test_a_new_token_replaces_the_old(student):
    old, new = student.api(), student.api()
    assert (old.get("/me").status_code, new.get("/me").status_code) == (401, 200)


def test_the_documentation_covers_every_operation_and_loads_nothing_foreign(server):
    paths = server.stranger().get("/api/openapi.json").json()["paths"]
    page = server.stranger().get("/api/docs")
    assert "/api/v1/me" in paths
    for path, operations in paths.items():
        for method, operation in operations.items():
            assert f"{method.upper()} {path}" in words(page)
            assert operation["security"] == [{"HTTPBearer": []}]
    assert "://" not in page.text


@pytest.fixture
def submit(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("grader.cli.client.user_config_path", lambda name: tmp_path / name)
    for name in ("GRADER_SERVER", "GRADER_TOKEN"):
        monkeypatch.delenv(name, raising=False)

    def submit(code, *options, assignment="lab"):
        (tmp_path / "work.py").write_text(code)
        status = main(["submit", assignment, str(tmp_path / "work.py"), *options])
        return status, "".join(capsys.readouterr())

    return submit


def test_the_command_prints_feedback_and_remembers_the_login(server, student, submit):
    assert "Give --server and --token" in submit(RIGHT)[1]
    status, output = submit(
        WRONG, "--server", server.url, "--token", shown_secret(student.do("token"))
    )
    assert (status, "Double a number: Not yet right, 0 / 10" in output) == (0, True)
    assert "Score: 20 / 20" in submit(RIGHT)[1]
    elsewhere = server.url.replace("127.0.0.1", "localhost")
    assert "Give --server and --token" in submit(RIGHT, "--server", elsewhere)[1]


def test_the_command_reports_refusals(server, student, submit):
    assert submit(RIGHT, "--server", server.url, "--token", "wrong")[0] == 1
    login = ("--server", server.url, "--token", shown_secret(student.do("token")))
    status, output = submit("", *login)
    assert (status, "used no attempt" in output) == (1, True)
    status, output = submit(RIGHT, *login, assignment="missing")
    assert (status, "no assignment `missing`" in output) == (1, True)


def test_the_command_says_when_work_is_a_repeat_or_awaits_marking(server, student, submit):
    (essay,) = student.api().get("/assignments/mixed/questions").json()["fields"]
    login = ("--server", server.url, "--token", shown_secret(student.do("token")))
    work = f'{RIGHT}{essay} = "The mean matters."\n'
    first, again = (submit(work, *login, assignment="mixed")[1] for _ in range(2))
    assert "Awaits marking. So far: 10 / 11" in first
    assert ("no attempt was used" in first, "no attempt was used" in again) == (False, True)
