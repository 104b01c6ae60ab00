"""Launch, upload, report and passback in Chromium, inside another site's frame."""

import json
import re
import threading

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import launch_options
from tests.lms.lti.lms import REGISTRATION_TOKEN, Visit
from tests.server.harness import HALF_RIGHT, RIGHT, eventually, shown_secret

LAB = Visit(assignment="lab")
BLOCK = {"setting": 2}

expect.set_options(timeout=30_000)


@pytest.fixture
def open_browser(playwright, tmp_path, server, lms):
    """A page in a profile that blocks third-party cookies, and perhaps partitioned ones too."""
    contexts, violations = [], []

    def open_browser(all_framed_storage_blocked=False, controls_mode=1):
        exceptions = (
            {f"{server.url},http://localhost:*": BLOCK} if all_framed_storage_blocked else {}
        )
        settings = {
            "cookie_controls_mode": controls_mode,
            "content_settings": {"exceptions": {"cookies": exceptions}},
        }
        (tmp_path / "Default").mkdir()
        (tmp_path / "Default" / "Preferences").write_text(json.dumps({"profile": settings}))
        contexts.append(playwright.chromium.launch_persistent_context(tmp_path, **launch_options()))
        contexts[0].on("weberror", lambda error: violations.append(error.error))
        contexts[0].on(
            "console",
            lambda note: "Content Security Policy" in note.text and violations.append(note),
        )
        return contexts[0].pages[0]

    yield open_browser
    contexts[0].close()
    assert violations == []


def open_in_frame(page, lms, visit=LAB):
    page.goto(lms.course_page(visit))
    return page.frame_locator("[name=tool]")


def upload(tool, code):
    file = {"name": "work.py", "mimeType": "text/x-python", "buffer": code.encode()}
    tool.get_by_label("A script, a notebook or a zip").set_input_files(file)
    tool.get_by_role("button", name="Hand in").click()


def upload_twice_and_download(page, tool, lms):
    upload(tool, HALF_RIGHT)
    expect(tool.locator(".total")).to_have_text("10 / 20")
    tool.get_by_role("link", name="Back to the assignment").click()
    tool.get_by_text("Or paste your code").click()
    tool.get_by_label("Your code").fill(RIGHT)
    tool.get_by_role("button", name="Hand in").click()
    expect(tool.locator(".total")).to_have_text("20 / 20")
    with page.expect_download() as download:
        tool.get_by_role("link", name="pasted_code.py").click()
    assert (download.value.suggested_filename, download.value.path().read_text()) == (
        "pasted_code.py",
        RIGHT,
    )
    eventually(lambda: lms.grade() == 1)


def test_with_third_party_cookies_blocked(open_browser, new_lms):
    page, lms = open_browser(), new_lms("moodle")
    tool = open_in_frame(page, lms)
    upload_twice_and_download(page, tool, lms)
    frame = page.frame("tool")
    frame.evaluate("document.cookie = 'probe=1; SameSite=None; Secure'")
    assert "probe" not in frame.evaluate("document.cookie")


@pytest.mark.parametrize("target", ["_parent", "forwarding"])
def test_with_no_cookies_at_all_through_platform_storage(open_browser, lms, target):
    lms.storage_target = target
    page = open_browser(all_framed_storage_blocked=True)
    upload_twice_and_download(page, open_in_frame(page, lms), lms)
    assert page.context.cookies() == []
    assert re.fullmatch(r".*/courses/\d+/submissions/\d+", page.frame("tool").url)


def test_with_no_cookies_but_the_frame_s_own_storage(open_browser, server, lms, monkeypatch):
    monkeypatch.setattr(server.app.state.cookies, "set", lambda *_, **__: None)
    page = open_browser(controls_mode=0)
    upload_twice_and_download(page, open_in_frame(page, lms), lms)


def test_with_no_storage_at_all_in_a_new_window(open_browser, lms):
    page = open_browser(all_framed_storage_blocked=True)
    with page.expect_popup() as popup:
        open_in_frame(page, lms).get_by_role("link", name="Open in a new window").click()
    upload_twice_and_download(popup.value, popup.value, lms)


def test_a_launch_is_followed_though_playwright_s_driver_stalls(open_browser, lms):
    """A busy machine does this by chance. See `launch_options`."""
    page, authenticate = open_browser(), lms.get_auth
    (driver,) = (each for each in psutil.Process().children() if "run-driver" in each.cmdline())

    def stalled(request):
        threading.Timer(1, driver.resume).start()
        driver.suspend()
        return authenticate(request)

    lms.get_auth = stalled
    expect(open_in_frame(page, lms).get_by_role("button", name="Hand in")).to_be_visible()


def test_a_launch_begun_elsewhere_does_not_open_in_a_frame(open_browser, server, lms):
    lms.storage_target = "_parent"
    begun = server.stranger().http.get(lms.login_url(LAB), follow_redirects=False)
    page = open_browser()
    page.goto(lms.framing(begun.headers["Location"]))
    expect(
        page.frame_locator("[name=tool]").get_by_text("not begun in this browser")
    ).to_be_visible()


def test_registration_and_deep_linking(open_browser, server, new_lms):
    lms, page = new_lms(registered=False), open_browser(all_framed_storage_blocked=True)
    lms.storage_target = "_parent"
    invitation = shown_secret(server.administrator().do("invitations"))
    offer = f"openid_configuration={lms.url}/configuration&registration_token={REGISTRATION_TOKEN}"
    page.goto(lms.framing(f"{invitation}?{offer}"))
    expect(page).to_have_title("Closed by the tool")
    tool = open_in_frame(page, lms, Visit("teacher", "staff", deep_linking=True))
    tool.get_by_role("button", name="Add Lab").click()
    expect(tool.get_by_text("Added to the course")).to_be_visible()
    assert [item["custom"] for item in lms.selected] == [{"assignment": "lab"}]
