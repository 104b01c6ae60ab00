import sys
from importlib.machinery import PathFinder

import pytest

from grader.execution.loading import timing
from tests.execution.loading.uploads import close_programs


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Student code runs in this process, in an empty folder and with little patience."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(timing, "LOAD_SECONDS", 1.0)
    monkeypatch.setattr(timing, "RESERVE_SECONDS", 0.0)
    monkeypatch.setattr(timing, "end_process_if_stuck", lambda is_armed: None)
    yield tmp_path
    close_programs()


@pytest.fixture
def not_installed(monkeypatch):
    """Call it with the packages that Python is not to find."""
    find_spec = PathFinder.find_spec

    def remove(*packages):
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            monkeypatch.delitem(sys.modules, name)
        monkeypatch.setattr(
            PathFinder,
            "find_spec",
            lambda name, *rest: None if name in packages else find_spec(name, *rest),
        )

    yield remove
    close_programs()
