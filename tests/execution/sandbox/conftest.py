import os
import sys
import tempfile
from pathlib import Path

import pytest

from grader.execution.sandbox import open_runner
from tests.execution.sandbox.machine import Machine


def _need_linux():
    if sys.platform != "linux":
        pytest.skip("confinement needs Linux")


@pytest.fixture(scope="session")
def confined():
    _need_linux()
    with open_runner() as runner:
        yield runner


@pytest.fixture(scope="session")
def portable():
    with open_runner(confined=False) as runner:
        yield runner


@pytest.fixture(params=["confined", "portable"])
def runner(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def machine():
    _need_linux()
    # Not tmp_path, which only its owner can enter.
    with tempfile.TemporaryDirectory() as folder:
        yield Machine(Path(folder).resolve())


@pytest.fixture(scope="session", params=["user", "root", "root without Landlock"])
def mode(request, machine):
    if request.param != "user" and os.geteuid() != 0:
        pytest.skip("the tests are not running as root")
    return request.param


@pytest.fixture(scope="session")
def sealed(machine, mode):
    with machine.start(mode) as grader:
        yield grader


@pytest.fixture(scope="session")
def unsealed(machine):
    with machine.start("unconfined") as grader:
        yield grader
