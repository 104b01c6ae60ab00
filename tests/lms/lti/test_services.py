from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest

from grader.lms.lti import transport as transport_module
from grader.lms.lti.errors import LtiError, PlatformError, StaleScore
from grader.lms.lti.grade_service import Score, held_fraction, send_score
from grader.lms.lti.registration import register
from grader.lms.lti.roster_service import fetch_roster
from grader.lms.lti.services import Services
from grader.lms.lti.transport import Transport
from tests.lms.lti.lms import REGISTRATION_TOKEN, SPEC

NOON = datetime(2026, 3, 4, 12, tzinfo=timezone.utc)
SCORE = Score("student-1", 8, 10, NOON, NOON, new_submission=True)
both_kinds = pytest.mark.parametrize("kind", ["canvas", "moodle"])


@pytest.fixture
def send(lms, services):
    lms.enrol("student-1")
    return lambda **changes: send_score(
        services, lms.platform, lms.line_item(), replace(SCORE, **changes)
    )


@both_kinds
def test_a_score_arrives_and_can_be_read_back(lms, services, send):
    assert held_fraction(services, lms.platform, lms.line_item(), "student-1") is None
    send()
    assert lms.grade() == held_fraction(services, lms.platform, lms.line_item(), "student-1") == 0.8


@both_kinds
def test_an_older_score_is_known_as_stale(lms, send):
    send()
    with pytest.raises(StaleScore):
        send(given=1, timestamp=NOON - timedelta(seconds=1))
    assert lms.grade() == 0.8


@both_kinds
def test_another_refusal_is_not_taken_for_staleness(send):
    with pytest.raises(PlatformError) as refusal:
        send(user="nobody")
    assert not isinstance(refusal.value, StaleScore)


@pytest.mark.parametrize("kind", ["moodle"])
def test_moodle_s_reason_is_taken_from_the_status_line(send):
    with pytest.raises(PlatformError, match=r"answered 400: Incorrect score received$"):
        send(user="nobody")


@pytest.mark.parametrize(("fault", "is_temporary"), [("throttle", True), (403, False)])
def test_canvas_s_throttling_is_the_only_temporary_403(lms, send, fault, is_temporary):
    lms.faults.append(fault)
    with pytest.raises(PlatformError) as failure:
        send()
    assert (failure.value.status, failure.value.is_temporary) == (403, is_temporary)


def test_a_grade_still_arrives_when_canvas_has_no_attempts_left(lms, send):
    lms.gradebook.attempt_limit = 0
    send()
    assert lms.grade() == 0.8


def test_a_token_is_kept_until_it_is_revoked(lms, send):
    send()
    send()
    assert lms.requests.count("post_token") == 1
    lms.tokens.clear()
    send(given=9)
    assert (lms.requests.count("post_token"), lms.grade()) == (2, 0.9)


def test_the_token_audience_can_be_set(lms, services):
    platform = replace(lms.platform, token_audience="another")
    with pytest.raises(PlatformError, match=r"No access token.*invalid_client"):
        send_score(services, platform, lms.line_item(), SCORE)


@pytest.mark.parametrize(
    ("status", "maybe_applied", "wait"), [(429, False, 120), (503, False, 0), (502, True, 0)]
)
def test_a_failure_says_whether_it_may_have_been_applied(lms, send, status, maybe_applied, wait):
    lms.faults.append(status)
    with pytest.raises(PlatformError) as failure:
        send()
    assert (failure.value.maybe_applied, failure.value.retry_after) == (maybe_applied, wait)


def test_a_silent_platform_times_out(lms, tool):
    lms.faults.append("hang")
    impatient = Transport(tool.url, timeout=1)
    with closing(impatient), pytest.raises(PlatformError, match="Timeout"):
        send_score(Services(tool, impatient), lms.platform, lms.line_item(), SCORE)


def test_a_long_reply_is_refused(lms, transport, monkeypatch):
    monkeypatch.setattr(transport_module, "MAX_REPLY_BYTES", 100)
    with pytest.raises(PlatformError, match="too long"):
        transport.request("GET", f"{lms.url}/jwks")


@pytest.mark.parametrize(
    "url", ["http://lms.invalid/", "file:///keys", "javascript:alert(1)", "https://", "", "\n"]
)
def test_only_https_addresses_pass(transport, url):
    with pytest.raises(LtiError, match="is not a"):
        transport.check_address(url)


def test_a_deployed_tool_makes_no_plain_request_even_on_loopback(lms):
    with closing(Transport("https://tool.invalid")) as deployed, pytest.raises(LtiError):
        deployed.request("GET", f"{lms.url}/jwks")
    assert lms.requests == []


def test_the_roster_is_read_page_by_page(lms, services):
    for number in range(120):
        lms.enrol(f"student-{number}")
    lms.enrol("gone", status="Inactive")
    lms.enrol("teacher", "staff")
    roles = [member.role for member in fetch_roster(services, lms.platform, lms.roster_url())]
    assert roles == ["student"] * 120 + [None, "staff"]
    assert lms.requests.count("get_members") == 3


@pytest.mark.parametrize(("host", "cause"), [("localhost", "not end"), ("127.0.0.1", "another")])
def test_pages_that_loop_or_lead_away_are_refused(lms, services, host, cause):
    for number in range(51):
        lms.enrol(f"student-{number}")
    lms.next_page = lambda course, start: lms.roster_url().replace("localhost", host)
    with pytest.raises(LtiError, match=cause):
        fetch_roster(services, lms.platform, lms.roster_url())
    assert lms.requests.count("get_members") == 1


def test_dynamic_registration(lms, tool, transport):
    assert register(tool, transport, f"{lms.url}/configuration", REGISTRATION_TOKEN) == lms.platform
    (sent,) = lms.registrations
    assert (sent["redirect_uris"], sent["jwks_uri"]) == ([tool.launch_url], tool.keyset_url)
    assert SPEC + "lti-ags/scope/score" in sent["scope"].split()


def test_a_platform_cannot_register_under_another_name(lms, tool, transport):
    url = f"{lms.url}/configuration?issuer=https://other.invalid"
    with pytest.raises(LtiError, match="another site"):
        register(tool, transport, url, REGISTRATION_TOKEN)
    assert lms.registrations == []
