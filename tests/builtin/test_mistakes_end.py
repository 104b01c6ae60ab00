"""Known mistakes run in the grader's own process, where nothing can interrupt compiled code."""

import numpy as np
import pytest

from grader import Course
from grader.course.seeds import Seeds
from grader.course.suites import prepare

EXERCISES = Course(secret="secret").exercises


@pytest.mark.parametrize("id", ["msp", "nearest_orthogonal"])
def test_no_mistake_asks_for_the_svd_of_infinity_which_may_never_return(id, monkeypatch):
    svd, infinite = np.linalg.svd, []

    def checked(matrix, *arguments, **options):
        if np.isinf(matrix).any() and not np.isnan(matrix).any():
            infinite.append(matrix)
            raise np.linalg.LinAlgError
        return svd(matrix, *arguments, **options)

    monkeypatch.setattr(np.linalg, "svd", checked)
    for mistake in prepare(EXERCISES[id], Seeds(b"x0")).mistakes:
        assert list(mistake.outcomes.values())
        assert not infinite, mistake.name
