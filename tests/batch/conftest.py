import pytest

from tests.batch.harness import Classroom


@pytest.fixture
def room(tmp_path, capsys):
    return Classroom(tmp_path, capsys)
