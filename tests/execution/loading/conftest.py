import pytest

from grader.execution.loading import modules


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Student code runs in this process, in an empty folder and with little patience."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(modules, "STATEMENT_SECONDS", 0.3)
    return tmp_path
