import builtins
import random
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.linalg import eigh

from grader.execution.runtime.live import run_live
from tests.execution.sandbox.tasks import task, values


def shared_state():
    generators = random.getstate(), np.random.get_state()[1].tolist()
    names = eigh, np.linalg.eigh, builtins.print, sys.stdout, random.seed, random.Random.seed
    return generators, names, np.geterr()


def test_calls_are_seeded_and_guarded_and_leave_no_trace():
    def f(matrix):
        print("hello")
        np.seterr(all="raise")
        eigh(matrix)
        return np.random.default_rng().random(), np.random.rand(), random.random()

    before = shared_state()
    guarded = task("f", np.eye(2), forbidden=("numpy.linalg.eigh",))
    first = run_live(guarded, {"f": f})
    second = run_live(replace(guarded, forbidden=()), {"f": f})
    assert (first.forbidden, second.forbidden) == ("numpy.linalg.eigh", None)
    assert values(first) == values(second)
    assert first.outcomes[0].printed == "hello\n"
    assert shared_state() == before


def test_a_librarys_own_use_is_innocent():
    guarded = task("f", np.eye(2), forbidden=("numpy.linalg.svd",))
    assert run_live(guarded, {"f": lambda matrix: np.linalg.norm(matrix, 2)}).forbidden is None


def test_an_error_shows_only_the_students_lines():
    def f():
        return np.linalg.inv(np.zeros((2, 2)))

    raised = run_live(task("f"), {"f": f}).outcomes[0].raised
    assert raised.types[0] == "LinAlgError"
    assert [frame.text for frame in raised.frames] == ["return np.linalg.inv(np.zeros((2, 2)))"]


def test_a_long_loop_is_interrupted():
    def f():
        for _ in range(10**9):
            pass

    result = run_live(task("f", seconds=0.1), {"f": f})
    assert (result.stop.reason, result.outcomes) == ("cpu", ())


def test_an_exit_is_a_stop_and_a_missing_function_is_skipped():
    assert run_live(task("f"), {"f": sys.exit}).stop.reason == "exit"
    result = run_live(task("f"), {})
    assert (result.located[0].state, result.outcomes) == ("missing", (None,))


def test_the_users_own_interrupt_gets_through():
    def f():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_live(task("f"), {"f": f})
