import re
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest

from grader.lms.lti import deep_linking
from grader.lms.lti.vocabulary import CLAIM
from grader.server import platforms
from tests.lms.lti.lms import REGISTRATION_TOKEN, ROLES, Visit, query_of
from tests.server.harness import eventually, field, shown_secret, words

LAB = Visit(assignment="lab")


def test_a_launch_opens_its_assignment(server, lms):
    student = server.launched(lms)
    assert student.landing.url.path == f"{student.home}/assignments/lab"
    assert "Title of course-1 Your standing Student 1" in words(student.landing)
    assert "frame-ancestors *" in student.landing.headers["Content-Security-Policy"]


def test_a_login_may_be_posted_and_may_leave_out_the_client_id(server, lms):
    login = query_of(lms.login_url(LAB))
    response = server.stranger().http.post("/lti/login", data=login, follow_redirects=False)
    assert query_of(response.headers["Location"])["client_id"] == login.pop("client_id")
    lms.client_id = "second"
    server.register(lms)
    assert "must send a client_id" in words(server.stranger().http.post("/lti/login", data=login))


def test_an_unregistered_platform_is_turned_away(server, new_lms):
    response = server.stranger().http.get(new_lms(registered=False).login_url(LAB))
    assert (response.status_code, response.history) == (400, [])


def test_a_launch_works_once(server, lms):
    user = server.stranger()
    form = user.begin_launch(lms, LAB)
    cookies = dict(user.http.cookies)
    assert user.http.post("/lti/launch", data=form).status_code == 200
    user.http.cookies = cookies
    assert "already used" in words(user.http.post("/lti/launch", data=form))
    fresh_state = user.begin_launch(lms, LAB)["state"]
    assert "nonce" in words(user.http.post("/lti/launch", data={**form, "state": fresh_state}))


def test_a_login_expires(server, lms, monkeypatch):
    monkeypatch.setattr(platforms, "LOGIN_LIFETIME", timedelta(seconds=-1))
    assert "expired" in words(server.stranger().launch(lms))


@pytest.mark.parametrize("origin", [None, "null", "https://other.invalid"])
def test_a_launch_cannot_be_finished_in_another_browser(server, lms, origin):
    first, second = server.stranger(), server.stranger()
    form = first.begin_launch(lms, LAB)
    (proof,) = first.http.cookies.values()
    for extra in ({}, {"proof": ""}, {"proof": proof}):
        headers = {"Origin": origin} if origin else {}
        response = second.http.post("/lti/launch", data={**form, **extra}, headers=headers)
        assert response.status_code == 401
        assert proof not in response.text
    assert not second.http.cookies


def test_one_platform_cannot_answer_for_another(server, lms, new_lms):
    other = new_lms()
    other.key_name = "second"
    user = server.stranger()
    form = user.begin_launch(lms, LAB)
    form["id_token"] = other.reissue(form["id_token"], {})
    assert user.http.post("/lti/launch", data=form).status_code == 401


@pytest.mark.parametrize(
    "role", [ROLES + "Mentor", "http://purl.imsglobal.org/x/person#Instructor"]
)
def test_someone_with_no_course_role_is_not_let_in(server, lms, role):
    user = server.stranger()
    form = user.begin_launch(lms, LAB)
    form["id_token"] = lms.reissue(form["id_token"], {CLAIM + "roles": [role]})
    assert user.http.post("/lti/launch", data=form).status_code == 403


def test_a_new_deployment_waits_for_approval(server, lms):
    assert server.stranger().launch(lms, deployment="new-1").status_code == 401
    administrator = server.administrator()
    assert "deployment new-1 was turned away" in administrator.read("platforms")
    with server.backend.database.reading() as db:
        (registration,) = platforms.find(db, lms.url, lms.client_id)
    administrator.do(f"platforms/{registration.id}/deployments", deployment="new-1")
    assert server.launched(lms, deployment="new-1").home != server.launched(lms).home


def test_equal_ids_on_two_platforms_are_different_people(server, lms, new_lms):
    other = new_lms("moodle")
    first, second = server.launched(lms), server.launched(other)
    report = first.submit().url.path
    assert second.get(report).status_code == 401
    assert "Your submissions" not in second.read("assignments/lab")
    eventually(lms.grade)
    assert other.gradebook.history == []


def test_a_student_reaches_only_what_the_lms_let_them_open(server, lms):
    server.launched(lms, user="teacher", role="staff", link="exam", assignment="exam")
    student = server.launched(lms)
    assert student.get("assignments/exam").status_code == 404
    assert "Exam" not in student.read()
    assert "Exam" in words(student.launch(lms, link="exam", assignment="exam"))


def test_staff_connect_a_link_that_names_no_assignment(server, lms):
    student = server.launched(lms, assignment=None)
    assert "once staff have set them up" in words(student.landing)
    teacher = server.launched(lms, user="teacher", role="staff", assignment=None)
    link = teacher.landing.text.partition("/links/")[2].partition('"')[0]
    for _ in range(2):
        teacher.do(f"links/{link}", assignment="paced")
    assert "already opens paced" in words(teacher.post(f"links/{link}", assignment="lab"))
    assert student.launch(lms, assignment=None).url.path.endswith("/assignments/paced")


