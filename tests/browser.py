"""Fixtures that drive the installed Chromium through Playwright."""

import pytest

from tests.programs import require


def launch_options():
    program = require("chromium", "chromium-browser", "google-chrome")
    # With site isolation, a launch moves its frame from the tool's process to the LMS's and back.
    # If Playwright's driver is slow and sees both moves at once, it drops the frame's new session
    # along with the old one, and never sees the page load. Cookies follow the same rules without.
    flags = ["--disable-gpu", "--disable-quic", "--disable-site-isolation-trials"]
    return {"executable_path": program, "args": flags}


# Playwright keeps an event loop running in this thread, which would break any later
# test that calls `asyncio.run`. So it lasts for a module, and not for the session.
@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def chromium(playwright):
    with playwright.chromium.launch(**launch_options()) as shared:
        yield shared


@pytest.fixture
def browser(chromium):
    """The module's browser. Pages that a test opens are closed after it."""
    yield chromium
    for context in chromium.contexts:
        context.close()
