"""What the confined and the portable runner both do."""

import os
import pickle
from dataclasses import replace

import numpy as np
import pytest

from grader.execution.protocol import Call, Task, Trial, Wanted
from grader.execution.runtime.arguments import pack
from tests.execution.sandbox.tasks import run, script, task, values

GOOD = """
import numpy as np

def good():
    return float(np.sum(np.ones(20 << 17) / np.float64(0) > 0))
"""


class AnyOf(tuple):
    __eq__ = tuple.__contains__


TROUBLE = {
    "loop": ("cpu", "for _ in range(10**10): pass"),
    "loop that ignores signals": (
        "cpu",
        """for number in signal.valid_signals():
        try: signal.signal(number, signal.SIG_IGN)
        except OSError: pass
    for _ in range(10**10): pass""",
    ),
    "loop in compiled code": ("cpu", "sum(range(10**10))"),
    "sleep": ("wall", "time.sleep(60)"),
    "crash": ("crash", "ctypes.string_at(0)"),
    "abort": ("crash", "os.abort()"),
    "exit": ("exit", "sys.exit(0)"),
    "hard exit": ("exit", "os._exit(0)"),
    "one huge array": ("memory", "np.empty(1 << 30, np.uint8)"),
    "many threads": (
        "threads",
        """threading.stack_size(1 << 18)
    for _ in range(50): threading.Thread(target=time.sleep, args=(2,)).start()""",
    ),
    "huge result": ("reply", "return np.broadcast_to(0.0, (1 << 30,))"),
    "noise on the reply pipe": (
        "crash",
        """for descriptor in range(3, 20):
        try: os.write(descriptor, b"noise" * 9)
        except OSError: pass""",
    ),
    "reply pipe closed": (
        AnyOf(["cpu", "crash", "exit"]),
        "os.closerange(3, 20); sum(range(10**10))",
    ),
    "errors made fatal": (None, "np.seterr(all='raise')"),
    "warnings made fatal": (None, "warnings.simplefilter('error')"),
    "patched library": (None, "np.sum = None"),
    "low recursion limit": (None, "sys.setrecursionlimit(len(inspect.stack()) + 4)"),
    "memory kept": (None, "np.kept = np.empty(190 << 20, np.uint8)"),
    "output closed": (None, "sys.stdout.close(); sys.stdout = None"),
}


@pytest.mark.parametrize("name", TROUBLE)
def test_trouble_costs_only_its_own_exercise(runner, name):
    reason, body = TROUBLE[name]
    imports = "import ctypes, inspect, os, signal, sys, threading, time, warnings"
    submission = script(f"{imports}\n{GOOD}\ndef bad():\n    {body}\n")
    good, bad = task("good", memory_mb=200), task("bad", seconds=0.3, memory_mb=200)
    before, troubled, after = runner.run(submission, [good, bad, good])
    assert (troubled.stop and troubled.stop.reason) == reason
    assert values(before) == values(after) == [20 << 17]


def test_outcomes_before_a_stop_are_kept_and_the_limit_is_named(runner):
    source = """
    calls = []
    def f():
        calls.append(1)
        for _ in range(10**10 if len(calls) == 3 else 0): pass
        return len(calls)
    """
    result = run(runner, source, calls=5, seconds=0.25)
    assert [outcome.value for outcome in result.outcomes] == [1, 2]
    assert "0.25 s of CPU time" in result.stop.message


def test_well_behaved_tasks_share_a_process_and_students_do_not(runner):
    submission = script("import os\ndef f(): return os.getpid()")
    first, second = map(values, runner.run(submission, [task("f"), task("f")]))
    assert first == second != values(runner.run(submission, [task("f")])[0])


def test_loading_and_importing_are_off_the_exercises_clock(runner):
    source = """
    import time

    def burn():
        end = time.process_time() + 0.3
        while time.process_time() < end: pass
        return 2

    TWO = burn()

    def f():
        import scipy.linalg
        return scipy.linalg.det([[TWO]])
    """
    assert values(run(runner, source, seconds=0.1)) == [2]


def test_each_call_gets_fresh_inputs(runner):
    source = "def f(x):\n    x += 1\n    return x[0]"
    assert values(run(runner, source, np.zeros(2), calls=3)) == [1, 1, 1]


def test_large_arrays_go_both_ways(runner):
    array = np.arange(100 << 17, dtype=float)
    (returned,) = values(run(runner, "def f(x): return x[::-1]", array))
    assert np.array_equal(returned, array[::-1])


