from contextlib import closing

import pytest
from joserfc.jwk import RSAKey

from grader.lms.lti.parties import Tool
from grader.lms.lti.services import Services
from grader.lms.lti.transport import Transport
from tests.lms.lti.lms import Lms, key_pem


@pytest.fixture
def kind():
    return "canvas"


@pytest.fixture
def lms(kind):
    with closing(Lms(kind)) as lms:
        yield lms


@pytest.fixture(scope="session")
def tool_key():
    return RSAKey.import_key(key_pem("tool"))


@pytest.fixture
def tool(lms, tool_key):
    """No tool is running here, so the LMS's own server stands in to publish its keys."""
    tool = Tool("Grader", lms.url, tool_key)
    lms.tool_url = tool.url
    lms.get_lti = lambda request: tool.public_keys()
    return tool


@pytest.fixture
def transport(tool):
    with closing(Transport(tool.url)) as transport:
        yield transport


@pytest.fixture
def services(tool, transport):
    return Services(tool, transport)
