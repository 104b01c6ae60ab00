import time

import jwt
import pytest

from grader.lms.lti import launch as launch_module
from grader.lms.lti.deep_linking import read_ticket, selection, write_ticket
from grader.lms.lti.errors import LtiError, UnknownDeployment
from grader.lms.lti.launch import authentication_url, verify_launch
from grader.lms.lti.vocabulary import CLAIM, DEEP_LINKING_CLAIM, course_role
from tests.lms.lti.lms import ROLES, Visit, key_pem, query_of


@pytest.fixture
def issue(lms, tool):
    def issue(**details):
        login = query_of(lms.login_url(Visit(**details)))
        url = authentication_url(tool, lms.platform, login, "state", "nonce")
        return lms.authenticate(query_of(url))["id_token"]

    return issue


@pytest.fixture
def verify(lms, tool, transport):
    keys = launch_module.KeySets(transport)
    return lambda id_token: verify_launch(tool, lms.platform, id_token, "nonce", keys)


def test_a_launch_says_who_came_and_where_grades_go(lms, issue, verify):
    launch = verify(issue(assignment="lab"))
    assert (launch.sub, launch.full_name, launch.role) == ("student-1", "Student 1", "student")
    assert (launch.context.id, launch.link.id) == ("course-1", "link-1")
    assert launch.custom == {"assignment": "lab"}
    assert launch.grades.lineitem == lms.line_item()
    assert launch.roster.context_memberships_url == lms.roster_url()


@pytest.mark.parametrize(
    ("claim", "value", "cause"),
    [
        ("iss", "https://other.invalid", "iss"),
        ("iss", None, "iss"),
        ("aud", "client-2", "aud"),
        ("aud", ["client-1", "client-2"], "aud"),
        ("aud", None, "aud"),
        ("azp", "client-2", "azp"),
        ("nonce", "another", "nonce"),
        ("nonce", None, "nonce"),
        ("exp", 1_000_000, "expired"),
        ("exp", None, "exp"),
        ("exp", "never", "exp"),
        ("iat", 10**11, "clock"),
        ("iat", None, "iat"),
        ("sub", None, "sub"),
        ("sub", "", "sub"),
        (CLAIM + "version", "1.1", "version"),
        (CLAIM + "message_type", "LtiStartProctoring", "message_type"),
        (CLAIM + "message_type", "LtiDeepLinkingRequest", "deep_linking_settings"),
        (CLAIM + "deployment_id", None, "deployment_id"),
        (CLAIM + "roles", None, "roles"),
        (CLAIM + "context", None, "context"),
        (CLAIM + "resource_link", None, "resource_link"),
        (CLAIM + "resource_link", {"title": "No id"}, "resource_link.id"),
        (CLAIM + "target_link_uri", None, "target_link_uri"),
        (CLAIM + "target_link_uri", "https://other.invalid/", "target_link_uri"),
    ],
)
def test_each_claim_is_checked(lms, issue, verify, claim, value, cause):
    with pytest.raises(LtiError, match=cause):
        verify(lms.reissue(issue(), {claim: value}))


def test_what_platforms_may_vary_is_accepted(lms, issue, verify):
    changes = {
        "aud": ["client-1"],
        "azp": None,
        "name": None,
        "iat": int(time.time()) + 30,
        CLAIM + "custom": [],
        CLAIM + "context": {"id": 7, "title": None},
    }
    launch = verify(lms.reissue(issue(), changes))
    assert (launch.full_name, launch.context.id, launch.custom) == ("", "7", {})


def test_an_unknown_deployment_is_named(issue, verify):
    with pytest.raises(UnknownDeployment) as refusal:
        verify(issue(deployment="deployment-2"))
    assert refusal.value.deployment == "deployment-2"


@pytest.mark.parametrize("algorithm", ["RS256", "HS256", "none"])
def test_only_the_platform_can_sign(issue, verify, algorithm):
    claims = jwt.decode(issue(), options={"verify_signature": False})
    key = {"RS256": key_pem("tool"), "HS256": "x" * 32, "none": None}[algorithm]
    with pytest.raises(LtiError, match="signature"):
        verify(jwt.encode(claims, key, algorithm, {"kid": "first"}))


@pytest.mark.parametrize("text", ["", "a.b.c", "e30.e30.e30", "W10.W10.", "é" * 9, "MQ.MQ.MQ"])
def test_a_damaged_token_is_refused(verify, text):
    with pytest.raises(LtiError):
        verify(text)


def test_a_new_key_is_fetched_but_not_at_every_request(lms, issue, verify, monkeypatch):
    verify(issue())
    lms.key_name = "second"
    with pytest.raises(LtiError, match="does not publish"):
        verify(issue())
    assert lms.requests.count("get_jwks") == 1
    monkeypatch.setattr(launch_module, "REFETCH_SECONDS", 0)
    assert verify(issue()).sub == verify(issue()).sub == "student-1"
    assert lms.requests.count("get_jwks") == 2


def test_keys_that_cannot_be_fetched_are_not_asked_for_at_every_launch(lms, issue, verify):
    lms.get_jwks = lambda request: "<p>Down for maintenance"
    for _ in range(2):
        with pytest.raises(LtiError, match="cannot be fetched"):
            verify(issue())
    assert lms.requests.count("get_jwks") == 1


def test_a_login_for_another_site_is_refused(lms, tool):
    login = {"login_hint": "1", "target_link_uri": f"{tool.url}.other.invalid/"}
    with pytest.raises(LtiError, match="target_link_uri"):
        authentication_url(tool, lms.platform, login, "state", "nonce")


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        ([ROLES + "Learner"], "student"),
        (["Learner"], "student"),
        ([ROLES + "Learner", ROLES + "Instructor"], "staff"),
        ([ROLES.replace("#", "/Instructor#TeachingAssistant")], "staff"),
        ([ROLES.replace("#", "/Learner#Instructor")], "student"),
        ([ROLES.replace("membership", "institution/person") + "Instructor"], None),
        ([ROLES.replace("membership", "system/person") + "Administrator"], None),
        ([ROLES + "Mentor"], None),
        ([], None),
    ],
)
def test_only_course_roles_count(roles, expected):
    assert course_role(roles) == expected


def test_the_platform_accepts_a_selection(lms, tool, issue, verify):
    settings = {"deep_link_return_url": lms.url, "accept_types": ["ltiResourceLink"], "data": "d"}
    id_token = issue(role="staff", deep_linking=True)
    launch = verify(lms.reissue(id_token, {DEEP_LINKING_CLAIM + "deep_linking_settings": settings}))
    request = read_ticket(tool, write_ticket(tool, lms.platform, launch))
    signed = selection(tool, request, "lab", "Lab 1", 50)
    (item,) = lms.consumer().check_and_decode_deep_linking_token(signed)
    assert item["custom"] == {"assignment": "lab"}
    assert item["lineItem"] == {"label": "Lab 1", "scoreMaximum": 50}
    claims = jwt.decode(signed, options={"verify_signature": False})
    assert (claims["iss"], claims["aud"]) == (lms.client_id, lms.url)
    assert claims[DEEP_LINKING_CLAIM + "data"] == "d"
    assert claims[CLAIM + "deployment_id"] == "deployment-1"


def test_the_key_set_holds_nothing_private(tool):
    (key,) = tool.public_keys()["keys"]
    assert key.keys() == {"kty", "n", "e", "kid", "alg", "use"}