def test_randomness_repeats_and_differs_by_call(runner):
    source = """
    import random
    import numpy as np

    shared = np.random.default_rng()

    def f():
        draws = [random.random(), np.random.rand(), shared.random(), random.Random().random()]
        draws += [np.random.default_rng().random(), np.random.default_rng().random()]
        random.seed(), np.random.seed()
        draws += [np.random.RandomState().rand(), random.random(), np.random.rand()]
        return draws, hash("text")
    """
    first = values(run(runner, source, calls=2))
    assert first == values(run(runner, source, calls=2))
    assert len({*first[0][0], *first[1][0]}) == 18


def test_printing_is_cut_and_costs_nothing(runner):
    source = """
    import os, sys, warnings
    import numpy as np

    def f():
        warnings.warn("unheard")
        sys.stdout.buffer.write(b"bytes ")
        print("start", file=sys.stderr)
        os.write(1, bytes(1 << 20))
        for _ in range(20_000):
            print(np.eye(20))
        return 1
    """
    (outcome,) = run(runner, source, seconds=1).outcomes
    assert outcome.value == 1
    assert outcome.printed.startswith("bytes start\n[[1. 0.")
    assert outcome.printed.endswith("is cut]")
    assert len(outcome.printed) == 2000


def test_an_error_is_reported_at_the_students_line(runner):
    (outcome,) = run(runner, "def f():\n    yield input('x?')").outcomes
    assert outcome.raised.types[0] == "EOFError"
    assert [(frame.file, frame.line) for frame in outcome.raised.frames] == [("answers.py", 2)]


def test_a_missing_function_leaves_the_others_their_arguments(runner):
    calls = tuple(
        Call(Trial((name,)), pickle.dumps(((n,), {})), 0) for n, name in enumerate("gfgf")
    )
    (result,) = runner.run(script("def f(x): return x"), [Task((Wanted("f"), Wanted("g")), calls)])
    assert [located.state for located in result.located] == ["found", "missing"]
    assert [outcome and outcome.value for outcome in result.outcomes] == [None, 1, None, 3]


def test_a_task_sees_the_upload_and_only_its_own_data(runner):
    source = "import glob\ndef f(): return sorted(glob.glob('**/*.txt', recursive=True))"
    files = {"notes/a.txt": b"", "x" * 300 + ".txt": b"", "../out.txt": b""}
    submission = replace(script(source), files=files)
    tasks = [task("f", data={"b.txt": b""}), task("f"), task("f", data={"c.txt": b""})]
    own = os.path.normpath("notes/a.txt")
    seen = [values(result)[0] for result in runner.run(submission, tasks)]
    assert seen == [["b.txt", own], [own], ["c.txt", own]]


def test_garbage_is_collected(runner):
    assert values(run(runner, "import gc\ndef f(): return gc.isenabled()")) == [True]


def test_a_function_can_read_its_own_source(runner):
    source = "def f():\n    return inspect.getsource(f)\n"
    assert values(run(runner, f"import inspect\n{source}")) == [source]


@pytest.mark.parametrize("order", "CF")
def test_array_inputs_keep_their_layout_and_can_be_written_to(runner, order):
    given = np.arange(6, dtype=np.uint8).reshape(2, 3).copy(order)
    given.setflags(write=False)
    tasks = [Task((Wanted("f"),), (Call(Trial(("f",)), pack((given,), {}), 0),))]
    (result,) = runner.run(script("def f(x): x += 1; return x, x.strides"), tasks)
    ((changed, strides),) = values(result)
    assert (changed.dtype, changed.tolist()) == (np.uint8, [[1, 2, 3], [4, 5, 6]])
    assert strides == given.strides


def test_a_ban_does_not_outlast_its_task(runner):
    source = "import numpy as np\ndef f(): return np.linalg.det(np.eye(2)), str(np.linalg.det)"
    plain = values(run(runner, source))
    for _ in range(2):
        assert run(runner, source, forbidden=("numpy.linalg.det",)).forbidden
        ((determinant, name),) = values(run(runner, source))
        assert (determinant, name.split(" at ")[0]) == (1, plain[0][1].split(" at ")[0])


def test_a_function_can_pickle_objects_of_its_own_file(runner):
    source = """
    import pickle

    class Model:
        size = 42

    def f():
        return pickle.loads(pickle.dumps(Model())).size
    """
    assert values(run(runner, source)) == [42]


def test_writing_to_the_consoles_descriptor_is_harmless(runner):
    source = "import os, sys\ndef f(): return os.write(sys.stdout.fileno(), b'noise')"
    assert values(run(runner, source, calls=2)) == [5, 5]
