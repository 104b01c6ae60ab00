"""Messages that only a child taken over by student code would send."""

import io
import pickle
import sys

import pytest

from grader.errors import GraderError
from grader.runtime import messages as m
from grader.runtime.encoding import REAL, Encoder
from grader.runtime.patches import Patches
from grader.runtime.request import request
from grader.runtime.sender import Sender
from grader.runtime.session import Session
from grader.sandbox.ledger import Ledger
from tests.sandbox.tasks import script, task


def message(kind, value):
    body = b"".join(Encoder(1 << 30).encode(value))
    return m.HEADER.pack(kind, len(body)) + body


def clock(kind, seconds):
    return m.HEADER.pack(kind, REAL.size) + REAL.pack(seconds)


FOUND = message(m.LOCATED, ("found", None, (), None))


def started():
    ledger = Ledger([task("f", seconds=1, forbidden=("math.sqrt",))])
    ledger.receive(clock(m.STARTED, 0) + m.HEADER.pack(m.RUNNING, 0))
    return ledger


@pytest.mark.parametrize(
    "forgery",
    [
        message(m.FAULT, "the grader is broken"),
        m.HEADER.pack(m.RUNNING, 0),
        message(m.RETIRED, None),
        message(m.RETURNED, "before it was located"),
        message(m.FORBIDDEN, "<script>"),
        message(m.STOP, "<script>"),
        message(m.LOCATED, ("passed", None, (), None)),
        message(m.LOCATED, ("found", 3, (), None)),
        message(m.LOCATED, ("found", None, "notes", None)),
        FOUND + FOUND,
        FOUND + clock(m.DONE, 0),
        FOUND + clock(m.WORKING, float("nan")),
        FOUND + message(m.RETURNED, 1) * 2,
        FOUND + message(m.RAISED, (("Error",), "", [("a.py", None, 10**5000, "f", "")])),
        m.HEADER.pack(m.PRINTED, 1 << 40),
        m.HEADER.pack(0, 0),
    ],
    ids=lambda forgery: repr(forgery[:1]),
)
def test_a_forgery_is_the_students_crash(forgery):
    ledger = started()
    ledger.receive(forgery)
    assert [(run.stop.reason, run.outcomes) for run in ledger.runs] == [("crash", ())]


def test_a_fault_before_student_code_runs_is_ours():
    with pytest.raises(GraderError, match="No space"):
        Ledger([task("f")]).receive(message(m.FAULT, "No space left on device"))


def test_a_fault_in_reading_the_code_is_ours(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.loading.uploads.Slicer", lambda *_: 1 / 0)
    monkeypatch.setattr("grader.runtime.session._exit", lambda code: sys.exit(code))
    requests = io.BytesIO(b"".join(request(script("def f(): return 1"), [task("f")])))
    submission, orders = pickle.load(requests)
    with (tmp_path / "replies").open("wb") as replies, Patches() as patches:
        session = Session((), Sender(replies.fileno()), patches)
        session.admit(submission)
        with pytest.raises(SystemExit):
            session.perform(orders, requests)
    with pytest.raises(GraderError, match="ZeroDivisionError"):
        Ledger([task("f")]).receive((tmp_path / "replies").read_bytes())


def test_texts_are_cut_and_may_arrive_a_byte_at_a_time():
    ledger = started()
    for byte in FOUND + message(m.RAISED, ((), "x" * 3000, [])) + clock(m.DONE, 0):
        ledger.receive(bytes([byte]))
    raised = ledger.runs[0].outcomes[0].raised
    assert (raised.types, raised.message) == (("Exception",), "x" * m.MAX_TEXT)


def test_a_forged_clock_cannot_buy_time():
    ledger = started()
    ledger.receive(FOUND + clock(m.WORKING, 1000), cpu=0.1)
    ledger.tick(cpu=1.2, elapsed=0.04, idle=False)
    assert ledger.runs[0].stop.reason == "cpu"


def test_a_starved_child_is_given_longer_than_a_sleeping_one():
    starved, sleeping = started(), started()
    for ledger in (starved, sleeping):
        ledger.receive(FOUND + clock(m.WORKING, 0))
        ledger.tick(cpu=0.5, elapsed=30, idle=ledger is sleeping)
    assert starved.runs == []
    assert sleeping.runs[0].stop.reason == "wall"
