from contextlib import nullcontext

import pytest

from grader.grading import diagnosis


@pytest.fixture(autouse=True)
def faults_in_diagnosis_show(monkeypatch):
    """Grading passes over them, which would let a broken detector pass these tests."""
    monkeypatch.setattr(diagnosis, "suppress", lambda _: nullcontext())
