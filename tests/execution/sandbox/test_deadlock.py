import pytest

from grader.execution.runtime import stops
from tests.execution.sandbox.tasks import run, values

IMPORTS = "import queue, signal, threading, time\n"


@pytest.mark.parametrize(
    "wait",
    [
        "queue.Queue().get()",
        "t = threading.Thread(target=threading.Event().wait); t.start(); t.join()",
    ],
)
def test_a_wait_that_cannot_end_is_stopped_as_if_it_had_been_waited_out(sealed, wait):
    # If it were really waited out, the alarm would end the process first.
    result = run(sealed, f"{IMPORTS}def f(): signal.alarm(30); {wait}", seconds=100)
    assert result.stop == stops.out_of_time(203)


@pytest.mark.parametrize(
    "wait",
    [
        "threading.Event().wait(0.3)",
        "e = threading.Event(); threading.Timer(0.3, e.set).start(); e.wait()",
        "t = threading.Thread(target=time.sleep, args=[0.3]); t.start(); t.join()",
        "signal.signal(14, lambda *_: 0); signal.setitimer(0, 0.3); signal.pause()",
    ],
)
def test_a_wait_that_will_end_is_left_to(confined, wait):
    assert values(run(confined, f"{IMPORTS}def f(): {wait}; return 1")) == [1]