def test_only_staff_choose_an_assignment(server, lms):
    assert server.stranger().launch(lms, deep_linking=True).status_code == 403
    picker = server.stranger().launch(lms, role="staff", deep_linking=True)
    reply = choose(server, field(picker, "ticket"))
    (item,) = lms.consumer().check_and_decode_deep_linking_token(field(reply, "JWT"))
    assert (item["custom"], item["lineItem"]["scoreMaximum"]) == ({"assignment": "closed"}, 10)


def choose(server, ticket):
    return server.stranger().post("/lti/choose", ticket=ticket, assignment="closed")


def picker_from_the_past(server, lms, monkeypatch, seconds):
    with monkeypatch.context() as past:
        past.setattr(deep_linking, "time", SimpleNamespace(time=lambda: time.time() - seconds))
        return server.stranger().launch(lms, role="staff", deep_linking=True)


def test_canvas_accepts_a_choice_made_ten_minutes_after_the_list_opened(server, lms, monkeypatch):
    reply = choose(server, field(picker_from_the_past(server, lms, monkeypatch, 600), "ticket"))
    server.stranger().http.post(f"{lms.url}/selected", data={"JWT": field(reply, "JWT")})
    assert [item["custom"] for item in lms.selected] == [{"assignment": "closed"}]


def test_a_choice_needs_a_current_ticket(server, lms, monkeypatch):
    old = field(picker_from_the_past(server, lms, monkeypatch, 13 * 3600), "ticket")
    ticket = field(server.stranger().launch(lms, role="staff", deep_linking=True), "ticket")
    for wrong in (old, "", ticket[:-9], field(choose(server, ticket), "JWT")):
        assert "has expired" in words(choose(server, wrong))


def test_moodle_s_roster_does_not_demote_a_non_editing_teacher(server, new_lms):
    assistant = server.launched(new_lms("moodle"), user="tom", role="assistant")
    assert "Tom (tom) stays staff" in words(assistant.do("people/sync"))


def test_canvas_s_roster_demotes_a_former_teacher(server, lms):
    former = server.launched(lms, role="staff")
    teacher = server.launched(lms, user="teacher", role="staff")
    lms.enrol("student-1")
    assert "role from staff to student" in words(teacher.do("people/sync"))
    assert former.get("people").status_code == 403


def test_the_roster_follows_the_lms(server, lms):
    leaver = server.launched(lms)
    teacher = server.launched(lms, user="teacher", role="staff")
    for number in range(2, 123):
        lms.enrol(f"student-{number}")
    lms.enrol("student-1", status="Inactive")
    teacher.do("people/sync")
    assert "121 in all, page 1 of 2" in teacher.read("assignments/lab/students")
    assert leaver.get().status_code == 401


def test_a_change_of_role_takes_effect_in_open_sessions(server, lms):
    demoted = server.launched(lms, role="staff")
    server.launched(lms, role="student")
    assert demoted.get("people").status_code == 403


def test_dynamic_registration_needs_an_unused_invitation(server, new_lms):
    lms = new_lms(registered=False)
    offer = {
        "openid_configuration": f"{lms.url}/configuration",
        "registration_token": REGISTRATION_TOKEN,
    }
    browser = server.stranger().http
    assert browser.get("/lti/register/guess", params=offer).status_code == 401
    assert lms.requests == []
    invitation = shown_secret(server.administrator().do("invitations"))
    assert "is connected" in words(browser.get(invitation, params=offer))
    assert browser.get(invitation, params=offer).status_code == 401
    assert "Lab" in words(server.launched(lms).landing)


def test_registration_by_hand(server, new_lms):
    lms, administrator = new_lms(registered=False), server.administrator()
    form = {**vars(lms.platform), "deployments": " other, deployment-1 "}
    refusal = administrator.post("platforms", **{**form, "auth_url": "javascript:void(0)"})
    assert re.search("Authentication request URL: .* not an https:// address", words(refusal))
    assert f'name="client_id" value="{lms.client_id}"' in refusal.text
    administrator.do("platforms", **form)
    assert "already registered" in words(administrator.post("platforms", **form))
    assert "Lab" in words(server.launched(lms).landing)
    with server.backend.database.reading() as db:
        (registration,) = platforms.find(db, lms.url, lms.client_id)
    administrator.do(f"platforms/{registration.id}", **{**form, "deployments": ""})
    assert server.stranger().launch(lms).status_code == 401


def test_a_stale_platform_form_does_not_undo_an_approval(server, lms):
    administrator = server.administrator()
    with server.backend.database.reading() as db:
        (registration,) = platforms.find(db, lms.url, lms.client_id)
    shown = re.findall(r'name="shown" value="(\w+)"', administrator.get("platforms").text)[-1]
    administrator.do(f"platforms/{registration.id}/deployments", deployment="new-1")
    form = {**vars(lms.platform), "deployments": "deployment-1", "shown": shown}
    assert administrator.post(f"platforms/{registration.id}", **form).status_code == 409
    assert server.stranger().launch(lms, deployment="new-1").status_code == 200


def test_the_canvas_key_names_this_server(server):
    key = server.stranger().get("/lti/canvas.json").json()
    assert key["oidc_initiation_url"] == f"{server.url}/lti/login"
    assert server.stranger().http.get(key["public_jwk_url"]).json()["keys"][0]["alg"] == "RS256"
