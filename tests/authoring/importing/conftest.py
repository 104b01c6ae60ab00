from functools import partial

import pytest

from grader.execution.sandbox import open_runner
from tests.authoring.importing.notebooks import Imported


@pytest.fixture(scope="package")
def runner():
    with open_runner() as opened:
        yield opened


@pytest.fixture
def imported(tmp_path, runner):
    return partial(Imported, tmp_path, runner)
