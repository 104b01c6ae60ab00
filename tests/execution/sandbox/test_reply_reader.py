"""Messages that only a child taken over by student code would send."""

import io
import pickle
import sys
from contextlib import suppress

import pytest

from grader.errors import GraderError
from grader.execution.loading.scripts import Script
from grader.execution.runtime import messages as m
from grader.execution.runtime.patches import Patches
from grader.execution.runtime.request import request
from grader.execution.runtime.sender import Sender
from grader.execution.runtime.session import Session
from grader.execution.sandbox.reply_reader import ReplyReader
from grader.execution.submission import read_submission
from grader.values.encoding import REAL, Encoder
from tests.execution.sandbox.tasks import task, values


def message(kind, value):
    body = b"".join(Encoder(1 << 30).encode(value))
    return m.HEADER.pack(kind, len(body)) + body


def clock(kind, seconds):
    return m.HEADER.pack(kind, REAL.size) + REAL.pack(seconds)


FOUND = message(m.LOCATED, ("found", None, (), None, False, False, None, False))


def started():
    reader = ReplyReader([task("f", seconds=1, forbidden=("math.sqrt",))])
    reader.receive(clock(m.STARTED, 0) + m.HEADER.pack(m.RUNNING, 0))
    return reader


@pytest.mark.parametrize(
    "forgery",
    [
        message(m.FAULT, "the grader is broken"),
        m.HEADER.pack(m.RUNNING, 0),
        message(m.NEEDS_RESTART, None),
        message(m.RETURNED, "before it was located"),
        message(m.FORBIDDEN, "<script>"),
        message(m.STOP, "<script>"),
        message(m.LOCATED, ("passed", None, (), None, False, False, None, False)),
        message(m.LOCATED, ("found", 3, (), None, False, False, None, False)),
        message(m.LOCATED, ("found", None, "notes", None, False, False, None, False)),
        FOUND + FOUND,
        FOUND + clock(m.DONE, 0),
        FOUND + clock(m.WORKING, float("nan")),
        FOUND + message(m.RETURNED, 1) * 2,
        FOUND + message(m.RAISED, (("Error",), "", [("a.py", None, 10**5000, "f", "")], None)),
        m.HEADER.pack(m.PRINTED, 1 << 40),
        m.HEADER.pack(0, 0),
    ],
    ids=lambda forgery: repr(forgery[:1]),
)
def test_a_forgery_is_the_students_crash(forgery):
    reader = started()
    reader.receive(forgery)
    assert [(run.stop.reason, run.outcomes) for run in reader.runs] == [("crash", ())]


def test_a_fault_before_student_code_runs_is_ours():
    with pytest.raises(GraderError, match="No space"):
        ReplyReader([task("f")]).receive(message(m.FAULT, "No space left on device"))


@pytest.fixture
def with_a_faulty_reader(tmp_path, monkeypatch):
    """The reader of a session in which reading `g.py` raises, while `h.py` is sound."""

    def perform(error, *names):
        def script(source, *rest):
            if source.path == "g.py":
                raise error
            return Script(source, *rest)

        monkeypatch.setattr("grader.execution.loading.uploads.Script", script)
        monkeypatch.setattr("grader.execution.runtime.session._exit", sys.exit)
        monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
        upload = read_submission({f"{n}.py": f"def {n}(): return 1".encode() for n in "gh"})
        tasks = [task(name) for name in names]
        requests = io.BytesIO(b"".join(request(upload, tasks)))
        submission, orders = pickle.load(requests)
        with (tmp_path / "replies").open("wb") as replies, Patches() as patches:
            session = Session((), Sender(replies.fileno()), patches)
            session.set_submission(submission)
            with suppress(SystemExit, type(error)):
                session.perform(orders, requests)
        reader = ReplyReader(tasks)
        reader.receive((tmp_path / "replies").read_bytes())
        return reader

    return perform


def test_a_fault_in_reading_the_code_is_ours(with_a_faulty_reader):
    with pytest.raises(GraderError, match="KeyError"):
        with_a_faulty_reader(KeyError(), "g")


@pytest.mark.parametrize("error", [MemoryError(), SystemError()])
def test_code_too_large_to_read_is_not_our_fault(with_a_faulty_reader, error):
    assert [run.stop.reason for run in with_a_faulty_reader(error, "g").runs] == ["memory"]


def test_a_file_that_is_hard_to_read_costs_no_other_files_exercise(with_a_faulty_reader):
    assert values(with_a_faulty_reader(MemoryError(), "h", "g").runs[0]) == [1]


def test_texts_are_cut_and_may_arrive_a_byte_at_a_time():
    reader = started()
    for byte in FOUND + message(m.RAISED, ((), "x" * 3000, [], None)) + clock(m.DONE, 0):
        reader.receive(bytes([byte]))
    raised = reader.runs[0].outcomes[0].raised
    assert (raised.types, raised.message) == (("Exception",), "x" * m.MAX_TEXT)


def test_a_forged_clock_cannot_buy_time():
    reader = started()
    reader.receive(FOUND + clock(m.WORKING, 1000), cpu=0.1)
    reader.tick(cpu=1.2, elapsed=0.04, idle=False)
    assert reader.runs[0].stop.reason == "cpu"


def test_a_starved_child_is_given_longer_than_a_sleeping_one():
    starved, sleeping = started(), started()
    for reader in (starved, sleeping):
        reader.receive(FOUND + clock(m.WORKING, 0))
        reader.tick(cpu=0.5, elapsed=30, idle=reader is sleeping)
    assert starved.runs == []
    assert sleeping.runs[0].stop.reason == "wall"
    with pytest.raises(GraderError, match="too busy"):
        starved.tick(cpu=0.6, elapsed=600, idle=False)
